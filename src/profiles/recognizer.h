#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "archive/bundle.h"
#include "calibration/calibration.h"
#include "data/dataset.h"
#include "profiles/profile_matcher.h"
#include "profiles/residual_network_part.h"
#include "scores/score.h"
#include "signal/preprocessing.h"

namespace hrrp {

/// From the amplitudes of one target to its class and its score. Immutable, and safe to share between threads.
class Recognizer {
 public:
  struct Scratch {
    Preprocessor::Scratch preprocessing;
    nn::FrozenNetwork::Scratch network;
    Score::Scratch score;
    ProfileMatcher::Scratch matching;
    ResidualNetwork::Scratch comparing;
    Matrix profiles;
    Matrix templates;
    Matrix features;
    Matrix class_scores;
    Matrix votes;
    std::vector<Neighbor> matches;
    std::vector<std::array<double, 4>> views;
  };

  virtual ~Recognizer() = default;

  /// Takes valid profiles, on the calling thread. Allocates only while `scratch` grows.
  virtual void assess(ConstView amplitudes, Exclusion exclusion, std::span<Assessment> results,
                      Scratch& scratch) const = 0;
  /// The network's features of valid profiles.
  virtual Matrix embed(ConstView amplitudes) const = 0;
  /// Those of the reference set's rows, if it keeps them.
  virtual ConstView reference_features() const = 0;
  /// The profiles as the network gets them.
  virtual const Preprocessor& preprocessor() const = 0;
  virtual size_t memory_bytes() const = 0;
  /// What its reference set holds of each training row: "profiles", "features", or nothing.
  virtual std::string_view reference_contents() const = 0;
  /// Whether its assessments name the nearest rows of a reference set.
  virtual bool finds_neighbors() const { return true; }
  /// The name that `load_recognizer` knows it by.
  virtual std::string_view kind() const = 0;
  virtual void save(const BundleWriter& bundle) const = 0;

  /// As `embed`, with NaN for a profile that is not valid.
  Matrix embed_or_nan(ConstView amplitudes) const;
  /// Assesses the listed rows on all threads. The exclusion's query tags go with `rows`.
  std::vector<Assessment> assess_rows(ConstView amplitudes, std::span<const size_t> rows,
                                      Exclusion exclusion = {}) const;

 protected:
  /// On all threads, a few rows at a time.
  Matrix features_of(const nn::FrozenNetwork& network, ConstView amplitudes) const;
  /// Fills `scratch.profiles`, and starts each result with its noise.
  void preprocess(ConstView amplitudes, std::span<Assessment> results, Scratch& scratch) const;
  /// Fills the scratch's features and class scores from its profiles.
  static void run_network(const nn::Classifier& network, Scratch& scratch);
};

/// The sizes that a loaded recognizer must have.
struct RecognizerSizes {
  Geometry geometry;
  size_t classes = 0;
  size_t reference_rows = 0;
};

/// What a recipe makes of the training data.
struct FittedRecognizer {
  std::shared_ptr<const Recognizer> recognizer;
  Calibration calibration;
  std::vector<size_t> reference_rows;  ///< The training rows in the reference set, in its order.
  std::vector<std::string> findings;   ///< What was chosen, and how it did, in plain lines.
};

void save_preprocessing(const Preprocessing& steps, const BundleWriter& bundle);
Preprocessing load_preprocessing(const BundleReader& bundle);

/// All rows, or `most` of them: small classes stay whole, and large ones are thinned evenly to one size.
std::vector<size_t> reference_rows_for(const Labels& labels, std::optional<size_t> most);

}  // namespace hrrp
