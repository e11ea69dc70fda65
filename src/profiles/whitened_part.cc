#include "profiles/whitened_part.h"

#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/product.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "neighbors/principal_axes.h"

namespace hrrp {
namespace {

constexpr size_t kMostDifferences = 1024;
// Even where the rows ask for none, a little shrinking keeps rounding from being magnified.
constexpr double kLeastShrinkage = 1e-4;

struct WhitenedWork {
  Matrix whitened;
  Matrix products;
  std::vector<float> zeros;
};

Matrix differences_from_means(const NearestRowPart& source, size_t classes) {
  const Matrix means = class_means(source.points(), source.labels(), classes);
  Matrix differences(source.points());
  for (size_t row = 0; row < differences.rows(); ++row)
    kernels::add_scaled(means[source.labels()[row]], -1, differences[row]);
  return differences;
}

// A class of one block has only its own rows to differ from.
Matrix differences_from_neighbors(const NearestRowPart& source, std::span<const size_t> blocks) {
  const ConstView points = source.points();
  const std::vector<size_t> probes = evenly_spaced(all_rows(points.rows()), kMostDifferences);
  Matrix differences = gather(points, probes);
  parallel_chunks(probes.size(), 64, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const size_t row = probes[i];
      const auto same = std::ranges::equal_range(source.labels(), source.labels()[row]);
      const auto first = static_cast<size_t>(same.begin() - source.labels().begin());
      std::tuple best(true, HUGE_VALF, row);
      for (size_t other = first; other < first + same.size(); ++other) {
        if (other == row) continue;
        best = std::min(best, {blocks[source.rows()[other]] == blocks[source.rows()[row]],
                               kernels::squared_distance(points[row], points[other]), other});
      }
      kernels::add_scaled(points[std::get<2>(best)], -1, differences[i]);
    }
  });
  return differences;
}

}  // namespace

// With S the second moments of the n rows d, and m its mean eigenvalue, the covariance is (1 - s) S + s m I, where
// s = (mean |d|^4 - |S|^2) / (n |S - m I|^2).
Matrix whitening_transform(ConstView differences) {
  const PrincipalAxes principal = principal_axes(differences, Matrix(1, differences.columns(), 0));
  const double level = mean(principal.variances);
  double squares = 0;
  double distance = 0;
  for (const double variance : principal.variances) {
    squares += square(variance);
    distance += square(variance - level);
  }
  double fourth_powers = 0;
  for (size_t row = 0; row < differences.rows(); ++row)
    fourth_powers += square<double>(kernels::dot(differences[row], differences[row]));
  const auto count = static_cast<double>(differences.rows());
  const double shrinkage =
      distance > 0 ? std::clamp((fourth_powers / count - squares) / (count * distance), kLeastShrinkage, 1.0) : 1;

  Matrix axes = transposed(principal.axes);
  for (size_t i = 0; i < axes.rows() && level > 0; ++i)
    kernels::scale(axes[i], static_cast<float>(1 / std::sqrt(std::lerp(principal.variances[i], level, shrinkage))),
                   axes[i]);
  return transposed(axes);
}

WhitenedPart::WhitenedPart(const PartTraining& training, ProfileView view, Whitening whitening)
    : view_(view), whitening_(whitening) {
  const auto& source = member_of<NearestRowPart>(training.earlier, NearestRowPart::name(view), training.member);
  transform_ = whitening_transform(whitening == Whitening::class_mean
                                       ? differences_from_means(source, training.classes())
                                       : differences_from_neighbors(source, training.references.hold_out.blocks));
  index(source, training.classes());
}

WhitenedPart::WhitenedPart(const BundleReader& bundle, const PartContext& context, ProfileView view,
                           Whitening whitening)
    : view_(view), whitening_(whitening) {
  const auto& source = member_of<NearestRowPart>(context.earlier, NearestRowPart::name(view), context.member);
  transform_ = bundle.matrix("transform", source.points().columns(), source.points().columns());
  index(source, context.sizes.classes);
}

void WhitenedPart::index(const NearestRowPart& source, size_t classes) {
  Matrix whitened(source.points().rows(), transform_.columns());
  kernels::multiply(source.points(), transform_, whitened);
  std::vector<size_t> labels(source.labels().begin(), source.labels().end());
  if (whitening_ == Whitening::class_mean) {
    const Matrix means = class_means(whitened, labels, classes);
    labels.erase(std::ranges::unique(labels).begin(), labels.end());
    whitened = gather(means, labels);
  }
  distances_ = {whitened, labels, classes};
}

void WhitenedPart::assess(const PartInput& input, std::span<Assessment> results, View classes,
                          AnyScratch& scratch) const {
  auto& work = scratch.get<WhitenedWork>();
  work.whitened.resize(results.size(), transform_.columns());
  work.zeros.resize(results.size());
  kernels::multiply(scratch.get<NearestRowPart::Coordinates>(NearestRowPart::slot(view_, input.member)).along_axes,
                    transform_, work.whitened);
  distances_.write_evidence(work.whitened, work.zeros, classes, work.products);
}

std::string WhitenedPart::describe() const {
  return fmt::format("the whitened distance to {}, by {}",
                     whitening_ == Whitening::class_mean ? "each class's mean" : "the nearest training row",
                     facts_of(view_).description);
}

}  // namespace hrrp
