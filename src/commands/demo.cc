#include <fmt/format.h>

#include "commands/commands.h"
#include "decision/predictor.h"
#include "model/model_file.h"
#include "report/open_set_report.h"
#include "report/scene_report.h"
#include "training/training.h"

namespace hrrp::commands {
namespace {

TrainedModel train_on(const simulation::Splits& splits, const Path& folder, std::uint64_t seed,
                      const Console& console) {
  write_splits(splits, folder, {console.monitor, [](std::string_view) {}, console.force});
  TrainedModel model = train(splits.front().second, {.seed = seed}, console.monitor);
  save_model(model, folder / "model.hrrp");
  return model;
}

}  // namespace

void Demo::run(const Console& console) const {
  make_folder(folder);
  console.print("1. Simulated aircraft: three types are trained on, and ten more turn up in the test.\n\n");
  const simulation::Splits aircraft = simulation::simulate_aircraft({.seed = seed}, console.monitor);
  const TrainedModel recognizer = train_on(aircraft, folder / "aircraft", seed, console);
  const Evaluation evaluation(recognizer, aircraft[1].second, {}, console.monitor);
  report::Document first = report::describe_evaluation(evaluation, {});
  console.print(first.text());
  report::add_evaluation_figures(recognizer, aircraft[1].second, evaluation, first);

  console.print(
      "\n2. Simulated road vehicles: single cars and trucks are trained on, and pairs overlap in the test.\n\n");
  const simulation::Splits vehicles =
      simulation::simulate_vehicles({.train_rows = 4000, .seed = seed}, console.monitor);
  const TrainedModel separator = train_on(vehicles, folder / "vehicles", seed, console);
  const Dataset& pairs = vehicles[1].second;
  const SceneOutcomes outcomes(separator.classes, pairs, Predictor(separator, {}).predict(pairs, console.monitor));
  const std::vector<Breakdown> breakdowns = breakdowns_of(pairs, {});
  report::Document second = report::describe_scenes(outcomes, breakdowns);
  console.print(second.text());
  report::add_scene_figures(separator, pairs, outcomes, breakdowns, second);

  report::Document both{
      "hrrp demo, on simulated data",
      fmt::format("It rejects {} of unknown aircraft at the cost of {} of known ones, and finds and labels overlapping "
                  "vehicles at a rate of {:.2f}.",
                  report::percent(evaluation.metrics.unknown_rejected),
                  report::percent(evaluation.metrics.known_rejected), outcomes.tally().rate())};
  both.append(first, "aircraft-");
  both.append(second, "vehicles-");
  both.command = console.command;
  both.write(folder / "report.html");
  console.print(fmt::format("\nThe figures are in {0}. To go on:\n  hrrp predict {1} {2}\n",
                            (folder / "report.html").string(), (folder / "aircraft" / "model.hrrp").string(),
                            (folder / "aircraft" / "test.npz").string()));
}

}  // namespace hrrp::commands
