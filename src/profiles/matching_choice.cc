#include "profiles/matching_choice.h"

#include <array>

#include <fmt/format.h>
#include "calibration/score_normalization.h"
#include "core/parallel.h"
#include "data/selection.h"
#include "metrics/open_set.h"
#include "profiles/profile_matcher.h"
#include "signal/distortion.h"

namespace hrrp {
namespace {

constexpr size_t kReferenceSample = 4096;
constexpr size_t kQuerySample = 768;
constexpr size_t kShifts = 4;

// The AUROCs come from a few hundred rows, so each step away from plain amplitudes must earn 2% of what is left to
// gain.
double merit(const Matching& matching) {
  const double shortfall = 2 - matching.against_outliers - matching.against_left_out;
  return -shortfall * (1 + 0.02 * std::abs(matching.preprocessing.log2_exponent));
}

// The rows that every candidate is tried on.
class Trial {
 public:
  Trial(const Dataset& data, const Blocks& blocks, bool noise_floor, std::optional<size_t> k, Random random)
      : geometry_(data.format.geometry),
        noise_floor_(noise_floor),
        ks_(k ? std::vector{*k} : std::vector<size_t>{1, 2, 4, 8, 16, ProfileMatcher::kShortlist}) {
    const std::vector<size_t> references =
        thinned_rows(data.labels, std::max(kReferenceSample, 4 * data.labels.names().size()));
    const std::vector<size_t> queries = evenly_spaced(references, kQuerySample);
    references_ = gather(data.amplitudes, references);
    reference_blocks_ = gather(blocks.of_row, references);
    reference_classes_ = gather(data.labels.codes(), references);
    known_ = gather(data.amplitudes, queries);
    query_blocks_ = gather(blocks.of_row, queries);
    query_classes_ = gather(data.labels.codes(), queries);
    outliers_ = known_;
    for (size_t row = 0; row < known_.rows(); ++row) {
      make_outlier(known_[row], geometry_, random, outliers_[row]);
      if (!noise_floor || row % 2 == 0) continue;
      Random same = random;
      add_random_noise(known_[row], same);
      add_random_noise(outliers_[row], random);
    }
  }

  // The candidate with its best k and its AUROCs.
  Matching judge(Matching candidate) const {
    const Preprocessor preprocessor(geometry_, candidate.preprocessing);
    const ProfileMatcher matcher(preprocessor.apply(references_), geometry_, candidate.shifts);
    const std::array sets{match(preprocessor, matcher, known_, {reference_blocks_, query_blocks_}),
                          match(preprocessor, matcher, outliers_, {reference_blocks_, query_blocks_}),
                          match(preprocessor, matcher, known_, {reference_classes_, query_classes_})};
    Matching best;
    for (const size_t k : ks_) {
      const ScoreNormalization normalization(sets[0].distances(k), sets[0].covariates, noise_floor_);
      const std::vector<double> known = sets[0].scores(k, normalization);
      candidate.k = k;
      candidate.against_outliers = metrics::auroc(known, sets[1].scores(k, normalization));
      candidate.against_left_out = metrics::auroc(known, sets[2].scores(k, normalization));
      if (k == ks_.front() || merit(candidate) > merit(best)) best = candidate;
    }
    return best;
  }

 private:
  struct Matched {
    std::vector<Covariates> covariates;
    std::vector<ProfileMatcher::Fit> matches;

    std::vector<double> distances(size_t k) const {
      std::vector<double> result(covariates.size());
      for (size_t row = 0; row < result.size(); ++row) {
        result[row] = log_distance(std::span(matches).subspan(row * ProfileMatcher::kShortlist), k);
      }
      return result;
    }
    std::vector<double> scores(size_t k, const ScoreNormalization& normalization) const {
      std::vector<double> result = distances(k);
      for (size_t row = 0; row < result.size(); ++row)
        result[row] = normalization.standardize(result[row], covariates[row]);
      return result;
    }
  };

  static Matched match(const Preprocessor& preprocessor, const ProfileMatcher& matcher, ConstView amplitudes,
                       Exclusion exclusion) {
    Matched matched;
    Matrix profiles(amplitudes.rows(), amplitudes.columns());
    Preprocessor::Scratch scratch;
    for (size_t row = 0; row < amplitudes.rows(); ++row) {
      const float noise = preprocessor.apply(amplitudes[row], profiles[row], scratch);
      matched.covariates.push_back(Covariates::of(profiles[row], noise));
    }
    matched.matches = matcher.match(profiles, exclusion);
    return matched;
  }

  Geometry geometry_;
  bool noise_floor_;
  std::vector<size_t> ks_;
  Matrix references_;
  Matrix known_;
  Matrix outliers_;
  std::vector<size_t> reference_blocks_;
  std::vector<size_t> reference_classes_;
  std::vector<size_t> query_blocks_;
  std::vector<size_t> query_classes_;
};

// A floor of noise is always removed. Left in, it wins on held-out rows, whose neighbours are as noisy as they are,
// and then fails on a recording that is cleaner than the reference set.
std::vector<Matching> main_candidates(bool noise_floor) {
  std::vector<Matching> candidates;
  for (const bool aligns : {false, true}) {
    for (int log2_exponent = -2; log2_exponent <= 2; ++log2_exponent) {
      candidates.push_back(
          {{aligns ? Alignment::echo : Alignment::none, noise_floor, log2_exponent, true}, aligns ? kShifts : 0});
    }
  }
  return candidates;
}

// The best so far, with smoothing and shifts turned the other way.
std::vector<Matching> variations_of(const Matching& best) {
  std::vector<Matching> variations(3, best);
  variations[0].shifts = variations[1].shifts = kShifts - best.shifts;
  variations[1].preprocessing.smooths = variations[2].preprocessing.smooths = !best.preprocessing.smooths;
  return variations;
}

}  // namespace

Matching choose_matching(const Dataset& data, const Blocks& blocks, bool noise_floor, std::optional<size_t> k,
                         Random random, Monitor& monitor) {
  const Trial trial(data, blocks, noise_floor, k, random);
  std::vector<Matching> candidates = main_candidates(noise_floor);
  const size_t first_round = candidates.size();
  const size_t total = first_round + variations_of({}).size();
  Matching best;
  for (size_t done = 0; done < total; ++done) {
    monitor.progress("choosing", done, total);
    if (done == first_round) std::ranges::copy(variations_of(best), std::back_inserter(candidates));
    const Matching judged = trial.judge(candidates[done]);
    if (done == 0 || merit(judged) > merit(best)) best = judged;
  }
  monitor.progress("choosing", total, total);
  return best;
}

}  // namespace hrrp
