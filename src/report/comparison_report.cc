#include "report/comparison_report.h"

#include <fmt/ranges.h>

#include <set>

#include "core/statistics.h"
#include "core/text.h"
#include "report/data_report.h"
#include "report/open_set_report.h"
#include "report/origin.h"
#include "report/profile_figures.h"
#include "report/scene_report.h"
#include "report/standings_report.h"

namespace hrrp::report {
namespace {

Metric metric_of(double OpenSetMetrics::* member) {
  return [member](const Result& result) { return result.metrics.*member; };
}

template <class Wanted>
std::vector<Line> lines_where(std::vector<Line> lines, const Wanted& wanted) {
  std::erase_if(lines, [&](const Line& line) { return !wanted(line.first()); });
  return lines;
}

std::string splits_in_words(const Splitter& splitter) {
  const std::string seeds = counted(splitter.options().seeds, "seed");
  return splitter.fold_count() == 0 ? seeds
                                    : fmt::format("{} from {}", counted(splitter.splits().size(), "fold"), seeds);
}

std::string split_in_words(const Splitter& splitter) {
  if (splitter.given_test()) return "The test is given";
  if (splitter.leaves_one_out()) return "Each recording in turn is the test";
  const char* parts = splitter.data().groups.any() ? "recordings" : "blocks of similar rows";
  if (splitter.fold_count() == 0) return fmt::format("Three tenths of each class's {} are the test", parts);
  return fmt::format("Whole {} are dealt into {} folds, and each in turn is the test", parts, splitter.fold_count());
}

class ComparisonReport {
 public:
  ComparisonReport(const Comparison& comparison, const Run& all)
      : comparison_(comparison),
        splitter_(comparison.splitter()),
        all_(all),
        resampling_(Resampling::of(splitter_)),
        lines_(lines_of(all.results)) {
    for (const Line& line : lines_) {
      if (line.entry().is_main) styles_.try_emplace(line.entry().title(), styles_.size());
    }
  }

  Document write() && {
    document_.warnings = comparison_.warnings();
    document_.warnings.insert(document_.warnings.end(), all_.warnings.begin(), all_.warnings.end());
    add_setup();
    add_failures();
    comparison_.task() == Task::scenes ? describe_scenes() : describe_profiles();
    return std::move(document_);
  }

 private:
  std::string scope() const {
    return fmt::format("over {}{}", splits_in_words(splitter_), splitter_.given_test() ? " on this one test" : "");
  }

  // For each seed, those of all its folds.
  std::map<std::uint64_t, std::string> unknown_classes() const {
    std::map<std::uint64_t, std::set<std::string>> names;
    for (const Split& split : splitter_.splits())
      names[split.seed].insert(split.unknown_classes.begin(), split.unknown_classes.end());
    std::map<std::uint64_t, std::string> lists;
    for (const auto& [seed, own] : names) lists[seed] = listed_in_order({own.begin(), own.end()}, own.size());
    return lists;
  }

  void add_setup() {
    const ComparisonOptions& options = comparison_.options();
    add_origin("Data", splitter_.data(), document_);
    if (const std::optional<Dataset>& test = splitter_.given_test()) add_origin("Test", *test, document_);
    const char* classes = splitter_.draws_classes() ? ". A third of the classes are drawn as unknown for each seed"
                          : comparison_.task() == Task::closed_set ? ". Every class of the test is trained on"
                                                                   : "";
    document_.origin.emplace_back("Split", split_in_words(splitter_) + classes);
    Labels methods;
    for (const Result& result : all_.results) methods.push_back(result.entry.method);
    std::string chosen = fmt::format("Methods {}; reject rate {}; {}", fmt::join(methods.names(), ", "),
                                     options.reject_rate.value_or(kDefaultRejectRate),
                                     options.epochs ? counted(*options.epochs, "epoch") : "each method's own epochs");
    for (const std::string& sweep : options.sweeps) chosen += "; sweep " + sweep;
    document_.origin.emplace_back("Options", std::move(chosen));
    const SplitOptions& splits = options.splits;
    document_.origin.emplace_back("Seeds", splits.seeds > 1
                                               ? fmt::format("{} to {}", splits.seed, splits.seed + splits.seeds - 1)
                                               : std::to_string(splits.seed));

    std::string& preface = document_.preface;
    preface = splitter_.splits().size() > 1
                  ? fmt::format("Means of {}, with 95% intervals in brackets.", splits_in_words(splitter_))
                  : "One seed.";
    if (splitter_.given_test() && splits.seeds > 1) preface += " These cover the seeds, and not other test recordings.";
    if (splitter_.draws_classes() && splits.seeds == 1)
      preface += " Another draw of unknown classes may give quite other figures.";
    const std::map<std::uint64_t, std::string> unknown = unknown_classes();
    has_one_draw_ =
        std::ranges::all_of(unknown, [&](const auto& draw) { return draw.second == unknown.begin()->second; });
    if (has_one_draw_ && !splitter_.is_closed())
      preface += fmt::format(" Unknown classes: {}.", unknown.begin()->second);
  }

