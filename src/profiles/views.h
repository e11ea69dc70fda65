#pragma once

#include "archive/bundle.h"
#include "data/profile_batch.h"
#include "profiles/cues.h"
#include "profiles/reference_set.h"
#include "signal/preprocessing.h"

namespace hrrp {

/// A way to turn a profile into a vector. All follow the recogniser's alignment.
enum class ProfileView : std::uint8_t {
  root,         ///< The roots of the amplitudes, at unit length.
  unit,         ///< The amplitudes at unit length.
  phase_steps,  ///< The phase from each cell to the next, and from each channel to the next, weighted by amplitude.
  log,          ///< log(1 + amplitude / the training median).
  complex,      ///< The real and imaginary parts.
  amplitude,    ///< The amplitudes as they are.
};

struct ViewFacts {
  std::string_view name;
  std::string_view description;
  Cues cues;
};

inline constexpr std::array<ViewFacts, 6> kViews{
    {{"root", "the roots of the shape", {}},
     {"unit", "the shape", {}},
     {"phase-steps", "the phase between cells and channels", {.phase = true}},
     {"log", "the log amplitudes", {.level = true}},
     {"complex", "the complex values", {.level = true, .phase = true}},
     {"amplitude", "the amplitudes", {.level = true}}}};

constexpr const ViewFacts& facts_of(ProfileView view) { return kViews[static_cast<size_t>(view)]; }

/// Writes one or more views of a profile side by side. Safe to share between threads.
class ViewWriter {
 public:
  /// A batch at unit length and aligned, which the writers of all parts share.
  struct Scratch {
    struct Placement {
      float peak;
      size_t shift;
      float length;
    };
    struct Aligned {
      Matrix profiles;
      std::vector<Placement> placements;
    };

    /// Before each new batch.
    void clear() {
      for (Aligned& own : by_floor) own.placements.clear();
    }

    std::array<Aligned, 2> by_floor;  ///< With the floor, and without it.
    Preprocessor::Scratch preprocessing;
  };

  /// The median amplitude of the references becomes the unit of level.
  ViewWriter(std::vector<ProfileView> views, const Preprocessor& preprocessor, const ReferenceSet& references);
  ViewWriter(const BundleReader& bundle, const Preprocessor& preprocessor);

  void save(const BundleWriter& bundle) const;
  size_t size() const;
  Cues cues() const;

  /// On the calling thread. Allocates only while `result` and `scratch` grow.
  void write(const ProfileBatch& batch, Matrix& result, Scratch& scratch) const;
  /// The listed rows, on all threads.
  Matrix write(const ProfileBatch& batch, std::span<const size_t> rows) const;

 private:
  size_t size_of(ProfileView view) const;
  const Scratch::Aligned& aligned(const ProfileBatch& batch, Scratch& scratch) const;
  void write_view(ProfileView view, std::span<const float> unit, std::span<const Complex> cells,
                  Scratch::Placement found, std::span<float> result) const;

  std::vector<ProfileView> views_;
  Preprocessor preprocessor_;
  double usual_level_;
};

}  // namespace hrrp
