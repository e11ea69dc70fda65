#include "model/migration.h"

#include <algorithm>

#include "core/limits.h"
#include "core/text.h"
#include "hrrp/summary.h"
#include "profiles/nearest_feature_part.h"
#include "profiles/network_score_part.h"
#include "profiles/recognizer.h"
#include "profiles/residual_network_part.h"
#include "recipes/options.h"

namespace hrrp {
namespace {

// Format 1 kept its training summary as sentences. A figure is the number that follows a phrase.
struct FigureInText {
  std::string_view sentence_start;
  std::string_view phrase;
  std::string_view name;
  double scale = 1;
};

constexpr std::array<FigureInText, 13> kFiguresInText{{
    {"The published network", ", ", "epochs"},
    {"", "trained for ", "epochs"},
    {"On held-out rows", "AUROC of ", "auroc_outliers"},
    {"On held-out rows", "unknowns, and ", "auroc_left_out"},
    {"The threshold", "comes from ", "calibration_rows"},
    {"The threshold", "reset from ", "calibration_rows"},
    {"The threshold", "mixtures of ", "calibration_rows"},
    {"The threshold", "held out in ", "calibration_blocks"},
    {"The threshold", "similar rows; ", "held_out_accuracy", 0.01},
    {"The network was trained", " on ", "mixtures"},
    {"The support vector machine", "C = ", "svm_cost"},
    {"The support vector machine", "gamma = ", "svm_gamma"},
    {"The support vector machine", "which got ", "svm_accuracy", 0.01},
}};

// The first phrase that a sentence on the threshold has.
constexpr std::array<std::pair<std::string_view, ThresholdSource>, 5> kSourcesInText{{
    {"reset from mixtures", ThresholdSource::new_mixtures},
    {"reset from", ThresholdSource::new_rows},
    {"mixtures", ThresholdSource::held_out_mixtures},
    {"held out in", ThresholdSource::held_out_blocks},
    {"lowest of", ThresholdSource::training_rows},
}};

std::optional<double> number_after(std::string_view sentence, std::string_view phrase) {
  const size_t at = sentence.find(phrase);
  if (at == std::string_view::npos) return std::nullopt;
  sentence.remove_prefix(at + phrase.size());
  std::string digits(sentence.substr(0, sentence.find_first_not_of("0123456789.,e+")));
  std::erase(digits, ',');
  return parse_number(digits);
}

void migrate_summary(const BundleReader& model, const BundleWriter& added) {
  model.move("origin/class_rows", "summary/class_rows");
  ThresholdSource source = ThresholdSource::none;
  for (const std::string& sentence : model.texts("origin/findings")) {
    for (const auto& [start, phrase, name, scale] : kFiguresInText) {
      const std::optional<double> number = sentence.starts_with(start) ? number_after(sentence, phrase) : std::nullopt;
      if (number) added.section("summary/figures").number(name, scale * *number);
    }
    for (const auto& [phrase, meant] : kSourcesInText) {
      if (source == ThresholdSource::none && sentence.starts_with("The threshold") &&
          sentence.find(phrase) != std::string::npos)
        source = meant;
    }
  }
  added.count("summary/threshold_source", static_cast<size_t>(source));
}

// They were one command line. A class's name may hold a space, so only the next option ends a value.
void migrate_options(const BundleReader& model, const BundleWriter& added) {
  const std::string line = model.text("origin/options") + " --";
  Options options;
  const std::vector<Option> all = options_of(options);
  for (const Option& option : all) {
    const size_t at = line.find(option.flag() + ' ');
    if (at == std::string::npos) continue;
    const size_t begin = at + option.flag().size() + 1;
    option.parse(line.substr(begin, line.find(" --", begin) - begin));
  }
  added.section("options").options(all);
}

class PartsMigration {
 public:
  PartsMigration(const BundleReader& model, const BundleWriter& added)
      : old_(model.section("recognizer")),
        added_(added.section("recognizer")),
        classes_(model.texts("classes").size()) {
    added_.text("kind", Recognizer::kKind);
    added_.indices("references/labels", model.indices("references/classes", BundleReader::kAny, classes_));
  }

  void from_network() {
    const Preprocessing published;
    added_.count("preprocessing/alignment", static_cast<size_t>(published.alignment));
    added_.flag("preprocessing/removes_floor", published.removes_floor);
    added_.number("preprocessing/log2_exponent", published.log2_exponent);
    added_.flag("preprocessing/smooths", published.smooths);
    const std::string part = add_part(NetworkScorePart::name(), 1);
    for (const char* key : {"network", "score_name", "score"}) old_.move(key, part + "/member0/" + key);
    added_.count(part + "/member0/learned_classes", classes_);
    Combiner::identity(classes_).save(added_);
  }

  void from_two_view() {
    old_.move("preprocessing/doublings", "preprocessing/log2_exponent");
    Combiner combiner;
    for (const double allowance : old_.numbers("allowances", classes_))
      combiner.lifts.push_back({.always = -allowance});
    combiner.save(added_);
    const size_t members = old_.count("members", 1, 64);
    const std::string profiles = add_view(NearestProfilesPart::name(), 1, 0, old_.number("profile_vote"));
    for (const char* key : {"matcher", "k"}) old_.move(key, profiles + "/member0/" + key);
    const std::string classifier = add_view(OutlierClassifierPart::name(), members, 2, 1);
    const std::string features = add_view(NearestFeaturePart::name(), members, 1, 0);
    for (size_t i = 0; i < members; ++i) {
      old_.move(fmt::format("member{}/network", i), fmt::format("{}/member{}/network", classifier, i));
      added_.count(fmt::format("{}/member{}/learned_classes", classifier, i), classes_);
      added_.indices(fmt::format("{}/member{}/outputs", classifier, i), all_rows(classes_));
      old_.move(fmt::format("member{}/features", i), fmt::format("{}/member{}/features", features, i));
    }
    if (old_.has("comparer")) old_.move("comparer", add_view(ResidualNetworkPart::name(), 1, 3, 0) + "/member0");
  }

 private:
  std::string add_part(std::string_view name, size_t members) {
    std::string part = fmt::format("part{}", parts_++);
    added_.count("parts", parts_);
    added_.text(part + "/name", name);
    added_.count(part + "/members", members);
    return part;
  }

  // One of the four pieces of evidence, by its place in format 1.
  std::string add_view(std::string_view name, size_t members, size_t view, double class_weight) {
    std::string part = add_part(name, members);
    added_.flag(part + "/at_chosen_class", false);
    added_.number(part + "/class_weight", class_weight);
    added_.number(part + "/novelty_weight", old_.numbers("weights", 4)[view]);
    old_.move(fmt::format("trend{}", view), part + "/normalization");
    return part;
  }

  BundleReader old_;
  BundleWriter added_;
  size_t classes_;
  size_t parts_ = 0;
};

}  // namespace

void migrate_from_format_1(const BundleReader& model) {
  const BundleWriter added;
  migrate_summary(model, added);
  migrate_options(model, added);
  model.move("bank", "references");
  model.move("references/prints", "references/hashes");
  model.move("detector", "recognizer");
  const std::string kind = model.text("recognizer/kind");
  if (kind == "network") PartsMigration(model, added).from_network();
  if (kind == "two-view") PartsMigration(model, added).from_two_view();
  model.merge(added);
}

}  // namespace hrrp
