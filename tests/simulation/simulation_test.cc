#include "separation/target_scale.h"
#include "simulation/aircraft.h"
#include "simulation/fmcw.h"
#include "simulation/scene.h"
#include "support/support.h"

namespace hrrp::simulation {
namespace {

TEST(Receiver, ResolvesScatterersAtTheirRangesAndCancelsThemAQuarterWaveApart) {
  const Radar radar{10e9, 300e6, 100};
  const Receiver receiver(radar);
  const std::vector<Complex> two =
      receiver.echo(std::array{Return{20 * radar.cell_m(), 0, 1}, Return{71 * radar.cell_m(), 0, 0.5}});
  EXPECT_NEAR(std::abs(two[71]) / std::abs(two[20]), 0.5, 1e-3);
  EXPECT_LT(std::abs(two[45]), 0.007 * std::abs(two[20]));  // Hamming's sidelobes are 43 dB down.
  const std::vector<Complex> faded =
      receiver.echo(std::array{Return{10, 0, 1}, Return{10 + kLightSpeed / 10e9 / 4, 0, 1}});
  EXPECT_LT(std::abs(faded[20]), 0.02 * std::abs(two[20]));
}

TEST(Scene, ShowsAVehicleAtItsPlaceLengthAndSnr) {
  const VehicleType type{"truck", 6.8, 2.7, 8};
  const std::vector<std::vector<PlacedVehicle>> scenes{{{&type, {15, 4}, 30}}};
  const Dataset data = observe({{24e9, 1e9, 400}, 500, radians(2.5)}, scenes, Random(0));
  hrrp::Scene scene;
  ASSERT_TRUE(scene.load(scene_row(data, 0)));
  const CellRun extent = extent_of(scene.powers);
  EXPECT_NEAR(scene.range_at(static_cast<double>(extent.begin)), 515 - 3.4, 0.4);
  EXPECT_NEAR(static_cast<double>(extent.size()) * scene.cell_m, 6.8, 0.7);
  EXPECT_NEAR(bearing_of(scene), 4, 0.5);
  EXPECT_NEAR(10 * std::log10(mean(gather(scene.powers, scene.strong))), 30, 2);
}

TEST(Scene, HasClutterOfTheAskedPowerFallAndSpread) {
  const auto powers_of = [](Clutter clutter, size_t begin, size_t end) {
    const Dataset data =
        observe({{24e9, 1e9, 200}, 500, radians(2.5), clutter}, std::vector<std::vector<PlacedVehicle>>(40), Random(0));
    std::vector<double> powers;
    for (size_t row = 0; row < data.rows(); ++row) {
      for (const float amplitude : data.amplitudes[row].subspan(begin, end - begin))
        powers.push_back(square(amplitude));
    }
    return powers;
  };
  const std::vector<double> even = powers_of({999}, 0, 200);
  EXPECT_NEAR(mean(even) / mean(powers_of({}, 0, 200)), 1000, 50);
  EXPECT_NEAR(standard_deviation(even) / mean(even), 1.2, 0.2);  // Noise has 1.
  EXPECT_NEAR(10 * std::log10(mean(powers_of({999, 20}, 25, 75)) / mean(powers_of({999, 20}, 125, 175))), 10, 1);
  const std::vector<double> spiky = powers_of({999, 0, 8}, 0, 200);
  EXPECT_GT(standard_deviation(spiky) / mean(spiky), 2);
}

const Array& variable_of(const FrameFile& file, std::string_view name) {
  return std::ranges::find(file.arrays, name, &std::pair<std::string, Array>::first)->second;
}

// By plain sums: the first frame less the empty room, at its strongest range and Doppler frequency.
TEST(Fmcw, ShowsMovingObjectsAtTheirRangesAndAnglesBehindALouderRoom) {
  const std::vector<FrameFile> files = simulate_fmcw({.train_rows = 20, .scenes = 1, .antennas = 3});
  EXPECT_THAT(variable_of(files[0], "X").shape, ElementsAre(20, 16, 3, 128));
  const Buffer<Complex> frames = Array(variable_of(files[1], "X")).complexes();
  const Buffer<Complex> room = Array(variable_of(files[2], "X")).complexes();
  const auto transformed = [&](size_t antenna, size_t cell, size_t bin) {
    std::complex<double> total = 0;
    for (size_t chirp = 0; chirp < 16; ++chirp) {
      for (size_t i = 0; i < 128; ++i) {
        const size_t place = (3 * chirp + antenna) * 128 + i;
        total += std::complex<double>(frames[place] - room[place]) *
                 std::polar(1.0, -2 * std::numbers::pi * (share(cell * i, 128) + share(bin * chirp, 16)));
      }
    }
    return total;
  };
  const std::vector<double> boxes = variable_of(files[1], "target_box").doubles();
  const double cell_m = variable_of(files[1], "cell_m").doubles()[0];
  for (const std::span<const double> box : {std::span(boxes).first(4), std::span(boxes).subspan(4, 4)}) {
    std::complex<double> lead = 0;
    std::vector<double> doppler(16);
    for (size_t cell = round_to_size((box[0] - box[2] / 3) / cell_m);
         cell < round_to_size((box[0] + box[2] / 3) / cell_m); ++cell) {
      for (size_t bin = 0; bin < 16; ++bin) {
        doppler[bin] += std::norm(transformed(1, cell, bin));
        lead += transformed(2, cell, bin) * std::conj(transformed(1, cell, bin));
      }
    }
    EXPECT_NEAR(box[0] * std::arg(lead) / std::numbers::pi, box[1], box[3] / 2);
    EXPECT_NEAR(static_cast<double>(std::min(argmax(doppler), 16 - argmax(doppler))), 2.5, 1.5);
  }
  double of_room = 0;
  double of_objects = 0;
  for (size_t i = 0; i < 128; ++i) {
    of_room += std::norm(room[i]);
    of_objects += std::norm(frames[i] - room[i]);
  }
  EXPECT_GT(of_room, 2 * of_objects);
}

TEST(Aircraft, AreSharedOutAsInThePaperOnSeparateFlights) {
  const Splits splits = simulate_aircraft({.train_rows = 493, .test_rows = 612, .cells = 64});
  std::vector<size_t> counts;
  for (const std::vector<size_t>& rows : splits[1].second.labels.rows_by_code()) counts.push_back(rows.size());
  EXPECT_THAT(counts, ElementsAre(104, 130, 78, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30));
  EXPECT_THAT(splits[0].second.labels.names(), ElementsAre("An-26", "Citation", "Yak-42"));
  for (const std::string& flight : splits[0].second.groups.names())
    EXPECT_EQ(splits[1].second.groups.code_of(flight), Labels::kMissing);
}

TEST(Aircraft, NeverRepeatAnAspectInTraining) {
  const Dataset train = simulate_aircraft({.train_rows = 200, .test_rows = 30, .cells = 64})[0].second;
  for (const std::vector<size_t>& rows : train.labels.rows_by_code()) {
    std::vector<double> aspects;
    for (const size_t row : rows) aspects.push_back(train.columns.at("aspect_deg").number(row));
    std::ranges::sort(aspects);
    EXPECT_EQ(std::ranges::adjacent_find(aspects, [](double a, double b) { return b - a < 1e-6; }), aspects.end());
  }
}

}  // namespace
}  // namespace hrrp::simulation