  // One sentence for each method and setting, with its first error.
  void add_failures() {
    std::set<std::string> told;
    for (const Result& result : all_.results) {
      const std::string setting =
          result.quantity.empty() ? "" : fmt::format(" at {}={}", result.quantity, result.setting);
      if (result.error.empty() || !told.insert(result.entry.method + setting).second) continue;
      const std::string& fold = splitter_.splits()[result.split].fold_name;
      document_.add(fmt::format("{} failed{} with seed {}{}, and is left out below: {}.", result.entry.title(), setting,
                                result.seed, fold.empty() ? "" : " on the fold " + fold, result.error));
    }
  }

  void describe_profiles() {
    const std::vector<Line> plain = lines_where(lines_, [](const Result& result) { return result.quantity.empty(); });
    std::vector<std::pair<Criterion, std::vector<Standing>>> rankings;
    for (const Criterion& criterion :
         {Criterion{"auroc", "AUROC", metric_of(&OpenSetMetrics::auroc)},
          Criterion{"accuracy", "closed-set accuracy", metric_of(&OpenSetMetrics::closed_set_accuracy)}}) {
      // Variants of a network mostly share its classes, so only the first ranking has them.
      const auto takes_part = [&](const Result& result) { return rankings.empty() || result.entry.is_main; };
      std::vector<Standing> standings = ranked(lines_where(plain, takes_part), criterion.metric, resampling_);
      if (!standings.empty()) rankings.emplace_back(criterion, std::move(standings));
    }
    if (rankings.empty()) return;
    const auto& [decisive, standings] = rankings[0];
    document_.answer = headline_of(standings, decisive, scope());
    for (const auto& [criterion, own] : rankings) document_.add(ranking_chart(own, criterion));
    for (const auto& [criterion, own] : rankings) document_.add(ranking_table(own, criterion));
    add_decisions(plain);
    add_score_table(plain, "table-2",
                    "AUROC in percent, by each method's own score and by the boundary coefficient on its features.",
                    true);
    add_score_table(plain, "later-scores", "Mean AUROC in percent, by later scores on the same networks.", false);
    add_splits(standings, decisive);
    for (const auto& [quantity, axis] :
         {std::pair(Sweeps::kSnr, Axis{"SNR of the added noise (dB)"}),
          std::pair(Sweeps::kRows, Axis{.label = "training rows of each class", .is_logarithmic = true})}) {
      std::vector<SweepFigure> figures;
      for (const auto& ranking : rankings) figures.push_back(sweep_of(quantity, axis, ranking.first));
      if (figures[0].curves.empty()) continue;
      document_.add(Heading{"By " + axis.label});
      for (const SweepFigure& figure : figures) document_.add(figure.chart());
      for (const SweepFigure& figure : figures) tables_.push_back(figure.table());
    }
    add_first_curves(plain, standings);
    document_.add(Heading{"Further tables"});
    for (Table& table : tables_) document_.add(std::move(table));
    add_shown_model();
  }

  void add_decisions(const std::vector<Line>& plain) {
    struct Shown {
      const char* title;
      double OpenSetMetrics::* member;
      Better better;
    };
    std::vector<Shown> columns{{"known rejected", &OpenSetMetrics::known_rejected, Better::neither}};
    if (comparison_.task() == Task::open_set) {
      columns.insert(columns.end(), {{"unknown rejected", &OpenSetMetrics::unknown_rejected, Better::higher},
                                     {"macro F1", &OpenSetMetrics::macro_f1, Better::higher},
                                     {"OSCR", &OpenSetMetrics::oscr, Better::higher}});
    }
    Table table{
        "decisions",
        fmt::format("In percent, with thresholds calibrated on held-out training rows to reject {} of known profiles.",
                    percent(comparison_.options().reject_rate.value_or(kDefaultRejectRate))),
        {"method"},
        {},
        {Better::neither}};
    for (const Shown& column : columns) {
      table.header.emplace_back(column.title);
      table.better.push_back(column.better);
    }
    std::vector<std::string> exceptions;
    for (const Line& line : plain) {
      if (!line.entry().is_main) continue;
      if (line.entry().has_own_threshold) exceptions.push_back(line.entry().title());
      std::vector<std::string>& row = table.rows.emplace_back(1, line.entry().title());
      for (const Shown& column : columns)
        row.push_back(text_of(resampling_.estimate(line.values(metric_of(column.member))), 1));
    }
    if (!exceptions.empty()) table.caption += fmt::format(" These keep their own rule: {}.", listed(exceptions));
    tables_.push_back(std::move(table));
  }

