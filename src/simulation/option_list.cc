#include "simulation/option_list.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"

namespace hrrp::simulation {
namespace {

Option::Parsed snr_span_of(AircraftOptions& options) {
  return {[&options] { return fmt::format("{}:{}", options.lowest_snr_db, options.highest_snr_db); },
          [&options](std::string_view text) {
            const std::vector<std::string_view> ends = split(text, ':');
            const std::optional<double> lowest = parse_number(ends.front());
            const std::optional<double> highest = parse_number(ends.back());
            if (ends.size() != 2 || !lowest || !highest)
              fail("--snr-db is two numbers, as in --snr-db 20:30, and not \"{}\"", text);
            options.lowest_snr_db = *lowest;
            options.highest_snr_db = *highest;
          }};
}

}  // namespace

std::vector<Option> options_of(AircraftOptions& options) {
  return {
      {"train_rows", &options.train_rows, "Training profiles", "N", 30},
      {"test_rows", &options.test_rows, "Test profiles", "N", 30},
      {"cells", &options.cells, "Range cells", "N", kMinCells, kMaxCells},
      {"carrier_hz", &options.carrier_hz, "The centre frequency", "HZ"},
      {"bandwidth_hz", &options.bandwidth_hz, "Sets the size of a cell", "HZ", 1e6},
      {"window", &options.windows, "Whether pulse compression uses a Hamming window"},
      {"snr_db", snr_span_of(options), "Each flight's SNR lies between these", "LOW:HIGH"},
      {"gate_slip_m", &options.gate_slip_m, "How far the range gate may be off", "METRES", 0, 1e6},
      {"lookalikes", &options.lookalikes, "Make the unknown types variants of the known ones"},
      {"seed", &options.seed, "Of all random choices", "N"},
  };
}

std::vector<Option> options_of(VehicleOptions& options) {
  return {
      {"train_rows", &options.train_rows, "Recordings of single targets", "N", 20},
      {"scenes", &options.scenes, "For each setting of a sweep", "N", 1},
      {"boats", &options.boats, "Boats in cells of 1 m, in place of road vehicles"},
      {"clutter_db", &options.clutter_db, "Clutter over the noise; none by default", "DB", -100, 100},
      {"clutter_fall_db", &options.clutter_fall_db, "How far the clutter falls from the first cell to the last", "DB",
       -100, 100},
      {"clutter_spread_db", &options.clutter_spread_db,
       "The deviation of the clutter's level from cell to cell, which makes it spiky", "DB", 0, 20},
      {"phase_error_deg", &options.phase_error_deg, "Of the difference channel", "DEGREES", -180, 180},
      {"seed", &options.seed, "Of all random choices", "N"},
  };
}

std::vector<Option> options_of(FmcwOptions& options) {
  return {
      {"train_rows", &options.train_rows, "Frames of single objects", "N", 20},
      {"scenes", &options.scenes, "Pairs for each overlap", "N", 1},
      {"chirps", &options.chirps, "In a frame", "N", 1},
      {"antennas", &options.antennas, "Receiving antennas", "N", 2, kMaxChannels},
      {"seed", &options.seed, "Of all random choices, the room among them", "N"},
  };
}

}  // namespace hrrp::simulation
