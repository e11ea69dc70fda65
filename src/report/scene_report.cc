#include "report/scene_report.h"

#include "core/text.h"
#include "decision/predictor.h"
#include "report/data_report.h"
#include "report/origin.h"
#include "scenes/scene_recognizer.h"

namespace hrrp::report {
namespace {

std::vector<std::string> row_of(const std::string& name, const SceneTally& tally) {
  return {name,
          std::to_string(tally.scenes),
          fixed(tally.rate(), 3),
          fixed(tally.closed_rate(), 3),
          percent(share(tally.missed, tally.targets)),
          std::to_string(tally.extra),
          percent(tally.count_accuracy())};
}

Series outline_of(const TrueTarget& target, bool is_first) {
  Series box{is_first ? "true target" : ""};
  for (const auto& [along, across] : {std::pair(-1, -1), {1, -1}, {1, 1}, {-1, 1}, {-1, -1}}) {
    box.add(target.range_m + along * target.length_m / 2, target.cross_range_m + across * target.width_m / 2);
  }
  return box;
}

void add_example(const TrainedModel& model, const Dataset& data, size_t row, Document& document) {
  const Dataset one = data.select(std::array{row});
  const std::vector<RowPrediction> predictions = Predictor(model, {}).predict(one);
  if (!predictions.front().is_scored()) return;
  Scene scene;
  scene.load(scene_row(one, 0));
  AnyScratch scratch;
  const std::span<const FoundTarget> targets = model.scene_recognizer().find(scene, scratch);

  Chart plane{fmt::format("scene-{}-plane", row),
              fmt::format("Scene {}: its strong cells, each marked as the target that holds most of it.", row),
              {"range (m)"},
              {"cross-range (m)"}};
  Chart profiles{fmt::format("scene-{}-profiles", row),
                 fmt::format("Scene {}: the sum channel, and the profile of each separated target.", row),
                 {"range (m)"},
                 {"power over the noise (dB)"},
                 {{"sum channel"}}};
  for (size_t i = 0; i < targets.size(); ++i) {
    const std::string name = fmt::format("{}: {}", i, predictions[i].label(model));
    plane.series.push_back({name, Mark::points, i});
    profiles.series.push_back({name, Mark::line, i});
  }
  Series& left_over = plane.series.emplace_back(Series{"no target", Mark::points});
  for (const size_t cell : scene.strong) {
    const auto power_in = [&](const FoundTarget& target) { return target.powers[cell]; };
    const auto owner = std::ranges::max_element(targets, {}, power_in);
    (power_in(*owner) > 0 ? plane.series[static_cast<size_t>(owner - targets.begin())] : left_over)
        .add(scene.range_at(static_cast<double>(cell)), scene.cross_range(cell));
  }
  if (left_over.x.empty()) plane.series.pop_back();
  for (const TrueTarget& target : one.true_targets) {
    plane.series.push_back(outline_of(target, &target == one.true_targets.data()));
    plane.notes.push_back({"true " + target.label, target.range_m, target.cross_range_m + target.width_m / 2});
  }
  for (size_t cell = 0; cell < scene.cells(); ++cell) {
    for (size_t i = 0; i <= targets.size(); ++i) {
      const double power = i == 0 ? scene.powers[cell] : targets[i - 1].powers[cell];
      profiles.series[i].add(scene.range_at(static_cast<double>(cell)), 10 * std::log10(std::max(power, 1.0)));
    }
  }
  document.add(std::move(plane));
  document.add(std::move(profiles));
}

}  // namespace

Document describe_scenes(const SceneOutcomes& outcomes, std::span<const Breakdown> breakdowns) {
  const SceneTally total = outcomes.tally();
  Document document{
      "Several targets in one beam",
      fmt::format("The model finds and rightly labels targets at a rate of {} ({} before any rejection), and counts "
                  "them rightly in {} of {}.",
                  fixed(total.rate(), 3), fixed(total.closed_rate(), 3), percent(total.count_accuracy()),
                  counted(total.scenes, "scene"))};
  if (!outcomes.unknown_classes().empty()) {
    document.preface = fmt::format("Test classes treated as unknown: {}.", listed(outcomes.unknown_classes(), 100));
  }
  for (size_t i = 0; i < std::max<size_t>(breakdowns.size(), 1); ++i) {
    Table table{fmt::format("rates-{}", i + 1),
                "Rate = rightly labelled targets / (true targets + extra segments); the closed rate rejects nothing.",
                {breakdowns.empty() ? "" : breakdowns[i].name, "scenes", "rate", "closed rate", "missed", "extra",
                 "right count"}};
    for (size_t bin = 0; !breakdowns.empty() && bin < breakdowns[i].bins.size(); ++bin) {
      table.rows.push_back(row_of(breakdowns[i].bins[bin].name, outcomes.tally(breakdowns[i].bins[bin].rows)));
    }
    table.rows.push_back(row_of("all", total));
    document.add(std::move(table));
  }
  return document;
}

void add_scene_examples(const TrainedModel& model, const Dataset& data, Document& document) {
  document.add(Heading{"Scenes, taken evenly from the test"});
  for (size_t i = 0; i < std::min<size_t>(data.rows(), 3); ++i)
    add_example(model, data, (2 * i + 1) * data.rows() / (2 * std::min<size_t>(data.rows(), 3)), document);
}

void add_scene_figures(const TrainedModel& model, const Dataset& data, const SceneOutcomes& outcomes,
                       std::span<const Breakdown> breakdowns, Document& document) {
  add_origin(model, data, document);
  for (size_t number = 1; const Breakdown& breakdown : breakdowns) {
    const Mark mark = breakdown.is_text ? Mark::points : Mark::line_and_points;
    Chart chart{fmt::format("rates-{}-figure", number++),
                fmt::format("Rates by {}.", breakdown.name),
                axis_of(breakdown),
                {"share", std::pair(0.0, 1.0)},
                {{"rate", mark, 0}, {"closed rate", mark, 1}, {"right count", mark, 2}}};
    for (const Breakdown::Bin& bin : breakdown.bins) {
      const SceneTally tally = outcomes.tally(bin.rows);
      chart.series[0].add(bin.middle, tally.rate());
      chart.series[1].add(bin.middle, tally.closed_rate());
      chart.series[2].add(bin.middle, tally.count_accuracy());
    }
    document.add(std::move(chart));
  }
  add_scene_examples(model, data, document);
}

}  // namespace hrrp::report
