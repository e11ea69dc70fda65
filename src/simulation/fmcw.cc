#include "simulation/fmcw.h"

#include <cmath>

#include "core/error.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "reading/writing.h"
#include "simulation/option_list.h"
#include "simulation/scene.h"

namespace hrrp::simulation {
namespace {

// The band of the usual 60 GHz boards: cells of 3.75 cm, out to 4.8 m.
constexpr Radar kBoard{62e9, 4e9, 128};
constexpr double kAntennaSpacing = 0.5;  // In wavelengths.
constexpr std::array<VehicleType, 2> kObjects{{{"cart", 0.8, 0.4, 4}, {"bicycle", 1.2, 0.3, 6}}};
constexpr std::array kPairOverlaps{0.0, 0.4, 0.6, 0.8, 1.0};

// Of an object, once its chirps are integrated and two antennas are added. Each has up to 6 dB more.
constexpr double kObjectSnrDb = 28;
// The middle of a scene, and the distance between two objects. They stay within about 20 degrees of the axis.
constexpr double kSceneRangeM = 3;
constexpr double kSceneSlipM = 0.25;
constexpr std::pair kApartM{0.9, 1.3};
// In turns of phase a chirp. With 16 chirps these are Doppler bins 1.5 to 4, clear of the static part in bin 0. At
// 250 microseconds a chirp they are 0.9 to 2.4 m/s, and an object moves less than a third of a cell in a frame.
constexpr std::pair kTurnsInChirp{0.094, 0.25};
// Objects side by side keep pace to within this many Doppler bins.
constexpr double kPaceBins = 0.15;

// Walls and furniture. With the objects' gain of 16 chirps, a point of amplitude 1 would be 36 dB over the noise.
constexpr size_t kRoomPoints = 40;
// The transmitter's leak into the receivers is the strongest echo of such a board.
constexpr Return kLeak{0.06, 0, 10};
// Their mean then adds 3% to the noise of a frame.
constexpr size_t kBackgroundFrames = 32;

using Objects = std::vector<PlacedVehicle>;

class Room {
 public:
  explicit Room(const FmcwOptions& options) : options_(options), receiver_(kBoard) {
    Random random = Random(options.seed).stream("room");
    std::vector<Return> points{kLeak};
    while (points.size() <= kRoomPoints) {
      const double range_m = random.uniform(0.1, 1) * kBoard.cell_m() * static_cast<double>(kBoard.cells);
      points.push_back({range_m, range_m * random.uniform(-0.8, 0.8), random.complex_normal()});
    }
    for (size_t antenna = 0; antenna < options.antennas; ++antenna) echoes_.push_back(beat(points, antenna));
  }

  /// `notes` has what else is known of the frames.
  FrameFile record(const std::string& name, std::span<const Objects> scenes, const Dataset& notes) const {
    const Shape shape{scenes.size(), options_.chirps, options_.antennas, kBoard.cells};
    Buffer<Complex> samples(element_count(shape));
    const size_t size = samples.size() / scenes.size();
    const Random random = Random(options_.seed).stream(name);
    parallel_for(scenes.size(), [&](size_t row) {
      record_frame(scenes[row], random.stream(row), std::span(samples).subspan(row * size, size));
    });
    FrameFile file{name, scenes.size(), {}};
    file.arrays.emplace_back("X", Array{shape, std::move(samples)});
    for (const DatasetArrays written(notes); const NamedArray& array : written.arrays()) {
      if (array.name != "X") file.arrays.emplace_back(array.name, copy_of(array));
    }
    return file;
  }

 private:
  // A beat signal's phase grows with range, so it is the conjugate of a sweep. Antenna m adds 2 pi m d sin(angle).
  std::vector<Complex> beat(std::vector<Return> returns, size_t antenna) const {
    for (Return& point : returns) {
      const double turns = kAntennaSpacing * static_cast<double>(antenna) * point.cross_range_m / point.range_m;
      point.amplitude *= std::polar(1.0, -2 * std::numbers::pi * turns);
    }
    std::vector<Complex> samples = receiver_.sweep(returns);
    for (Complex& sample : samples) sample = std::conj(sample);
    return samples;
  }

  void add(std::span<const Complex> samples, size_t antenna, float gain, double turns, std::span<Complex> frame) const {
    for (size_t chirp = 0; chirp < options_.chirps; ++chirp) {
      const Complex factor(std::polar<double>(gain, 2 * std::numbers::pi * turns * static_cast<double>(chirp)));
      const std::span<Complex> own = frame.subspan((chirp * options_.antennas + antenna) * kBoard.cells);
      for (size_t i = 0; i < samples.size(); ++i) own[i] += factor * samples[i];
    }
  }

