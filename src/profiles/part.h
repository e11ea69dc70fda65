// A recogniser is a list of parts. A part looks at one view of the profile, and gives evidence of the class, evidence
// of novelty, or both. parts.cc lists them.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "archive/bundle.h"
#include "core/monitor.h"
#include "core/scratch.h"
#include "data/dataset.h"
#include "hrrp/options.h"
#include "profiles/cues.h"
#include "profiles/network_cache.h"
#include "profiles/reference_set.h"
#include "scores/score.h"

namespace hrrp {

class Part;
struct PartKind;

/// One kind of part as fitted. Each member has missed other rows, and their evidence is averaged.
struct Ensemble {
  const PartKind* kind;
  std::vector<std::shared_ptr<const Part>> members;
};

using PartList = std::vector<Ensemble>;

/// Null if the list has no part of that name.
const Ensemble* find_part(const PartList& parts, std::string_view name);

/// A member of a part that the list is known to have.
template <class Kind>
const Kind& member_of(const PartList& parts, std::string_view name, size_t member) {
  const Ensemble& part = *find_part(parts, name);
  return dynamic_cast<const Kind&>(*part.members[member % part.members.size()]);
}

/// Valid profiles, as every part gets them.
struct PartInput {
  ProfileBatch given;  ///< After conditioning.
  ConstView preprocessed;
  std::span<const float> noise_shares;
  Exclusion exclusion;  ///< Of rows of the reference set.
  size_t member = 0;    ///< A part finds what an earlier part's member of the same number left in the scratch.
};

/// What one member of a part is fitted to.
struct PartTraining {
  const Dataset& data;
  std::span<const size_t> rows;    ///< Those that it may learn from, in rising order.
  std::span<const size_t> blocks;  ///< Of every row. Rows of one block are held out together.
  const ReferenceSet& references;
  std::span<const size_t> reference_rows;  ///< The rows of `data` that they are.
  const Preprocessor& preprocessor;
  Matching matching;
  Cues cues;  ///< Those that it may use.
  const Options& options;
  const PartList& earlier;
  size_t member = 0;

  Monitor& monitor;
  NetworkCache* cache = nullptr;

  Geometry geometry() const { return data.format.geometry; }
  size_t classes() const { return data.labels.names().size(); }
  /// Whether noise and speckle may be added. They would drown a profile of low contrast.
  bool has_noise_floor() const { return matching.preprocessing.removes_floor; }
  /// The places in the reference set that it may learn from, class by class, and thinned to `most`.
  std::vector<size_t> references_by_class(size_t most) const;
};

/// The sizes that a loaded recogniser must have.
struct RecognizerSizes {
  Geometry geometry;
  size_t classes = 0;
  size_t reference_rows = 0;
};

/// What one member of a part is loaded with.
struct PartContext {
  RecognizerSizes sizes;
  const ReferenceSet& references;
  const Preprocessor& preprocessor;
  const PartList& earlier;
  size_t member = 0;
};

/// Immutable, and safe to share between threads. A kind of part has a static `name()` and `traits()`, and is
/// constructed from a `PartTraining`, or from a `BundleReader` and a `PartContext`.
class Part {
 public:
  virtual ~Part() = default;

  /// On the calling thread. Sets each result's score to the evidence of novelty, and each row of `classes`, which
  /// arrives as zeros, to the evidence for each class. Allocates only while `scratch` grows.
  virtual void assess(const PartInput& input, std::span<Assessment> results, View classes,
                      AnyScratch& scratch) const = 0;
  virtual void save(const BundleWriter& bundle) const = 0;
  virtual size_t memory_bytes() const = 0;
  /// What it looks at, for the training summary: "the 4 nearest training profiles".
  virtual std::string describe() const = 0;

  /// Those that it does use.
  virtual Cues cues() const { return {}; }
  /// Whether it sets the results' neighbours.
  virtual bool finds_neighbors() const { return false; }
  /// What it holds of training rows: "profiles", "features", or nothing.
  virtual std::string_view reference_contents() const { return ""; }
  /// The features of valid profiles, if it has any.
  virtual std::optional<Matrix> embed(const ProfileBatch& /*given*/, ConstView /*preprocessed*/) const {
    return std::nullopt;
  }
  /// Those of the reference set, if it keeps them.
  virtual ConstView reference_features() const { return {}; }

  /// For an update: itself for a new list of classes, each with its old number or `Labels::kMissing`. Null for a part
  /// that is cheap to fit again.
  virtual std::shared_ptr<const Part> carried_over(std::span<const size_t> /*old_classes*/) const { return nullptr; }
  /// False once there is a class that it has not learned, which it would call novel.
  virtual bool knows_every_class() const { return true; }
};

/// How a part gives evidence on a training row that it has not learned from.
enum class HoldsOut : std::uint8_t {
  by_refitting,  ///< It is fitted without each fold in turn, and at the end to all rows.
  by_exclusion,  ///< It is fitted once, and leaves the row's block out of its search.
  by_members,    ///< Each member misses a fold, and all are kept.
  by_halves,     ///< The same with two members, for a part that costs more.
};

/// When the default recipe fits a part.
enum class Stage : std::uint8_t {
  first,        ///< It helps to decide which cues are earned.
  after_cues,   ///< It uses whichever were.
  far_targets,  ///< Only where classes show many aspects, or move within the gate.
  networks,     ///< The same, and an update keeps it as it is.
};

/// What a part says of novelty.
enum class Novelty : std::uint8_t {
  none,
  class_distance,     ///< Minus its evidence for the chosen class, which is a log distance.
  votes,              ///< The same for a share of votes, which says little where there are few classes.
  profile_distance,   ///< Its score, which is the distance of the chosen matching.
  envelope_distance,  ///< Its score, which stands in for what a short training does not teach the networks.
  learned,            ///< Its score, learned from synthetic outliers.
};

struct PartTraits {
  HoldsOut holds_out = HoldsOut::by_refitting;
  Stage stage = Stage::first;
  Cues cues;          ///< Those that it cannot do without.
  std::string needs;  ///< The earlier part whose results it reads.
  Novelty novelty = Novelty::none;
  /// Of its novelty. For a distance: against the other distances, where the model is blind to the level, and where it
  /// is not. For learned novelty: against all distances, where matching cannot tell synthetic outliers from real
  /// profiles, and where it can.
  std::array<double, 2> weights{};
  /// Whether its novelty rises with the profile's noise, so that its normalisation must allow for that.
  bool follows_noise = true;
  /// Whether its novelty counts only as far as `network_effort`, since a short training does not teach it.
  bool needs_full_effort = false;
  /// Whether it takes each class to be one cluster.
  bool assumes_one_mode = false;
};

struct PartKind {
  std::string name;
  PartTraits traits;
  std::function<std::shared_ptr<const Part>(const PartTraining&)> fit;
  std::function<std::shared_ptr<const Part>(const BundleReader&, const PartContext&)> load;
};

const PartKind& part_named(std::string_view name);
/// Those that the default recipe tries, in order.
std::span<const PartKind> default_parts();
/// Those, after the ones that other recipes use alone.
std::span<const PartKind> all_parts();

}  // namespace hrrp
