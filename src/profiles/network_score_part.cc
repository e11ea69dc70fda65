#include "profiles/network_score_part.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/statistics.h"
#include "generative/trainers.h"

namespace hrrp {
namespace {

constexpr size_t kPublishedK = 5;

struct NetworkScoreWork {
  nn::FrozenNetwork::Scratch network;
  Score::Scratch score;
  Matrix features;
};

std::string_view loss_of(const Options& options) {
  return options.loss.empty() ? "ring" : std::string_view(options.loss);
}

nn::Classifier train_published_network(ConstView profiles, const PartTraining& training) {
  const auto example = [&](size_t row, Random& /*random*/, std::span<float> input) {
    std::copy_n(profiles[row].data(), input.size(), input.data());
    return training.data.labels.codes()[row];
  };
  return nn::train_by_name({.input = {training.geometry().cells, training.geometry().channels},
                            .classes = training.classes(),
                            .loss = loss_of(training.options),
                            .schedule = {training.options.epochs.value_or(kPublishedEpochs)},
                            .rows = {training.rows.begin(), training.rows.end()},
                            .example = example},
                           Random(training.options.seed).stream("network"), training.monitor);
}

nn::Classifier published_network(ConstView profiles, const PartTraining& training) {
  if (training.cache == nullptr) return train_published_network(profiles, training);
  const Options& options = training.options;
  const std::string settings = fmt::format("{} {} {}", loss_of(options), options.epochs.value_or(0), options.seed);
  const std::uint64_t key =
      fingerprint(std::as_bytes(std::span(settings)), fingerprint(std::as_bytes(training.rows), training.data.hash()));
  if (!training.cache->contains(key)) training.cache->emplace(key, train_published_network(profiles, training));
  return training.cache->at(key);
}

}  // namespace

std::string_view NetworkScorePart::score_of(const Options& options) {
  return options.score.empty() ? "bdc" : std::string_view(options.score);
}

NetworkScorePart::NetworkScorePart(const PartTraining& training) : score_name_(score_of(training.options)) {
  const Options& options = training.options;
  const ScoreTraits traits = traits_of_score(score_name_);
  require(traits.takes_k || !options.k, "the score {} takes no --k", score_name_);
  const size_t k = options.k.value_or(kPublishedK);
  if (traits.takes_k) require_neighbors(k, training.reference_rows.size());

  Matrix profiles = training.preprocessor.apply(training.data.amplitudes);
  network_ = published_network(profiles, training);
  if (training.reference_rows.size() < profiles.rows()) profiles = gather(profiles, training.reference_rows);
  const Matrix features = network_.features.run(profiles);
  const Matrix class_scores = network_.head.run(features);
  const std::vector<size_t> labels = gather(training.data.labels.codes(), training.reference_rows);
  if (traits.uses_network) nn::require_alive(features, class_scores, labels);
  if (traits.needs != ScoreNeeds::profiles) profiles = {};  // Leaves room for an index.

  score_ = fit_score(score_name_, {.rows = {profiles, features, class_scores},
                                   .labels = labels,
                                   .classes = training.classes(),
                                   .k = k,
                                   .head = &network_.head,
                                   .loss = loss_of(options),
                                   .seed = options.seed,
                                   .class_names = training.data.labels.names(),
                                   .channels = training.geometry().channels,
                                   .epochs = options.epochs.value_or(kPublishedEpochs),
                                   .monitor = &training.monitor});
}

NetworkScorePart::NetworkScorePart(const BundleReader& bundle, const PartContext& context)
    : network_(nn::Classifier::load(bundle.section("network"), context.sizes.geometry.size(),
                                    bundle.count("learned_classes", 1, kMaxClasses))),
      score_name_(bundle.text("score_name")),
      score_(load_score(score_name_, bundle.section("score"),
                        {context.sizes.geometry.size(), network_.features.output_size(), context.sizes.classes,
                         context.sizes.reference_rows})) {
  require(network_.head.output_size() == context.sizes.classes || !reference_features().empty(),
          "its network has {} outputs", network_.head.output_size());
}

NetworkScorePart::NetworkScorePart(const NetworkScorePart& old, ConstView features, std::span<const size_t> labels,
                                   size_t classes, const Options& options)
    : network_(old.network_),
      score_name_(old.score_name_),
      score_(fit_score(score_name_, {.rows = {.features = features},
                                     .labels = labels,
                                     .classes = classes,
                                     .k = options.k.value_or(kPublishedK)})) {}

void NetworkScorePart::save(const BundleWriter& bundle) const {
  network_.save(bundle.section("network"));
  bundle.count("learned_classes", network_.head.output_size());
  bundle.text("score_name", score_name_);
  score_->save(bundle.section("score"));
}

void NetworkScorePart::assess(const PartInput& input, std::span<Assessment> results, View classes,
                              AnyScratch& scratch) const {
  auto& work = scratch.get<NetworkScoreWork>();
  work.features.resize(results.size(), network_.features.output_size());
  network_.features.run(input.preprocessed, work.features, work.network);
  if (network_.head.output_size() == classes.columns()) network_.head.run(work.features, classes, work.network);
  for (size_t row = 0; row < results.size(); ++row) results[row].nearest = argmax(classes[row]);
  score_->assess({input.preprocessed, work.features, classes, input.exclusion}, results, work.score);
  // Where the score has its own rule for the class, that class just beats the network's.
  for (size_t row = 0; row < results.size(); ++row)
    classes[row][results[row].nearest] = std::nextafter(std::ranges::max(classes[row]), HUGE_VALF);
}

std::optional<Matrix> NetworkScorePart::embed(const ProfileBatch& /*given*/, ConstView preprocessed) const {
  thread_local nn::FrozenNetwork::Scratch scratch;
  Matrix features(preprocessed.rows(), network_.features.output_size());
  network_.features.run(preprocessed, features, scratch);
  return features;
}

}  // namespace hrrp
