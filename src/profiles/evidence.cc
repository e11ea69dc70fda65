#include "profiles/evidence.h"

#include "core/statistics.h"
#include "kernels/vector.h"
#include "profiles/views.h"

namespace hrrp {
namespace {

struct GatheringWork {
  Preprocessor::Scratch preprocessing;
  Matrix preprocessed;
  std::vector<float> noise_shares;
  std::vector<Assessment> member_results;
  Matrix member_classes;
};

void add_member(const Part& member, const PartInput& input, double weight, Evidence::OfPart& sum,
                std::span<Assessment> results, AnyScratch& scratch) {
  auto& work = scratch.get<GatheringWork>();
  work.member_results.assign(results.size(), {});
  work.member_classes.resize(results.size(), sum.classes.columns());
  std::ranges::fill(work.member_classes.values(), 0.0F);
  member.assess(input, work.member_results, work.member_classes, scratch);
  for (size_t row = 0; row < results.size(); ++row) {
    kernels::add_scaled(work.member_classes[row], static_cast<float>(weight), sum.classes[row]);
    sum.novelty[row] += weight * work.member_results[row].score;
    if (member.finds_neighbors()) results[row].neighbors = work.member_results[row].neighbors;
  }
}

}  // namespace

void Evidence::append(const Evidence& more) {
  parts.resize(more.parts.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i].classes.append(more.parts[i].classes);
    parts[i].novelty.insert(parts[i].novelty.end(), more.parts[i].novelty.begin(), more.parts[i].novelty.end());
  }
  covariates.insert(covariates.end(), more.covariates.begin(), more.covariates.end());
}

void EvidenceGatherer::gather(const ProfileBatch& batch, Exclusion exclusion, Evidence& evidence,
                              std::span<Assessment> results, AnyScratch& scratch) const {
  const size_t rows = batch.rows();
  auto& work = scratch.get<GatheringWork>();
  work.preprocessed.resize(rows, batch.amplitudes.columns());
  work.noise_shares.resize(rows);
  evidence.covariates.resize(rows);
  for (size_t row = 0; row < rows; ++row) {
    work.noise_shares[row] = preprocessor.apply(batch.amplitudes[row], work.preprocessed[row], work.preprocessing);
    results[row] = {.noise_share = work.noise_shares[row]};
    evidence.covariates[row] = Covariates::of(work.preprocessed[row], work.noise_shares[row]);
  }

  scratch.get<ViewWriter::Scratch>().clear();
  evidence.parts.resize(parts.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    Evidence::OfPart& sum = evidence.parts[i];
    sum.classes.resize(rows, classes);
    std::ranges::fill(sum.classes.values(), 0.0F);
    sum.novelty.assign(rows, 0);
    const auto& members = parts[i].members;
    const size_t first = fold.value_or(0) % members.size();
    const size_t count = fold ? 1 : members.size();
    for (size_t member = first; member < first + count; ++member) {
      add_member(*members[member], {batch, work.preprocessed, work.noise_shares, exclusion, member}, share(1, count),
                 sum, results, scratch);
    }
  }
}

}  // namespace hrrp
