#include "scenes/single_targets.h"

#include "core/error.h"
#include "core/text.h"

namespace hrrp {

SingleTargets::SingleTargets(const Dataset& data, Monitor& monitor) {
  require_scene_geometry(data);
  std::vector<bool> is_heard(data.labels.names().size());
  for (size_t row = 0; row < data.rows(); ++row) {
    Scene scene;
    if (!scene.load(scene_row(data, row)) || scene.strong.size() < 2) continue;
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
