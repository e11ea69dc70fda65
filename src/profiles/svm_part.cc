#include "profiles/svm_part.h"

#include "core/error.h"
#include "core/statistics.h"
#include "kernels/transpose.h"

namespace hrrp {
namespace {

constexpr double kSvmCost = 10;
// libsvm's time grows with the square of the rows.
constexpr size_t kMostSvmRows = 10'000;

struct SvmWork {
  Matrix values;
  Matrix kernel_values;
};

}  // namespace

SvmPart::SvmPart(const PartTraining& training)
    : writer_({ProfileView::amplitude}, training.preprocessor, training.references), machine_(fit_machine(training)) {}

SvmPart::SvmPart(const BundleReader& bundle, const PartContext& context)
    : writer_(bundle, context.preprocessor),
      scaling_(bundle.matrix("scaling", 2, writer_.size())),
      machine_(bundle.section("machine"), writer_.size(), context.sizes.classes) {
  require(context.sizes.classes > 1, "its support vector machine has one class");
}

KernelMachine SvmPart::fit_machine(const PartTraining& training) {
  const std::vector<size_t> rows = training.references_by_class(kMostSvmRows);
  Matrix values = writer_.write(training.references.profiles, rows);
  const Matrix columns = transposed(values);
  scaling_.resize(2, columns.rows());
  for (size_t i = 0; i < columns.rows(); ++i) {
    const double deviation = standard_deviation(columns[i]);
    scaling_[0][i] = static_cast<float>(mean(columns[i]));
    scaling_[1][i] = deviation > 1e-6 * scaling_[0][i] ? static_cast<float>(1 / deviation) : 0;
  }
  standardize(values);
  return KernelMachine::classifier(values, gather(training.references.labels, rows), training.classes(), kSvmCost,
                                   share(1, values.columns()));
}

void SvmPart::standardize(View values) const {
  for (size_t row = 0; row < values.rows(); ++row) {
    for (size_t i = 0; i < values.columns(); ++i) values[row][i] = (values[row][i] - scaling_[0][i]) * scaling_[1][i];
  }
}

void SvmPart::save(const BundleWriter& bundle) const {
  writer_.save(bundle);
  bundle.matrix("scaling", scaling_);
  machine_.save(bundle.section("machine"));
}

void SvmPart::assess(const PartInput& input, std::span<Assessment> results, View classes, AnyScratch& scratch) const {
  auto& work = scratch.get<SvmWork>();
  writer_.write(input.given, work.values, scratch.get<ViewWriter::Scratch>());
  standardize(work.values);
  machine_.kernels(work.values, work.kernel_values);
  for (size_t row = 0; row < results.size(); ++row) machine_.decision_values(work.kernel_values[row], classes[row]);
}

}  // namespace hrrp
