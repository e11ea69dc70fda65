#include "profiles/default_training.h"

#include <algorithm>
#include <cmath>

#include "calibration/hold_out.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "core/text.h"
#include "profiles/matching_choice.h"
#include "profiles/nearest_profiles_part.h"
#include "profiles/outlier_classifier_part.h"
#include "signal/distortion.h"
#include "signal/echo.h"

namespace hrrp {
namespace {

using Observer = TwoViewRecognizer::Observer;
using Member = TwoViewRecognizer::Member;
using Fusion = TwoViewRecognizer::Fusion;

// A small set cannot spare rows for calibration. Several networks that each miss one fold use every row for both.
size_t networks_for(size_t rows) { return rows <= 4000 ? 4 : 1; }

// The comparer learns from deformed profiles. Where a deformation is lost among a class's own variety, it can learn
// only the traces of deforming, and the classifier's two views take its place.
TwoViewRecognizer::Views view_weights(const Matching& matching) {
  const double trust = std::clamp((matching.against_made_up - 0.65) / 0.2, 0.0, 1.0);
  return {std::lerp(0.5, 0.3, trust), std::lerp(1.0, 0.15, trust), std::lerp(1.0, 0.2, trust), trust};
}

// A held-out row as one member sees it, with the row's own block left out of the reference set.
struct Sighting {
  size_t row;
  TwoViewRecognizer::Views views;
  Covariates covariates;
  std::vector<float> votes;
  std::vector<Neighbor> matches;
};

class Training {
 public:
  Training(Dataset& data, const Options& options, Monitor& monitor)
      : data_(data),
        options_(options),
        monitor_(monitor),
        random_(options.seed),
        networks_(networks_for(data.rows())),
        hold_out_(data, networks_, random_),
        noise_floor_(has_noise_floor(data.amplitudes)),
        reference_rows_(reference_rows_for(data.labels, options.max_bank)),
        reference_blocks_(hold_out_.blocks_of(reference_rows_)) {}

  FittedRecognizer run() {
    size_t held = 0;
    for (size_t member = 0; member < networks_; ++member) held += hold_out_.held_rows(member).size();
    require_enough_scores(held, options_.rate());
    const Matching matching =
        choose_matching(data_, hold_out_.blocks(), noise_floor_, options_.k, random_.stream("matching"), monitor_);
    const Preprocessor preprocessor(data_.format.geometry, matching.preprocessing);
    std::vector<nn::Classifier> networks;
    std::vector<Matrix> held_amplitudes;
    for (size_t member = 0; member < networks_; ++member) {
      networks.push_back(train_network(preprocessor, matching.shifts, member));
      held_amplitudes.push_back(gather(data_.amplitudes, hold_out_.held_rows(member)));
    }
    const std::vector<size_t> compared = evenly_spaced(hold_out_.training_rows(0), ResidualNetwork::kMostExamples);
    const Matrix compared_amplitudes = gather(data_.amplitudes, compared);

    Observer observer{preprocessor, ProfileMatcher(take_bank(preprocessor), data_.format.geometry, matching.shifts),
                      matching.k, gather(data_.labels.codes(), reference_rows_)};
    if (view_weights(matching).back() > 0) {
      observer.comparer =
          ResidualNetwork({compared_amplitudes, compared, data_.labels.codes(), hold_out_.blocks().of_row,
                           reference_rows_, preprocessor, observer.matcher, noise_floor_},
                          random_.stream("comparer"), monitor_);
    }
    for (size_t member = 0; member < networks_; ++member) {
      observer.members.push_back(member_of(std::move(networks[member]), observer));
      sight(observer, member, held_amplitudes[member], false, clean_);
      // A new recording may be noisier than any training row, so the trends also learn from noisier copies.
      if (noise_floor_) sight(observer, member, held_amplitudes[member], true, noisy_);
    }
    std::ranges::sort(clean_, {}, &Sighting::row);
    return finish(std::move(observer), matching);
  }

 private:
  // The amplitudes are given up before the indexes are built, or a large set would be held four times over.
  Matrix take_bank(const Preprocessor& preprocessor) {
    const Matrix amplitudes = std::exchange(data_.amplitudes, Matrix(data_.rows(), 0));
    if (reference_rows_.size() == data_.rows()) return preprocessor.apply(amplitudes);
    return preprocessor.apply(gather(amplitudes, reference_rows_));
  }

