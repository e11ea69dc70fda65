// Scores of unknown-ness on a trained network. Each is larger for "more unknown".
#pragma once

#include <array>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "archive/bundle.h"
#include "core/monitor.h"
#include "neighbors/neighbor_index.h"
#include "nn/training.h"

namespace hrrp {

/// What is found out about one profile, before any threshold.
struct Assessment {
  static constexpr Neighbor kNone{std::numeric_limits<float>::infinity(), 0};

  double score = 0;
  size_t nearest = 0;     ///< The best known class.
  float noise_share = 0;  ///< Of the profile's energy.
  /// The nearest rows of the reference set, for a score that has one.
  std::array<Neighbor, 3> neighbors{kNone, kNone, kNone};

  void set_neighbors(std::span<const Neighbor> found);
};

/// A batch at each point of the network.
struct Activations {
  ConstView profiles;
  ConstView features;
  ConstView class_scores;
  Exclusion exclusion;
};

/// What a score is fitted to: the training rows, which also become its reference set if it keeps one.
struct ScoreFitting {
  Activations rows;
  std::span<const size_t> labels;
  size_t classes = 0;
  size_t k = 5;
  const nn::FrozenNetwork* head = nullptr;
  std::string_view loss;
  std::uint64_t seed = 0;
  std::span<const std::string> class_names;
  /// For a score that trains a network of its own.
  size_t channels = 1;
  size_t epochs = 1;
  Monitor* monitor = &silent_monitor();

  std::string class_name(size_t code) const {
    return code < class_names.size() ? class_names[code] : std::to_string(code);
  }
};

/// The sizes that a loaded score must have.
struct ScoreSizes {
  size_t profile = 0;
  size_t feature = 0;
  size_t classes = 0;
  size_t reference_rows = 0;
};

/// Immutable, and safe to share between threads.
class Score {
 public:
  struct Scratch {
    NeighborIndex::Scratch search;
    std::vector<Neighbor> found;
    Matrix rows;
    Matrix more_rows;
    std::vector<double> values;
    nn::FrozenNetwork::Scratch network;
  };

  virtual ~Score() = default;

  /// Sets each result's score, on the calling thread. `nearest` arrives as the network's class, and may be changed.
  virtual void assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const = 0;
  /// The index over all the training rows, if it reports neighbours from one.
  virtual const NeighborIndex* index() const { return nullptr; }
  /// What it keeps of training rows: "profiles", "features", or nothing.
  virtual std::string_view reference_contents() const { return index() != nullptr ? "features" : ""; }
  /// The training rows' features as the network gave them, if it keeps them.
  virtual ConstView reference_features() const { return {}; }
  virtual size_t memory_bytes() const { return index() != nullptr ? index()->memory_bytes() : 0; }
  virtual void save(const BundleWriter& bundle) const = 0;
};

std::vector<std::string> score_names();
enum class ScoreNeeds : std::uint8_t { features, logits, profiles };

struct ScoreTraits {
  ScoreNeeds needs = ScoreNeeds::logits;
  bool has_index = false;  ///< Whether it can leave training rows out of its search.
  bool takes_k = false;
  bool uses_network = true;
};

ScoreTraits traits_of_score(std::string_view name);
std::unique_ptr<Score> fit_score(std::string_view name, const ScoreFitting& fitting);
std::unique_ptr<Score> load_score(std::string_view name, const BundleReader& bundle, const ScoreSizes& sizes);

/// Assesses a batch on all threads.
std::vector<Assessment> assess_all(const Score& score, const Activations& batch);

/// Throws unless each of `rows` rows has k others.
void require_neighbors(size_t k, size_t rows);

/// The mean row of each class.
Matrix class_means(ConstView rows, std::span<const size_t> labels, size_t classes);

}  // namespace hrrp
