#include "profiles/default_training.h"

#include "calibration/hold_out.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "data/selection.h"
#include "profiles/nearest_feature_part.h"
#include "profiles/residual_network_part.h"
#include "signal/distortion.h"
#include "signal/echo.h"

namespace hrrp {
namespace {

// A small set cannot spare rows for calibration. Several networks that each miss one fold use every row for both.
size_t folds_for(size_t rows) { return rows <= 4000 ? 4 : 1; }

// The residual network learns from synthetic outliers. Where those differ from their source no more than profiles of
// one class differ from each other, it can learn only the traces of their making, and the classifier takes its place.
double novelty_weight(std::string_view part, const Matching& matching) {
  const double trust = std::clamp((matching.against_outliers - 0.65) / 0.2, 0.0, 1.0);
  if (part == NearestProfilesPart::kName) return std::lerp(0.5, 0.3, trust);
  if (part == NearestFeaturePart::kName) return std::lerp(1.0, 0.15, trust);
  return part == OutlierClassifierPart::kName ? std::lerp(1.0, 0.2, trust) : trust;
}

class Training {
 public:
  explicit Training(const Fitting& fitting)
      : data_(fitting.data),
        options_(fitting.options),
        monitor_(fitting.monitor),
        random_(options_.seed),
        folds_(folds_for(data_.rows())),
        hold_out_(data_, folds_, random_),
        noise_floor_(has_noise_floor(data_.amplitudes)),
        reference_rows_(thinned_rows(data_.labels, options_.max_bank)) {}

  FittedRecognizer run() {
    for (size_t fold = 0; fold < folds_; ++fold)
      std::ranges::copy(hold_out_.held_rows(fold), std::back_inserter(held_));
    require_enough_scores(held_.size(), options_.rate());
    const Matching matching =
        choose_matching(data_, hold_out_.blocks(), noise_floor_, options_.k, random_.stream("matching"), monitor_);
    const Preprocessor preprocessor(data_.format.geometry, matching.preprocessing);

    PartList parts;
    for (const PartKind& kind : default_parts()) {
      if (novelty_weight(kind.name, matching) == 0) continue;
      Ensemble part{&kind};
      const size_t members = kind.traits.holds_out == HoldsOut::by_members ? folds_ : 1;
      for (size_t member = 0; member < members; ++member) {
        part.members.push_back(
            kind.fit({data_, hold_out_.training_rows(member), reference_rows_, hold_out_.blocks().of_row, preprocessor,
                      matching, noise_floor_, options_, parts, member, members, monitor_}));
      }
      parts.push_back(std::move(part));
    }

    const Evidence clean = held_out_evidence(preprocessor, parts, false);
    Evidence both = clean;
    // A new recording may be noisier than any training row, so the normalisation also learns from noisier copies.
    if (noise_floor_) both.append(held_out_evidence(preprocessor, parts, true));
    Combiner combiner{.offsets = std::vector<double>(classes())};
    for (size_t i = 0; i < parts.size(); ++i) {
      combiner.parts.push_back(
          {1,
           novelty_weight(parts[i].kind->name, matching),
           {both.parts[i].novelty, both.covariates, noise_floor_ && parts[i].kind->traits.follows_noise}});
    }
    combiner.parts[0].of_classes = best_profile_weight(combiner, clean);
    combiner.offsets = offsets_for(assess(combiner, clean));

    std::vector<size_t> order = all_rows(held_.size());
    std::ranges::sort(order, {}, [&](size_t i) { return held_[i]; });
    const std::vector<size_t> rows = gather(held_, order);
    FittedRecognizer fitted{.reference_rows = reference_rows_};
    fitted.calibrate(gather(assess(combiner, clean), order), gather(data_.labels.codes(), rows),
                     hold_out_.blocks_of(rows));
    fitted.summary.figures["epochs"] = static_cast<double>(options_.epochs.value_or(suitable_epochs(data_.rows())));
    fitted.summary.figures["auroc_outliers"] = matching.against_outliers;
    fitted.summary.figures["auroc_left_out"] = matching.against_left_out;
    fitted.recognizer = std::make_shared<Recognizer>(preprocessor, gather(data_.labels.codes(), reference_rows_),
                                                     std::move(parts), std::move(combiner));
    return fitted;
  }

 private:
  size_t classes() const { return data_.labels.names().size(); }

