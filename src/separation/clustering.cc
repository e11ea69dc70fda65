#include "separation/clustering.h"

#include <cmath>
#include <utility>

#include "core/statistics.h"

namespace hrrp {
namespace {

double squared_gap(std::span<const double> from, std::span<const double> to) {
  double sum = 0;
  for (size_t axis = 0; axis < from.size(); ++axis) sum += square(from[axis] - to[axis]);
  return sum;
}

}  // namespace

// A sweep along the first axis, so that only points near in range are compared.
template <class Visit>
void Clustering::for_each_pair(Points points, double radius, const Visit& visit) const {
  for (size_t i = 0; i < order_.size(); ++i) {
    const std::span<const double> from = points[order_[i]];
    for (size_t j = i + 1; j < order_.size() && points[order_[j]][0] - from[0] <= radius; ++j) {
      const double gap = squared_gap(from, points[order_[j]]);
      if (gap <= square(radius)) visit(order_[i], order_[j], gap);
    }
  }
}

void Clustering::dbscan(Points points, double radius, size_t min_points) {
  const size_t size = points.rows();
  order_.resize(size);
  std::iota(order_.begin(), order_.end(), size_t{0});
  std::ranges::sort(order_, {}, [&](size_t point) { return std::pair(points[point][0], point); });
  tallies_.assign(size, 0);
  for_each_pair(points, radius, [&](size_t first, size_t second, double /*gap*/) {
    ++tallies_[first];
    ++tallies_[second];
  });
  is_core_.resize(size);
  std::vector<size_t>& anchors = tallies_;
  for (size_t point = 0; point < size; ++point) {
    is_core_[point] = tallies_[point] >= min_points ? 1 : 0;
    anchors[point] = is_core(point) ? point : kNoCluster;
  }
  sets_.reset(size);
  distances_.assign(size, HUGE_VAL);
  for_each_pair(points, radius, [&](size_t first, size_t second, double gap) {
    if (is_core(first) && is_core(second)) return sets_.join(first, second);
    if (is_core(first)) std::swap(first, second);
    if (is_core(second) && gap < distances_[first])
      std::tie(distances_[first], anchors[first]) = std::pair(gap, second);
  });
  labels_.assign(size, kNoCluster);
  count_ = 0;
  for (size_t point = 0; point < size; ++point) {
    if (is_core(point) && sets_.find(point) == point) labels_[point] = count_++;
  }
  for (size_t point = 0; point < size; ++point) {
    if (anchors[point] != kNoCluster) labels_[point] = labels_[sets_.find(anchors[point])];
  }
}

// Returns the sum of squared distances to the centres.
double Clustering::lloyd(Points points, std::vector<double>& centres, std::vector<size_t>& labels) {
  const BasicView<double> means(centres.data(), centres.size() / points.columns(), points.columns());
  labels.assign(points.rows(), kNoCluster);
  distances_.resize(means.rows());
  double inertia = 0;
  bool moved = true;
  for (int round = 0; moved && round < 100; ++round) {
    moved = false;
    inertia = 0;
    for (size_t point = 0; point < points.rows(); ++point) {
      for (size_t c = 0; c < means.rows(); ++c) distances_[c] = squared_gap(points[point], means[c]);
      const size_t nearest = argmin(distances_);
      moved = std::exchange(labels[point], nearest) != nearest || moved;
      inertia += distances_[nearest];
    }
    tallies_.assign(means.rows(), 0);
    for (size_t point = 0; point < points.rows(); ++point) {
      const auto seen = static_cast<double>(++tallies_[labels[point]]);
      for (size_t axis = 0; axis < points.columns(); ++axis)
        means[labels[point]][axis] += (points[point][axis] - means[labels[point]][axis]) / seen;
    }
  }
  return inertia;
}

void Clustering::k_means(Points points, size_t count, Random random) {
  count_ = std::min(count, points.rows());
  labels_.assign(points.rows(), kNoCluster);
  double least = HUGE_VAL;
  std::vector<double> centres;
  for (int start = 0; start < 10 && count_ > 0; ++start) {
    centres.clear();
    distances_.assign(points.rows(), 1);
    for (size_t c = 0; c < count_; ++c) {
      double mass = random.uniform() * std::accumulate(distances_.begin(), distances_.end(), 0.0);
      size_t chosen = 0;
      while (chosen + 1 < points.rows() && (mass -= distances_[chosen]) >= 0) ++chosen;
      centres.insert(centres.end(), points[chosen].begin(), points[chosen].end());
      for (size_t point = 0; point < points.rows(); ++point) {
        distances_[point] = std::min(c == 0 ? HUGE_VAL : distances_[point], squared_gap(points[point], points[chosen]));
      }
    }
    if (const double inertia = lloyd(points, centres, order_); inertia < least) {
      least = inertia;
      labels_ = order_;
    }
  }
}

void Clustering::runs(Points points, double gap, size_t min_points) {
  labels_.assign(points.rows(), kNoCluster);
  count_ = 0;
  for (size_t begin = 0, end = 1; end <= points.rows(); ++end) {
    if (end < points.rows() && points[end][0] - points[end - 1][0] <= gap) continue;
    if (end - begin > min_points) std::ranges::fill(std::span(labels_).subspan(begin, end - begin), count_++);
    begin = end;
  }
}

}  // namespace hrrp
