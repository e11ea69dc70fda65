#include "simulation/vehicles.h"

#include <cmath>
#include <functional>

#include "core/error.h"
#include "core/limits.h"
#include "core/statistics.h"
#include "simulation/option_list.h"
#include "simulation/scene.h"

namespace hrrp::simulation {
namespace {

using Scene = std::vector<PlacedVehicle>;

// The first two types are known.
struct Fleet {
  Site site;
  std::array<VehicleType, 6> types;
  double lane_m;  ///< The usual distance between neighbours, across range.
};

// The car, the truck, the bandwidth and the 5 m between them are the paper's. It gives no carrier, range or beam.
constexpr Fleet kRoad{{{24e9, 1e9, 208}, 500, radians(2.5)},
                      {{{"car", 4.8, 1.9, 5},
                        {"truck", 6.8, 2.7, 8},
                        {"minibus", 5.9, 2.0, 6},
                        {"coach", 12.0, 2.5, 9},
                        {"tractor", 4.3, 2.3, 6},
                        {"scooter", 1.9, 0.7, 3}}},
                      5};
constexpr Fleet kHarbour{{{9.4e9, 150e6, 160}, 4000, radians(1.2)},
                         {{{"trawler", 24, 7, 5},
                           {"ferry", 38, 10, 7},
                           {"tug", 28, 9, 6},
                           {"barge", 60, 9, 8},
                           {"yacht", 19, 5, 5},
                           {"launch", 11, 3.5, 3}}},
                         20};

struct Spacing {
  double overlap = 0.4;  ///< Of the shorter one's length. Below 0 there is a gap; from 1 it lies anywhere inside.
  double fewest_lanes = 0.8;
  double most_lanes = 1.4;
  double snr_db = 26;  ///< Each has up to 6 dB more.
};

class VehicleSimulator {
 public:
  explicit VehicleSimulator(const VehicleOptions& options, Monitor& monitor)
      : options_(options),
        monitor_(monitor),
        fleet_(options.boats ? kHarbour : kRoad),
        site_(fleet_.site),
        random_(options.seed) {
    if (options.clutter_db)
      site_.clutter = {std::pow(10, *options.clutter_db / 10), options.clutter_fall_db, options.clutter_spread_db};
    site_.phase_error = radians(options.phase_error_deg);
  }

  Splits run() && {
    add_training();
    for (const double overlap : {0.0, 0.2, 0.4, 0.6, 0.8, 0.9, 1.0}) {
      add("overlap", "overlap", overlap, [&] { return line_up({known(), known()}, {overlap}); });
    }
    for (const double snr_db : {10.0, 15.0, 20.0, 25.0, 30.0}) {
      add("snr", "snr_db", snr_db, [&] { return line_up({known(), known()}, {.snr_db = snr_db}); });
    }
    add("layouts", "one", [&] { return line_up({known()}, {}); });
    add("layouts", "wide", [&] { return line_up({known(), known()}, {0.6, 1.6, 2.2}); });
    add("layouts", "in line", [&] { return line_up({known(), known()}, {-0.4, 0, 0.2}); });
    add("layouts", "three", [&] { return line_up({known(), known(), known()}, {0.6, 0.8, 1.2}); });
    add("strangers", "alone", [&] { return line_up({stranger()}, {}); });
    add("strangers", "beside", [&] { return line_up({known(), stranger()}, {}); });
    add_drive_past();
    monitor_.progress("simulating", kSteps, kSteps);
    return std::move(splits_);
  }

 private:
  static constexpr size_t kSteps = 20;

  size_t known() { return random_.below(2); }
  size_t stranger() { return 2 + random_.below(fleet_.types.size() - 2); }

  Scene line_up(std::vector<size_t> types, const Spacing& spacing) {
    random_.shuffle(types);
    const double across = random_.uniform(spacing.fewest_lanes, spacing.most_lanes) * fleet_.lane_m;
    Scene scene;
    for (const size_t type : types) {
      const double snr_db = spacing.snr_db + random_.uniform(0, 6);
      PlacedVehicle next{&fleet_.types[type], {.azimuth = draw_azimuth(random_)}, snr_db};
      if (!scene.empty()) place_beside(scene.back(), spacing.overlap, across, random_, next);
      scene.push_back(next);
    }
    const auto [nearest, farthest] =
        std::ranges::minmax(scene, {}, [](const PlacedVehicle& one) { return one.pose.range_m; });
    const double range = (site_.window_m() - nearest.pose.range_m - farthest.pose.range_m) / 2 +
                         random_.uniform(-0.2, 0.2) * fleet_.lane_m;
    const double side = random_.uniform(-0.4, 0.4) * fleet_.lane_m - scene.back().pose.cross_range_m / 2;
    for (PlacedVehicle& vehicle : scene) {
      vehicle.pose.range_m += range;
      vehicle.pose.cross_range_m += side;
    }
    return scene;
  }

