#pragma once

#include <optional>

#include "calibration/score_normalization.h"
#include "profiles/part.h"

namespace hrrp {

/// What each part of a list says of a batch.
struct Evidence {
  struct OfPart {
    Matrix classes;               ///< Rows x classes.
    std::vector<double> novelty;  ///< For each row.
  };

  std::vector<OfPart> parts;
  std::vector<Covariates> covariates;

  size_t rows() const { return covariates.size(); }
  void append(const Evidence& more);
};

/// Runs a list of parts. It refers to the list and the preprocessor.
struct EvidenceGatherer {
  const Preprocessor& preprocessor;
  const PartList& parts;
  size_t classes = 0;
  /// For training rows of this fold: only the members that missed them speak.
  std::optional<size_t> fold;

  /// On the calling thread. Also starts each result with its noise and its neighbours.
  void gather(const ProfileBatch& batch, Exclusion exclusion, Evidence& evidence, std::span<Assessment> results,
              AnyScratch& scratch) const;
};

}  // namespace hrrp
