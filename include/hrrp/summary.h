#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace hrrp {

/// The known profiles whose scores set the threshold.
enum class ThresholdSource : std::uint8_t {
  none,           ///< The model rejects nothing.
  training_rows,  ///< As published.
  held_out_blocks,
  held_out_recordings,
  held_out_mixtures,
  new_rows,  ///< This and the next come from `calibrate`.
  new_mixtures,
};

/// One call of `update`.
struct Update {
  std::vector<std::string> new_classes;
  std::vector<std::string> forgotten_classes;
  std::size_t new_rows = 0;
};

/// What training chose and measured. `Model::describe` puts it into sentences.
struct Summary {
  std::vector<std::size_t> class_rows;  ///< The training rows of each class.
  std::vector<std::string> parts;       ///< Of a recogniser of one target a profile.
  std::vector<std::string> relies_on;   ///< Of "level", "phase" and "position": what must not change in use.
  std::vector<Update> updates;
  ThresholdSource threshold_source = ThresholdSource::none;
  /// Such as "epochs", "calibration_rows" and "held_out_accuracy". Which there are depends on the recipe.
  std::map<std::string, double, std::less<>> figures;
  std::vector<std::string> warnings;  ///< Of the call that returned this summary. They are not saved.

  /// 0 for a figure that there is not.
  double figure(std::string_view name) const {
    const auto found = figures.find(name);
    return found == figures.end() ? 0 : found->second;
  }
  std::size_t count(std::string_view name) const {
    return figure(name) > 0 && figure(name) < 1e18 ? static_cast<std::size_t>(figure(name)) : 0;
  }
};

}  // namespace hrrp