  Evidence held_out_evidence(const Preprocessor& preprocessor, const PartList& parts, bool noisier) const {
    constexpr size_t kChunk = 256;
    const std::vector<size_t> reference_blocks = hold_out_.blocks_of(reference_rows_);
    Evidence all;
    for (size_t fold = 0; fold < folds_; ++fold) {
      const std::vector<size_t> rows = evenly_spaced(hold_out_.held_rows(fold), noisier ? 4096 : data_.rows());
      std::vector<Evidence> chunks(chunk_count(rows.size(), kChunk));
      parallel_chunks(rows.size(), kChunk, [&](size_t begin, size_t end) {
        const std::span<const size_t> chunk = std::span(rows).subspan(begin, end - begin);
        ProfileStore profiles;
        profiles.gather(data_.profiles(), chunk);
        for (size_t i = 0; noisier && i < chunk.size(); ++i) {
          Random random = random_.stream("noise").stream(chunk[i]);
          add_random_noise(profiles.amplitudes[i], random);
        }
        AnyScratch scratch;
        std::vector<Assessment> results(chunk.size());
        EvidenceGatherer{preprocessor, parts, classes(), fold}.gather(
            profiles, {reference_blocks, hold_out_.blocks_of(chunk)}, chunks[begin / kChunk], results, scratch);
      });
      for (const Evidence& chunk : chunks) all.append(chunk);
    }
    return all;
  }

  std::vector<Assessment> assess(const Combiner& combiner, const Evidence& evidence) const {
    std::vector<Assessment> results(evidence.rows());
    std::vector<float> logits(classes());
    for (size_t row = 0; row < results.size(); ++row) combiner.combine(evidence, row, results[row], logits);
    return results;
  }

  // Of the weights that classify the held-out rows best, the first: a moderate one if it makes no difference.
  double best_profile_weight(Combiner combiner, const Evidence& evidence) const {
    constexpr std::array kWeights{4.0, 1.0, 16.0, 0.0, 64.0};
    std::array<size_t, kWeights.size()> right{};
    for (size_t i = 0; i < kWeights.size(); ++i) {
      combiner.parts[0].of_classes = kWeights[i];
      const std::vector<Assessment> results = assess(combiner, evidence);
      for (size_t j = 0; j < results.size(); ++j)
        right[i] += results[j].nearest == data_.labels.codes()[held_[j]] ? 1 : 0;
    }
    return kWeights[argmax(right)];
  }

  // A class with few rows has few reference profiles, and would be rejected far more often than the rest. So a class
  // under a fifth of the largest has its scores lowered until their 90% point is no higher than that of all rows.
  std::vector<double> offsets_for(std::span<const Assessment> results) const {
    const std::vector<std::vector<size_t>> members = data_.labels.rows_by_code();
    const size_t largest = std::ranges::max(members, {}, &std::vector<size_t>::size).size();
    std::vector<std::vector<double>> scores(members.size());
    std::vector<double> all;
    for (size_t i = 0; i < results.size(); ++i)
      all.push_back(scores[data_.labels.codes()[held_[i]]].emplace_back(results[i].score));
    std::vector<double> offsets(members.size());
    for (size_t c = 0; c < members.size(); ++c) {
      if (5 * members[c].size() >= largest || scores[c].empty()) continue;
      // The highest of n scores lies near the n / (n + 1) point of their kind, give or take two standard errors.
      const double level = std::min(0.9, share(scores[c].size(), scores[c].size() + 1));
      const double doubt = 2 * standard_deviation(all) / std::sqrt(static_cast<double>(scores[c].size()));
      offsets[c] = std::max(0.0, select_quantile(scores[c], 0.9) - select_quantile(all, level) + doubt);
    }
    return offsets;
  }

  const Dataset& data_;
  const Options& options_;
  Monitor& monitor_;
  Random random_;
  size_t folds_;
  HoldOut hold_out_;
  bool noise_floor_;
  std::vector<size_t> reference_rows_;
  std::vector<size_t> held_;  // Fold by fold.
};

}  // namespace

FittedRecognizer fit_default(const Fitting& fitting) {
  if (const std::optional<size_t> k = fitting.options.k) {
    require_neighbors(*k, fitting.data.rows());
    require(*k <= ProfileMatcher::kShortlist, "the default recipe takes a --k of up to {}", ProfileMatcher::kShortlist);
  }
  return Training(fitting).run();
}

}  // namespace hrrp
