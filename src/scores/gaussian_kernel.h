#pragma once

#include <span>

#include "core/matrix.h"

namespace hrrp {

/// exp(-gamma |x - v|^2) between any row x and each of some fixed vectors v.
class GaussianKernel {
 public:
  GaussianKernel() = default;
  /// Each vector is a column.
  GaussianKernel(Matrix vectors, double gamma);

  const Matrix& vectors() const { return vectors_; }
  double gamma() const { return gamma_; }

  /// `values` becomes rows x vectors.
  void evaluate(ConstView rows, Matrix& values) const;

  /// Kernel ridge regression of the vectors' classes: (K + ridge I)^-1 Y, as vectors x classes. K is the kernel among
  /// the vectors, and Y has 1 for a vector's class and 0 for the others, less its mean over the classes.
  Matrix ridge_coefficients(std::span<const size_t> labels, size_t classes, float ridge) const;

 private:
  Matrix vectors_;
  double gamma_ = 0;
  Matrix half_lengths_;  // -|v|^2 / 2.
};

}  // namespace hrrp
