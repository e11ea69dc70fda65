#include "calibration/hold_out.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/statistics.h"
#include "kernels/shifting.h"
#include "kernels/vector.h"
#include "signal/preprocessing.h"

namespace hrrp {
namespace {

// Squared distances between profiles at unit length about their means. At the first, they correlate by 0.85.
constexpr double kLeastPassDistance = 0.3;
// Against consecutive rows of a pass: rows that are half of it apart, and any two rows of its class.
constexpr double kLeastPassGrowth = 1.1;
constexpr double kLeastClassGrowth = 1.5;
constexpr size_t kSmallClassRows = 200;
constexpr size_t kProbePairs = 96;

std::vector<size_t> recording_codes(const Dataset& data) {
  std::vector<size_t> codes = data.groups.any() ? data.groups.codes() : data.files.codes();
  if (!data.groups.any() && data.files.names().size() == data.rows()) std::ranges::fill(codes, 0);
  return codes;
}

// 2 - 2 x the correlation, at the cyclic shift that suits it best.
double shape_distance(std::span<const float> first, std::span<const float> second, Geometry geometry) {
  constexpr size_t kWidestShift = 64;
  const auto centred = [](std::span<const float> values) {
    std::vector<float> result(values.size());
    kernels::scale(values, 1, result, -static_cast<float>(mean(values)));
    kernels::normalize(result);
    return result;
  };
  const size_t shifts = std::min(kWidestShift, geometry.cells / 2);
  const std::vector<float> own = centred(second);
  std::vector<float> wrapped(own.end() - static_cast<std::ptrdiff_t>(shifts * geometry.channels), own.end());
  wrapped.insert(wrapped.end(), own.begin(), own.end());
  wrapped.insert(wrapped.end(), own.begin(), own.end());
  const std::vector<float> fixed = centred(first);
  Matrix correlations(1, 2 * shifts + 1);
  kernels::sliding_dots(std::array{fixed.data()}, fixed.size(), wrapped.data(), geometry.channels, correlations);
  return 2 - 2 * std::ranges::max(correlations[0]);
}

// A pass through many aspects changes its shape, and does so gradually. `rows` are those of one class.
bool are_passes(const Dataset& data, const std::vector<size_t>& rows, const std::vector<size_t>& recordings) {
  const Preprocessor preprocessor(data.format.geometry, {.alignment = Alignment::none, .smooths = true});
  const std::vector<size_t> own = renumbered(gather(recordings, rows));
  const std::vector<std::vector<size_t>> members = rows_by_code(own, std::ranges::max(own) + 1);
  std::array<std::vector<double>, 3> distances;
  Random random(0);
  for (const size_t probe : evenly_spaced(all_rows(rows.size()), kProbePairs)) {
    const std::vector<size_t>& same = members[own[probe]];
    const auto place = static_cast<size_t>(std::ranges::lower_bound(same, probe) - same.begin());
    if (same.size() < 4 || place + 1 == same.size()) continue;
    const std::array compared{rows[probe], rows[same[place + 1]], rows[same[(place + same.size() / 2) % same.size()]],
                              rows[random.below(rows.size())]};
    const Matrix profiles = preprocessor.apply(gather(data.amplitudes, compared));
    for (size_t i = 0; i < distances.size(); ++i)
      distances[i].push_back(shape_distance(profiles[0], profiles[i + 1], data.format.geometry));
  }
  if (distances[0].empty()) return false;
  const double step = median(distances[0]);
  const double across = median(distances[1]);
  return across > kLeastPassDistance && across > kLeastPassGrowth * step &&
         median(distances[2]) > kLeastClassGrowth * step;
}

// Each block goes to the fold that has the fewest blocks of its classes so far, and then the fewest rows.
std::vector<size_t> deal(const std::vector<size_t>& blocks, const Labels& labels, size_t folds, Random random) {
  std::vector<std::vector<size_t>> members = rows_by_code(blocks, blocks.size());
  std::erase_if(members, [](const std::vector<size_t>& rows) { return rows.empty(); });
  random.shuffle(members);
  std::vector<std::vector<size_t>> counts(labels.names().size(), std::vector<size_t>(folds));
  std::vector<size_t> rows_in(folds);
  std::vector<size_t> fold_of(blocks.size());
  for (const std::vector<size_t>& rows : members) {
    const std::vector<size_t> codes = gather(labels.codes(), rows);
    const std::set<size_t> classes(codes.begin(), codes.end());
    const size_t fold = std::ranges::min(all_rows(folds), {}, [&](size_t candidate) {
      size_t alike = 0;
      for (const size_t c : classes) alike += counts[c][candidate];
      return std::pair(alike, rows_in[candidate]);
    });
    for (const size_t c : classes) ++counts[c][fold];
    rows_in[fold] += rows.size();
    for (const size_t row : rows) fold_of[row] = fold;
  }
  // A class that lies in one fold cannot be held out.
  for (size_t row = 0; row < blocks.size(); ++row) {
    if (std::ranges::count(counts[labels.codes()[row]], size_t{0}) + 1 == std::ssize(rows_in)) fold_of[row] = folds;
  }
  return fold_of;
}

}  // namespace

HoldOut::HoldOut(const Dataset& data, size_t fold_count, Random random) : folds(fold_count), blocks(data.rows()) {
  const std::vector<size_t> recordings = renumbered(recording_codes(data));
  const std::vector<std::vector<size_t>> classes = data.labels.rows_by_code();
  const auto passes = std::ranges::count_if(
      classes, [&](const std::vector<size_t>& rows) { return are_passes(data, rows, recordings); });
  const bool mostly_passes = 2 * passes > std::ssize(classes);
  std::vector<std::vector<size_t>> in_blocks;
  for (const std::vector<size_t>& rows : classes) {
    std::set<size_t> own;
    for (const size_t row : rows) own.insert(blocks[row] = recordings[row]);
    if (own.size() < 2 || mostly_passes) in_blocks.push_back(rows);
  }
  by_recordings = 2 * in_blocks.size() <= data.labels.names().size();
  has_blocks = !in_blocks.empty();
  if (has_blocks) {
    // The whole of a short pass would leave a wider gap in aspect than a new pass meets.
    const size_t pass_rows = data.rows() / (std::ranges::max(recordings_by_class(data)) + 1);
    const std::vector<size_t> found = find_blocks(data, in_blocks, mostly_passes ? 2 * pass_rows / 3 : data.rows());
    for (const std::vector<size_t>& rows : in_blocks) {
      for (const size_t row : rows) blocks[row] = data.rows() + found[row];
    }
  }
  blocks = renumbered(blocks);
  fold_of =
      deal(blocks, data.labels, folds > 1 ? folds : std::max<size_t>(5, data.rows() / 10'000), random.stream("folds"));
  if (folds > 1) return;
  // A fifth of a small class is too few rows to set its threshold from, so it gives two.
  for (const std::vector<size_t>& rows : classes) {
    const auto kept = std::ranges::count_if(rows, [&](size_t row) { return fold_of[row] > 1; });
    if (rows.size() >= kSmallClassRows || 2 * kept < std::ssize(rows)) continue;
    for (const size_t row : rows) fold_of[row] = fold_of[row] == 1 ? 0 : fold_of[row];
  }
}

std::vector<size_t> HoldOut::class_blocks_of(std::span<const size_t> rows, const Labels& labels) const {
  std::vector<size_t> pairs;
  for (const size_t row : rows) pairs.push_back(blocks[row] << 32 | labels.codes()[row]);
  return renumbered(pairs);
}

std::vector<size_t> HoldOut::held_rows(size_t fold) const {
  std::vector<size_t> rows = all_rows(fold_of.size());
  std::erase_if(rows, [&](size_t row) { return fold_of[row] != fold; });
  return rows;
}

std::vector<size_t> HoldOut::training_rows(size_t fold) const {
  std::vector<size_t> rows = all_rows(fold_of.size());
  std::erase_if(rows, [&](size_t row) { return fold_of[row] == fold; });
  return rows;
}

HoldOut HoldOut::select(std::span<const size_t> rows) const {
  HoldOut chosen = *this;
  chosen.blocks = renumbered(blocks_of(rows));
  chosen.fold_of = gather(fold_of, rows);
  return chosen;
}

void HoldOut::append(const HoldOut& more) {
  const size_t first = blocks.size();
  for (const size_t block : more.blocks) blocks.push_back(first + block);
  fold_of.insert(fold_of.end(), more.fold_of.begin(), more.fold_of.end());
  has_blocks = has_blocks || more.has_blocks;
}

std::vector<size_t> recordings_by_class(const Dataset& data) {
  std::vector<size_t> codes = recording_codes(data);
  for (size_t row = 0; row < codes.size(); ++row)
    codes[row] = codes[row] << 32 | (data.labels.codes()[row] & 0xffffffff);
  return renumbered(codes);
}

}  // namespace hrrp
