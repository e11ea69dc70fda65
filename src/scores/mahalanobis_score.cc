#include "scores/mahalanobis_score.h"

#include "core/error.h"
#include "core/statistics.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "neighbors/principal_axes.h"

namespace hrrp {
namespace {

// One axis a row, each over its deviation.
Matrix whitening_rows(ConstView rows) {
  const PrincipalAxes principal = principal_axes(rows);
  const double ridge = 1e-6 * mean(principal.variances) + 1e-30;
  Matrix axes = transposed(principal.axes);
  for (size_t i = 0; i < axes.rows(); ++i)
    kernels::scale(axes[i], static_cast<float>(1 / std::sqrt(principal.variances[i] + ridge)), axes[i]);
  return axes;
}

}  // namespace

MahalanobisScore::MahalanobisScore(const ScoreFitting& fitting, bool relative)
    : centre_(mean_row(fitting.rows.features)) {
  const Matrix means = class_means(fitting.rows.features, fitting.labels, fitting.classes);
  Matrix residuals(fitting.rows.features);
  for (size_t row = 0; row < residuals.rows(); ++row)
    kernels::add_scaled(means[fitting.labels[row]], -1, residuals[row]);
  Matrix axes = whitening_rows(residuals);
  if (relative) axes.append(whitening_rows(fitting.rows.features));
  whitening_ = transposed(axes);
  whitened_means_.resize(means.rows(), means.columns());
  project(means, centre_[0], whitening_, whitened_means_, residuals);
}

MahalanobisScore::MahalanobisScore(const BundleReader& bundle, const ScoreSizes& sizes)
    : centre_(bundle.matrix("centre", 1, sizes.feature)),
      whitening_(bundle.matrix("whitening", sizes.feature, BundleReader::kAny)),
      whitened_means_(bundle.matrix("whitened_means", sizes.classes, sizes.feature)) {
  require(whitening_.columns() >= sizes.feature, "its whitening has too few columns");
}

void MahalanobisScore::save(const BundleWriter& bundle) const {
  bundle.matrix("centre", centre_);
  bundle.matrix("whitening", whitening_);
  bundle.matrix("whitened_means", whitened_means_);
}

void MahalanobisScore::assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const {
  scratch.rows.resize(results.size(), whitening_.columns());
  project(batch.features, centre_[0], whitening_, scratch.rows, scratch.more_rows);
  scratch.values.resize(whitened_means_.rows());
  for (size_t row = 0; row < results.size(); ++row) {
    for (size_t c = 0; c < whitened_means_.rows(); ++c)
      scratch.values[c] = kernels::squared_distance(whitened_means_[c], scratch.rows[row]);
    const std::span<const float> overall = scratch.rows[row].subspan(whitened_means_.columns());
    results[row].nearest = argmin(scratch.values);
    results[row].score = scratch.values[results[row].nearest] - kernels::dot(overall, overall);
  }
}

}  // namespace hrrp
