#include "calibration/stacking.h"

#include <algorithm>
#include <numeric>

#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/likelihood.h"
#include "kernels/product.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

// A few weights need no more than this many values of each kind, or rows.
constexpr size_t kMostStackedValues = 100'000;
constexpr size_t kFewestStackedRows = 500;

// The objective is convex, so Newton's steps, kept to w >= 0, reach its minimum.
class StackProblem {
 public:
  StackProblem(std::span<const ConstView> evidence, std::span<const size_t> labels, double ridge,
               std::span<const double> priors)
      : classes_(evidence[0].columns()), ridge_(ridge) {
    const std::vector<size_t> rows =
        evenly_spaced(all_rows(labels.size()), std::max(kMostStackedValues / classes_, kFewestStackedRows));
    values_.resize(evidence.size(), rows.size() * classes_);
    for (size_t kind = 0; kind < evidence.size(); ++kind) {
      double squares = 0;
      for (size_t i = 0; i < rows.size(); ++i) {
        const std::span<const float> own = evidence[kind][rows[i]];
        const double centre = mean(own);
        for (size_t c = 0; c < classes_; ++c) {
          squares += square(own[c] - centre);
          // Against the true class, so that the loss of a row is the log-sum-exp of its logits.
          values_[kind][i * classes_ + c] = own[c] - own[labels[rows[i]]];
        }
      }
      spreads_.push_back(
          std::sqrt(squares / static_cast<double>(values_.columns())) / (priors.empty() ? 1 : priors[kind]) + 1e-12);
      priors_.push_back(priors.empty() ? 1 : priors[kind]);
      kernels::scale(values_[kind], static_cast<float>(1 / spreads_.back()), values_[kind]);
    }
    by_value_ = transposed(values_);
  }

  Stack solve() {
    std::vector<double> weights(kinds(), 1 / static_cast<double>(kinds()));
    double objective = objective_at(weights);
    for (int iteration = 0; iteration < 40; ++iteration) {
      std::vector<double> next = newton_target(weights);
      double lower = objective_at(next);
      for (int halving = 0; halving < 12 && !(lower <= objective); ++halving) {
        for (size_t i = 0; i < kinds(); ++i) next[i] = (next[i] + weights[i]) / 2;
        lower = objective_at(next);
      }
      if (!(lower <= objective)) break;
      weights = std::move(next);
      if (std::exchange(objective, lower) - lower < 1e-4 * lower) break;
    }
    Stack stack{weights, weights, loss_at(weights)};
    const double total = std::inner_product(weights.begin(), weights.end(), priors_.begin(), 1e-30);
    for (size_t i = 0; i < kinds(); ++i) {
      stack.weights[i] /= spreads_[i];
      stack.shares[i] *= priors_[i] / total;
    }
    return stack;
  }

 private:
  size_t kinds() const { return values_.rows(); }
  size_t rows() const { return values_.columns() / classes_; }

  // Leaves the probabilities at these weights.
  double loss_at(std::span<const double> weights) {
    probabilities_.assign(values_.columns(), 0);
    for (size_t i = 0; i < kinds(); ++i)
      kernels::add_scaled(values_[i], static_cast<float>(weights[i]), probabilities_);
    const View by_row(probabilities_.data(), rows(), classes_);
    double loss = 0;
    for (size_t row = 0; row < rows(); ++row) {
      const float top = std::ranges::max(by_row[row]);
      for (float& logit : by_row[row]) logit -= top;
      loss += top;
    }
    kernels::exponentiate(probabilities_);
    for (size_t row = 0; row < rows(); ++row) {
      const float sum = std::accumulate(by_row[row].begin(), by_row[row].end(), 0.0F);
      for (float& value : by_row[row]) value /= sum;
      loss += std::log(sum);
    }
    return loss / static_cast<double>(rows());
  }

  double objective_at(std::span<const double> weights) {
    return loss_at(weights) + ridge_ * std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0) / 2;
  }

  // The gradient is the mean of the values under the probabilities, and the Hessian their covariance. The quadratic
  // that they give is minimised one weight at a time.
  std::vector<double> newton_target(const std::vector<double>& weights) {
    weighted_.resize(by_value_.rows(), kinds());
    Matrix means(rows(), kinds(), 0);
    for (size_t i = 0; i < by_value_.rows(); ++i) {
      const std::span<float> own = means[i / classes_];
      for (size_t kind = 0; kind < kinds(); ++kind)
        own[kind] += weighted_[i][kind] = probabilities_[i] * by_value_[i][kind];
    }
    Matrix moments(kinds(), kinds(), 0);
    Matrix products(kinds(), kinds(), 0);
    kernels::add_transposed_product(weighted_, by_value_, moments);
    kernels::add_transposed_product(means, means, products);
    const auto count = static_cast<double>(rows());
    const auto hessian = [&](size_t i, size_t j) {
      return (moments[i][j] - products[i][j]) / count + (i == j ? ridge_ : 0);
    };
    std::vector<double> gradient;
    for (size_t i = 0; i < kinds(); ++i)
      gradient.push_back(kernels::dot(values_[i], probabilities_) / count + ridge_ * weights[i]);

    std::vector<double> target = weights;
    for (int sweep = 0; sweep < 200; ++sweep) {
      for (size_t i = 0; i < kinds(); ++i) {
        const double step = std::max(-gradient[i] / std::max(hessian(i, i), ridge_), -target[i]);
        target[i] += step;
        for (size_t j = 0; j < kinds(); ++j) gradient[j] += step * hessian(i, j);
      }
    }
    return target;
  }

  size_t classes_;
  double ridge_;
  std::vector<double> spreads_;
  std::vector<double> priors_;
  Matrix values_;  // A row for each kind.
  Matrix by_value_;
  Matrix weighted_;
  std::vector<float> probabilities_;
};

}  // namespace

Stack Stack::fit(std::span<const ConstView> evidence, std::span<const size_t> labels, double ridge,
                 std::span<const double> priors) {
  return StackProblem(evidence, labels, ridge, priors).solve();
}

}  // namespace hrrp
