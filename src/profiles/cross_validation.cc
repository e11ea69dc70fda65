#include "profiles/cross_validation.h"

#include "core/monitored_tasks.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "signal/distortion.h"

namespace hrrp {
namespace {

// Each part's evidence is held for this many pairs of a row and a class, and never for fewer rows than the next.
constexpr size_t kMostEvidenceValues = 4'000'000;
constexpr size_t kFewestEvidenceRows = 500;
constexpr size_t kMostAlteredRows = 2048;
constexpr size_t kEvidenceChunk = 96;

// The level stays as it was.
void alter(Alteration alteration, Geometry geometry, Random random, std::span<float> amplitudes) {
  if (alteration == Alteration::outliers)
    make_outlier(std::vector(amplitudes.begin(), amplitudes.end()), geometry, random, amplitudes);
  if (alteration != Alteration::noisier) return;
  const float peak = std::ranges::max(amplitudes);
  add_random_noise(amplitudes, random);
  for (float& value : amplitudes) value *= peak;
}

}  // namespace

CrossValidation::CrossValidation(const Fitting& fitting, HoldOut hold_out, std::vector<size_t> reference_rows,
                                 const Matching& matching, PartList carried)
    : fitting_(fitting),
      hold_out_(std::move(hold_out)),
      reference_rows_(std::move(reference_rows)),
      matching_(matching),
      carried_(std::move(carried)),
      preprocessor_(fitting.data.format.geometry, matching.preprocessing),
      references_{.labels = gather(fitting.data.labels.codes(), reference_rows_),
                  .hold_out = hold_out_.select(reference_rows_)} {
  const Dataset& data = fitting.data;
  references_.profiles.gather(data.profiles(), reference_rows_);
  references_.derive_amplitudes();
  const size_t most = std::max(kMostEvidenceValues / data.labels.names().size() / hold_out_.folds, kFewestEvidenceRows);
  for (size_t fold = 0; fold < hold_out_.folds; ++fold) held_.push_back(evenly_spaced(hold_out_.held_rows(fold), most));
  holds_nothing_out_ = std::ranges::all_of(held_, &std::vector<size_t>::empty);
  if (holds_nothing_out_) held_[0] = all_rows(data.rows());
  std::vector<size_t> held;
  for (const std::vector<size_t>& rows : held_) held.insert(held.end(), rows.begin(), rows.end());
  labels_ = gather(data.labels.codes(), held);
  blocks_ = hold_out_.class_blocks_of(held, data.labels);
  fitting.require_threshold(holds_nothing_out_ ? 0 : labels_.size());
}

size_t CrossValidation::members_of(const PartKind& kind) const {
  if (kind.traits.holds_out == HoldsOut::by_exclusion) return 1;
  return kind.traits.holds_out == HoldsOut::by_halves ? std::min<size_t>(hold_out_.folds, 2) : hold_out_.folds;
}

// A member misses the folds that it will speak for.
std::vector<size_t> CrossValidation::training_rows(size_t member, size_t members) const {
  std::vector<size_t> rows = all_rows(hold_out_.fold_of.size());
  std::erase_if(rows, [&](size_t row) {
    return hold_out_.fold_of[row] < hold_out_.folds && hold_out_.fold_of[row] % members == member;
  });
  return rows.empty() ? all_rows(hold_out_.fold_of.size()) : rows;
}

std::shared_ptr<const Part> CrossValidation::fit(const PartKind& kind, const PartList& earlier,
                                                 std::span<const size_t> rows, size_t member, Cues cues,
                                                 const Options& options, Monitor& monitor) const {
  return kind.fit({fitting_.data, rows, hold_out_.blocks, references_, reference_rows_, preprocessor_, matching_, cues,
                   options, earlier, member, monitor, fitting_.cache});
}

void CrossValidation::add(std::span<const PartKind* const> kinds, Cues cues) {
  PartList speaking;
  const size_t before = parts_.size();
  for (const PartKind* kind : kinds) {
    fitting_.monitor.progress("fitting", parts_.size() - before, kinds.size());
    Ensemble part{kind, std::vector<std::shared_ptr<const Part>>(members_of(*kind))};
    if (const Ensemble* old = find_part(carried_, kind->name)) {
      part = *old;
    } else {
      const size_t members = part.members.size();
      run_monitored(members, fitting_.monitor, [&](size_t member, Monitor& monitor) {
        part.members[member] =
            fit(*kind, parts_, training_rows(member, members), member, cues, fitting_.options, monitor);
      });
    }
    const Ensemble* needed = find_part(parts_, kind->traits.needs);
    if (needed != nullptr && find_part(speaking, kind->traits.needs) == nullptr) speaking.push_back(*needed);
    speaking.push_back(parts_.emplace_back(std::move(part)));
  }
  Evidence more = gather_evidence(speaking, hold_out_.folds, hold_out_.blocks, Alteration::none);
  evidence_.covariates = std::move(more.covariates);
  for (size_t i = 0; i < speaking.size(); ++i) {
    if (std::ranges::count(kinds, speaking[i].kind) == 0) continue;
    // For the class, it must miss the whole fold as the others do, or it would gain weight by its extra rows alone.
    if (speaking[i].kind->traits.holds_out == HoldsOut::by_exclusion)
      more.parts[i].classes =
          gather_evidence({speaking[i]}, hold_out_.folds, hold_out_.fold_of, Alteration::none).parts[0].classes;
    evidence_.parts.push_back(std::move(more.parts[i]));
  }
  fitting_.monitor.progress("fitting", kinds.size(), kinds.size());
}

Evidence::OfPart CrossValidation::try_briefly(const PartKind& kind, size_t epochs) const {
  Options options = fitting_.options;
  options.epochs = epochs;
  const PartList alone{
      {&kind, {fit(kind, parts_, training_rows(0, members_of(kind)), 0, {}, options, fitting_.monitor)}}};
  return gather_evidence(alone, 1, hold_out_.blocks, Alteration::none).parts.at(0);
}

void CrossValidation::keep(std::span<const size_t> places) {
  parts_ = gather(parts_, places);
  evidence_.parts = gather(evidence_.parts, places);
}

Evidence CrossValidation::altered_evidence(Alteration alteration) const {
  return gather_evidence(parts_, hold_out_.folds, hold_out_.blocks, alteration);
}

Evidence CrossValidation::gather_evidence(const PartList& parts, size_t folds, const std::vector<size_t>& tags,
                                          Alteration alteration) const {
  std::vector<std::pair<size_t, std::vector<size_t>>> chunks;
  for (size_t fold = 0; fold < folds; ++fold) {
    const std::vector<size_t> rows =
        evenly_spaced(held_[fold], alteration != Alteration::none ? kMostAlteredRows / folds : held_[fold].size());
    for (size_t begin = 0; begin < rows.size(); begin += kEvidenceChunk) {
      const std::span<const size_t> some =
          std::span(rows).subspan(begin, std::min(kEvidenceChunk, rows.size() - begin));
      chunks.emplace_back(fold, std::vector(some.begin(), some.end()));
    }
  }
  const std::vector<size_t> reference_blocks = gather(tags, reference_rows_);
  const Random random = Random(fitting_.options.seed).stream("noise");
  std::vector<Evidence> pieces(chunks.size());
  parallel_chunks(chunks.size(), 2, [&](size_t begin, size_t end) {
    AnyScratch scratch;
    ProfileStore profiles;
    for (size_t chunk = begin; chunk < end; ++chunk) {
      const auto& [fold, rows] = chunks[chunk];
      profiles.gather(fitting_.data.profiles(), rows);
      for (size_t i = 0; i < rows.size(); ++i)
        alter(alteration, preprocessor_.geometry(), random.stream(rows[i]), profiles.amplitudes[i]);
      const std::vector<size_t> blocks = gather(tags, rows);
      std::vector<Assessment> results(rows.size());
      EvidenceGatherer{preprocessor_, parts, fitting_.data.labels.names().size(), fold}.gather(
          profiles, holds_nothing_out_ ? Exclusion() : Exclusion{reference_blocks, blocks}, pieces[chunk], results,
          scratch);
    }
  });
  Evidence all;
  for (const Evidence& piece : pieces) all.append(piece);
  return all;
}

FittedRecognizer CrossValidation::finish(Combiner combiner, Cues cues) && {
  std::vector<Assessment> results(labels_.size());
  std::vector<float> logits(combiner.lifts.size());
  for (size_t row = 0; row < results.size(); ++row) {
    combiner.write_logits(evidence_, row, logits);
    combiner.combine(evidence_, row, logits, results[row]);
  }
  FittedRecognizer fitted{.reference_rows = reference_rows_};
  fitted.calibrate(results, labels_, blocks_, hold_out_, fitting_.options.rate());
  if (holds_nothing_out_) fitted.use_published_rule();

  PartList whole;
  Cues used;
  for (Ensemble& part : parts_) {
    fitting_.monitor.progress("refitting", whole.size(), parts_.size());
    if (part.kind->traits.holds_out == HoldsOut::by_refitting)
      part.members = {
          fit(*part.kind, whole, all_rows(fitting_.data.rows()), 0, cues, fitting_.options, fitting_.monitor)};
    used = used | part.members.front()->cues();
    whole.push_back(std::move(part));
  }
  fitting_.monitor.progress("refitting", whole.size(), whole.size());
  if (!used.phase) references_.profiles.complex_cells = {};
  fitted.recognizer =
      std::make_shared<Recognizer>(preprocessor_, std::move(references_), std::move(whole), std::move(combiner));
  return fitted;
}

}  // namespace hrrp
