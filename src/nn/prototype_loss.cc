#include "nn/prototype_loss.h"

#include "core/statistics.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"

namespace hrrp::nn {

PrototypeLoss::PrototypeLoss(Kind kind, size_t features, size_t classes, Random& random)
    : kind_(kind), points_(classes, features) {
  for (float& value : points_.value.values()) value = static_cast<float>(0.1 * random.normal());
}

std::vector<float> PrototypeLoss::distances(std::span<const float> feature) const {
  std::vector<float> result(points_.value.rows());
  for (size_t c = 0; c < result.size(); ++c)
    result[c] = kernels::squared_distance(feature, points_.value[c]) / static_cast<float>(feature.size());
  return result;
}

// From the loss's derivatives by d and by f.p.
void PrototypeLoss::add_gradient(std::span<const float> feature, size_t point, double of_distance, double of_product,
                                 std::span<float> feature_gradient, bool moves_points) {
  const auto of_self = static_cast<float>(2 * of_distance / static_cast<double>(feature.size()));
  const float of_other = static_cast<float>(of_product) - of_self;
  kernels::add_scaled(feature, of_self, feature_gradient);
  kernels::add_scaled(points_.value[point], of_other, feature_gradient);
  if (!moves_points) return;
  kernels::add_scaled(points_.value[point], of_self, points_.gradient[point]);
  kernels::add_scaled(feature, of_other, points_.gradient[point]);
}

double PrototypeLoss::evaluate(ConstView features, std::span<const size_t> labels, View feature_gradient) {
  constexpr double kLambda = 0.1;
  const double weight = share(1, features.rows());
  const float sign = kind_ == Kind::gcpl ? -1 : 1;
  const float product_share = kind_ == Kind::arpl ? -1 : 0;
  std::ranges::fill(feature_gradient.values(), 0.0F);
  std::vector<float> scores(points_.value.rows());
  std::vector<float> slopes(scores.size());
  double loss = 0;
  for (size_t row = 0; row < features.rows(); ++row) {
    const std::vector<float> d = distances(features[row]);
    for (size_t c = 0; c < d.size(); ++c)
      scores[c] = sign * d[c] + product_share * kernels::dot(features[row], points_.value[c]);
    loss += weight * cross_entropy(scores, labels[row], weight, slopes);
    const double own = d[labels[row]];
    const double excess = own - radius_.value[0][0];
    std::pair<double, double> term_and_slope{own / 2, 0.5};
    if (kind_ == Kind::rpl) term_and_slope = {square(excess), 2 * excess};
    if (kind_ == Kind::arpl) term_and_slope = {std::max(0.0, excess + 1), excess > -1 ? 1 : 0};
    loss += weight * kLambda * term_and_slope.first;
    const double pull = weight * kLambda * term_and_slope.second;
    if (kind_ != Kind::gcpl) radius_.gradient[0][0] -= static_cast<float>(pull);
    for (size_t c = 0; c < d.size(); ++c) {
      add_gradient(features[row], c, sign * slopes[c] + (c == labels[row] ? pull : 0), product_share * slopes[c],
                   feature_gradient[row]);
    }
  }
  return loss;
}

// With S the sum of q log q, dS / dd_c = q_c (log q_c - S).
double PrototypeLoss::certainty(ConstView features, double weight, View feature_gradient, bool moves_points) {
  std::vector<std::vector<float>> logs;
  std::vector<double> sums(features.rows());
  for (size_t row = 0; row < features.rows(); ++row) {
    std::vector<float>& own = logs.emplace_back(distances(features[row]));
    kernels::scale(own, 1, own, static_cast<float>(-log_sum_exp(own)));
    for (const float log : own) sums[row] += std::exp(log) * log;
  }
  const double result = std::exp(mean(sums));
  std::ranges::fill(feature_gradient.values(), 0.0F);
  for (size_t row = 0; row < features.rows(); ++row) {
    for (size_t c = 0; c < logs[row].size(); ++c) {
      const double slope = std::exp(logs[row][c]) * (logs[row][c] - sums[row]);
      add_gradient(features[row], c, weight * result * slope / static_cast<double>(features.rows()), 0,
                   feature_gradient[row], moves_points);
    }
  }
  return result;
}

FrozenNetwork PrototypeLoss::frozen_head() const {
  const Matrix& points = points_.value;
  const float scale = (kind_ == Kind::gcpl ? -1.0F : 1.0F) / static_cast<float>(points.columns());
  Matrix weights = transposed(points);
  kernels::scale(weights.values(), -2 * scale - (kind_ == Kind::arpl ? 1.0F : 0.0F), weights.values());
  Matrix bias(1, points.rows());
  for (size_t c = 0; c < points.rows(); ++c) bias[0][c] = scale * kernels::dot(points[c], points[c]);
  FrozenNetwork head;
  head.append({.input = {1, points.columns()}, .output = {1, points.rows()}}, std::move(weights), std::move(bias),
              kLinear);
  return head;
}

}  // namespace hrrp::nn
