#include "profiles/noise_rows.h"

#include <algorithm>

#include "core/parallel.h"
#include "core/statistics.h"
#include "core/text.h"
#include "signal/echo.h"

namespace hrrp {
namespace {

// A class with more of its rows like noise is the empty scene. The test misses some rows of true noise.
constexpr double kEmptyClassShare = 0.7;
// A class with no clear echo may have this share of such rows by chance.
constexpr double kChanceNoiseShare = 0.05;

}  // namespace

NoiseRows::NoiseRows(const Dataset& data) : rows_(data.rows()) {
  std::vector<float> shares(rows_);
  std::vector<char> is_noise(rows_);
  parallel_chunks(rows_, 256, [&](size_t begin, size_t end) {
    Preprocessor::Scratch scratch;
    for (size_t row = begin; row < end; ++row) {
      shares[row] = noise_share(data.amplitudes[row], scratch);
      is_noise[row] = shares[row] > kLeastNoiseShareOfNoise && is_only_noise(data.amplitudes[row], scratch) ? 1 : 0;
    }
  });
  bool has_faint_class = false;
  for (std::vector<size_t> rows : data.labels.rows_by_code()) {
    const double like_noise = mean(gather(is_noise, rows));
    if (like_noise > kEmptyClassShare) {
      noise_classes_.push_back(data.labels.name_at(rows.front()));
      continue;
    }
    const auto noise_rows = std::ranges::stable_partition(rows, [&](size_t row) { return is_noise[row] == 0; });
    const std::span<const size_t> others = std::span(rows).first(rows.size() - noise_rows.size());
    if (median(gather(shares, others)) < kMostNoiseShareOfEcho) {
      dropouts_.insert(dropouts_.end(), noise_rows.begin(), noise_rows.end());
    } else {
      has_faint_class = has_faint_class || like_noise > kChanceNoiseShare;
    }
  }
  std::ranges::sort(dropouts_);
  recognizes_noise_ = !has_faint_class && noise_classes_.size() <= 1;
}

NoiseRule NoiseRows::rule_for(const Labels& labels) const {
  if (!recognizes_noise_ || noise_classes_.empty()) return {recognizes_noise_};
  return {true, labels.code_of(noise_classes_[0])};
}

void NoiseRows::warn_of_classes(Monitor& monitor) const {
  if (!noise_classes_.empty()) {
    monitor.warn(fmt::format("these classes look like noise only, with no echo: {}{}", listed(noise_classes_),
                             recognizes_noise_ ? ". A profile of noise alone will get that class" : ""));
  }
}

std::vector<size_t> NoiseRows::rows_to_keep(Monitor& monitor) const {
  if (!dropouts_.empty())
    monitor.warn(fmt::format("left out {} of noise alone, with no echo", counted(dropouts_.size(), "row")));
  std::vector<size_t> kept;
  std::ranges::set_difference(all_rows(rows_), dropouts_, std::back_inserter(kept));
  return kept;
}

}  // namespace hrrp
