#include "recipes/recipes.h"

#include <algorithm>

#include "core/table.h"
#include "profiles/default_training.h"
#include "profiles/published_training.h"
#include "profiles/svm_part.h"
#include "profiles/trees_part.h"
#include "scenes/segment_recognizer.h"
#include "scenes/unmixing_recognizer.h"
#include "scenes/unmixing_training.h"

namespace hrrp {
namespace {

FittedRecognizer fit_automatic(const Fitting& fitting) {
  const bool names_a_part = !fitting.options.loss.empty() || !fitting.options.score.empty();
  return names_a_part ? fit_calibrated_network(fitting) : fit_default(fitting);
}

const std::vector<Recipe>& all_recipes() {
  static const std::vector<Recipe> recipes = [] {
    std::vector<Recipe> list{
        {"auto", {"reject_rate", "epochs", "loss", "score", "k", "max_bank", "ignore"}, fit_automatic, fit_unmixing},
        {"boundary", {"reject_rate", "epochs", "loss", "score", "k", "max_bank", "phi"}, fit_published},
        {"svm", {"reject_rate"}, [](const Fitting& fitting) { return fit_alone(fitting, SvmPart::name()); }},
        {"trees", {"reject_rate"}, [](const Fitting& fitting) {
           return fit_alone(fitting, TreesPart::name(TreesFor::baseline));
         }}};
    for (const Segmenter& segmenter : segmenters()) {
      list.push_back({.name = segmenter.name, .fit_scenes = fit_segment_recognizer});
      if (segmenter.takes_count) list.back().options = {"k"};
    }
    return list;
  }();
  return recipes;
}

struct RecognizerKind {
  std::string_view name;
  AnyRecognizer (*load)(const BundleReader&, const RecognizerSizes&);
};

template <class Kind>
constexpr RecognizerKind scene_kind() {
  return {Kind::kKind, [](const BundleReader& bundle, const RecognizerSizes& sizes) -> AnyRecognizer {
            return std::make_shared<const Kind>(bundle, sizes.classes);
          }};
}

AnyRecognizer load_parts(const BundleReader& bundle, const RecognizerSizes& sizes) {
  return std::make_shared<const Recognizer>(bundle, sizes);
}

constexpr std::array kRecognizerKinds{RecognizerKind{Recognizer::kKind, load_parts}, scene_kind<SegmentRecognizer>(),
                                      scene_kind<UnmixingRecognizer>()};

}  // namespace

bool Recipe::takes(std::string_view option) const {
  constexpr std::array<std::string_view, 4> kCommon{"recipe", "known", "unknown", "seed"};
  return std::ranges::count(kCommon, option) + std::ranges::count(options, option) > 0;
}

std::vector<std::string> recipe_names() { return names_in(all_recipes()); }

const Recipe& recipe_named(std::string_view name) { return find_named(all_recipes(), name, "recipe"); }

bool uses_angles(const Options& options) { return recipe_named(options.recipe).fit_scenes != nullptr; }

void save_recognizer(const AnyRecognizer& recognizer, const BundleWriter& bundle) {
  std::visit(
      [&](const auto& own) {
        bundle.text("kind", own->kind());
        own->save(bundle);
      },
      recognizer);
}

AnyRecognizer load_recognizer(const BundleReader& bundle, const RecognizerSizes& sizes) {
  return find_named(kRecognizerKinds, bundle.text("kind"), "recogniser").load(bundle, sizes);
}

}  // namespace hrrp
