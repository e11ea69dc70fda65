#pragma once

#include "profiles/combiner.h"

namespace hrrp {

/// From the profile of one target to its class and its score. Immutable, and safe to share between threads.
class Recognizer {
 public:
  static constexpr std::string_view kKind = "parts";

  Recognizer(Preprocessor preprocessor, std::vector<size_t> reference_labels, PartList parts, Combiner combiner);
  Recognizer(const BundleReader& bundle, const RecognizerSizes& sizes);

  static std::string_view kind() { return kKind; }
  void save(const BundleWriter& bundle) const;

  /// Takes valid profiles, on the calling thread. Allocates only while `scratch` grows.
  void assess(const ProfileBatch& batch, Exclusion exclusion, std::span<Assessment> results, AnyScratch& scratch) const;
  /// Assesses the listed rows on all threads. The exclusion's query tags go with `rows`.
  std::vector<Assessment> assess_rows(const ProfileBatch& batch, std::span<const size_t> rows,
                                      Exclusion exclusion = {}) const;

  /// On all threads, with NaN for a profile that is not valid.
  Matrix embed(const ProfileBatch& batch) const;
  /// The features of the reference set, if a part keeps them.
  ConstView reference_features() const;
  /// What it holds of each training row: "profiles", "features", or nothing.
  std::string_view reference_contents() const;
  /// Whether its assessments name the nearest rows of the reference set.
  bool finds_neighbors() const;
  /// Whether it needs the complex cells.
  static bool uses_phase() { return false; }

  const Preprocessor& preprocessor() const { return preprocessor_; }
  const PartList& parts() const { return parts_; }
  const Combiner& combiner() const { return combiner_; }
  size_t classes() const { return combiner_.offsets.size(); }
  size_t memory_bytes() const;

 private:
  Matrix features_of(ConstView amplitudes) const;

  Preprocessor preprocessor_;
  std::vector<size_t> reference_labels_;
  PartList parts_;
  Combiner combiner_;
};

}  // namespace hrrp
