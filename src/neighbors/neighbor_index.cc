#include "neighbors/neighbor_index.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "neighbors/group_search.h"
#include "neighbors/principal_axes.h"

namespace hrrp {
namespace {

using kernels::kLeafSize;

constexpr size_t kGroupRows = 128;
constexpr size_t kTreeAxes = 16;
constexpr size_t kAxesSample = 2048;
constexpr size_t kMostRotatedColumns = 512;

// Bounds are tested after 16, 32, 64... coordinates.
std::vector<size_t> stages_for(size_t columns) {
  std::vector<size_t> stages;
  for (size_t done = 0; done < columns; done += stages.back()) {
    stages.push_back(std::min(std::max(done, kTreeAxes), columns - done));
  }
  return stages;
}

// The worst error of a screened squared distance, as a share of |p|^2 + |q|^2. With u the unit roundoff, the sums
// lose about D u each. Rotating moves a point by up to e = D^1.5 u of its length, and 2 d e <= s d^2 + e^2 / s.
float rounding_margin(size_t columns, bool rotated) {
  const double unit = std::numeric_limits<float>::epsilon() / 2;
  const auto size = static_cast<double>(columns);
  const double moved = (rotated ? std::pow(size, 1.5) + 2 : 2) * unit;
  return static_cast<float>(4 * (size + 8) * unit + 2 * square(moved) / GroupSearch::kSlack);
}

void require_measurable(ConstView rows, std::string_view what) {
  // Beyond this, squared distances overflow.
  constexpr float kLargestSquare = 1e36F;
  for (size_t row = 0; row < rows.rows(); ++row) {
    require(kernels::dot(rows[row], rows[row]) < kLargestSquare, "row {} of the {} is not finite, or too large", row,
            what);
  }
}

size_t widest_axis(ConstView leading, std::span<const size_t> rows) {
  const Matrix sample = transposed(gather(leading, evenly_spaced(rows, 64)));
  std::vector<double> spreads(sample.rows());
  for (size_t axis = 0; axis < spreads.size(); ++axis) spreads[axis] = standard_deviation(sample[axis]);
  return argmax(spreads);
}

// Queries with nearby homes need the same leaves, so they are searched together.
void order_by_home(std::span<const size_t> homes, std::vector<size_t>& order) {
  order.resize(homes.size());
  for (size_t row = 0; row < homes.size(); ++row) order[row] = homes[row] << 32 | row;
  std::ranges::sort(order);
  for (size_t& key : order) key &= 0xffffffff;
}

}  // namespace

NeighborIndex::NeighborIndex(Matrix references)
    : references_(std::move(references)), stages_(stages_for(references_.columns())) {
  const size_t columns = references_.columns();
  require(!references_.empty() && columns > 0 && references_.rows() <= kMaxRows, "cannot index {} rows of {} values",
          references_.rows(), columns);
  require_measurable(references_, "bank");
  rows_ = all_rows(references_.rows());
  const Matrix sample = gather(references_, evenly_spaced(rows_, kAxesSample));
  mean_ = mean_row(sample);
  if (columns <= kMostRotatedColumns && references_.rows() >= 8 * columns) axes_ = principal_axes(sample).axes;
  margin_ = rounding_margin(columns, !axes_.empty());

  Matrix leading(references_.rows(), std::min(kTreeAxes, columns));
  parallel_chunks(references_.rows(), 192, [&](size_t begin, size_t end) {
    thread_local Matrix centred;
    rotate(references_.slice(begin, end), leading.slice(begin, end), centred);
  });
  const size_t leaves = chunk_count(references_.rows(), kLeafSize);
  splits_.resize(leaves);
  split(leading, 0, leaves);
  leaves_.resize(leaves, (1 + columns + stages_.size()) * kLeafSize);
  box_low_.resize(leading.columns(), leaves);
  box_high_.resize(leading.columns(), leaves);
  parallel_chunks(leaves, 16, [&](size_t begin, size_t end) {
    for (size_t leaf = begin; leaf < end; ++leaf) fill_leaf(leaf);
  });
}

size_t NeighborIndex::memory_bytes() const {
  return (references_.values().size() + leaves_.values().size()) * sizeof(float);
}

// Gives as many leading coordinates as `rotated` has columns.
void NeighborIndex::rotate(ConstView rows, View rotated, Matrix& centred) const {
  if (!axes_.empty()) {
    project(rows, mean_[0], axes_, rotated, centred);
    return;
  }
  for (size_t row = 0; row < rows.rows(); ++row) {
    for (size_t c = 0; c < rotated.columns(); ++c) rotated[row][c] = rows[row][c] - mean_[0][c];
  }
}

// Lays a rotated row out as the screening kernel reads it, and returns its squared length.
float NeighborIndex::write_steps(std::span<const float> rotated, float* steps) const {
  float later = 0;
  size_t end = rotated.size();
  for (size_t stage = stages_.size(); stage-- > 0; end -= stages_[stage]) {
    const std::span<const float> coordinates = rotated.subspan(end - stages_[stage], stages_[stage]);
    *std::ranges::copy(coordinates, steps + end - coordinates.size() + stage).out = std::sqrt(later);
    later += kernels::dot(coordinates, coordinates);
  }
  return later;
}

void NeighborIndex::split(ConstView leading, size_t first_leaf, size_t end_leaf) {
  if (end_leaf - first_leaf < 2) return;
  const size_t middle_leaf = (first_leaf + end_leaf) / 2;
  const size_t begin = first_leaf * kLeafSize;
  const std::span<size_t> rows = std::span(rows_).subspan(begin, std::min(end_leaf * kLeafSize, rows_.size()) - begin);
  const size_t axis = widest_axis(leading, rows);
  std::vector<std::pair<float, std::uint32_t>> keyed(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) keyed[i] = {leading[rows[i]][axis], static_cast<std::uint32_t>(rows[i])};
  const auto middle = keyed.begin() + static_cast<std::ptrdiff_t>(middle_leaf * kLeafSize - begin);
  std::nth_element(keyed.begin(), middle, keyed.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  splits_[middle_leaf] = {axis, middle->first};
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = keyed[i].second;
  parallel_for(2, [&](size_t side) {
    split(leading, side == 0 ? first_leaf : middle_leaf, side == 0 ? middle_leaf : end_leaf);
  });
}

void NeighborIndex::fill_leaf(size_t leaf) {
  thread_local Matrix points;
  thread_local Scratch scratch;
  // The last leaf is filled up with copies of its last row, which the search passes over.
  points.resize(kLeafSize, references_.columns());
  for (size_t i = 0; i < kLeafSize; ++i) {
    std::ranges::copy(references_[rows_[std::min(leaf * kLeafSize + i, rows_.size() - 1)]], points[i].begin());
  }
  scratch.rotated.resize(kLeafSize, references_.columns());
  rotate(points, scratch.rotated, scratch.centred);
  scratch.steps.resize(kLeafSize, leaves_.columns() / kLeafSize);
  for (size_t i = 0; i < kLeafSize; ++i) {
    scratch.steps[i][0] = -(1 - margin_) * write_steps(scratch.rotated[i], &scratch.steps[i][1]) / 2;
  }
  transpose(scratch.steps, leaves_[leaf].data(), kLeafSize);
  for (size_t axis = 0; axis < box_low_.rows(); ++axis) {
    const auto [low, high] = std::ranges::minmax(leaves_[leaf].subspan((1 + axis) * kLeafSize, kLeafSize));
    box_low_[axis][leaf] = low;
    box_high_[axis][leaf] = high;
  }
}

size_t NeighborIndex::home_leaf(std::span<const float> rotated) const {
  size_t first = 0;
  size_t end = splits_.size();
  while (end - first > 1) {
    const size_t middle = (first + end) / 2;
    (rotated[splits_[middle].axis] < splits_[middle].value ? end : first) = middle;
  }
  return first;
}

void NeighborIndex::find_homes(ConstView queries, std::span<size_t> homes, Scratch& scratch) const {
  for (size_t begin = 0; begin < queries.rows(); begin += kGroupRows) {
    const size_t end = std::min(begin + kGroupRows, queries.rows());
    scratch.rotated.resize(end - begin, box_low_.rows());
    rotate(queries.slice(begin, end), scratch.rotated, scratch.centred);
    for (size_t row = begin; row < end; ++row) homes[row] = home_leaf(scratch.rotated[row - begin]);
  }
}

void NeighborIndex::search(ConstView queries, size_t k, Exclusion exclusion, std::span<Neighbor> found,
                           Scratch& scratch) const {
  scratch.query_homes.resize(queries.rows());
  if (queries.rows() > 1) find_homes(queries, scratch.query_homes, scratch);
  order_by_home(scratch.query_homes, scratch.order);
  for (size_t begin = 0; begin < queries.rows(); begin += kGroupRows) {
    const auto members = std::span(scratch.order).subspan(begin, std::min(kGroupRows, queries.rows() - begin));
    GroupSearch(*this, queries, members, exclusion, {found.data(), queries.rows(), k}, scratch).run();
  }
}

std::vector<Neighbor> NeighborIndex::search(ConstView queries, size_t k, Exclusion exclusion) const {
  require(queries.columns() == references_.columns(), "the queries have {} values a row, and the bank has {}",
          queries.columns(), references_.columns());
  require(k >= 1 && k <= references_.rows(), "cannot find k = {} neighbours among n = {} rows", k, references_.rows());
  require_measurable(queries, "queries");
  std::vector<size_t> homes(queries.rows());
  parallel_chunks(queries.rows(), 8 * kGroupRows, [&](size_t begin, size_t end) {
    Scratch scratch;
    find_homes(queries.slice(begin, end), std::span(homes).subspan(begin, end - begin), scratch);
  });
  std::vector<size_t> order;
  order_by_home(homes, order);
  std::vector<Neighbor> found(queries.rows() * k);
  parallel_chunks(order.size(), kGroupRows, [&](size_t begin, size_t end) {
    thread_local Scratch scratch;
    const auto members = std::span(order).subspan(begin, end - begin);
    GroupSearch(*this, queries, members, exclusion, {found.data(), queries.rows(), k}, scratch).run();
  });
  require(std::ranges::all_of(found, [](const Neighbor& neighbor) { return std::isfinite(neighbor.distance); }),
          "cannot find k = {} neighbours among n = {} rows once a row's own are left out", k, references_.rows());
  return found;
}

}  // namespace hrrp