  // Methods down, and a column for each score and k. A single column would only repeat the ranking.
  void add_score_table(const std::vector<Line>& plain, std::string name, std::string caption, bool of_paper) {
    Table table{std::move(name), std::move(caption), {"method"}};
    for (const Line& line : plain) {
      const Entry& entry = line.entry();
      if (of_paper ? !entry.is_in_paper : entry.is_in_paper || entry.is_main) continue;
      const std::string title = of_paper && entry.k > 0 ? fmt::format("{}, k = {}", entry.score, entry.k) : entry.score;
      const auto column = static_cast<size_t>(std::ranges::find(table.header, title) - table.header.begin());
      if (column == table.header.size()) table.header.push_back(title);
      if (table.rows.empty() || table.rows.back()[0] != entry.method) table.rows.push_back({entry.method});
      for (std::vector<std::string>& row : table.rows) row.resize(table.header.size());
      const Estimate estimate = resampling_.estimate(line.values(metric_of(&OpenSetMetrics::auroc)));
      table.rows.back()[column] = text_of(of_paper ? estimate : Estimate{estimate.mean}, 1);
    }
    table.better.resize(table.header.size(), Better::higher);
    if (table.header.size() > 2 && comparison_.task() == Task::open_set) tables_.push_back(std::move(table));
  }

  void add_splits(std::span<const Standing> standings, const Criterion& criterion) {
    if (!has_one_draw_) {
      Table draws{"draws", "The unknown classes of each seed.", {"seed", "unknown classes"}};
      for (const auto& [seed, names] : unknown_classes()) draws.rows.push_back({std::to_string(seed), names});
      tables_.push_back(std::move(draws));
    }
    if (splitter_.fold_count() == 0) return;
    constexpr size_t kLeaders = 4;
    standings = standings.first(std::min(standings.size(), kLeaders));
    Table table{"folds",
                fmt::format("The rows of each fold, and the {} of the leading methods in percent.", criterion.name),
                {"fold", "seed", "training rows", "test rows"}};
    for (const Standing& standing : standings) table.header.push_back(standing.entry->title());
    for (size_t number = 0; const Split& split : splitter_.splits()) {
      table.rows.push_back({split.fold_name, std::to_string(split.seed), std::to_string(split.train_rows),
                            std::to_string(split.test_rows)});
      for (const Standing& standing : standings) table.rows.back().push_back(fixed(100 * standing.values[number], 2));
      ++number;
    }
    tables_.push_back(std::move(table));
  }

  // A curve for each of the lines' methods. It has a gap where the method failed.
  std::vector<SweepCurve> curves_of(std::span<const Line> lines, const Labels& settings, const Metric& metric) const {
    std::vector<SweepCurve> curves;
    for (const Line& line : lines) {
      const std::string title = line.entry().title();
      auto curve = std::ranges::find(curves, title, &SweepCurve::title);
      if (curve == curves.end())
        curve = curves.insert(curve, {title, styles_.at(title), std::vector<Estimate>(settings.names().size())});
      curve->estimates[settings.code_of(line.first().setting)] = resampling_.estimate(line.values(metric));
    }
    std::erase_if(curves, [](const SweepCurve& curve) {
      return std::ranges::all_of(curve.estimates, [](const Estimate& estimate) { return std::isnan(estimate.mean); });
    });
    return curves;
  }

  // The lines' settings as a column: numbers rising, or names in natural order.
  static Breakdown settings_of(std::span<const Line> lines, std::string name) {
    std::vector<std::string> settings;
    for (const Line& line : lines) settings.push_back(line.first().setting);
    return {std::move(name), Column(Array{{settings.size()}, settings}), settings.size()};
  }

  SweepFigure figure_of(std::span<const Line> lines, const Breakdown& breakdown, const Criterion& criterion) const {
    SweepFigure figure{.x = axis_of(breakdown), .metric_name = criterion.name};
    for (const Breakdown::Bin& bin : breakdown.bins) {
      figure.settings.push_back(lines[bin.rows[0]].first().setting);
      figure.places.push_back(bin.middle);
    }
    figure.curves = curves_of(lines, Labels(figure.settings), criterion.metric);
    return figure;
  }

  SweepFigure sweep_of(std::string_view quantity, const Axis& axis, const Criterion& criterion) const {
    const std::vector<Line> lines =
        lines_where(lines_, [&](const Result& result) { return result.quantity == quantity && result.entry.is_main; });
    if (lines.empty()) return {};
    SweepFigure figure = figure_of(lines, settings_of(lines, ""), criterion);
    figure.name = fmt::format("sweep-{}-{}", quantity, criterion.key);
    figure.caption = fmt::format("The {} in percent, by {}.", criterion.name, axis.label);
    figure.x = axis;
    return figure;
  }

