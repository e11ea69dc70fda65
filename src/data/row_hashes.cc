#include "data/row_hashes.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/parallel.h"
#include "core/random.h"
#include "core/statistics.h"
#include "core/text.h"

namespace hrrp {
namespace {

constexpr size_t kMostPrints = 4096;

std::vector<double> sorted_prints(ConstView rows) {
  std::vector<double> prints(rows.rows());
  parallel_chunks(prints.size(), 1024, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row)
      prints[row] = static_cast<double>(fingerprint(std::as_bytes(rows[row])) >> 12);
  });
  std::ranges::sort(prints);
  return prints;
}

}  // namespace

RowPrints RowPrints::of(const Dataset& data) {
  std::vector<double> prints = sorted_prints(data.amplitudes);
  prints.resize(std::min(prints.size(), kMostPrints));
  return {std::move(prints)};
}

size_t RowPrints::copies_in(const Dataset& other) const {
  if (lowest.empty()) return 0;
  std::vector<double> sample = sorted_prints(other.amplitudes);
  if (lowest.size() == kMostPrints) sample.erase(std::ranges::upper_bound(sample, lowest.back()), sample.end());
  const auto found =
      std::ranges::count_if(sample, [&](double print) { return std::ranges::binary_search(lowest, print); });
  return found == 0 ? 0 : round_to_size(share(static_cast<size_t>(found) * other.rows(), sample.size()));
}

bool warn_of_copies(size_t copies, size_t rows, Monitor& monitor) {
  if (200 * copies < rows) return false;
  monitor.warn(fmt::format("{} of {} test rows are copies of training rows, so the figures are too good",
                           with_commas(copies), with_commas(rows)));
  return true;
}

}  // namespace hrrp
