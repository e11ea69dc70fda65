#include "experiment/methods.h"

#include <array>

#include "core/table.h"
#include "separation/segmenters.h"

namespace hrrp {
namespace {

struct Method {
  std::string_view name;
  std::string_view unit;
  double cost;
  bool takes_every_score = false;
};

constexpr std::array kMethods{
    Method{"ocsvm", "softmax", 0.1},
    Method{"ae", "softmax", 2.5},
    Method{"aae", "softmax", 4},
    Method{"evm", "softmax", 1},
    Method{"softmax", "softmax", 1, true},
    Method{"openmax", "softmax", 0},
    Method{"osrci", "osrci", 14},
    Method{"gcpl", "gcpl", 1, true},
    Method{"rpl", "rpl", 1, true},
    Method{"arpl", "arpl", 1, true},
    Method{"arpl-cs", "arpl-cs", 10, true},
    Method{"ring", "ring", 1, true},
    Method{"nearest-profile", "nearest-profile", 0},
    Method{"auto", "auto", 4},
};

constexpr std::array kLaterScores{"max-logit", "energy", "knn", "mahalanobis", "relative-mahalanobis",
                                  "vim",       "nnguide"};

std::vector<Method> scene_table() {
  std::vector<Method> methods;
  for (const Segmenter& segmenter : segmenters()) methods.push_back({segmenter.name, segmenter.name, 0});
  methods.push_back({"auto", "auto", 60});
  return methods;
}

}  // namespace

std::string Entry::title() const {
  return method + (score == "native" ? "" : " + " + score) + (k == 0 ? "" : fmt::format(", k = {}", k));
}

std::string Unit::score_of(const Entry& entry) const {
  return entry.method == name && name != "nearest-profile" ? entry.score : entry.method;
}

std::vector<std::string> open_set_methods() { return names_in(kMethods); }
std::vector<std::string> scene_methods() { return names_in(scene_table()); }

std::vector<Unit> units_for(const std::vector<std::string>& methods, bool of_scenes) {
  const std::vector<Method> table = of_scenes ? scene_table() : std::vector(kMethods.begin(), kMethods.end());
  for (const std::string& name : methods) find_named(table, name, of_scenes ? "method for scenes" : "method");
  std::vector<Unit> units;
  for (const Method& method : table) {
    if (!methods.empty() && std::ranges::count(methods, method.name) == 0) continue;
    auto unit = std::ranges::find(units, method.unit, &Unit::name);
    if (unit == units.end()) unit = units.insert(unit, {std::string(method.unit)});
    const std::string name(method.name);
    unit->cost += method.cost;
    unit->entries.push_back({name});
    if (!method.takes_every_score) continue;
    for (const size_t k : {5U, 7U, 9U, 11U}) unit->entries.push_back({name, "bdc", k});
    for (const std::string score : kLaterScores) unit->entries.push_back({name, score, score == "knn" ? 5U : 0U});
  }
  return units;
}

}  // namespace hrrp
