#include "calibration/hold_out.h"

#include <fmt/format.h>

#include <set>

namespace hrrp {

HoldOut::HoldOut(const Dataset& data, size_t networks, Random random)
    : blocks_(find_blocks(data)),
      folds_(blocks_.deal(data.labels, networks > 1 ? networks : std::max<size_t>(5, data.rows() / 10'000),
                          random.stream("folds"))) {}

std::vector<size_t> HoldOut::held_rows(size_t network) const {
  std::vector<size_t> rows = all_rows(folds_.size());
  std::erase_if(rows, [&](size_t row) { return folds_[row] != network; });
  return rows;
}

std::vector<size_t> HoldOut::training_rows(size_t network) const {
  std::vector<size_t> rows = all_rows(folds_.size());
  std::erase_if(rows, [&](size_t row) { return folds_[row] == network; });
  return rows;
}

std::vector<size_t> recordings_by_class(const Dataset& data) {
  std::vector<size_t> codes = data.groups.any() ? data.groups.codes() : data.files.codes();
  if (!data.groups.any() && data.files.names().size() == data.rows()) std::ranges::fill(codes, 0);
  for (size_t row = 0; row < codes.size(); ++row)
    codes[row] = codes[row] << 32 | (data.labels.codes()[row] & 0xffffffff);
  return renumbered(codes);
}

}  // namespace hrrp
