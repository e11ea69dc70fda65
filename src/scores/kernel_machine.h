#pragma once

#include <span>
#include <vector>

#include "archive/bundle.h"
#include "core/matrix.h"
#include "scores/gaussian_kernel.h"

namespace hrrp {

/// A support vector machine with the kernel exp(-gamma |x - v|^2). libsvm trains it; its sums are done here.
class KernelMachine {
 public:
  /// One against one. Every class below `classes` must have a row.
  static KernelMachine classifier(ConstView rows, std::span<const size_t> labels, size_t classes, double cost,
                                  double gamma);
  static KernelMachine one_class(ConstView rows, double nu, double gamma);

  KernelMachine(const BundleReader& bundle, size_t columns, size_t classes);
  void save(const BundleWriter& bundle) const;
  size_t memory_bytes() const { return kernel_.vectors().values().size_bytes() + coefficients_.values().size_bytes(); }

  /// The kernel of each row with each support vector.
  void kernels(ConstView rows, Matrix& values) const { kernel_.evaluate(rows, values); }
  /// These take one row of `kernels`. The first is for a one-class machine, and is positive inside the class.
  double decision(std::span<const float> kernel_values) const;
  size_t classify(std::span<const float> kernel_values, std::vector<size_t>& votes) const;
  /// As scikit-learn's: each class's votes, plus s / (3 (|s| + 1)) for the sum s of its pairwise decisions, which
  /// breaks ties and cannot outweigh a vote.
  void decision_values(std::span<const float> kernel_values, std::span<float> classes) const;

 private:
  struct Problem;
  explicit KernelMachine(const Problem& problem);

  /// Positive for class i, of two classes i < j.
  double pair_decision(std::span<const float> kernel_values, size_t i, size_t j) const;

  GaussianKernel kernel_;        // Of the support vectors, class by class.
  Matrix coefficients_;          // libsvm's layout: a row for each other class.
  std::vector<double> offsets_;  // For each pair of classes.
  std::vector<size_t> class_ends_;
};

}  // namespace hrrp
