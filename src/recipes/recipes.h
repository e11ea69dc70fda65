#pragma once

#include <memory>
#include <variant>

#include "profiles/fitting.h"
#include "scenes/scene_recognizer.h"

namespace hrrp {

/// For one target a profile, or for the several targets of a monopulse scene.
using AnyRecognizer = std::variant<std::shared_ptr<const Recognizer>, std::shared_ptr<const SceneRecognizer>>;

/// A way to train, as `--recipe` names it. It fits profiles, scenes, or whichever it is given.
struct Recipe {
  std::string_view name;
  std::vector<std::string_view> options;  ///< Those that it takes, beyond the ones that all take.
  FittedRecognizer (*fit_profiles)(const Fitting&) = nullptr;
  FittedSceneRecognizer (*fit_scenes)(const Dataset&, const Options&, Monitor&) = nullptr;

  bool takes(std::string_view option) const;
};

std::vector<std::string> recipe_names();
const Recipe& recipe_named(std::string_view name);

/// Whether monopulse data would give a model of several targets. If not, it is read as plain profiles.
bool uses_angles(const Options& options);

void save_recognizer(const AnyRecognizer& recognizer, const BundleWriter& bundle);
AnyRecognizer load_recognizer(const BundleReader& bundle, const RecognizerSizes& sizes);

}  // namespace hrrp
