#include "experiment/run.h"

#include "core/error.h"
#include "core/text.h"
#include "decision/predictor.h"
#include "experiment/breakdown.h"
#include "experiment/scene_outcomes.h"
#include "experiment/sweeps.h"
#include "model/model_file.h"
#include "training/training.h"

namespace hrrp {
namespace {

// A result for each test file, and each value of the column that it varies.
std::vector<Result> scene_results(const Dataset& test, const SceneOutcomes& outcomes) {
  std::vector<Result> results;
  for (const std::vector<size_t>& rows :
       test.files.any() ? test.files.rows_by_code() : std::vector(1, all_rows(test.rows()))) {
    Result result{.test_file = Path(test.files.name_at(rows[0])).stem().string()};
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
      results.push_back(result);
    }
  }
  return results;
}

class Performer {
 public:
  Performer(const RunPlan& plan, Trial trial, Monitor& monitor)
      : plan_(plan), trial_(std::move(trial)), random_(plan.shared.seed), monitor_(monitor) {
    if (plan.rows_a_class > 0)
      trial_.train = with_rows_a_class(trial_.train, plan.rows_a_class, random_.stream("rows"));
  }

  // Through `train` and `Predictor`, as a user's model goes. The entries of a unit share one network.
  std::vector<Result> of_ours(const Entry& entry, std::optional<TrainedModel>& model) {
    model = train(trial_.train, options_of(entry), monitor_, &networks_, Threshold::optional);
    if (model->separates_targets()) {
      return scene_results(trial_.test,
                           {model->classes, trial_.test, Predictor(*model, {}).predict(trial_.test, monitor_)});
    }
    const bool lacks_threshold =
        !entry.has_own_threshold && model->summary.threshold_source == ThresholdSource::training_rows;
    return at_each_snr([&](const Dataset& test, Monitor& monitor) {
      Result result = Result::of(Outcomes(model->classes, test.labels, Predictor(*model, {}).predict(test, monitor)));
      if (lacks_threshold) result.forget_decisions();
      return result;
    });
  }

  std::vector<Result> of_own(const OwnMethod& method) const {
    const FittedOwnMethod fitted(method, trial_.train, plan_.shared);
    return at_each_snr([&](const Dataset& test, Monitor&) { return fitted.test(test); });
  }

 private:
  Options options_of(const Entry& entry) const {
    Options options = entry.options;
    const Recipe& recipe = recipe_named(options.recipe);
    options.seed = plan_.shared.seed;
    if (recipe.takes("reject_rate")) options.reject_rate = plan_.shared.reject_rate;
    if (!recipe.takes("epochs") || options.epochs) return options;
    if (!entry.chooses_epochs || plan_.shared.epochs < default_epochs(trial_.train))
      options.epochs = plan_.shared.epochs;
    return options;
  }

  // That noisy rows look unlike the training rows deserves no warning.
  template <class Test>
  std::vector<Result> at_each_snr(const Test& test) const {
    std::vector<Result> results{test(trial_.test, monitor_)};
    for (const double snr_db : plan_.snr_db) {
      Result& result =
          results.emplace_back(test(with_noise(trial_.test, snr_db, random_.stream("noise")), silent_monitor()));
      std::tie(result.quantity, result.setting) = std::pair(Sweeps::kSnr, fmt::format("{}", snr_db));
    }
    return results;
  }

  const RunPlan& plan_;
  Trial trial_;
  Random random_;
  Monitor& monitor_;
  NetworkCache networks_;
};

// The figures of a result, which are stored as text so that NaN survives.
std::vector<double*> figures_of(Result& result) {
  std::vector<double*> figures{&result.rate, &result.closed_rate, &result.count};
  for (const MetricName& metric : kOpenSetMetrics) figures.push_back(&(result.metrics.*metric.value));
  return figures;
}

std::vector<std::string*> texts_of(Result& result) {
  return {&result.error, &result.test_file, &result.quantity, &result.setting};
}

}  // namespace

Run Run::perform(const RunPlan& plan, Trial trial, Monitor& monitor, const OwnMethod& own) {
  Run run;
  KeepsWarnings keeping(monitor, run.warnings);
  Performer performer(plan, std::move(trial), keeping);
  for (size_t number = 0; const Entry& entry : plan.unit.entries) {
    std::vector<Result> results;
    std::optional<TrainedModel> model;
    try {
      results = plan.unit.is_own ? performer.of_own(own) : performer.of_ours(entry, model);
      if (number == plan.shown) run.model = std::move(model);
    } catch (const Error& error) {
      results = {{.error = error.what()}};
    }
    for (Result& result : results) {
      result.entry = entry;
      if (plan.rows_a_class > 0)
        std::tie(result.quantity, result.setting) = std::pair(Sweeps::kRows, std::to_string(plan.rows_a_class));
      if (!result.quantity.empty()) result.curves = {};
      run.results.push_back(std::move(result));
    }
    ++number;
  }
  if (plan.rows_a_class > 0) run.warnings.clear();  // They would be about the few rows that were asked for.
  return run;
}

bool Run::has_failure() const {
  return std::ranges::any_of(results, [](const Result& result) { return !result.error.empty(); });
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
    own.text("entry", result.entry.title());
    for (size_t curve = 0; curve < result.curves.size(); ++curve) {
      own.numbers(fmt::format("x{}", curve), result.curves[curve].x);
      own.numbers(fmt::format("y{}", curve), result.curves[curve].y);
    }
  }
  if (model) save_model(*model, bundle.section("model"));
  return bundle.bytes();
}

Run Run::from_bytes(std::string_view bytes, const Unit& unit) {
  const BundleReader bundle{ZipReader(std::as_bytes(std::span(bytes)))};
  Run run{.warnings = bundle.texts("warnings")};
  for (size_t i = 0; i < bundle.count("count"); ++i) {
    const BundleReader own = bundle.section(fmt::format("result{}", i));
    const auto entry = std::ranges::find(unit.entries, own.text("entry"), &Entry::title);
    require(entry != unit.entries.end(), "it is of another method");
    Result& result = run.results.emplace_back(Result{.entry = *entry});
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