  size_t epochs() const { return options_.epochs.value_or(suitable_epochs(data_.rows())); }

  nn::Classifier train_network(const Preprocessor& preprocessor, size_t shifts, size_t member) const {
    const std::string task = networks_ > 1 ? fmt::format("training {}/{}", member + 1, networks_) : "training";
    return train_augmented_network(
        {data_, hold_out_.training_rows(member), preprocessor, noise_floor_, shifts / 2, epochs(), task},
        random_.stream("network").stream(member), monitor_);
  }

  static Member member_of(nn::Classifier network, const Observer& observer) {
    Matrix features = network.features.run(observer.matcher.profiles());
    nn::require_alive(features, network.head.run(features), observer.labels);
    return {std::move(network), NeighborIndex(at_unit_length(std::move(features)))};
  }

  void sight(const Observer& observer, size_t member, ConstView held, bool noisier,
             std::vector<Sighting>& sightings) const {
    const std::vector<size_t> places = evenly_spaced(all_rows(held.rows()), noisier ? 4096 : held.rows());
    const std::vector<size_t> rows = gather(hold_out_.held_rows(member), places);
    const size_t first = sightings.size();
    sightings.resize(first + rows.size());
    parallel_chunks(rows.size(), 256, [&](size_t begin, size_t end) {
      const std::span<const size_t> chunk = std::span(rows).subspan(begin, end - begin);
      const std::span<Sighting> seen = std::span(sightings).subspan(first + begin, chunk.size());
      Matrix amplitudes = gather(held, std::span(places).subspan(begin, end - begin));
      Recognizer::Scratch scratch;
      scratch.profiles = amplitudes;
      std::vector<Assessment> started(chunk.size());
      for (size_t i = 0; i < chunk.size(); ++i) {
        Random random = random_.stream("noise").stream(chunk[i]);
        if (noisier) add_random_noise(amplitudes[i], random);
        const float noise = observer.preprocessor.apply(amplitudes[i], scratch.profiles[i], scratch.preprocessing);
        started[i].noise_share = noise;
        seen[i] = {.row = chunk[i], .covariates = Covariates::of(scratch.profiles[i], noise)};
      }
      TwoViewRecognizer::observe(observer, std::span(observer.members).subspan(member, 1),
                                 {reference_blocks_, hold_out_.blocks_of(chunk)}, started, scratch);
      for (size_t i = 0; i < chunk.size(); ++i) {
        const auto matches =
            std::span(scratch.matches).subspan(i * ProfileMatcher::kShortlist, ProfileMatcher::kShortlist);
        seen[i].views = scratch.views[i];
        seen[i].votes.assign(scratch.votes[i].begin(), scratch.votes[i].end());
        seen[i].matches.assign(matches.begin(), matches.end());
      }
    });
  }

  ScoreNormalization fit_trend(size_t view) const {
    std::vector<double> scores;
    std::vector<Covariates> covariates;
    for (const std::vector<Sighting>* sightings : {&clean_, &noisy_}) {
      for (const Sighting& seen : *sightings) {
        scores.push_back(seen.views[view]);
        covariates.push_back(seen.covariates);
      }
    }
    return {scores, covariates, noise_floor_ && view != 3};
  }

  std::vector<Assessment> assess(const Fusion& fusion, std::span<const size_t> reference_labels) const {
    std::vector<Assessment> results;
    for (const Sighting& seen : clean_) {
      std::vector<float> votes = seen.votes;
      const size_t nearest = fusion.classify(votes, seen.matches, reference_labels);
      results.push_back({fusion.score(seen.views, seen.covariates) - fusion.allowances[nearest], nearest});
    }
    return results;
  }

  // Of the weights that classify the held-out rows best, the first: a moderate one if it makes no difference.
  double best_profile_vote(Fusion fusion, std::span<const size_t> reference_labels) const {
    constexpr std::array kWeights{4.0, 1.0, 16.0, 0.0, 64.0};
    std::array<size_t, kWeights.size()> right{};
    for (size_t i = 0; i < kWeights.size(); ++i) {
      fusion.profile_vote = kWeights[i];
      const std::vector<Assessment> results = assess(fusion, reference_labels);
      for (size_t j = 0; j < results.size(); ++j)
        right[i] += results[j].nearest == data_.labels.codes()[clean_[j].row] ? 1 : 0;
    }
    return kWeights[argmax(right)];
  }

