#include "data/row_hashes.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/parallel.h"
#include "core/random.h"
#include "core/statistics.h"
#include "core/text.h"

namespace hrrp {
namespace {

constexpr size_t kMostHashes = 4096;

std::vector<double> sorted_hashes(ConstView rows) {
  std::vector<double> hashes(rows.rows());
  parallel_chunks(hashes.size(), 1024, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row)
      hashes[row] = static_cast<double>(fingerprint(std::as_bytes(rows[row])) >> 12);
  });
  std::ranges::sort(hashes);
  return hashes;
}

}  // namespace

RowHashes RowHashes::of(const Dataset& data) {
  std::vector<double> hashes = sorted_hashes(data.amplitudes);
  hashes.resize(std::min(hashes.size(), kMostHashes));
  return {std::move(hashes)};
}

size_t RowHashes::copies_in(const Dataset& other) const {
  if (lowest.empty()) return 0;
  std::vector<double> sample = sorted_hashes(other.amplitudes);
  if (lowest.size() == kMostHashes) sample.erase(std::ranges::upper_bound(sample, lowest.back()), sample.end());
  const auto found =
      std::ranges::count_if(sample, [&](double hash) { return std::ranges::binary_search(lowest, hash); });
  return found == 0 ? 0 : round_to_size(share(static_cast<size_t>(found) * other.rows(), sample.size()));
}

bool warn_of_copies(size_t copies, size_t rows, Monitor& monitor) {
  if (200 * copies < rows) return false;
  monitor.warn(fmt::format("{} of {} test rows are copies of training rows, so the figures are too good",
                           with_commas(copies), with_commas(rows)));
  return true;
}

}  // namespace hrrp