  Dataset observe_scenes(std::span<const Scene> scenes) {
    monitor_.progress("simulating", steps_++, kSteps);
    return observe(site_, scenes, Random(random_.bits()));
  }

  void append(const std::string& split, const Dataset& data) {
    if (splits_.empty() || splits_.back().first != split) splits_.emplace_back(split, Dataset{});
    splits_.back().second.append(data);
  }

  Dataset observe_setting(const std::function<Scene()>& make) {
    std::vector<Scene> scenes(options_.scenes);
    std::ranges::generate(scenes, make);
    return observe_scenes(scenes);
  }

  void add(const std::string& split, const std::string& setting, const std::function<Scene()>& make) {
    Dataset data = observe_setting(make);
    data.columns["setting"] = Column(Array{{data.rows()}, std::vector(data.rows(), setting)});
    append(split, data);
  }

  void add(const std::string& split, const std::string& quantity, double value, const std::function<Scene()>& make) {
    Dataset data = observe_setting(make);
    data.columns["setting"] = data.columns[quantity] = Column(data.rows(), value);
    append(split, data);
  }

  // As in the paper, the larger class is 6 dB louder in training.
  void add_training() {
    std::vector<Scene> scenes;
    std::vector<std::string> names;
    for (size_t row = 0; row < options_.train_rows; ++row) {
      const size_t type = 2 * row / options_.train_rows;
      scenes.push_back(line_up({type}, {.snr_db = (type == 0 ? 23 : 29) + 1.5 * random_.normal()}));
      names.emplace_back(fleet_.types[type].name);
    }
    Dataset data = observe_scenes(scenes);
    data.labels = Labels(names);
    data.has_true_targets = false;
    data.true_targets.clear();
    append("train", data);
  }

  // The small one starts two lanes in front of the large one, one lane to its side, and passes it in 520 steps.
  void add_drive_past() {
    constexpr size_t kScenes = 520;
    std::vector<Scene> scenes;
    Buffer<double> overlaps;
    for (size_t step = 0; step < kScenes; ++step) {
      PlacedVehicle large{
          &fleet_.types[1], {site_.window_m() / 2, fleet_.lane_m / 2, radians(8 + 0.3 * random_.normal())}, 32};
      const double ahead = (2 - 4 * share(step, kScenes - 1)) * fleet_.lane_m;
      PlacedVehicle small{fleet_.types.data(),
                          {large.pose.range_m - ahead, -fleet_.lane_m / 2, radians(180 + 2 * random_.normal())},
                          26};
      const double shared = (large.length_m() + small.length_m()) / 2 - std::abs(ahead);
      overlaps.push_back(std::round(5 * std::clamp(shared / small.length_m(), 0.0, 1.0)) / 5);
      scenes.push_back({small, large});
    }
    Dataset data = observe_scenes(scenes);
    data.columns["setting"] = data.columns["overlap"] = Column(Array{{kScenes}, std::move(overlaps)});
    append("drive-past", data);
  }

  const VehicleOptions& options_;
  Monitor& monitor_;
  const Fleet& fleet_;
  Site site_;
  Random random_;
  Splits splits_;
  size_t steps_ = 0;
};

}  // namespace

void VehicleOptions::validate() const {
  VehicleOptions copy = *this;
  validate_all(options_of(copy));
  require(clutter_db || (clutter_fall_db == 0 && clutter_spread_db == 0),
          "--clutter-fall-db and --clutter-spread-db need --clutter-db");
  require_memory((static_cast<double>(train_rows) + 18 * static_cast<double>(scenes)) * 2200 * sizeof(float));
}

Splits simulate_vehicles(const VehicleOptions& options, Monitor& monitor) {
  options.validate();
  return VehicleSimulator(options, monitor).run();
}

}  // namespace hrrp::simulation
