#include "experiment/cell.h"

#include "core/error.h"
#include "core/text.h"
#include "decision/predictor.h"
#include "experiment/breakdown.h"
#include "experiment/scene_outcomes.h"
#include "model/model_file.h"
#include "profiles/network_score_part.h"
#include "training/training.h"

namespace hrrp {
namespace {

constexpr size_t kThresholdRows = 4000;

// Preprocessed rows, and what a network makes of them.
struct Embedded {
  Embedded(Matrix preprocessed, const nn::Classifier* network) : profiles(std::move(preprocessed)) {
    if (network == nullptr) return;
    features = network->features.run(profiles);
    class_scores = network->head.run(features);
  }

  Activations evidence(Exclusion exclusion = {}) const { return {profiles, features, class_scores, exclusion}; }

  Matrix profiles;
  Matrix features;
  Matrix class_scores;
};

// As in the paper, a threshold rejects the reject rate of the training rows, each scored without itself.
void run_scores(const Unit& unit, const Trial& trial, Options options, bool keeps_model, Monitor& monitor, Cell& cell) {
  const Dataset& train = trial.train;
  const Preprocessor preprocessor(train.format.geometry, {});
  const std::vector<size_t> rows = all_rows(train.rows());
  Matrix profiles = preprocessor.apply(train.amplitudes);
  std::optional<nn::Classifier> trained;
  if (unit.name != "nearest-profile") {
    options.loss = unit.name;
    trained = train_published_network(profiles, train, rows, options, monitor);
  }
  const nn::Classifier* network = trained ? &*trained : nullptr;
  const Embedded references(std::move(profiles), network);
  if (trained) nn::require_alive(references.features, references.class_scores, train.labels.codes());
  const std::vector<size_t> sample = evenly_spaced(rows, kThresholdRows);
  const Embedded probes(gather(references.profiles, sample), network);
  const std::vector<size_t> valid = valid_rows(trial.test.amplitudes);
  const Embedded test(preprocessor.apply(gather(trial.test.amplitudes, valid)), network);

  for (const Entry& entry : unit.entries) try {
      monitor.progress("scoring", cell.results.size(), unit.entries.size());
      options.k = entry.k > 0 ? std::optional(entry.k) : std::nullopt;
      std::unique_ptr<Score> score =
          fit_score(unit.score_of(entry),
                    fitting_for(train, train.labels.codes(), references.evidence(), network, options, monitor));
      Calibration calibration{.rule = Calibration::Rule::boundary, .blocks = all_rows(sample.size())};
      for (const Assessment& probe : assess_all(*score, probes.evidence({rows, sample})))
        calibration.scores.push_back(probe.score);
      const double threshold = Thresholds(calibration, options.rate()).threshold();
      std::vector<RowPrediction> predictions(trial.test.rows());
      for (size_t i = 0; const Assessment& result : assess_all(*score, test.evidence())) {
        predictions[valid[i++]] = {.verdict = result.score > threshold ? Verdict::unknown : Verdict::known,
                                   .nearest = result.nearest,
                                   .score = result.score};
      }
      cell.results.push_back(Result::of(entry, Outcomes(train.labels.names(), trial.test.labels, predictions)));
      if (!keeps_model || cell.model || entry.score != "bdc" || network == nullptr) continue;
      TrainedModel& model = cell.model.emplace(blank_model(train, options));
      model.recognizer = std::make_shared<NetworkRecognizer>(train.format.geometry, *network, "bdc", std::move(score));
      model.calibration = std::move(calibration);
      model.references = origin_of(train, Probes(train), *model.recognizer, rows);
    } catch (const Error& error) {
      cell.results.push_back({.entry = entry, .error = error.what()});
    }
}

void add_sweeps(const Entry& entry, const Dataset& test, const SceneOutcomes& outcomes, Cell& cell) {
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
      cell.results.push_back(result);
    }
  }
}

void run_recipe(const Unit& unit, const Trial& trial, Options options, bool keeps_model, Monitor& monitor, Cell& cell) {
  if (unit.name != "auto") options = {.recipe = unit.name, .seed = options.seed};
  if (options.epochs) options.epochs = std::min(*options.epochs, default_epochs(trial.train));
  TrainedModel model = train(trial.train, options, monitor);
  const std::vector<RowPrediction> predictions = Predictor(model, {}).predict(trial.test, monitor);
  if (model.recognizer) {
    cell.results.push_back(Result::of(unit.entries[0], Outcomes(model.classes, trial.test.labels, predictions)));
  } else {
    add_sweeps(unit.entries[0], trial.test, SceneOutcomes(model.classes, trial.test, predictions), cell);
  }
  if (keeps_model) cell.model = std::move(model);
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

Cell Cell::run(const Unit& unit, const Trial& trial, const Options& options, bool keeps_model, Monitor& monitor) {
  Cell cell;
  KeepsWarnings keeping(monitor, cell.warnings);
  try {
    (unit.name == "auto" || trial.train.is_monopulse() ? run_recipe : run_scores)(unit, trial, options, keeps_model,
                                                                                  keeping, cell);
  } catch (const Error& error) {
    for (const Entry& entry : unit.entries) cell.results.push_back({.entry = entry, .error = error.what()});
  }
  for (std::string& warning : cell.warnings) warning.insert(0, unit.name + ": ");
  for (Result& result : cell.results) result.seed = options.seed;
  return cell;
}

std::string Cell::to_bytes() const {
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

Cell Cell::from_bytes(std::string_view bytes) {
  const BundleReader bundle{ZipReader(std::as_bytes(std::span(bytes)))};
  Cell cell{.warnings = bundle.texts("warnings")};
  for (size_t i = 0; i < bundle.count("count"); ++i) {
    const BundleReader own = bundle.section(fmt::format("result{}", i));
    Result& result = cell.results.emplace_back(Result{.entry = {.k = own.count("k")}, .seed = own.count("seed")});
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
  if (bundle.has("model")) cell.model = load_model(bundle.section("model"));
  return cell;
}

}  // namespace hrrp