  void record_frame(const Objects& objects, Random random, std::span<Complex> frame) const {
    const auto chirps = static_cast<double>(options_.chirps);
    for (Complex& sample : frame) sample = Complex(random.complex_normal());
    for (size_t antenna = 0; antenna < options_.antennas; ++antenna) add(echoes_[antenna], antenna, 1, 0, frame);
    const double direction = random.sign();
    const double pace = direction * random.uniform(kTurnsInChirp.first, kTurnsInChirp.second);
    for (const PlacedVehicle& object : objects) {
      const std::vector<Return> returns = returns_of(body_of(*object.type), object.pose, random);
      const float gain = gain_for_snr(receiver_.echo(returns), object.snr_db - 10 * std::log10(2 * chirps));
      const double turns = pace + random.uniform(-kPaceBins, kPaceBins) / chirps;
      for (size_t antenna = 0; antenna < options_.antennas; ++antenna)
        add(beat(returns, antenna), antenna, gain, turns, frame);
    }
  }

  FmcwOptions options_;
  Receiver receiver_;
  std::vector<std::vector<Complex>> echoes_;  // Of the empty room, at each antenna.
};

Objects side_by_side(std::initializer_list<size_t> types, double overlap, Random& random) {
  Objects objects;
  for (const size_t type : types) {
    PlacedVehicle next{&kObjects[type], {.azimuth = draw_azimuth(random)}, kObjectSnrDb + random.uniform(0, 6)};
    if (!objects.empty())
      place_beside(objects.back(), overlap, random.uniform(kApartM.first, kApartM.second), random, next);
    objects.push_back(next);
  }
  const Pose last = objects.back().pose;
  const double along = kSceneRangeM + random.uniform(-kSceneSlipM, kSceneSlipM) - last.range_m / 2;
  const double across = random.uniform(-kSceneSlipM, kSceneSlipM) - last.cross_range_m / 2;
  for (PlacedVehicle& object : objects) {
    object.pose.range_m += along;
    object.pose.cross_range_m += across;
  }
  return objects;
}

// Rows with no cells, which say where the cells lie.
Dataset notes_of(size_t rows) {
  Dataset notes = Dataset::from_amplitudes(Matrix(rows, 0), {0});
  notes.format.grid.cell_m = kBoard.cell_m();
  notes.columns["range_m"] = Column(rows, 0.0);
  return notes;
}

FrameFile record_singles(const Room& room, size_t rows, Random random) {
  std::vector<Objects> scenes;
  Dataset notes = notes_of(rows);
  std::vector<std::string> names;
  for (size_t row = 0; row < rows; ++row) {
    scenes.push_back(side_by_side({kObjects.size() * row / rows}, 0, random));
    names.emplace_back(scenes.back()[0].type->name);
  }
  notes.labels = Labels(names);
  return room.record("train", scenes, notes);
}

FrameFile record_pairs(const Room& room, size_t each, Random random) {
  std::vector<Objects> scenes;
  Buffer<double> overlaps;
  for (size_t row = 0; row < each * kPairOverlaps.size(); ++row) {
    overlaps.push_back(kPairOverlaps[row / each]);
    scenes.push_back(
        side_by_side({random.below(kObjects.size()), random.below(kObjects.size())}, overlaps.back(), random));
  }
  Dataset notes = notes_of(scenes.size());
  notes.columns["setting"] = notes.columns["overlap"] = Column(Array{{scenes.size()}, std::move(overlaps)});
  list_true_targets(scenes, 0, notes);
  return room.record("overlap", scenes, notes);
}

}  // namespace

void FmcwOptions::validate() const {
  FmcwOptions copy = *this;
  validate_all(options_of(copy));
  const double frames =
      static_cast<double>(train_rows) + kPairOverlaps.size() * static_cast<double>(scenes) + kBackgroundFrames;
  require_memory(frames * static_cast<double>(chirps) * static_cast<double>(antennas * kBoard.cells * sizeof(Complex)));
}

std::vector<FrameFile> simulate_fmcw(const FmcwOptions& options, Monitor& monitor) {
  options.validate();
  const Room room(options);
  const Random random(options.seed);
  std::vector<FrameFile> files;
  monitor.progress("simulating", 0, 2);
  files.push_back(record_singles(room, options.train_rows, random.stream("singles")));
  monitor.progress("simulating", 1, 2);
  files.push_back(record_pairs(room, options.scenes, random.stream("pairs")));
  files.push_back(room.record("background", std::vector<Objects>(kBackgroundFrames), notes_of(kBackgroundFrames)));
  monitor.progress("simulating", 2, 2);
  return files;
}

}  // namespace hrrp::simulation
