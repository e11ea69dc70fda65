#include "scores/one_class_score.h"

#include "core/random.h"
#include "core/statistics.h"

namespace hrrp {
namespace {

KernelMachine machine_for(const ScoreFitting& fitting) {
  std::vector<size_t> rows = all_rows(fitting.rows.features.rows());
  Random(fitting.seed).stream("one-class").shuffle(rows);
  rows.resize(std::min<size_t>(rows.size(), 5000));
  const Matrix sample = gather(fitting.rows.features, rows);
  return KernelMachine::one_class(
      sample, 0.1, 1 / (static_cast<double>(sample.columns()) * square(standard_deviation(sample.values())) + 1e-30));
}

}  // namespace

OneClassScore::OneClassScore(const ScoreFitting& fitting) : machine_(machine_for(fitting)) {}

void OneClassScore::assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const {
  machine_.kernels(batch.features, scratch.rows);
  for (size_t row = 0; row < results.size(); ++row) results[row].score = -machine_.decision(scratch.rows[row]);
}

}  // namespace hrrp
