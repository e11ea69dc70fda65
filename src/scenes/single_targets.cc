#include "scenes/single_targets.h"

#include "core/error.h"
#include "core/statistics.h"
#include "core/text.h"
#include "data/data_statistics.h"
#include "signal/conditioning.h"

namespace hrrp {
namespace {

// About 1% of the rows of an even floor seem uneven by chance. The published rule is a maximum over the rows, so it
// would follow those few.
constexpr double kChanceUneven = 0.05;

Floor floor_of(const Dataset& data) {
  const std::vector<size_t> sample = evenly_spaced(all_rows(data.rows()), 1000);
  Scene scene;
  const auto uneven = std::ranges::count_if(
      sample, [&](size_t row) { return scene.load(scene_row(data, row)) && !scene.has_even_floor; });
  return share(static_cast<size_t>(uneven), sample.size()) > kChanceUneven ? Floor::measured : Floor::even;
}

// Targets differ in phase from row to row, so complex cells that the rows share belong to the site.
bool shares_a_background(const Dataset& data) {
  return !data.angle_only &&
         !common_background({}, gather(data.sum, evenly_spaced(all_rows(data.rows()), 256))).empty();
}

}  // namespace

SingleTargets::SingleTargets(const Dataset& data, Monitor& monitor) {
  require_scene_geometry(data);
  if (const std::optional<std::string> doubt = DataStatistics().doubt_about(DataStatistics::of(data)))
    monitor.warn(*doubt);
  if (shares_a_background(data)) {
    monitor.warn(
        "most of each row is an echo that all rows share, and it would be learned as part of every target; remove it "
        "with --background");
  }
  const Floor floor = floor_of(data);
  std::vector<bool> is_heard(data.labels.names().size());
  for (size_t row = 0; row < data.rows(); ++row) {
    Scene scene;
    if (!scene.load(scene_row(data, row), floor) || scene.strong.size() < 2) continue;
    scenes.push_back(std::move(scene));
    rows.push_back(row);
    is_heard[labels.emplace_back(data.labels.codes()[row])] = true;
  }
  for (size_t code = 0; code < is_heard.size(); ++code) {
    require(is_heard[code],
            "no row of the class \"{}\" has two cells 13 dB over the noise. The noise is measured in the empty cells; "
            "if there are few, give noise_power",
            data.labels.names()[code]);
  }
  if (rows.size() < data.rows()) {
    monitor.warn(fmt::format("left out {} with under two cells 13 dB over the noise",
                             counted(data.rows() - rows.size(), "row")));
  }
}

}  // namespace hrrp
