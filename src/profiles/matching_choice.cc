#include "profiles/matching_choice.h"

#include <array>

#include "calibration/hold_out.h"
#include "calibration/score_normalization.h"
#include "core/parallel.h"
#include "data/selection.h"
#include "metrics/open_set.h"
#include "profiles/profile_matcher.h"
#include "signal/distortion.h"
#include "signal/echo.h"

namespace hrrp {
namespace {

// Enough rows for AUROCs within about a point.
constexpr size_t kReferenceSample = 4096;
constexpr size_t kFewestQueries = 192;
constexpr size_t kMostQueries = 768;
constexpr size_t kRowsPerQuery = 6;
// Aligning by the centroid leaves an error of a few cells.
constexpr size_t kShifts = 4;
// Aligning loses where the echo lies, so it must cut the shortfall by this factor.
constexpr double kAlignmentGain = 1.1;
// The amplitudes' powers that are tried run from 2^-2 to 2^2.
constexpr int kWidestExponent = 2;

// The AUROCs come from a few hundred rows, so each step away from plain amplitudes must earn 2% of what is left to
// gain.
double merit(const Matching& matching) {
  const double shortfall = 2 - matching.against_outliers - matching.against_left_out;
  return -shortfall * (matching.preprocessing.alignment == Alignment::none ? 1 : kAlignmentGain) *
         (1 + 0.02 * std::abs(matching.preprocessing.log2_exponent));
}

// The rows that every candidate is tried on.
class Trial {
 public:
  Trial(const Dataset& data, const std::vector<size_t>& blocks, bool noise_floor, std::optional<size_t> k,
        Random random)
      : geometry_(data.format.geometry),
        noise_floor_(noise_floor),
        ks_(k ? std::vector{*k} : std::vector<size_t>{1, 2, 4, 8, 16, ProfileMatcher::kShortlist}) {
    const std::vector<size_t> references =
        thinned_rows(data.labels, std::max(kReferenceSample, 4 * data.labels.names().size()));
    const std::vector<size_t> queries =
        evenly_spaced(references, std::clamp(references.size() / kRowsPerQuery, kFewestQueries, kMostQueries));
    references_ = gather(data.amplitudes, references);
    reference_blocks_ = gather(blocks, references);
    reference_classes_ = gather(data.labels.codes(), references);
    known_ = gather(data.amplitudes, queries);
    query_blocks_ = gather(blocks, queries);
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
Matching plain_matching(bool aligns, bool noise_floor) {
  return {{aligns ? Alignment::echo : Alignment::none, noise_floor, 0, true}, aligns ? kShifts : 0};
}

}  // namespace

// One choice after another: the alignment, the power, and then the shifts and the smoothing.
Matching choose_matching(const Dataset& data, const std::vector<size_t>& blocks, const MatchingLimits& limits,
                         Random random, Monitor& monitor) {
  constexpr size_t kMostCandidates = 10;
  const Trial trial(data, blocks, limits.noise_floor, limits.k, random);
  size_t done = 0;
  Matching best;
  const auto improves = [&](const Matching& candidate) {
    monitor.progress("choosing", done, kMostCandidates);
    const Matching judged = trial.judge(candidate);
    const bool is_better = done++ == 0 || merit(judged) > merit(best);
    if (is_better) best = judged;
    return is_better;
  };
  improves(plain_matching(true, limits.noise_floor));
  if (!limits.must_align) improves(plain_matching(false, limits.noise_floor));
  for (const int step : {-1, 1}) {
    if (best.preprocessing.log2_exponent != 0) break;
    Matching next = best;
    do {
      next.preprocessing.log2_exponent += step;
    } while (std::abs(next.preprocessing.log2_exponent) <= kWidestExponent && improves(next));
  }
  Matching other = best;
  other.shifts = kShifts - best.shifts;
  improves(other);
  other = best;
  other.preprocessing.smooths = false;
  improves(other);
  monitor.progress("choosing", kMostCandidates, kMostCandidates);
  return best;
}

double left_out_shortfall(const Dataset& data, Monitor& monitor) {
  const bool noise_floor = has_noise_floor(data.amplitudes);
  const Trial trial(data, HoldOut(data, 1, Random(0)).blocks, noise_floor, 1, Random(0));
  double best = 0;
  for (const bool aligns : {false, true}) {
    monitor.progress("conditioning", aligns ? 1 : 0, 2);
    best = std::max(best, trial.judge(plain_matching(aligns, noise_floor)).against_left_out);
  }
  monitor.progress("conditioning", 2, 2);
  return 1 - best;
}

}  // namespace hrrp
