#include "report/explanation_figures.h"

#include "decision/explanation.h"
#include "report/profile_figures.h"

namespace hrrp::report {
namespace {

constexpr size_t kExamples = 4;

// Evenly from the lowest score to the highest, so that they are not chosen to flatter.
template <class Wanted>
std::vector<Outcome> examples_of(const Outcomes& outcomes, size_t count, const Wanted& wanted) {
  std::vector<Outcome> all;
  std::ranges::copy_if(outcomes.all(), std::back_inserter(all), wanted);
  return gather(all, evenly_spaced(all_rows(all.size()), count));
}

Panels explanation_panels(const TrainedModel& model, const Dataset& data, const Outcomes& outcomes,
                          std::span<const Outcome> examples, std::string name, std::string_view which) {
  constexpr size_t kMostPoints = 1024;
  const bool has_channels = data.format.geometry.channels > 1;
  const Grid grid = has_channels ? Grid() : data.format.grid;
  Panels figure{std::move(name),
                fmt::format("{}, each over its nearest training profile as the model moved and stretched it. Below 0 "
                            "hangs each cell's share of the squared distance between them.",
                            which),
                has_channels ? Axis{"cell (the channels side by side)"} : range_axis(grid),
                {"share; amplitude"},
                std::min<size_t>(examples.size(), 2)};
  for (const Outcome& outcome : examples) {
    const Explanation found = explain(model, data.select(std::array{outcome.row}).profiles());
    Series shares{"minus the share of the distance", Mark::trace, 3};
    Series profile{"profile", Mark::trace, 0};
    Series match{"nearest training profile", Mark::line, 1};
    add_cells(found.shares[0], grid, kMostPoints, shares);
    add_cells(found.profiles[0], grid, kMostPoints, profile);
    add_cells(found.matches[0], grid, kMostPoints, match);
    for (double& value : shares.y) value = -value;
    const size_t matched = model.references.classes[found.nearest[0]];
    std::string title = fmt::format("row {}: {}{} over {}", outcome.row, outcomes.classes()[outcome.truth],
                                    outcomes.is_known(outcome) ? "" : " (unknown)", model.classes[matched]);
    if (!outcome.rejected && outcome.nearest != matched) title += ", given " + model.classes[outcome.nearest];
    figure.panels.push_back({title, {std::move(shares), std::move(match), std::move(profile)}});
  }
  return figure;
}

}  // namespace

void add_explanations(const TrainedModel& model, const Dataset& data, const Outcomes& outcomes, Document& document) {
  if (!can_explain(model)) return;
  document.add(Heading{"Which cells decided"});
  // Up to half of each figure is known profiles, and unknown ones fill it. With no unknown ones, all is known.
  const auto add = [&](std::string name, std::string_view which, const auto& wanted) {
    const auto of_kind = [&](bool known, size_t count) {
      return examples_of(outcomes, count,
                         [&](const Outcome& one) { return wanted(one) && outcomes.is_known(one) == known; });
    };
    std::vector<Outcome> examples = of_kind(true, kExamples - of_kind(false, kExamples / 2).size());
    for (const Outcome& outcome : of_kind(false, kExamples - examples.size())) examples.push_back(outcome);
    if (!examples.empty()) document.add(explanation_panels(model, data, outcomes, examples, std::move(name), which));
  };
  add("rejected", "Rejected profiles", [](const Outcome& outcome) { return outcome.rejected; });
  add("misclassified", "Profiles that were given a wrong class",
      [](const Outcome& outcome) { return !outcome.rejected && outcome.nearest != outcome.truth; });
}

}  // namespace hrrp::report
