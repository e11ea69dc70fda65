#include "scenes/scene_recognizer.h"

#include "kernels/vector.h"

namespace hrrp {

double FoundTarget::snr_db() const {
  const kernels::Tally weak = kernels::tally_up_to(powers, kStrongPower);
  return 10 * std::log10((kernels::sum(powers) - weak.sum) / (static_cast<float>(powers.size()) - weak.count));
}

FoundTarget& TargetList::add(size_t cells) {
  if (size_ == targets_.size()) targets_.emplace_back();
  FoundTarget& target = targets_[size_++];
  target = {.powers = std::move(target.powers)};
  target.powers.assign(cells, 0);
  return target;
}

std::span<const FoundTarget> TargetList::in_order_of_range() {
  const std::span<FoundTarget> found = std::span(targets_).first(size_);
  std::ranges::sort(found, {},
                    [](const FoundTarget& target) { return std::pair(target.range_m, target.cross_range_m); });
  return found;
}

}  // namespace hrrp