  // All would be a tangle, so only the leaders and the methods that readers know are drawn.
  void add_first_curves(const std::vector<Line>& plain, std::span<const Standing> standings) {
    constexpr size_t kLeaders = 5;
    std::vector<NamedCurves> curves;
    for (const Standing& standing : standings) {
      const Entry& entry = *standing.entry;
      if (!entry.is_main || (curves.size() >= kLeaders && entry.known_as.empty())) continue;
      const Line& line = *std::ranges::find(plain, &entry, [](const Line& one) { return &one.entry(); });
      curves.push_back({entry.title(), styles_.at(entry.title()), line.first().curves});
    }
    document_.add(Heading{splitter_.splits().size() > 1 ? "Curves of the first split" : "Curves"});
    add_curves(curves, document_);
  }

  void add_shown_model() {
    const Trial trial = splitter_.trial(splitter_.splits()[0]);
    if (!all_.model) {
      document_.add(Heading{"Profiles"});
      return add_example_profiles(trial.test, Preprocessor(trial.test.format.geometry, {}), document_);
    }
    Document own;
    add_evaluation_figures(*all_.model, trial.test, Evaluation(*all_.model, trial.test, {}, silent_monitor()), own);
    for (Document::Block& block : own.blocks) {
      if (auto* heading = std::get_if<Heading>(&block))
        heading->text += fmt::format(": {} on the first split", comparison_.shown_entry().title());
    }
    document_.append(own, "model-");
  }

  void describe_scenes() {
    const Criterion criterion{"rate", "rate of rightly labelled targets", &Result::rate};
    std::vector<Standing> standings;
    Labels files;
    for (const Line& line : lines_) {
      files.push_back(line.first().test_file.empty() ? "the test" : line.first().test_file);
      if (!standings.empty() && standings.back().entry->method == line.entry().method) continue;
      const std::vector<Line> own =
          lines_where(lines_, [&](const Result& result) { return result.entry.method == line.entry().method; });
      Standing& standing = standings.emplace_back(Standing{&line.entry()});
      for (size_t split = 0; split < line.results.size(); ++split) {
        std::vector<double> rates;
        for (const Line& setting : own) rates.push_back(setting.results[split]->rate);
        standing.values.push_back(resampling_.estimate(rates).mean);
      }
    }
    standings = ranked(std::move(standings), resampling_);
    if (standings.empty()) return;
    document_.answer = headline_of(standings, criterion, scope());
    std::vector<SweepFigure> figures;
    for (const std::vector<size_t>& members : files.rows_by_code())
      figures.push_back(scene_sweep(gather(lines_, members), files.name_at(members[0]), figures.size() + 1));
    for (const SweepFigure& figure : figures) document_.add(figure.chart());
    document_.add(ranking_chart(standings, criterion));
    document_.add(ranking_table(standings, {criterion.key, "mean rate of all settings"}));
    for (const SweepFigure& figure : figures) document_.add(figure.table());
    if (all_.model) add_scene_examples(*all_.model, splitter_.trial(splitter_.splits()[0]).test, document_);
  }

  SweepFigure scene_sweep(const std::vector<Line>& lines, const std::string& file, size_t number) const {
    const std::string& quantity = lines[0].first().quantity;
    const Breakdown settings =
        settings_of(lines, quantity == "setting" || quantity.empty() ? file + " setting" : quantity);
    SweepFigure figure = figure_of(lines, settings, {"rate", "rate", &Result::rate});
    figure.name = fmt::format("sweep-{}", number);
    figure.caption = fmt::format("The rate on {} in percent, by {}.", file, settings.name);
    // A method that rejects nothing has the same closed rate.
    for (SweepCurve& curve : curves_of(lines, Labels(figure.settings), &Result::closed_rate)) {
      const auto rejecting = std::ranges::find(figure.curves, curve.title, &SweepCurve::title);
      if (rejecting == figure.curves.end() ||
          std::ranges::equal(rejecting->estimates, curve.estimates, {}, &Estimate::mean, &Estimate::mean))
        continue;
      curve.title += ", not rejecting";
      curve.style += styles_.size();
      figure.curves.push_back(std::move(curve));
    }
    return figure;
  }

  const Comparison& comparison_;
  const Splitter& splitter_;
  const Run& all_;
  Resampling resampling_;
  std::vector<Line> lines_;
  std::map<std::string, size_t> styles_;  // A method looks the same in every figure.
  std::vector<Table> tables_;             // They follow the figures.
  bool has_one_draw_ = true;
  Document document_{.title = "Comparison of methods", .answer = "No method gave a result on every split."};
};

}  // namespace

Document describe_comparison(const Comparison& comparison, const Run& all) {
  return ComparisonReport(comparison, all).write();
}

}  // namespace hrrp::report
