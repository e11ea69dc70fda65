#include "experiment/run.h"

#include "core/error.h"
#include "core/text.h"
#include "decision/predictor.h"
#include "experiment/breakdown.h"
#include "experiment/scene_outcomes.h"
#include "model/model_file.h"
#include "training/training.h"

namespace hrrp {
namespace {

// The entries of a unit differ only in their score, so they share one network.
void run_scores(const Unit& unit, const Trial& trial, Options options, bool keeps_model, Monitor& monitor, Run& run) {
  NetworkCache networks;
  options.recipe = "boundary";
  for (const Entry& entry : unit.entries) try {
      options.score = unit.score_of(entry);
      options.k = entry.k > 0 ? std::optional(entry.k) : std::nullopt;
      if (traits_of_score(options.score).uses_network) {
        options.loss = unit.name;
      } else {
        options.epochs = 1;
      }
      TrainedModel model = train(trial.train, options, monitor, &networks);
      const std::vector<RowPrediction> predictions = Predictor(model, {}).predict(trial.test, monitor);
      run.results.push_back(Result::of(entry, Outcomes(model.classes, trial.test.labels, predictions)));
      if (keeps_model && !run.model && !model.recognizer().reference_features().empty()) run.model = std::move(model);
    } catch (const Error& error) {
      run.results.push_back({.entry = entry, .error = error.what()});
    }
}

void add_sweeps(const Entry& entry, const Dataset& test, const SceneOutcomes& outcomes, Run& run) {
  for (const std::vector<size_t>& rows :
       test.files.any() ? test.files.rows_by_code() : std::vector(1, all_rows(test.rows()))) {
    Result result{.entry = entry, .sweep = Path(test.files.name_at(rows[0])).stem().string()};
    std::vector<Breakdown::Bin> bins{{"all", 0, all_rows(rows.size())}};
    for (const char* name : {"setting", "snr_db", "overlap"}) {
      const auto column = test.columns.find(name);
      if (column == test.columns.end()) continue;
      if (Breakdown breakdown(name, column->second.select(rows)); !breakdown.bins.empty())
        std::tie(result.quantity, bins) = std::pair(name, std::move(breakdown.bins));
    }
    for (const Breakdown::Bin& bin : bins) {
      const SceneTally tally = outcomes.tally(gather(rows, bin.rows));
      std::tie(result.setting, result.rate, result.closed_rate, result.count) =
          std::tuple(bin.name, tally.rate(), tally.closed_rate(), tally.count_accuracy());
      run.results.push_back(result);
    }
  }
}

void run_recipe(const Unit& unit, const Trial& trial, Options options, bool keeps_model, Monitor& monitor, Run& run) {
  if (unit.name != "auto") options = {.recipe = unit.name, .seed = options.seed};
  if (options.epochs) options.epochs = std::min(*options.epochs, default_epochs(trial.train));
  TrainedModel model = train(trial.train, options, monitor);
  const std::vector<RowPrediction> predictions = Predictor(model, {}).predict(trial.test, monitor);
  if (!model.separates_targets()) {
    run.results.push_back(Result::of(unit.entries[0], Outcomes(model.classes, trial.test.labels, predictions)));
  } else {
    add_sweeps(unit.entries[0], trial.test, SceneOutcomes(model.classes, trial.test, predictions), run);
  }
  if (keeps_model) run.model = std::move(model);
}

// The figures of a result, which are stored as text so that NaN survives.
std::vector<double*> figures_of(Result& result) {
  std::vector<double*> figures{&result.rate, &result.closed_rate, &result.count};
  for (const MetricName& metric : kOpenSetMetrics) figures.push_back(&(result.metrics.*metric.value));
  return figures;
}

std::vector<std::string*> texts_of(Result& result) {
  return {&result.entry.method, &result.entry.score, &result.error, &result.sweep, &result.quantity, &result.setting};
}

}  // namespace

Result Result::of(Entry entry, const Outcomes& outcomes) {
  return {.entry = std::move(entry), .metrics = outcomes.metrics(), .curves = outcomes.curves()};
}

Run Run::perform(const Unit& unit, const Trial& trial, const Options& options, bool keeps_model, Monitor& monitor) {
  Run run;
  KeepsWarnings keeping(monitor, run.warnings);
  try {
    (unit.name == "auto" || trial.train.is_monopulse() ? run_recipe : run_scores)(unit, trial, options, keeps_model,
                                                                                  keeping, run);
  } catch (const Error& error) {
    for (const Entry& entry : unit.entries) run.results.push_back({.entry = entry, .error = error.what()});
  }
  for (std::string& warning : run.warnings) warning.insert(0, unit.name + ": ");
  for (Result& result : run.results) result.seed = options.seed;
  return run;
}

std::string Run::to_bytes() const {
  const BundleWriter bundle;
  bundle.count("count", results.size());
  bundle.texts("warnings", warnings);
  for (size_t i = 0; Result result : results) {
    const BundleWriter own = bundle.section(fmt::format("result{}", i++));
    std::vector<std::string> texts;
    for (const std::string* text : texts_of(result)) texts.push_back(*text);
    for (const double* figure : figures_of(result)) texts.push_back(fmt::format("{}", *figure));
    own.texts("values", texts);
    own.count("k", result.entry.k);
    own.count("seed", result.seed);
    for (size_t curve = 0; curve < result.curves.size(); ++curve) {
      own.numbers(fmt::format("x{}", curve), result.curves[curve].x);
      own.numbers(fmt::format("y{}", curve), result.curves[curve].y);
    }
  }
  if (model) save_model(*model, bundle.section("model"));
  return bundle.bytes();
}

Run Run::from_bytes(std::string_view bytes) {
  const BundleReader bundle{ZipReader(std::as_bytes(std::span(bytes)))};
  Run run{.warnings = bundle.texts("warnings")};
  for (size_t i = 0; i < bundle.count("count"); ++i) {
    const BundleReader own = bundle.section(fmt::format("result{}", i));
    Result& result = run.results.emplace_back(Result{.entry = {.k = own.count("k")}, .seed = own.count("seed")});
    const std::vector<std::string> texts = own.texts("values");
    require(texts.size() == texts_of(result).size() + figures_of(result).size(), "it has the wrong number of values");
    auto next = texts.begin();
    for (std::string* text : texts_of(result)) *text = *next++;
    for (double* figure : figures_of(result)) *figure = parse_number(*next++).value_or(NAN);
    for (size_t curve = 0; curve < result.curves.size(); ++curve) {
      result.curves[curve].x = own.numbers(fmt::format("x{}", curve));
      result.curves[curve].y = own.numbers(fmt::format("y{}", curve), result.curves[curve].x.size());
    }
  }
  if (bundle.has("model")) run.model = load_model(bundle.section("model"));
  return run;
}

}  // namespace hrrp
