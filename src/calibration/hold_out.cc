#include "calibration/hold_out.h"

#include <fmt/format.h>

#include <set>

#include "core/statistics.h"
#include "core/text.h"

namespace hrrp {

HoldOut::HoldOut(const Dataset& data, size_t networks, Random random)
    : labels_(data.labels),
      blocks_(find_blocks(data)),
      folds_(blocks_.deal(labels_, networks > 1 ? networks : std::max<size_t>(5, data.rows() / 10'000),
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

std::string HoldOut::describe(std::span<const size_t> rows, std::span<const Assessment> results) const {
  size_t right = 0;
  for (size_t i = 0; i < rows.size(); ++i) right += results[i].nearest == labels_.codes()[rows[i]] ? 1 : 0;
  const std::vector<size_t> blocks = blocks_of(rows);
  return fmt::format(
      "The threshold comes from {}, held out in {} of similar rows; {:.1f}% of them got the right class.",
      counted(rows.size(), "row"), counted(std::set(blocks.begin(), blocks.end()).size(), "block"),
      100 * share(right, rows.size()));
}

std::vector<size_t> recordings_by_class(const Dataset& data) {
  std::vector<size_t> codes = data.groups.any() ? data.groups.codes() : data.files.codes();
  if (!data.groups.any() && data.files.names().size() == data.rows()) std::ranges::fill(codes, 0);
  for (size_t row = 0; row < codes.size(); ++row)
    codes[row] = codes[row] << 32 | (data.labels.codes()[row] & 0xffffffff);
  return renumbered(codes);
}

}  // namespace hrrp
