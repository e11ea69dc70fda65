#pragma once

#include <string>
#include <vector>

#include "data/data_statistics.h"
#include "data/profile_statistics.h"
#include "data/row_hashes.h"
#include "recipes/recipes.h"

namespace hrrp {

/// Where each row of a model's reference set came from.
struct ReferenceOrigin {
  std::vector<std::string> file_names;  ///< Never absolute paths.
  std::vector<size_t> files;
  std::vector<size_t> rows;
  std::vector<size_t> classes;
  /// The median distance from a training row to the nearest other row of the reference set.
  double spacing = 0;
  /// Of the training recordings, as hashes, since their names may be paths.
  std::vector<std::string> groups;

  RowHashes hashes;  ///< Of all training rows, where the reference set lacks some.

  static std::vector<std::string> hashes_of(const Labels& groups);

  size_t size() const { return rows.size(); }
};

/// All that a prediction needs, and where it came from. Copies share the recogniser.
struct TrainedModel {
  Options options;
  std::vector<std::string> classes;
  DataFormat format;
  DataStatistics statistics;
  std::optional<ProfileStatistics> profile_statistics;

  AnyRecognizer any_recognizer;
  Calibration calibration;  ///< Empty for a recipe that rejects nothing.
  double reject_rate = 0;
  NoiseRule noise_rule;
  ReferenceOrigin references;

  Summary summary;
  std::string version;
  std::uint64_t data_hash = 0;

  bool separates_targets() const {
    return std::holds_alternative<std::shared_ptr<const SceneRecognizer>>(any_recognizer);
  }
  /// These throw for a model of the other type.
  const Recognizer& recognizer() const;
  const SceneRecognizer& scene_recognizer() const;

  /// Whether its profiles must be decoded with their complex cells.
  bool uses_phase() const { return !separates_targets() && recognizer().uses_phase(); }
  size_t memory_bytes() const;
  /// What it holds of each training row: "profiles", "features", or nothing.
  std::string_view reference_contents() const;
  bool can_reject() const { return !calibration.scores.empty(); }
  bool has_probabilities() const { return !separates_targets() && recognizer().combiner().sharpness > 0; }
  /// Sets the summary's parts and cues from the recogniser.
  void list_parts();
};

}  // namespace hrrp
