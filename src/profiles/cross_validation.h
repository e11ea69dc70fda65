#pragma once

#include "profiles/evidence.h"
#include "profiles/fitting.h"

namespace hrrp {

/// What is done to held-out rows: more noise, as a new recording may have, or the changes that make synthetic outliers.
enum class Alteration : std::uint8_t { none, noisier, outliers };

/// Fits parts so that every held-out row has evidence from members that never learned from it.
class CrossValidation {
 public:
  /// `fitting` must outlive it. `carried` has parts of an earlier model, which are used in place of fitting them.
  CrossValidation(const Fitting& fitting, HoldOut hold_out, std::vector<size_t> reference_rows,
                  const Matching& matching, PartList carried = {});

  /// Fits the parts, and gathers their evidence. Those that one needs come before it, here or in an earlier call.
  void add(std::span<const PartKind* const> kinds, Cues cues);
  /// The same for the first fold alone, with that many epochs. It changes nothing.
  Evidence::OfPart try_briefly(const PartKind& kind, size_t epochs) const;
  /// Drops all but the listed parts.
  void keep(std::span<const size_t> places);

  const Fitting& fitting() const { return fitting_; }
  const Matching& matching() const { return matching_; }
  const PartList& parts() const { return parts_; }
  const PartList& carried() const { return carried_; }
  bool by_recordings() const { return hold_out_.by_recordings; }
  /// With one row of each class, the evidence is of the training rows themselves.
  bool holds_nothing_out() const { return holds_nothing_out_; }
  /// The held-out rows, fold by fold: their evidence, their classes, and their blocks within a class.
  const Evidence& evidence() const { return evidence_; }
  std::span<const size_t> labels() const { return labels_; }
  std::span<const size_t> blocks() const { return blocks_; }
  size_t block_count() const { return std::ranges::max(blocks_) + 1; }
  /// That of a sample of them.
  Evidence altered_evidence(Alteration alteration) const;

  /// Fits the parts that are refitted to all rows, and calibrates the whole on the held-out rows.
  FittedRecognizer finish(Combiner combiner, Cues cues) &&;

 private:
  size_t members_of(const PartKind& kind) const;
  std::shared_ptr<const Part> fit(const PartKind& kind, const PartList& earlier, std::span<const size_t> rows,
                                  size_t member, Cues cues, const Options& options, Monitor& monitor) const;
  std::vector<size_t> training_rows(size_t member, size_t members) const;
  Evidence gather_evidence(const PartList& parts, size_t folds, const std::vector<size_t>& tags,
                           Alteration alteration) const;

  const Fitting& fitting_;
  HoldOut hold_out_;
  std::vector<size_t> reference_rows_;
  Matching matching_;
  PartList carried_;
  Preprocessor preprocessor_;
  ReferenceSet references_;
  std::vector<std::vector<size_t>> held_;  // Of each fold.
  bool holds_nothing_out_ = false;
  std::vector<size_t> labels_;
  std::vector<size_t> blocks_;
  PartList parts_;
  Evidence evidence_;
};

}  // namespace hrrp
