#include "scores/feature_recognizer.h"

#include "calibration/calibration.h"
#include "core/error.h"
#include "core/limits.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "nn/layer.h"
#include "scores/boundary_score.h"

namespace hrrp {
namespace {

// Without a last layer, the class is that of the nearest mean m: the largest f.m - |m|^2 / 2.
nn::FrozenNetwork head_for(ConstView features, std::span<const size_t> labels, size_t classes,
                           const FeatureRecognizer::Options& options) {
  Matrix weights(options.weights);
  Matrix bias(options.bias);
  if (weights.empty()) {
    const Matrix means = class_means(features, labels, classes);
    weights = transposed(means);
    bias.resize(1, classes);
    for (size_t c = 0; c < classes; ++c) bias[0][c] = -kernels::dot(means[c], means[c]) / 2;
  }
  require(weights.rows() == features.columns() && weights.columns() == classes && bias.values().size() == classes,
          "the last layer maps {} features to {} classes with {} biases, and there are {} features and {} classes",
          weights.rows(), weights.columns(), bias.values().size(), features.columns(), classes);
  nn::FrozenNetwork head;
  head.append({.input = {1, features.columns()}, .output = {1, classes}}, std::move(weights), std::move(bias),
              nn::kLinear);
  return head;
}

}  // namespace

FeatureRecognizer::FeatureRecognizer(ConstView features, std::span<const size_t> labels,
                                     std::span<const std::string> classes, const Options& options)
    : name_(options.score),
      sizes_{0, features.columns(), classes.size(), features.rows()},
      head_(head_for(features, labels, classes.size(), options)) {
  require(options.phi >= 0 && options.phi < 1, "phi is a share from 0 up to 1, such as 0.05, and not {}", options.phi);
  require(traits_of_score(name_).needs != ScoreNeeds::profiles, "the score {} works on profiles, not on features",
          name_);
  require(traits_of_score(name_).needs != ScoreNeeds::logits || !options.weights.empty(),
          "the score {} needs logits: give the last layer's weight and bias", name_);
  require(traits_of_score(name_).needs != ScoreNeeds::logits || classes.size() >= 2,
          "the score {} needs two or more classes", name_);
  score_ = fit_score(name_, {.rows = {.features = features, .class_scores = head_.run(features)},
                             .labels = labels,
                             .classes = classes.size(),
                             .k = options.k,
                             .head = &head_,
                             .class_names = classes});
  const std::vector<size_t> rows = all_rows(features.rows());
  Calibration calibration{.rule = Calibration::Rule::boundary};
  for (const Assessment& result : assess(features, {rows, rows})) calibration.scores.push_back(result.score);
  threshold_ = Thresholds(calibration, options.phi).threshold();
  boundary_rows_ = boundary_points(calibration.scores, options.phi);
}

FeatureRecognizer::FeatureRecognizer(std::span<const std::byte> bytes) {
  const BundleReader bundle{ZipReader(bytes)};
  name_ = bundle.text("score_name");
  sizes_ = {0, bundle.count("features", 1), bundle.count("classes", 1), bundle.count("rows", 1, kMaxRows)};
  head_ = nn::FrozenNetwork::load(bundle.section("head"), sizes_.feature);
  require(head_.output_size() == sizes_.classes, "its last layer has {} outputs for {} classes", head_.output_size(),
          sizes_.classes);
  score_ = load_score(name_, bundle.section("score"), sizes_);
  threshold_ = bundle.number("threshold");
  boundary_rows_ = bundle.indices("boundary_rows", BundleReader::kAny, sizes_.reference_rows);
}

std::string FeatureRecognizer::to_bytes() const {
  const BundleWriter bundle;
  bundle.text("score_name", name_);
  bundle.count("features", sizes_.feature);
  bundle.count("classes", sizes_.classes);
  bundle.count("rows", sizes_.reference_rows);
  head_.save(bundle.section("head"));
  score_->save(bundle.section("score"));
  bundle.number("threshold", threshold_);
  bundle.indices("boundary_rows", boundary_rows_);
  return bundle.bytes();
}

std::vector<Assessment> FeatureRecognizer::assess(ConstView features, Exclusion exclusion) const {
  require(features.columns() == sizes_.feature, "there are {} features, and it was fitted to {}", features.columns(),
          sizes_.feature);
  return assess_all(*score_, {.features = features, .class_scores = head_.run(features), .exclusion = exclusion});
}

}  // namespace hrrp
