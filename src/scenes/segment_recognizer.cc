#include "scenes/segment_recognizer.h"

#include "core/parallel.h"
#include "core/statistics.h"
#include "core/table.h"
#include "data/selection.h"
#include "scenes/single_targets.h"

namespace hrrp {
namespace {

constexpr size_t kSegmentFeatures = 4;
// The usual grid for standardised features.
constexpr std::array kCosts{1.0, 10.0, 100.0};
constexpr std::array kGammas{0.1, 0.3, 1.0, 3.0};
// libsvm's time grows with the square of the rows, so the search and the last fit each take a sample.
constexpr size_t kMostSearchRows = 3000;
constexpr size_t kFewestSearchRowsInClass = 8;
constexpr size_t kMostMachineRows = 20'000;
// A rule that splits or loses more of its own training targets than one in ten will do worse on scenes.
constexpr double kLeastWholeShare = 0.9;

struct SegmentWork {
  Segmentation segmentation;
  TargetList targets;
  Matrix features{1, kSegmentFeatures};
  Matrix kernel_values;
  std::vector<size_t> votes;
};

void standardize(const std::array<float, kSegmentFeatures>& features, std::span<const double> means,
                 std::span<const double> scales, std::span<float> result) {
  for (size_t i = 0; i < kSegmentFeatures; ++i) result[i] = static_cast<float>((features[i] - means[i]) * scales[i]);
}

// Two folds: the first and the second half of each class. A class of one row is never held out.
double validated_accuracy(ConstView features, const Labels& labels, double cost, double gamma) {
  size_t right = 0;
  size_t tried = 0;
  for (size_t fold = 0; fold < 2; ++fold) {
    std::array<std::vector<size_t>, 2> parts;
    for (const std::vector<size_t>& rows : labels.rows_by_code()) {
      for (size_t i = 0; i < rows.size(); ++i)
        parts[rows.size() > 1 && (2 * i >= rows.size()) == (fold == 0) ? 1 : 0].push_back(rows[i]);
    }
    const KernelMachine machine = KernelMachine::classifier(
        gather(features, parts[0]), gather(labels.codes(), parts[0]), labels.names().size(), cost, gamma);
    Matrix values;
    std::vector<size_t> votes;
    machine.kernels(gather(features, parts[1]), values);
    for (size_t i = 0; i < parts[1].size(); ++i, ++tried)
      right += machine.classify(values[i], votes) == labels.codes()[parts[1][i]] ? 1 : 0;
  }
  return share(right, std::max<size_t>(tried, 1));
}

SegmentRecognizer::Classifier fit_classifier(const SingleTargets& singles, const Labels& labels, Monitor& monitor,
                                             Summary& summary) {
  std::vector<std::array<float, kSegmentFeatures>> raw;
  for (const Scene& scene : singles.scenes) {
    std::vector<float> segment(scene.cells());
    for (const size_t cell : scene.strong) segment[cell] = scene.powers[cell];
    raw.push_back(segment_features(segment, scene.cell_m));
  }
  std::vector<double> means;
  std::vector<double> scales;
  for (size_t i = 0; i < kSegmentFeatures; ++i) {
    std::vector<float> column(raw.size());
    std::ranges::transform(raw, column.begin(), [i](const auto& features) { return features[i]; });
    means.push_back(mean(column));
    scales.push_back(standard_deviation(column) > 1e-9 * std::abs(means.back()) ? 1 / standard_deviation(column) : 0);
  }
  Matrix features(raw.size(), kSegmentFeatures);
  for (size_t row = 0; row < raw.size(); ++row) standardize(raw[row], means, scales, features[row]);

  const size_t classes = labels.names().size();
  const std::vector<size_t> sample =
      thinned_rows(labels, std::max(kMostSearchRows, kFewestSearchRowsInClass * classes));
  std::array<double, kCosts.size() * kGammas.size()> accuracies{};
  monitor.progress("training", 0, 2);
  parallel_for(accuracies.size(), [&](size_t i) {
    accuracies[i] = validated_accuracy(gather(features, sample), labels.select(sample), kCosts[i / kGammas.size()],
                                       kGammas[i % kGammas.size()]);
  });
  monitor.progress("training", 1, 2);
  const double cost = kCosts[argmax(accuracies) / kGammas.size()];
  const double gamma = kGammas[argmax(accuracies) % kGammas.size()];
  summary.figures = {{"svm_cost", cost}, {"svm_gamma", gamma}, {"svm_accuracy", std::ranges::max(accuracies)}};
  const std::vector<size_t> rows = thinned_rows(labels, kMostMachineRows);
  KernelMachine machine =
      KernelMachine::classifier(gather(features, rows), gather(labels.codes(), rows), classes, cost, gamma);
  monitor.progress("training", 2, 2);
  return {means, scales, std::move(machine)};
}

}  // namespace

SegmentRecognizer::SegmentRecognizer(const BundleReader& bundle, size_t classes)
    : segmenter_(find_named(segmenters(), bundle.text("segmenter"), "segmenter")),
      rule_{bundle.number("radius"), bundle.count("min_points"), bundle.number("cross_spread"),
            bundle.count("count", 1)},
      classifier_{bundle.numbers("means", kSegmentFeatures), bundle.numbers("scales", kSegmentFeatures),
                  KernelMachine(bundle.section("machine"), kSegmentFeatures, classes)} {}

void SegmentRecognizer::save(const BundleWriter& bundle) const {
  bundle.text("segmenter", segmenter_.name);
  bundle.number("radius", rule_.radius);
  bundle.count("min_points", rule_.min_points);
  bundle.number("cross_spread", rule_.cross_spread);
  bundle.count("count", rule_.count);
  bundle.numbers("means", classifier_.means);
  bundle.numbers("scales", classifier_.scales);
  classifier_.machine.save(bundle.section("machine"));
}

std::vector<std::string> SegmentRecognizer::describe(const Summary& summary, double /*cell_m*/) const {
  return {
      fmt::format("Segments come from {}. It rejects nothing.", segmenter_.description),
      fmt::format("The learned radius is {:.3g} m, and MinPts is {}.", rule_.radius, rule_.min_points),
      fmt::format(
          "The support vector machine has C = {} and gamma = {}, which got {:.1f}% of held-out single targets right.",
          summary.figure("svm_cost"), summary.figure("svm_gamma"), 100 * summary.figure("svm_accuracy"))};
}

std::span<const FoundTarget> SegmentRecognizer::find(const Scene& scene, AnyScratch& scratch) const {
  auto& work = scratch.get<SegmentWork>();
  segmenter_.segment(rule_, scene, work.segmentation);
  const Clustering& clusters = work.segmentation.clusters;
  work.targets.clear();
  for (size_t cluster = 0; cluster < clusters.count(); ++cluster) {
    if (std::ranges::count(clusters.labels(), cluster) == 0) continue;
    FoundTarget& target = work.targets.add(scene.cells());
    double total = 0;
    for (size_t i = 0; i < scene.strong.size(); ++i) {
      if (clusters.labels()[i] != cluster) continue;
      const size_t cell = scene.strong[i];
      const double amplitude = std::sqrt(target.powers[cell] = scene.powers[cell]);
      total += amplitude;
      target.range_m += (scene.range_at(static_cast<double>(cell)) - target.range_m) * amplitude / total;
      target.cross_range_m += (scene.cross_range(cell) - target.cross_range_m) * amplitude / total;
    }
    standardize(segment_features(target.powers, scene.cell_m), classifier_.means, classifier_.scales, work.features[0]);
    classifier_.machine.kernels(work.features, work.kernel_values);
    target.nearest = classifier_.machine.classify(work.kernel_values[0], work.votes);
  }
  return work.targets.in_order_of_range();
}

FittedSceneRecognizer fit_segment_recognizer(const Dataset& data, const Options& options, Monitor& monitor) {
  const Segmenter& segmenter = find_named(segmenters(), options.recipe, "segmenter");
  const SingleTargets singles(data, monitor);
  std::vector<Segmentation> stores(singles.scenes.size());
  std::vector<Points> profiles;
  for (size_t i = 0; i < stores.size(); ++i) profiles.push_back(stores[i].take_points(singles.scenes[i]));
  SegmentRule rule = SegmentRule::learn(profiles);
  rule.count = options.k.value_or(rule.count);
  FittedSceneRecognizer fitted;
  const auto whole = std::ranges::count_if(all_rows(stores.size()), [&](size_t i) {
    segmenter.segment(rule, singles.scenes[i], stores[i]);
    return stores[i].clusters.count() == 1;
  });
  if (const double kept = share(static_cast<size_t>(whole), stores.size());
      kept < kLeastWholeShare && !segmenter.takes_count) {
    monitor.warn(fmt::format(
        "by the learned rule, only {:.0f}% of the training targets themselves come out as one segment", 100 * kept));
  }
  fitted.recognizer = std::make_shared<SegmentRecognizer>(
      segmenter, rule, fit_classifier(singles, data.labels.select(singles.rows), monitor, fitted.summary));
  return fitted;
}

}  // namespace hrrp
