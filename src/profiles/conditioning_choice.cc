#include "profiles/conditioning_choice.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "data/selection.h"
#include "profiles/matching_choice.h"
#include "signal/echo.h"

namespace hrrp {
namespace {

constexpr size_t kConditioningSample = 1024;
// Of the errors in telling classes apart, removing a background must leave no more than this share.
constexpr double kBackgroundGain = 0.6;

Dataset conditioned(Dataset data, const Conditioning& conditioning) {
  condition(conditioning, data);
  return data;
}

bool background_hides_the_echo(const Dataset& sample, const Dataset& without, Monitor& monitor) {
  if (!has_noise_floor(without.amplitudes)) return false;
  // What is left is an echo over noise. With one class, that is all there is to go by.
  if (sample.labels.names().size() == 1) return true;
  return left_out_shortfall(without, monitor) < kBackgroundGain * left_out_shortfall(sample, monitor);
}

}  // namespace

Conditioning choose_conditioning(const Dataset& data, Monitor& monitor) {
  Dataset sample = data.select(thinned_rows(data.labels, std::max(kConditioningSample, data.labels.names().size())));
  const std::vector<size_t> few = evenly_spaced(all_rows(sample.rows()), 128);
  const Dataset probes = sample.select(few);
  Conditioning chosen;
  if (probes.complex_cells.empty()) {
    const Conditioning video{.db_per_unit = log_video_scale(probes.amplitudes)};
    if (video.db_per_unit > 0 && has_noise_floor(conditioned(probes, video).amplitudes)) chosen = video;
  }
  // Zeros are padding only beside cells that always have some value. Where a threshold made them, a longer object would
  // show there.
  if (const std::optional<Gate> live = cells_within_padding(data.amplitudes, data.format.geometry)) {
    const Matrix inside = conditioned(probes, {.live_cells = live}).amplitudes;
    if (has_blanks(probes.amplitudes) || 100 * std::ranges::count(inside.values(), 0.0F) < std::ssize(inside.values()))
      chosen.live_cells = live;
  }
  Matrix linear = conditioned(probes, chosen).amplitudes;
  if (chosen.db_per_unit > 0) std::ranges::replace(linear.values(), 1.0F, 0.0F);  // What a count of 0 became.
  chosen.fills_blanks = has_blanks(linear);

  const Dataset plain = conditioned(sample, chosen);
  Conditioning with_background = chosen;
  with_background.background = common_background(plain.amplitudes, plain.complex_cells);
  if (with_background.background.empty()) return chosen;
  return background_hides_the_echo(plain, conditioned(std::move(sample), with_background), monitor) ? with_background
                                                                                                    : chosen;
}

void condition(const Conditioning& conditioning, const ProfileBatch& given, size_t channels, ProfileStore& result,
               std::vector<float>& scratch) {
  const size_t cells = given.amplitudes.columns() / channels;
  const auto [begin, end] = conditioning.live_cells.value_or(Gate{0, cells});
  const auto cut = [&](ConstView source, size_t width, Matrix& target) {
    target.resize(source.rows(), width * channels * (end - begin));
    for (size_t run = 0; run < source.rows() * channels; ++run)
      std::copy_n(source.data() + width * (run * cells + begin), width * (end - begin),
                  target.data() + width * run * (end - begin));
  };
  cut(given.amplitudes, 1, result.amplitudes);
  cut(given.complex_cells, 2, result.complex_cells);
  for (size_t row = 0; row < given.rows(); ++row)
    conditioning.apply(result.amplitudes[row],
                       given.has_phase() ? as_complex(result.complex_cells[row]) : std::span<Complex>(), scratch);
}

void condition(const Conditioning& conditioning, Dataset& data) {
  if (conditioning.is_identity()) return;
  data.format.geometry = conditioning.geometry_after(data.format.geometry);
  const size_t size = data.format.geometry.size();
  ProfileStore all{Matrix(data.rows(), size), Matrix(data.complex_cells.rows(), 2 * size)};
  parallel_chunks(data.rows(), 256, [&](size_t begin, size_t end) {
    ProfileStore some;
    std::vector<float> scratch;
    condition(conditioning, data.profiles().slice(begin, end), data.format.geometry.channels, some, scratch);
    std::ranges::copy(some.amplitudes.values(), all.amplitudes[begin].begin());
    if (!some.complex_cells.empty()) std::ranges::copy(some.complex_cells.values(), all.complex_cells[begin].begin());
  });
  data.amplitudes = std::move(all.amplitudes);
  data.complex_cells = std::move(all.complex_cells);
}

void save_conditioning(const Conditioning& conditioning, const BundleWriter& bundle) {
  if (conditioning.live_cells) {
    bundle.count("live_begin", conditioning.live_cells->begin);
    bundle.count("live_end", conditioning.live_cells->end);
  }
  if (conditioning.db_per_unit > 0) bundle.number("db_per_unit", conditioning.db_per_unit);
  if (!conditioning.background.empty()) bundle.matrix("background", conditioning.background);
  if (conditioning.fills_blanks) bundle.flag("fills_blanks", true);
}

Conditioning load_conditioning(const BundleReader& bundle, Geometry geometry) {
  Conditioning conditioning{.fills_blanks = bundle.has("fills_blanks")};
  if (bundle.has("live_begin")) {
    const size_t begin = bundle.count("live_begin", 0, geometry.cells - kMinCells);
    conditioning.live_cells = {begin, bundle.count("live_end", begin + kMinCells, geometry.cells)};
  }
  const size_t values = conditioning.geometry_after(geometry).size();
  if (bundle.has("db_per_unit")) conditioning.db_per_unit = bundle.number("db_per_unit");
  if (bundle.has("background")) conditioning.background = bundle.matrix("background", 1, BundleReader::kAny);
  require(conditioning.background.empty() || conditioning.background.columns() == values ||
              conditioning.needs_phase(values),
          "its background does not fit its cells");
  return conditioning;
}

}  // namespace hrrp
