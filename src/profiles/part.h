// A recogniser is a list of parts. A part looks at one view of the profile, and gives evidence of the class, evidence
// of novelty, or both. `kParts` in parts.cc lists them.
#pragma once

#include <memory>
#include <optional>

#include "archive/bundle.h"
#include "core/monitor.h"
#include "core/scratch.h"
#include "data/dataset.h"
#include "hrrp/options.h"
#include "profiles/matching_choice.h"
#include "profiles/network_cache.h"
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

/// Valid profiles, as every part gets them.
struct PartInput {
  ProfileBatch given;
  ConstView preprocessed;
  std::span<const float> noise_shares;
  Exclusion exclusion;  ///< Of rows of the reference set.
  size_t member = 0;    ///< A part finds what an earlier part's member of the same number left in the scratch.
};

/// What one member of a part is fitted to.
struct PartTraining {
  const Dataset& data;
  std::span<const size_t> rows;            ///< Those that it may learn from.
  std::span<const size_t> reference_rows;  ///< Those that the model keeps.
  std::span<const size_t> blocks;          ///< Of every row. Rows of one block are held out together.
  const Preprocessor& preprocessor;
  const Matching& matching;
  bool noise_floor = false;  ///< Whether noise and speckle may be added; they would drown a profile of low contrast.
  const Options& options;
  const PartList& earlier;
  size_t member = 0;
  size_t members = 1;
  Monitor& monitor;
  NetworkCache* cache = nullptr;

  Geometry geometry() const { return data.format.geometry; }
  size_t classes() const { return data.labels.names().size(); }

  /// This member's counterpart in an earlier part, which the caller needs to be there.
  template <class Kind>
  const Kind& earlier_part() const {
    for (const Ensemble& part : earlier) {
      if (const auto* found = dynamic_cast<const Kind*>(part.members[member % part.members.size()].get()))
        return *found;
    }
    throw std::logic_error("a part comes before one that it needs");
  }
};

/// The sizes that a loaded recogniser must have.
struct RecognizerSizes {
  Geometry geometry;
  size_t classes = 0;
  size_t reference_rows = 0;
};

/// What a part is loaded with.
struct PartContext {
  RecognizerSizes sizes;
  std::span<const size_t> reference_labels;
};

/// Immutable, and safe to share between threads. It is constructed from a `PartTraining`, or from a `BundleReader` and
/// a `PartContext`, and has a `static constexpr PartTraits kTraits`.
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

  /// Whether it sets the results' neighbours.
  virtual bool finds_neighbors() const { return false; }
  /// What it holds of training rows: "profiles", "features", or nothing.
  virtual std::string_view reference_contents() const { return ""; }
  /// The features of preprocessed profiles, if it has any.
  virtual std::optional<Matrix> embed(ConstView /*preprocessed*/) const { return std::nullopt; }
  /// Those of the reference set, if it keeps them.
  virtual ConstView reference_features() const { return {}; }
};

/// How a part gives evidence on a training row that it has not learned from.
enum class HoldsOut : std::uint8_t {
  by_exclusion,  ///< It is fitted once, and leaves the row's block out of its search.
  by_members,    ///< Each member misses a fold, and all are kept.
};

struct PartTraits {
  HoldsOut holds_out = HoldsOut::by_exclusion;
  std::string_view needs;  ///< The earlier part whose results it reads.
  /// Whether its novelty rises with the profile's noise, so that its normalisation must allow for that.
  bool follows_noise = true;
};

struct PartKind {
  std::string_view name;
  PartTraits traits;
  std::shared_ptr<const Part> (*fit)(const PartTraining&);
  std::shared_ptr<const Part> (*load)(const BundleReader&, const PartContext&);
};

const PartKind& part_named(std::string_view name);
/// Those that the default recipe tries, in order.
std::span<const PartKind> default_parts();

}  // namespace hrrp
