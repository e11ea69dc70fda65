#include "profiles/residual_network_part.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/vector.h"
#include "nn/average.h"
#include "nn/dense.h"
#include "nn/stage.h"
#include "nn/training.h"
#include "signal/distortion.h"

namespace hrrp {
namespace {

constexpr size_t kExamplesTogether = 256;

// Chunks of examples take turns: half are the same object, three eighths deformed, and one eighth of a class left out.
bool is_same_object(size_t chunk) { return chunk % 2 == 0; }
bool is_left_out(size_t chunk) { return chunk % 8 == 3; }

nn::Network comparing_network(nn::Extent input, Random& random) {
  nn::Network network(input);
  network.add<nn::Stage>(nn::Stage::Options{.filters = 16, .width = 7}, random)
      .add<nn::Stage>(nn::Stage::Options{.filters = 16, .width = 5}, random)
      .add<nn::Stage>(nn::Stage::Options{.filters = 32, .width = 3}, random)
      .add<nn::Average>()
      .add<nn::Dense>(size_t{32}, nn::kRelu, random);
  return network;
}

}  // namespace

void ResidualNetwork::draw(std::span<const float> profile, std::span<const float> templates, float noise_share,
                           std::span<float> picture) const {
  const float level = kernels::sum(profile) / static_cast<float>(profile.size());
  const float noise = std::sqrt(noise_share);
  const auto profile_gain = static_cast<float>(profile_gain_);
  const auto difference_gain = static_cast<float>(difference_gain_);
  float* next = picture.data();
  for (size_t first = 0; first < profile.size(); first += geometry_.channels) {
    for (size_t i = first; i < first + geometry_.channels; ++i) {
      *next++ = profile_gain * (profile[i] - level);
      *next++ = difference_gain * (profile[i] - templates[i]);
      *next++ = difference_gain * (profile[i] - templates[profile.size() + i]);
    }
    *next++ = noise;
  }
}

void ResidualNetwork::add_examples(const Training& training, std::span<const size_t> places, size_t chunk,
                                   Random random, View pictures) const {
  std::vector<size_t> rows;
  for (const size_t place : places) rows.push_back(training.rows[place]);
  Matrix profiles(rows.size(), geometry_.size());
  std::vector<float> amplitudes(geometry_.size());
  std::vector<float> noise_shares;
  Preprocessor::Scratch preprocessing;
  for (size_t i = 0; i < rows.size(); ++i) {
    (is_same_object(chunk) || is_left_out(chunk) ? perturb : make_outlier)(training.amplitudes[places[i]], geometry_,
                                                                           random, amplitudes);
    if (training.noise_floor && random.chance(0.5)) add_random_noise(amplitudes, random);
    noise_shares.push_back(training.preprocessor.apply(amplitudes, profiles[i], preprocessing));
  }
  const std::span<const size_t> tags = is_left_out(chunk) ? training.labels : training.blocks;
  const auto tags_of = [&](std::span<const size_t> some) {
    std::vector<size_t> own(some.size());
    std::ranges::transform(some, own.begin(), [&](size_t row) { return tags[row]; });
    return own;
  };
  std::vector<Neighbor> matches(rows.size() * ProfileMatcher::kShortlist);
  Matrix templates(rows.size(), 2 * geometry_.size());
  ProfileMatcher::Scratch matching;
  training.matcher.match(profiles, {tags_of(training.reference_rows), tags_of(rows)}, matches, matching, templates);
  for (size_t i = 0; i < rows.size(); ++i) draw(profiles[i], templates[i], noise_shares[i], pictures[i]);
}

ResidualNetwork::ResidualNetwork(const Training& training, const Random& random, Monitor& monitor)
    : geometry_(training.preprocessor.geometry()) {
  // The pictures are held in memory, so long profiles get fewer.
  const size_t wanted = std::min({kMostExamples, 24 * training.rows.size(), kMostExamples * 1024 / extent().size()});
  const size_t chunks = 8 * chunk_count(wanted, 8 * kExamplesTogether);
  require_memory(static_cast<double>(chunks * kExamplesTogether * extent().size() * sizeof(float)));
  Matrix pictures(chunks * kExamplesTogether, extent().size());
  const auto fill = [&](size_t chunk) {
    Random draws = random.stream(chunk);
    std::vector<size_t> places(kExamplesTogether);
    for (size_t& place : places) place = draws.below(training.rows.size());
    add_examples(training, places, chunk, draws,
                 pictures.slice(chunk * kExamplesTogether, (chunk + 1) * kExamplesTogether));
  };

  fill(0);
  const Matrix by_channel =
      transposed(ConstView(pictures.data(), kExamplesTogether * geometry_.cells, extent().channels));
  profile_gain_ = 1 / (standard_deviation(by_channel[0]) + 1e-9);
  difference_gain_ = 1 / (standard_deviation(by_channel[1]) + 1e-3 / profile_gain_);
  for (size_t first = 0; first < chunks; first += 8) {
    monitor.progress("matching", first, chunks);
    parallel_for(8, [&](size_t i) { fill(first + i); });
  }

  const auto example = [&](size_t row, Random& /*random*/, std::span<float> input) -> size_t {
    std::ranges::copy(pictures[row], input.begin());
    return is_same_object(row / kExamplesTogether) ? 0 : 1;
  };
  const nn::Classifier trained = nn::train_classifier({.input = extent(),
                                                       .classes = 2,
                                                       .loss = "softmax",
                                                       .schedule = {10},
                                                       .rate = nn::cosine_rate,
                                                       .task = "comparing",
                                                       .architecture = comparing_network,
                                                       .rows = all_rows(pictures.rows()),
                                                       .example = example},
                                                      random.stream("network"), monitor);
  network_ = trained.features.followed_by(trained.head);
}

ResidualNetwork::ResidualNetwork(const BundleReader& bundle, Geometry geometry)
    : geometry_(geometry),
      profile_gain_(bundle.number("profile_gain")),
      difference_gain_(bundle.number("difference_gain")),
      network_(nn::FrozenNetwork::load(bundle.section("network"), extent().size())) {
  require(network_.output_size() == 2, "its comparer has {} outputs", network_.output_size());
}

void ResidualNetwork::save(const BundleWriter& bundle) const {
  bundle.number("profile_gain", profile_gain_);
  bundle.number("difference_gain", difference_gain_);
  network_.save(bundle.section("network"));
}

double ResidualNetwork::score(std::span<const float> profile, std::span<const float> templates, float noise_share,
                              Scratch& scratch) const {
  scratch.pictures.resize(1, extent().size());
  scratch.outputs.resize(1, 2);
  draw(profile, templates, noise_share, scratch.pictures[0]);
  network_.run(scratch.pictures, scratch.outputs, scratch.network);
  return scratch.outputs[0][1] - scratch.outputs[0][0];
}

}  // namespace hrrp
