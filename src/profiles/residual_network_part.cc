#include "profiles/residual_network_part.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "nn/average.h"
#include "nn/dense.h"
#include "nn/stage.h"
#include "profiles/network_effort.h"
#include "signal/distortion.h"

namespace hrrp {
namespace {

constexpr size_t kExamplesTogether = 256;
// More examples of the same rows teach nothing new, and all are held in memory.
constexpr size_t kExamplesPerRow = 24;
constexpr size_t kMostResiduals = 49'152;
constexpr size_t kMostResidualValues = kMostResiduals * 1024;
constexpr size_t kResidualEpochs = 10;
// The network is so small that this share of its training teaches it nearly all that a few rows can.
constexpr double kLeastResidualEffort = 0.125;
// Of an epoch. Few examples come in smaller batches.
constexpr size_t kResidualSteps = 128;

// Of the way from the floor's mean power to the brightest cell's.
constexpr float kLeastEchoPower = 0.02F;
constexpr size_t kWindowSample = 1024;
// In cells: for both margins together, and what the three poolings need to drop no cell.
constexpr size_t kWindowMargin = 16;
constexpr size_t kWindowStep = 8;
// Chunks of examples take turns: half are the same object, three eighths outliers, and one eighth of a class left out.
constexpr size_t kChunksInTurn = 8;
bool is_same_object(size_t chunk) { return chunk % 2 == 0; }
bool is_left_out(size_t chunk) { return chunk % kChunksInTurn == 3; }

struct ResidualWork {
  Matrix templates;
  Matrix inputs;
  Matrix outputs;
  nn::FrozenNetwork::Scratch network;
};

const ProfileMatcher& matcher_of(const PartTraining& training) {
  return member_of<NearestProfilesPart>(training.earlier, NearestProfilesPart::name(), training.member).matcher();
}

// From the first to the last cell whose mean power stands out of the floor, and a margin on both sides.
Gate echo_window(ConstView profiles, Geometry geometry) {
  std::vector<float> powers(geometry.cells);
  for (const size_t row : evenly_spaced(all_rows(profiles.rows()), kWindowSample)) {
    for (size_t i = 0; i < geometry.size(); ++i) powers[i / geometry.channels] += square(profiles[row][i]);
  }
  const float level = std::lerp(quantile(powers, 0.1), std::ranges::max(powers), kLeastEchoPower);
  Gate echo{0, geometry.cells};
  while (powers[echo.begin] < level) ++echo.begin;
  while (powers[echo.end - 1] < level) --echo.end;

  const size_t length =
      std::min(kWindowStep * chunk_count(echo.end - echo.begin + kWindowMargin, kWindowStep), geometry.cells);
  const size_t begin = std::clamp(echo.begin + echo.end, length, 2 * geometry.cells - length) / 2 - length / 2;
  return {begin, begin + length};
}

Gate load_window(const BundleReader& bundle, size_t cells) {
  if (!bundle.has("window_begin")) return {0, cells};
  const size_t begin = bundle.count("window_begin", 0, cells - 1);
  return {begin, bundle.count("window_end", begin + 1, cells)};
}

nn::Network residual_architecture(nn::Extent input, Random& random) {
  nn::Network network(input);
  network.add<nn::Stage>(nn::Stage::Options{.filters = 16, .width = 7}, random)
      .add<nn::Stage>(nn::Stage::Options{.filters = 16, .width = 5}, random)
      .add<nn::Stage>(nn::Stage::Options{.filters = 32, .width = 3}, random)
      .add<nn::Average>()
      .add<nn::Dense>(size_t{32}, nn::kRelu, random);
  return network;
}

}  // namespace

void ResidualNetworkPart::write_input(std::span<const float> profile, std::span<const float> templates,
                                      float noise_share, std::span<float> input) const {
  const float level = kernels::sum(profile) / static_cast<float>(profile.size());
  const float noise = std::sqrt(noise_share);
  const auto profile_gain = static_cast<float>(profile_gain_);
  const auto difference_gain = static_cast<float>(difference_gain_);
  float* next = input.data();
  for (size_t first = window_.begin * geometry_.channels; first < window_.end * geometry_.channels;
       first += geometry_.channels) {
    for (size_t i = first; i < first + geometry_.channels; ++i) {
      *next++ = profile_gain * (profile[i] - level);
      *next++ = difference_gain * (profile[i] - templates[i]);
      *next++ = difference_gain * (profile[i] - templates[profile.size() + i]);
    }
    *next++ = noise;
  }
}

void ResidualNetworkPart::write_examples(const PartTraining& training, std::span<const size_t> rows, size_t chunk,
                                         Random random, View inputs) const {
  Matrix profiles(rows.size(), geometry_.size());
  std::vector<float> amplitudes(geometry_.size());
  std::vector<float> noise_shares;
  Preprocessor::Scratch preprocessing;
  for (size_t i = 0; i < rows.size(); ++i) {
    (is_same_object(chunk) || is_left_out(chunk) ? perturb : make_outlier)(training.data.amplitudes[rows[i]], geometry_,
                                                                           random, amplitudes);
    if (training.has_noise_floor() && random.chance(0.5)) add_random_noise(amplitudes, random);
    noise_shares.push_back(training.preprocessor.apply(amplitudes, profiles[i], preprocessing));
  }

  const std::span<const size_t> tags = is_left_out(chunk) ? training.data.labels.codes() : training.blocks;
  const auto tags_of = [&](std::span<const size_t> some) {
    std::vector<size_t> own(some.size());
    std::ranges::transform(some, own.begin(), [&](size_t row) { return tags[row]; });
    return own;
  };
  const ProfileMatcher& matcher = matcher_of(training);
  NearestProfilesPart::Matches matches{std::vector<ProfileMatcher::Fit>(rows.size() * ProfileMatcher::kShortlist)};
  matcher.match(profiles, {tags_of(training.reference_rows), tags_of(rows)}, matches.fits, matches.matching);
  std::vector<float> templates(2 * geometry_.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    matcher.write_templates(matches.of(i), matches.matching, templates);
    write_input(profiles[i], templates, noise_shares[i], inputs[i]);
  }
}

ResidualNetworkPart::ResidualNetworkPart(const PartTraining& training)
    : geometry_(training.geometry()), window_(echo_window(matcher_of(training).profiles(), geometry_)) {
  const Random random = Random(training.options.seed).stream("residuals").stream(training.member);
  const std::vector<size_t> sources = evenly_spaced(training.rows, kMostResiduals);
  // The examples and the epochs each take the root of the effort.
  const double scale = std::sqrt(std::max(network_effort(training.data), kLeastResidualEffort));
  const size_t wanted =
      std::min({kMostResiduals, round_to_size(scale * static_cast<double>(kExamplesPerRow * sources.size())),
                kMostResidualValues / extent().size()});
  const size_t chunks =
      kChunksInTurn * std::max<size_t>(round_to_size(share(wanted, kChunksInTurn * kExamplesTogether)), 1);
  require_memory(static_cast<double>(chunks * kExamplesTogether * extent().size() * sizeof(float)));
  Matrix inputs(chunks * kExamplesTogether, extent().size());
  const auto fill = [&](size_t chunk) {
    Random draws = random.stream(chunk);
    std::vector<size_t> rows(kExamplesTogether);
    for (size_t& row : rows) row = sources[draws.below(sources.size())];
    write_examples(training, rows, chunk, draws,
                   inputs.slice(chunk * kExamplesTogether, (chunk + 1) * kExamplesTogether));
  };

  fill(0);
  const Matrix by_channel =
      transposed(ConstView(inputs.data(), kExamplesTogether * extent().length, extent().channels));
  profile_gain_ = 1 / (standard_deviation(by_channel[0]) + 1e-9);
  difference_gain_ = 1 / (standard_deviation(by_channel[1]) + 1e-3 / profile_gain_);
  for (size_t first = 0; first < chunks; first += kChunksInTurn) {
    training.monitor.progress("matching", first, chunks);
    parallel_for(kChunksInTurn, [&](size_t i) { fill(first + i); });
  }

  const auto example = [&](size_t row, Random& /*random*/, std::span<float> input) -> size_t {
    std::copy_n(inputs[row].data(), input.size(), input.data());
    return is_same_object(row / kExamplesTogether) ? 0 : 1;
  };
  const nn::Classifier trained = nn::train_classifier(
      {.input = extent(),
       .classes = 2,
       .loss = "softmax",
       .schedule = {round_to_size(scale * kResidualEpochs),
                    std::clamp(inputs.rows() / kResidualSteps, nn::kFewestBatchRows, nn::kBatchRows)},
       .rate = nn::cosine_rate,
       .task = "residuals",
       .architecture = residual_architecture,
       .rows = all_rows(inputs.rows()),
       .example = example},
      random.stream("network"), training.monitor);
  network_ = trained.features.followed_by(trained.head);
}

ResidualNetworkPart::ResidualNetworkPart(const BundleReader& bundle, const PartContext& context)
    : geometry_(context.sizes.geometry),
      window_(load_window(bundle, geometry_.cells)),
      profile_gain_(bundle.number("profile_gain")),
      difference_gain_(bundle.number("difference_gain")),
      network_(nn::FrozenNetwork::load(bundle.section("network"), extent().size())) {
  require(network_.output_size() == 2, "its residual network has {} outputs", network_.output_size());
}

void ResidualNetworkPart::save(const BundleWriter& bundle) const {
  bundle.count("window_begin", window_.begin);
  bundle.count("window_end", window_.end);
  bundle.number("profile_gain", profile_gain_);
  bundle.number("difference_gain", difference_gain_);
  network_.save(bundle.section("network"));
}

void ResidualNetworkPart::assess(const PartInput& input, std::span<Assessment> results, View /*classes*/,
                                 AnyScratch& scratch) const {
  auto& matches = scratch.get<NearestProfilesPart::Matches>();
  auto& work = scratch.get<ResidualWork>();
  work.templates.resize(1, 2 * geometry_.size());
  work.inputs.resize(1, extent().size());
  work.outputs.resize(1, 2);
  // In the search's order, neighbouring rows share most of their matches, which are then in the cache.
  for (const size_t row : matches.matching.search.order) {
    matches.matcher->write_templates(matches.of(row), matches.matching, work.templates[0]);
    write_input(input.preprocessed[row], work.templates[0], input.noise_shares[row], work.inputs[0]);
    network_.run(work.inputs, work.outputs, work.network);
    results[row].score = work.outputs[0][1] - work.outputs[0][0];
  }
}

}  // namespace hrrp