  // A class with few rows has a thin reference set, and would be rejected far more often than the rest. So a class
  // under a fifth of the largest has its scores lowered until their 90% point is no higher than that of all rows.
  std::vector<double> allowances_for(std::span<const Assessment> results) const {
    const std::vector<std::vector<size_t>> classes = data_.labels.rows_by_code();
    const size_t largest = std::ranges::max(classes, {}, &std::vector<size_t>::size).size();
    std::vector<std::vector<double>> scores(classes.size());
    std::vector<double> all;
    for (size_t i = 0; i < results.size(); ++i) {
      all.push_back(scores[data_.labels.codes()[clean_[i].row]].emplace_back(results[i].score));
    }
    std::vector<double> allowances(classes.size());
    for (size_t c = 0; c < classes.size(); ++c) {
      if (5 * classes[c].size() >= largest || scores[c].empty()) continue;
      // The highest of n scores lies near the n / (n + 1) point of their kind, give or take two standard errors.
      const double level = std::min(0.9, share(scores[c].size(), scores[c].size() + 1));
      const double doubt = 2 * standard_deviation(all) / std::sqrt(static_cast<double>(scores[c].size()));
      allowances[c] = std::max(0.0, select_quantile(scores[c], 0.9) - select_quantile(all, level) + doubt);
    }
    return allowances;
  }

  FittedRecognizer finish(Observer observer, const Matching& matching) const {
    Fusion fusion{view_weights(matching),
                  {fit_trend(0), fit_trend(1), fit_trend(2), fit_trend(3)},
                  0,
                  std::vector<double>(data_.labels.names().size())};
    fusion.profile_vote = best_profile_vote(fusion, observer.labels);
    fusion.allowances = allowances_for(assess(fusion, observer.labels));
    const std::vector<Assessment> results = assess(fusion, observer.labels);
    FittedRecognizer fitted{.reference_rows = reference_rows_};
    std::vector<size_t> rows;
    for (size_t i = 0; i < results.size(); ++i) {
      rows.push_back(clean_[i].row);
      fitted.calibration.scores.push_back(results[i].score);
    }
    fitted.calibration.blocks = renumbered(hold_out_.blocks_of(rows));
    fitted.findings = {
        fmt::format("Profiles are {}.", matching.preprocessing.describe()),
        fmt::format("Each is compared with its {}{}{}.",
                    matching.k == 1 ? "nearest training profile" : counted(matching.k, "nearest training profile"),
                    matching.shifts > 0 ? fmt::format(", at shifts of up to {} cells", matching.shifts) : "",
                    noise_floor_ ? ", allowing for its noise level" : ""),
        fmt::format("On held-out rows, that has an AUROC of {:.3f} against made-up unknowns, and {:.3f} against each "
                    "class left out in turn.",
                    matching.against_made_up, matching.against_left_out),
        fmt::format("{} trained for {}{}.", counted(networks_, "classifier was", "classifiers were"),
                    counted(epochs(), "epoch"),
                    observer.comparer ? ", and a comparer of profiles with their matches" : ""),
        hold_out_.describe(rows, results)};
    fitted.recognizer = std::make_shared<TwoViewRecognizer>(std::move(observer), std::move(fusion));
    return fitted;
  }

  Dataset& data_;
  const Options& options_;
  Monitor& monitor_;
  Random random_;
  size_t networks_;
  HoldOut hold_out_;
  bool noise_floor_;
  std::vector<size_t> reference_rows_;
  std::vector<size_t> reference_blocks_;
  std::vector<Sighting> clean_;
  std::vector<Sighting> noisy_;
};

}  // namespace

FittedRecognizer fit_two_view(Dataset& data, const Options& options, Monitor& monitor) {
  if (options.k) {
    require_neighbors(*options.k, data.rows());
    require(*options.k <= ProfileMatcher::kShortlist, "the default recipe takes a --k of up to {}",
            ProfileMatcher::kShortlist);
  }
  return Training(data, options, monitor).run();
}

}  // namespace hrrp
