#include "kernels/screening.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/screening.cc"
#include <hwy/foreach_target.h>

#include "kernels/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hrrp::kernels::HWY_NAMESPACE {

// Four points share each load of the boxes, and their sums hide each other's wait.
template <size_t Points = 4>
HWY_INLINE void box_distances_from(size_t first, ConstView points, ConstView low, ConstView high, View bounds) {
  for (; first + Points <= points.rows(); first += Points) {
    for_each_block(0, low.columns(), [=](auto d, size_t box) HWY_ATTR {
      hn::Vec<decltype(d)> sums[Points];
      HWY_UNROLL(4)
      for (size_t i = 0; i < Points; ++i) sums[i] = hn::Zero(d);
      for (size_t axis = 0; axis < low.rows(); ++axis) {
        const auto from = hn::LoadU(d, &low[axis][box]);
        const auto to = hn::LoadU(d, &high[axis][box]);
        HWY_UNROLL(4)
        for (size_t i = 0; i < Points; ++i) {
          const auto x = hn::Set(d, points[first + i][axis]);
          const auto gap = hn::Sub(x, hn::Min(hn::Max(x, from), to));
          sums[i] = hn::MulAdd(gap, gap, sums[i]);
        }
      }
      HWY_UNROLL(4)
      for (size_t i = 0; i < Points; ++i) hn::StoreU(sums[i], d, &bounds[first + i][box]);
    });
  }
  if constexpr (Points > 1) box_distances_from<1>(first, points, low, high, bounds);
}

void box_distances(ConstView points, ConstView low, ConstView high, View bounds) {
  box_distances_from(0, points, low, high, bounds);
}

// Few probes take more points at a time, so that there are always eight sums to hide the wait for a multiply-add.
constexpr size_t vectors_for(size_t probes) {
  return std::min(std::max<size_t>(8 / probes, kManyRegisters ? 4 : 2), kLeafSize / kLanes);
}

// Screens the points from `first` that fill a tile.
template <size_t Probes>
HWY_NOINLINE void screen_tile(const float* leaf, size_t first, std::span<const size_t> stages, LeafProbe* probes) {
  constexpr size_t kVectors = vectors_for(Probes);
  const Widest d;
  const float* points = leaf + first;
  const float* queries[Probes];
  hn::Vec<Widest> sums[Probes][kVectors];
  HWY_UNROLL(8)
  for (size_t q = 0; q < Probes; ++q) {
    queries[q] = probes[q].query;
    HWY_UNROLL(8)
    for (size_t v = 0; v < kVectors; ++v) sums[q][v] = hn::LoadU(d, points + v * kLanes);
  }
  points += kLeafSize;
  size_t step = 0;
  for (const size_t coordinates : stages) {
    for (const size_t end = step + coordinates; step < end; ++step, points += kLeafSize) {
      hn::Vec<Widest> from_leaf[kVectors];
      HWY_UNROLL(8)
      for (size_t v = 0; v < kVectors; ++v) from_leaf[v] = hn::LoadU(d, points + v * kLanes);
      HWY_UNROLL(8)
      for (size_t q = 0; q < Probes; ++q) {
        const auto from_query = hn::Set(d, queries[q][step]);
        HWY_UNROLL(8)
        for (size_t v = 0; v < kVectors; ++v) sums[q][v] = hn::MulAdd(from_query, from_leaf[v], sums[q][v]);
      }
    }
    auto reaches = hn::FirstN(d, 0);
    HWY_UNROLL(8)
    for (size_t q = 0; q < Probes; ++q) {
      const auto rest = hn::Set(d, queries[q][step]);
      auto best = hn::MulAdd(rest, hn::LoadU(d, points), sums[q][0]);
      HWY_UNROLL(8)
      for (size_t v = 1; v < kVectors; ++v) {
        best = hn::Max(best, hn::MulAdd(rest, hn::LoadU(d, points + v * kLanes), sums[q][v]));
      }
      reaches = hn::Or(reaches, hn::Ge(best, hn::Set(d, probes[q].least_closeness)));
    }
    if (hn::AllFalse(d, reaches)) return;
    ++step;
    points += kLeafSize;
  }
  HWY_UNROLL(8)
  for (size_t q = 0; q < Probes; ++q) {
    HWY_UNROLL(8)
    for (size_t v = 0; v < kVectors; ++v) {
      std::uint8_t bits[8] = {};
      hn::StoreMaskBits(d, hn::Ge(sums[q][v], hn::Set(d, probes[q].least_closeness)), bits);
      probes[q].survivors |= (bits[0] | std::uint64_t{bits[1]} << 8) << (first + v * kLanes);
      hn::StoreU(sums[q][v], d, probes[q].closeness + first + v * kLanes);
    }
  }
}

template <size_t Probes>
HWY_INLINE void screen_tiles(const float* leaf, std::span<const size_t> stages, std::span<LeafProbe> probes) {
  for (; probes.size() >= Probes; probes = probes.subspan(Probes)) {
    for (size_t first = 0; first < kLeafSize; first += vectors_for(Probes) * kLanes) {
      screen_tile<Probes>(leaf, first, stages, probes.data());
    }
  }
  if constexpr (Probes > 1) screen_tiles<(Probes > 4 ? 4 : Probes / 2)>(leaf, stages, probes);
}

void screen_leaf(const float* leaf, std::span<const size_t> stages, std::span<LeafProbe> probes) {
  for (LeafProbe& probe : probes) probe.survivors = 0;
  screen_tiles<6>(leaf, stages, probes);
}

}  // namespace hrrp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hrrp::kernels {

HWY_EXPORT(box_distances);
HWY_EXPORT(screen_leaf);

void box_distances(ConstView points, ConstView low, ConstView high, View bounds) {
  HWY_DYNAMIC_DISPATCH(box_distances)(points, low, high, bounds);
}

void screen_leaf(const float* leaf, std::span<const size_t> stages, std::span<LeafProbe> probes) {
  HWY_DYNAMIC_DISPATCH(screen_leaf)(leaf, stages, probes);
}

}  // namespace hrrp::kernels
#endif
