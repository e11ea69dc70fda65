#include "experiment/methods.h"

#include <algorithm>
#include <array>

#include "core/table.h"
#include "scores/score.h"
#include "separation/segmenters.h"

namespace hrrp {
namespace {

constexpr size_t kPapersK = 5;
constexpr std::array<size_t, 4> kTableKs{kPapersK, 7, 9, 11};
constexpr std::array kLaterScores{"max-logit", "energy", "knn", "mahalanobis", "relative-mahalanobis",
                                  "vim",       "nnguide"};

struct Method {
  std::string name;
  std::string unit;
  double cost = 0;
  std::vector<Entry> entries;
};

// With a loss and a score, the recipe auto trains the published network and calibrates it as it does the default.
Entry network_entry(const std::string& method, const std::string& loss, const std::string& score, size_t k = 0) {
  Entry entry{.method = method, .k = k, .options = {.loss = loss, .score = score}};
  if (k > 0) entry.options.k = k;
  if (score != method) entry.score = score;
  return entry;
}

Method one_score(const std::string& name, const std::string& loss, const std::string& score, double cost) {
  Method method{name, loss, cost, {network_entry(name, loss, score)}};
  method.entries[0].is_in_paper = true;
  return method;
}

Method on_softmax(const std::string& score, double cost) { return one_score(score, "softmax", score, cost); }

Method one_class_machines() {
  Method method = on_softmax("ocsvm", 0.3);
  method.entries.push_back(network_entry(method.name, method.unit, "ocsvm-per-class"));
  method.entries.back().score = "per-class";
  return method;
}

Method every_score(const std::string& loss, double cost, std::string_view boundary_known_as = "") {
  Method method = one_score(loss, loss, "native", cost);
  for (const size_t k : kTableKs) {
    Entry& entry = method.entries.emplace_back(network_entry(loss, loss, "bdc", k));
    entry.is_in_paper = true;
    entry.is_main = k == kPapersK;
    if (entry.is_main) entry.known_as = boundary_known_as;
    if (entry.is_main) entry.interest = boundary_known_as.empty() ? 1 : 2;
  }
  for (const char* score : kLaterScores) {
    method.entries.push_back(network_entry(loss, loss, score, traits_of_score(score).takes_k ? kPapersK : 0));
    method.entries.back().is_main = false;
  }
  return method;
}

Method whole_recipe(const std::string& recipe, double cost) {
  return {recipe, recipe, cost, {{.method = recipe, .options = {.recipe = recipe}}}};
}

Method as_published() {
  Method method = whole_recipe("boundary", 1);
  method.entries[0].has_own_threshold = true;
  method.entries[0].interest = 1;
  return method;
}

// The score reads no network, so that gets the least training.
Method nearest_profile() {
  const std::string name = "nearest-profile";
  return {name, name, 0.1, {{.method = name, .options = {.epochs = 1, .score = name}}}};
}

Method default_recipe(double cost) {
  Method method = whole_recipe(Options().recipe, cost);
  method.entries[0].known_as = "The default";
  method.entries[0].chooses_epochs = true;
  method.entries[0].interest = 3;
  return method;
}

std::vector<Method> open_set_table() {
  return {one_class_machines(),
          on_softmax("ae", 2.5),
          on_softmax("aae", 4),
          on_softmax("evm", 1),
          every_score("softmax", 1),
          on_softmax("openmax", 0.1),
          one_score("osrci", "osrci", "native", 14),
          every_score("gcpl", 1),
          every_score("rpl", 1),
          every_score("arpl", 1),
          every_score("arpl-cs", 10),
          every_score("ring", 1, "The published method"),
          as_published(),
          nearest_profile(),
          whole_recipe("svm", 1),
          whole_recipe("trees", 1),
          default_recipe(4)};
}

std::vector<Method> scene_table() {
  std::vector<Method> methods;
  for (const Segmenter& segmenter : segmenters()) methods.push_back(whole_recipe(std::string(segmenter.name), 1));
  std::ranges::find(methods, "pi-dbscan", &Method::name)->entries[0].known_as = "The published method";
  methods.push_back(default_recipe(60));
  return methods;
}

}  // namespace

std::string Entry::title() const {
  return method + (score == Entry().score ? "" : " + " + score) + (k == 0 ? "" : fmt::format(", k = {}", k));
}

std::vector<std::string> open_set_methods() { return names_in(open_set_table()); }
std::vector<std::string> scene_methods() { return names_in(scene_table()); }

std::vector<Unit> units_for(const std::vector<std::string>& methods, const std::vector<std::string>& own, Task task) {
  const std::vector<Method> table = task == Task::scenes ? scene_table() : open_set_table();
  for (const std::string& name : methods)
    find_named(table, name, task == Task::scenes ? "method for scenes" : "method");
  std::vector<Unit> units;
  size_t place = 0;
  for (const Method& method : table) {
    if (methods.size() + own.size() > 0 && std::ranges::count(methods, method.name) == 0) continue;
    auto unit = std::ranges::find(units, method.unit, &Unit::name);
    if (unit == units.end()) unit = units.insert(unit, {method.unit});
    unit->cost += method.cost;
    // Variants differ in what they reject, which a closed set does not test.
    for (const Entry& entry : method.entries) {
      if (entry.is_main || task != Task::closed_set) unit->entries.emplace_back(entry).place = place;
    }
    ++place;
  }
  for (const std::string& name : own) {
    require(task != Task::scenes, "your own methods can be compared on profiles, and these are monopulse scenes");
    require(std::ranges::count(methods, name) + std::ranges::count(own, name) == 1, "two methods are named \"{}\"",
            name);
    units.push_back({name, 1, {{.method = name, .place = place++}}, true});
  }
  return units;
}

}  // namespace hrrp
