#include "simulation/aircraft.h"

#include <cmath>

#include "core/error.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "simulation/airframes.h"
#include "simulation/option_list.h"

namespace hrrp::simulation {
namespace {

// The paper's Table 1, and its 3,000 test profiles of each unknown type.
constexpr std::array<size_t, 3> kTrainShares{17334, 17333, 14650};
constexpr std::array<size_t, 13> kTestShares{10400, 13000, 7800, 3000, 3000, 3000, 3000,
                                             3000,  3000,  3000, 3000, 3000, 3000};
constexpr size_t kTrainFlights = 8;

struct Flight {
  std::string type;
  Body airframe;
  size_t rows;
  double first_aspect_deg;
  double turn_deg;
  double elevation_deg;
  double snr_db;
};

// Part `index` of `total`, such that the parts add up exactly.
size_t portion(size_t total, std::span<const size_t> shares, size_t index) {
  const auto up_to = [&](size_t end) {
    return std::accumulate(shares.begin(), shares.begin() + static_cast<std::ptrdiff_t>(end), size_t{0});
  };
  return total * up_to(index + 1) / up_to(shares.size()) - total * up_to(index) / up_to(shares.size());
}

std::pair<std::string, Body> type_at(size_t index, bool lookalikes) {
  const bool known = index < kKnownAircraft.size();
  if (!known && !lookalikes) {
    const AircraftType& type = kUnknownAircraft[index - kKnownAircraft.size()];
    return {std::string(type.name), airframe_of(type)};
  }
  const AircraftType& type = kKnownAircraft[index % kKnownAircraft.size()];
  if (known) return {std::string(type.name), airframe_of(type)};
  return {fmt::format("{}-variant-{}", type.name, index / kKnownAircraft.size()),
          stretched_variant(airframe_of(type), type.length_m, Random(index))};
}

std::vector<Flight> plan_flights(const AircraftOptions& options, bool training, Random random) {
  const std::span<const size_t> shares = training ? std::span<const size_t>(kTrainShares) : kTestShares;
  std::vector<Flight> flights;
  for (size_t index = 0; index < shares.size(); ++index) {
    const auto [name, airframe] = type_at(index, options.lookalikes);
    const size_t rows = portion(training ? options.train_rows : options.test_rows, shares, index);
    const size_t test_flights = index < kKnownAircraft.size() ? 12 : 4;
    const size_t count = std::min(rows, training ? kTrainFlights : test_flights);
    for (size_t i = 0; i < count; ++i) {
      const double turn = training ? 720 * share(1, count) : 20;
      flights.push_back({name, airframe, rows * (i + 1) / count - rows * i / count,
                         training ? turn * static_cast<double>(i) : random.uniform(0, 360), turn,
                         training ? random.uniform(6, 14) : random.uniform(4, 16),
                         random.uniform(options.lowest_snr_db, options.highest_snr_db)});
    }
  }
  return flights;
}

Dataset fly(const Flight& flight, size_t number, const AircraftOptions& options, const Random& random) {
  const Radar radar{options.carrier_hz, options.bandwidth_hz, options.cells, options.windows};
  const Receiver receiver(radar);
  Dataset data = Dataset::from_amplitudes(Matrix(flight.rows, options.cells), {options.cells});
  Buffer<double> aspects(flight.rows);
  Buffer<double> elevations(flight.rows);
  // Real flights do not repeat each other's aspects exactly. Such twins would flatter a held-out flight.
  const double lead = random.stream("lead").uniform() / static_cast<double>(flight.rows);
  parallel_chunks(flight.rows, 32, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      Random draws = random.stream(row);
      const double progress = lead + share(row, flight.rows);
      aspects[row] = std::fmod(flight.first_aspect_deg + progress * flight.turn_deg, 360);
      elevations[row] = flight.elevation_deg + 0.5 * std::sin(7 * progress + static_cast<double>(number));
      const double range =
          radar.cell_m() * static_cast<double>(options.cells) / 2 + draws.uniform(-1, 1) * options.gate_slip_m;
      const std::vector<Complex> echo = receiver.echo(
          returns_of(flight.airframe, {range, 0, radians(aspects[row]), radians(elevations[row])}, draws));
      const std::vector<Complex> noise = receiver.noise(draws);
      const float gain = gain_for_snr(echo, flight.snr_db);
      // The receiver's gain drifts, so loudness says nothing of the type.
      const auto drift = static_cast<float>(std::exp(0.4 * draws.normal()));
      for (size_t cell = 0; cell < options.cells; ++cell)
        data.amplitudes[row][cell] = drift * std::abs(gain * echo[cell] + noise[cell]);
    }
  });
  data.format.grid.cell_m = radar.cell_m();
  data.labels = Labels(std::vector(flight.rows, flight.type));
  data.groups = Labels(std::vector(flight.rows, std::to_string(number)));
  data.columns["aspect_deg"] = Column(Array{{flight.rows}, std::move(aspects)});
  data.columns["elevation_deg"] = Column(Array{{flight.rows}, std::move(elevations)});
  data.columns["snr_db"] = Column(flight.rows, flight.snr_db);
  return data;
}

}  // namespace

void AircraftOptions::validate() const {
  AircraftOptions copy = *this;
  validate_all(options_of(copy));
  require(bandwidth_hz < 2 * carrier_hz, "--bandwidth-hz is under twice the carrier");
  require(lowest_snr_db <= highest_snr_db && lowest_snr_db >= -50 && highest_snr_db <= 150,
          "--snr-db is a low and a high value within -50 and 150");
  require_memory((static_cast<double>(train_rows) + static_cast<double>(test_rows)) *
                 static_cast<double>(2 * cells * sizeof(float)));
}

Splits simulate_aircraft(const AircraftOptions& options, Monitor& monitor) {
  options.validate();
  Splits splits{{"train", {}}, {"test", {}}};
  size_t number = 0;
  size_t done = 0;
  for (auto& [name, data] : splits) {
    const Random random = Random(options.seed).stream(name);
    for (const Flight& flight : plan_flights(options, name == "train", random)) {
      monitor.progress("simulating", done, options.train_rows + options.test_rows);
      data.append(fly(flight, number, options, random.stream(number)));
      ++number;
      done += flight.rows;
    }
  }
  monitor.progress("simulating", done, done);
  return splits;
}

}  // namespace hrrp::simulation
