#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hrrp/options.h"

namespace hrrp {

/// One line of a comparison.
struct Entry {
  std::string method;
  std::string score = "native";
  size_t k = 0;  ///< 0 where it has none.

  Options options;                 ///< For `train`, without the seed and the like, which all entries share.
  bool chooses_epochs = false;     ///< Then it takes the comparison's only if those are fewer.
  bool has_own_threshold = false;  ///< In place of the calibrated one.
  bool is_main = true;             ///< The rest are variants, which only the tables of scores list.
  bool is_in_paper = false;        ///< In the open-set paper's Table 2.
  std::string_view known_as;       ///< Such as "The default". The headline and the curves always have these.
  std::uint8_t interest = 0;       ///< The report shows the model of the entry with the most.
  size_t place = 0;                ///< Of its method, in the results.

  /// "ring", "ring + bdc, k = 5". No two entries have the same.
  std::string title() const;
};

/// What is trained once, and the lines that come from it.
struct Unit {
  std::string name;  ///< A loss, a recipe, or a user's own method.
  double cost = 0;   ///< Its time, roughly, in trainings of the published network.
  std::vector<Entry> entries;
  bool is_own = false;
};

enum class Task : std::uint8_t { open_set, closed_set, scenes };

/// The open-set paper's Table 2 in its order, its method with its own threshold, the baselines and the default.
std::vector<std::string> open_set_methods();
/// The segmenters and the default.
std::vector<std::string> scene_methods();

/// The units that our `methods` need, and then one for each of the user's `own`. With none of either, all of ours.
/// Throws for a name that is no method for the task, or that stands twice.
std::vector<Unit> units_for(const std::vector<std::string>& methods, const std::vector<std::string>& own, Task task);

}  // namespace hrrp
