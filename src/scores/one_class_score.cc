#include "scores/one_class_score.h"

#include "core/error.h"
#include "core/random.h"
#include "core/statistics.h"
#include "data/labels.h"

namespace hrrp {
namespace {

constexpr size_t kMostMachineRows = 5000;  // Training takes the square of their number.
constexpr double kOutsideShare = 0.1;      // libsvm's nu.

KernelMachine machine_for(const ScoreFitting& fitting, std::vector<size_t> rows) {
  Random(fitting.seed).stream("one-class").shuffle(rows);
  rows.resize(std::min(rows.size(), kMostMachineRows));
  const Matrix sample = gather(fitting.rows.features, rows);
  return KernelMachine::one_class(
      sample, kOutsideShare,
      1 / (static_cast<double>(sample.columns()) * square(standard_deviation(sample.values())) + 1e-30));
}

}  // namespace

OneClassScore::OneClassScore(const ScoreFitting& fitting)
    : machine_(machine_for(fitting, all_rows(fitting.rows.features.rows()))) {}

void OneClassScore::assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const {
  machine_.kernels(batch.features, scratch.rows);
  for (size_t row = 0; row < results.size(); ++row) results[row].score = -machine_.decision(scratch.rows[row]);
}

PerClassScore::PerClassScore(const ScoreFitting& fitting) {
  for (const std::vector<size_t>& rows : rows_by_code(fitting.labels, fitting.classes)) {
    require(!rows.empty(), "the class \"{}\" has no row for its machine", fitting.class_name(machines_.size()));
    machines_.push_back(machine_for(fitting, rows));
    rows_.push_back(static_cast<double>(std::min(rows.size(), kMostMachineRows)));
  }
}

PerClassScore::PerClassScore(const BundleReader& bundle, const ScoreSizes& sizes)
    : rows_(bundle.numbers("rows", sizes.classes)) {
  require(std::ranges::all_of(rows_, [](double rows) { return rows >= 1; }), "one of its machines has no row");
  for (size_t c = 0; c < sizes.classes; ++c)
    machines_.emplace_back(bundle.section(fmt::format("class{}", c)), sizes.feature, 1);
}

void PerClassScore::save(const BundleWriter& bundle) const {
  bundle.numbers("rows", rows_);
  for (size_t c = 0; c < machines_.size(); ++c) machines_[c].save(bundle.section(fmt::format("class{}", c)));
}

size_t PerClassScore::memory_bytes() const {
  size_t bytes = 0;
  for (const KernelMachine& machine : machines_) bytes += machine.memory_bytes();
  return bytes;
}

void PerClassScore::assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const {
  for (Assessment& result : results) result.score = HUGE_VAL;
  for (size_t c = 0; c < machines_.size(); ++c) {
    machines_[c].kernels(batch.features, scratch.rows);
    for (size_t row = 0; row < results.size(); ++row)
      results[row].score = std::min(results[row].score, -machines_[c].decision(scratch.rows[row]) / rows_[c]);
  }
}

}  // namespace hrrp
