#include "scores/gaussian_kernel.h"

#include <Eigen/Cholesky>

#include "core/statistics.h"
#include "kernels/likelihood.h"
#include "kernels/product.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"

namespace hrrp {

GaussianKernel::GaussianKernel(Matrix vectors, double gamma)
    : vectors_(std::move(vectors)), gamma_(gamma), half_lengths_(1, vectors_.columns(), 0) {
  for (size_t axis = 0; axis < vectors_.rows(); ++axis) {
    for (size_t i = 0; i < vectors_.columns(); ++i) half_lengths_[0][i] -= square(vectors_[axis][i]) / 2;
  }
}

void GaussianKernel::evaluate(ConstView rows, Matrix& values) const {
  values.resize(rows.rows(), vectors_.columns());
  kernels::multiply(rows, vectors_, values, half_lengths_.data());
  const auto gamma = static_cast<float>(gamma_);
  for (size_t row = 0; row < rows.rows(); ++row) {
    kernels::scale(values[row], 2 * gamma, values[row], -gamma * kernels::dot(rows[row], rows[row]));
    kernels::exponentiate(values[row]);
  }
}

Matrix GaussianKernel::ridge_coefficients(std::span<const size_t> labels, size_t classes, float ridge) const {
  Matrix kernel;
  evaluate(transposed(vectors_), kernel);
  Matrix targets(classes, labels.size(), -1 / static_cast<float>(classes));
  for (size_t row = 0; row < labels.size(); ++row) {
    kernel[row][row] += ridge;
    targets[labels[row]][row] += 1;
  }
  Eigen::Map<Eigen::MatrixXf> matrix(kernel.data(), std::ssize(labels), std::ssize(labels));
  Eigen::Map<Eigen::MatrixXf> solution(targets.data(), std::ssize(labels), static_cast<Eigen::Index>(classes));
  Eigen::LLT<Eigen::Ref<Eigen::MatrixXf>>(matrix).solveInPlace(solution);
  return transposed(targets);
}

}  // namespace hrrp
