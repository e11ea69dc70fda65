#pragma once

#include <vector>

#include "core/matrix.h"

namespace hrrp {

struct PrincipalAxes {
  Matrix mean;                    ///< One row.
  Matrix axes;                    ///< Orthonormal columns, by falling variance.
  std::vector<double> variances;  ///< Along each axis.
};

/// The mean of the rows, as one row.
Matrix mean_row(ConstView rows);

/// The eigenvectors of the covariance (divided by n).
PrincipalAxes principal_axes(ConstView rows);
/// The same for the second moments about a given row.
PrincipalAxes principal_axes(ConstView rows, Matrix origin);

/// An orthonormal basis of `count` columns that holds most of the rows' variance, at a cost linear in the row length.
Matrix leading_subspace(ConstView rows, size_t count, size_t iterations = 4);

/// result = (rows - mean) axes, for as many axes as `result` has columns. `centred` is scratch memory.
void project(ConstView rows, std::span<const float> mean, ConstView axes, View result, Matrix& centred);

}  // namespace hrrp
