#pragma once

#include <string>
#include <vector>

namespace hrrp {

/// One line of a comparison.
struct Entry {
  std::string method;
  std::string score = "native";
  size_t k = 0;  ///< 0 where it has none.

  /// "ring", "ring + bdc, k = 5".
  std::string title() const;
  bool operator==(const Entry&) const = default;
};

/// What is trained once, and the lines that come from it.
struct Unit {
  std::string name;  ///< A loss, a recipe or nearest-profile.
  double cost = 1;   ///< Its time, roughly, in trainings of the published network.
  std::vector<Entry> entries;

  /// The name, among the scores on a network, of the one that gives an entry.
  std::string score_of(const Entry& entry) const;
};

/// The open-set paper's Table 2 in its order, then the nearest-profile baseline and the default.
std::vector<std::string> open_set_methods();
/// The segmenters and the default.
std::vector<std::string> scene_methods();

/// The units that the methods need, or that all do if none is named. Throws for a name that is none of them.
std::vector<Unit> units_for(const std::vector<std::string>& methods, bool of_scenes);

}  // namespace hrrp
