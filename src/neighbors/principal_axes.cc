#include "neighbors/principal_axes.h"

#include <Eigen/Eigenvalues>

#include "core/random.h"
#include "kernels/product.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

void centre(ConstView rows, std::span<const float> mean, Matrix& centred) {
  centred.resize(rows.rows(), rows.columns());
  std::ranges::copy(rows.values(), centred.data());
  for (size_t row = 0; row < rows.rows(); ++row) kernels::add_scaled(mean, -1, centred[row]);
}

// Modified Gram-Schmidt. A row that the earlier ones span becomes zero.
void orthonormalize(View rows) {
  for (size_t row = 0; row < rows.rows(); ++row) {
    kernels::normalize(rows[row]);
    for (size_t earlier = 0; earlier < row; ++earlier) {
      kernels::add_scaled(rows[earlier], -kernels::dot(rows[earlier], rows[row]), rows[row]);
    }
    if (kernels::dot(rows[row], rows[row]) < 1e-8F) std::ranges::fill(rows[row], 0.0F);
    kernels::normalize(rows[row]);
  }
}

}  // namespace

Matrix mean_row(ConstView rows) {
  std::vector<double> sums(rows.columns());
  for (size_t row = 0; row < rows.rows(); ++row) {
    for (size_t c = 0; c < sums.size(); ++c) sums[c] += rows[row][c];
  }
  Matrix mean(1, sums.size());
  for (size_t c = 0; c < sums.size(); ++c) mean[0][c] = static_cast<float>(sums[c] / static_cast<double>(rows.rows()));
  return mean;
}

PrincipalAxes principal_axes(ConstView rows) { return principal_axes(rows, mean_row(rows)); }

PrincipalAxes principal_axes(ConstView rows, Matrix origin) {
  const size_t size = rows.columns();
  const auto order = static_cast<Eigen::Index>(size);
  PrincipalAxes result{std::move(origin), Matrix(size, size), std::vector<double>(size)};
  // Short sums in float, added up in double.
  constexpr size_t kBlock = 128;
  Eigen::MatrixXd scatter = Eigen::MatrixXd::Zero(order, order);
  Matrix centred;
  for (size_t begin = 0; begin < rows.rows(); begin += kBlock) {
    centre(rows.slice(begin, std::min(begin + kBlock, rows.rows())), result.mean[0], centred);
    Matrix block(size, size, 0);
    kernels::add_transposed_product(centred, centred, block);
    scatter += Eigen::Map<const Eigen::MatrixXf>(block.data(), order, order).cast<double>();
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(scatter / static_cast<double>(rows.rows()));
  Eigen::Map<Eigen::MatrixXf>(result.axes.data(), order, order) =
      solver.eigenvectors().rowwise().reverse().transpose().cast<float>();
  Eigen::Map<Eigen::VectorXd>(result.variances.data(), order) = solver.eigenvalues().reverse().cwiseMax(0);
  return result;
}

// Subspace iteration from a fixed random start.
Matrix leading_subspace(ConstView rows, size_t count, size_t iterations) {
  Matrix centred;
  centre(rows, mean_row(rows)[0], centred);
  Matrix basis(count, rows.columns());
  Random random(0);
  for (float& value : basis.values()) value = static_cast<float>(random.uniform(-1, 1));
  Matrix coordinates(rows.rows(), count);
  for (size_t iteration = 0; iteration < iterations; ++iteration) {
    kernels::multiply(centred, transposed(basis), coordinates);
    std::ranges::fill(basis.values(), 0.0F);
    kernels::add_transposed_product(coordinates, centred, basis);
    orthonormalize(basis);
  }
  orthonormalize(basis);  // Once more, for axes of so little variance that rounding left them oblique.
  return transposed(basis);
}

void project(ConstView rows, std::span<const float> mean, ConstView axes, View result, Matrix& centred) {
  centre(rows, mean, centred);
  kernels::multiply({.rows = rows.rows(),
                     .columns = result.columns(),
                     .depth = rows.columns(),
                     .a = centred.data(),
                     .a_row_stride = rows.columns(),
                     .b = axes.data(),
                     .b_stride = axes.columns(),
                     .c = result.data(),
                     .c_stride = result.columns()});
}

}  // namespace hrrp
