#include "commands/commands.h"
#include "commands/json.h"
#include "decision/predictor.h"
#include "model/model_file.h"
#include "report/open_set_report.h"
#include "report/scene_report.h"

namespace hrrp::commands {
namespace {

Json json_of(const OpenSetMetrics& metrics) {
  Json json;
  for (const MetricName& metric : kOpenSetMetrics) json[metric.key] = metrics.*metric.value;
  return json;
}

Json json_of(const Evaluation& evaluation, std::span<const Breakdown> breakdowns) {
  const Outcomes& outcomes = evaluation.outcomes;
  Json json{{"unknown_classes", outcomes.unknown_classes()}};
  json.update(json_of(evaluation.metrics));
  for (const MetricName& metric : kOpenSetMetrics) {
    if (!std::isnan(evaluation.lowest.*metric.value))
      json["intervals"][metric.key] = {evaluation.lowest.*metric.value, evaluation.highest.*metric.value};
  }
  json.update({{"threshold", evaluation.threshold},
               {"dwell", evaluation.dwell},
               {"known_rows", outcomes.known_count()},
               {"unknown_rows", outcomes.all().size() - outcomes.known_count()},
               {"invalid_rows", evaluation.invalid_rows},
               {"unlabelled_rows", evaluation.unlabelled_rows},
               {"copies_of_training_rows", evaluation.copies},
               {"recordings", evaluation.recordings}});
  for (size_t code = 0; const std::vector<size_t>& counts : outcomes.confusion()) {
    Json& row = json["confusion"][outcomes.classes()[code++]];
    for (size_t given = 0; given < outcomes.known_classes(); ++given) row[outcomes.classes()[given]] = counts[given];
    row[kUnknownLabel] = counts.back();
  }
  for (const Breakdown& breakdown : breakdowns) {
    for (size_t bin = 0; const OpenSetMetrics& metrics : evaluation.metrics_by(breakdown)) {
      json["by"][breakdown.name][breakdown.bins[bin++].name] = json_of(metrics);
    }
  }
  return json;
}

Json json_of(const SceneTally& tally) {
  return {{"rate", tally.rate()},   {"closed_rate", tally.closed_rate()}, {"count", tally.count_accuracy()},
          {"scenes", tally.scenes}, {"targets", tally.targets},           {"missed", tally.missed},
          {"extra", tally.extra}};
}

Json json_of(const SceneOutcomes& outcomes, std::span<const Breakdown> breakdowns) {
  Json json{{"unknown_classes", outcomes.unknown_classes()}};
  json.update(json_of(outcomes.tally()));
  for (const Breakdown& breakdown : breakdowns) {
    for (const Breakdown::Bin& bin : breakdown.bins)
      json["by"][breakdown.name][bin.name] = json_of(outcomes.tally(bin.rows));
  }
  return json;
}

}  // namespace

void Evaluate::run(const Console& console) const {
  if (!report.empty()) data.require_apart(report, {model});
  const TrainedModel trained = load_model(model);
  std::vector<std::string> warnings;
  KeepsWarnings monitor(console.monitor, warnings);
  const Dataset test = data.for_model(trained).read_labelled(monitor);
  const std::vector<Breakdown> breakdowns =
      by.empty() && !trained.separates_targets() ? std::vector<Breakdown>() : breakdowns_of(test, by);
  report::Document document;
  if (!trained.separates_targets()) {
    const Evaluation evaluation(trained, test, decision, monitor);
    document = report::describe_evaluation(evaluation, breakdowns);
    console.print(json ? json_text(json_of(evaluation, breakdowns)) : document.text());
    if (!report.empty()) report::add_evaluation_figures(trained, test, evaluation, document);
  } else {
    const SceneOutcomes outcomes(trained.classes, test, Predictor(trained, decision).predict(test, monitor));
    warn_of_copies(trained.references.hashes.copies_in(test), test.rows(), monitor);
    document = report::describe_scenes(outcomes, breakdowns);
    console.print(json ? json_text(json_of(outcomes, breakdowns)) : document.text());
    if (!report.empty()) report::add_scene_figures(trained, test, outcomes, breakdowns, document);
  }
  document.command = console.command;
  document.warnings = std::move(warnings);
  if (!report.empty()) document.write(report);
}

}  // namespace hrrp::commands
