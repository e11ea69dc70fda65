#include "experiment/tsne.h"

#include <cmath>
#include <map>

#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/embedding.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "neighbors/neighbor_index.h"
#include "neighbors/principal_axes.h"

namespace hrrp {
namespace {

constexpr size_t kLinksPerRow = 90;
constexpr int kSteps = 750;
constexpr int kExaggeratedSteps = 250;

using Links = std::vector<std::pair<size_t, float>>;

// Gaussian weights that sum to 1, with the width at which the perplexity is a third of the neighbours.
std::vector<double> weights_of(std::span<const Neighbor> neighbors) {
  const auto nearest = square<double>(neighbors.front().distance);
  const double spread = square<double>(neighbors.back().distance) - nearest + 1e-30;
  std::vector<double> weights(neighbors.size());
  double log_precision = 0;
  for (int halving = 0; halving < 20; ++halving) {
    double total = 0;
    for (size_t i = 0; i < weights.size(); ++i) {
      total += weights[i] =
          std::exp(std::exp(log_precision) * (nearest - square<double>(neighbors[i].distance)) / spread);
    }
    double entropy = 0;
    for (double& weight : weights) {
      weight /= total;
      entropy -= weight * std::log(weight + 1e-300);
    }
    log_precision += std::ldexp(std::exp(entropy) > share(weights.size(), 3) ? 8 : -8, -halving);
  }
  return weights;
}

std::vector<Links> affinities(ConstView rows) {
  const std::vector<size_t> tags = all_rows(rows.rows());
  const size_t k = std::min(kLinksPerRow, rows.rows() - 1);
  const std::vector<Neighbor> found = NeighborIndex(Matrix(rows)).search(rows, k, {tags, tags});
  std::vector<std::vector<double>> weights(rows.rows());
  parallel_for(rows.rows(), [&](size_t row) { weights[row] = weights_of(std::span(found).subspan(row * k, k)); });
  std::vector<std::map<size_t, float>> joint(rows.rows());
  for (size_t i = 0; i < found.size(); ++i) {
    const auto half = static_cast<float>(weights[i / k][i % k] * share(1, 2 * rows.rows()));
    joint[i / k][found[i].row] += half;
    joint[found[i].row][i / k] += half;
  }
  std::vector<Links> links;
  links.reserve(joint.size());
  for (const std::map<size_t, float>& row : joint) links.emplace_back(row.begin(), row.end());
  return links;
}

Matrix starting_places(ConstView rows) {
  Matrix places(rows.rows(), 2);
  Matrix centred;
  project(rows, mean_row(rows)[0], leading_subspace(rows, 2), places, centred);
  kernels::scale(places.values(), 1e-4F / static_cast<float>(standard_deviation(places.values()) + 1e-20),
                 places.values());
  return transposed(places);
}

}  // namespace

Matrix tsne(ConstView rows) {
  const size_t count = rows.rows();
  if (count < 4) return {count, 2, 0};
  const std::vector<Links> links = affinities(rows);
  Matrix places = starting_places(rows);
  Matrix pulls(2, count);
  Matrix pushes(3, count);
  Matrix moves(2, count, 0);
  Matrix gains(2, count, 1);
  const float rate = 4 * std::max(static_cast<float>(count) / 48, 50.0F);
  for (int step = 0; step < kSteps; ++step) {
    parallel_chunks(count, 128, [&](size_t begin, size_t end) {
      const std::span<const float> xs = places[0];
      const std::span<const float> ys = places[1];
      for (size_t i = begin; i < end; ++i) {
        const kernels::Repulsion push = kernels::repulsion(xs[i], ys[i], xs, ys);
        float pull_x = 0;
        float pull_y = 0;
        for (const auto& [j, affinity] : links[i]) {
          const float weight = affinity / (1 + square(xs[i] - xs[j]) + square(ys[i] - ys[j]));
          pull_x += weight * (xs[i] - xs[j]);
          pull_y += weight * (ys[i] - ys[j]);
        }
        std::tie(pulls[0][i], pulls[1][i]) = std::pair(pull_x, pull_y);
        std::tie(pushes[0][i], pushes[1][i], pushes[2][i]) = std::tuple(push.x, push.y, push.weight - 1);
      }
    });
    const float total = kernels::sum(pushes[2]);
    const bool early = step < kExaggeratedSteps;
    for (size_t i = 0; i < 2 * count; ++i) {
      const float gradient = (early ? 12.0F : 1.0F) * pulls.values()[i] - pushes.values()[i] / total;
      float& gain = gains.values()[i];
      float& move = moves.values()[i];
      gain = std::max(gradient * move < 0 ? gain + 0.2F : 0.8F * gain, 0.01F);
      move = (early ? 0.5F : 0.8F) * move - rate * gain * gradient;
      places.values()[i] += move;
    }
  }
  return transposed(places);
}

}  // namespace hrrp
