#pragma once

#include "profiles/combiner.h"
#include "signal/conditioning.h"

namespace hrrp {

/// From the profile of one target to its class and its score. Immutable, and safe to share between threads.
class Recognizer {
 public:
  static constexpr std::string_view kKind = "parts";

  Recognizer(Preprocessor preprocessor, ReferenceSet references, PartList parts, Combiner combiner);
  Recognizer(const BundleReader& bundle, const RecognizerSizes& sizes);

  static std::string_view kind() { return kKind; }
  void save(const BundleWriter& bundle) const;

  /// Takes valid profiles, on the calling thread. Allocates only while `scratch` grows. `logits`, if given, gets a row
  /// for each profile.
  void assess(const ProfileBatch& batch, Exclusion exclusion, std::span<Assessment> results, AnyScratch& scratch,
              View logits = {}) const;
  /// The batch itself, or a copy in the scratch without the receiver's blemishes.
  ProfileBatch conditioned(const ProfileBatch& batch, AnyScratch& scratch) const;
  /// Assesses the listed rows on all threads. The exclusion's query tags go with `rows`.
  std::vector<Assessment> assess_rows(const ProfileBatch& batch, std::span<const size_t> rows, Exclusion exclusion = {},
                                      View logits = {}) const;

  /// On all threads, with NaN for a profile that is not valid.
  Matrix embed(const ProfileBatch& batch) const;
  /// The features of the reference set, if a part keeps them.
  ConstView reference_features() const;
  /// What it holds of each training row: "profiles", "features", or nothing.
  std::string_view reference_contents() const;
  /// Whether its assessments name the nearest rows of the reference set.
  bool finds_neighbors() const;
  /// Whether it needs the complex cells.
  bool uses_phase() const { return cues_.phase || conditioning_.needs_phase(preprocessor_.geometry().size()); }
  /// Those that it relies on.
  Cues cues() const { return cues_; }

  const Preprocessor& preprocessor() const { return preprocessor_; }
  const Conditioning& conditioning() const { return conditioning_; }
  const ReferenceSet& references() const { return references_; }
  const PartList& parts() const { return parts_; }
  const Combiner& combiner() const { return combiner_; }
  size_t classes() const { return combiner_.lifts.size(); }
  size_t memory_bytes() const;

  /// For training to finish it with, before it is shared.
  void set_conditioning(Conditioning conditioning) { conditioning_ = std::move(conditioning); }
  void set_sharpness(double sharpness) { combiner_.sharpness = sharpness; }
  void drop_references() { references_ = {}; }

 private:
  Cues find_cues() const;
  Matrix features_of(const ProfileBatch& given) const;

  Conditioning conditioning_;
  Preprocessor preprocessor_;
  ReferenceSet references_;
  PartList parts_;
  Combiner combiner_;
  Cues cues_ = find_cues();
};

}  // namespace hrrp
