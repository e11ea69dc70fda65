#include "scores/evm_score.h"

#include <bit>
#include <numbers>
#include <queue>

#include "core/error.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "data/labels.h"
#include "kernels/product.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "neighbors/principal_axes.h"
#include "scores/weibull.h"

namespace hrrp {
namespace {

constexpr size_t kTail = 50;
constexpr size_t kBest = 4;
// Covering takes time and memory in the square of a class's rows, so larger classes are thinned evenly.
constexpr size_t kMostRows = 20'000;

using Bits = std::vector<std::uint64_t>;

// For each row, the rows to which it gives a psi of 0.5 or more.
std::vector<Bits> covers_of(Matrix rows, std::span<const Weibull> fits) {
  const Matrix centre = mean_row(rows);
  Matrix bias(1, rows.rows());
  for (size_t row = 0; row < rows.rows(); ++row) {
    kernels::add_scaled(centre[0], -1, rows[row]);
    bias[0][row] = -kernels::dot(rows[row], rows[row]) / 2;
  }
  const Matrix columns = transposed(rows);
  std::vector<Bits> covers(rows.rows(), Bits(chunk_count(rows.rows(), 64)));
  parallel_chunks(rows.rows(), 48, [&](size_t begin, size_t end) {
    Matrix closeness(end - begin, rows.rows());
    kernels::multiply(rows.slice(begin, end), columns, closeness, bias.data());
    for (size_t row = begin; row < end; ++row) {
      const auto least = static_cast<float>(
          -bias[0][row] - square(fits[row].scale * std::pow(std::numbers::ln2, 1 / fits[row].shape)) / 2);
      closeness[row - begin][row] = HUGE_VALF;
      for (size_t word = 0; word < covers[row].size(); ++word) {
        std::uint64_t bits = 0;
        for (size_t other = std::min(64 * word + 64, rows.rows()); other-- > 64 * word;)
          bits = 2 * bits + (closeness[row - begin][other] >= least ? 1 : 0);
        covers[row][word] = bits;
      }
    }
  });
  return covers;
}

// A row's gain only falls, so it is worked out again only when it comes to the top.
std::vector<size_t> greedy_cover(const std::vector<Bits>& covers) {
  Bits covered(covers[0].size());
  const auto gain_of = [&](size_t row) {
    size_t gain = 0;
    for (size_t word = 0; word < covered.size(); ++word)
      gain += static_cast<size_t>(std::popcount(covers[row][word] & ~covered[word]));
    return gain;
  };
  std::priority_queue<std::pair<size_t, size_t>> queue;
  for (size_t row = 0; row < covers.size(); ++row) queue.emplace(gain_of(row), row);
  std::vector<size_t> kept;
  for (size_t left = covers.size(); left > 0;) {
    const auto [promised, row] = queue.top();
    queue.pop();
    if (const size_t gain = gain_of(row); gain < promised) {
      queue.emplace(gain, row);
      continue;
    }
    kept.push_back(row);
    left -= promised;
    for (size_t word = 0; word < covered.size(); ++word) covered[word] |= covers[row][word];
  }
  return kept;
}

}  // namespace

EvmScore::EvmScore(const ScoreFitting& fitting) {
  const ConstView features = fitting.rows.features;
  const NeighborIndex index{Matrix(features)};
  for (const std::vector<size_t>& members : rows_by_code(fitting.labels, fitting.classes)) {
    const size_t label = class_ends_.size();
    const Matrix rows = gather(features, evenly_spaced(members, kMostRows));
    const size_t tail = std::clamp<size_t>(features.rows() - members.size(), 1, kTail);
    const std::vector<Neighbor> found = index.search(rows, tail, {fitting.labels, std::vector(rows.rows(), label)});
    std::vector<std::optional<Weibull>> tried(rows.rows());
    parallel_for(rows.rows(), [&](size_t row) {
      std::vector<double> margins(tail);
      for (size_t i = 0; i < tail; ++i) margins[i] = found[row * tail + i].distance / 2;
      tried[row] = Weibull::fit(margins);
    });
    std::vector<size_t> fitted;
    std::vector<Weibull> fits;
    for (size_t row = 0; row < rows.rows(); ++row) {
      if (const std::optional<Weibull>& fit = tried[row]) {
        fitted.push_back(row);
        fits.push_back(*fit);
      }
    }
    require(!fits.empty(), "the EVM needs three different distances from the class \"{}\" to the others",
            fitting.class_name(label));
    for (const size_t i : greedy_cover(covers_of(gather(rows, fitted), fits))) {
      kept_.append(rows.slice(fitted[i], fitted[i] + 1));
      shapes_.push_back(fits[i].shape);
      scales_.push_back(fits[i].scale);
    }
    class_ends_.push_back(kept_.rows());
  }
}

EvmScore::EvmScore(const BundleReader& bundle, const ScoreSizes& sizes)
    : kept_(bundle.matrix("kept", BundleReader::kAny, sizes.feature)),
      class_ends_(bundle.indices("class_ends", sizes.classes, kept_.rows() + 1)),
      shapes_(bundle.numbers("shapes", kept_.rows())),
      scales_(bundle.numbers("scales", kept_.rows())) {
  require(class_ends_[0] > 0 && std::ranges::adjacent_find(class_ends_, std::greater_equal()) == class_ends_.end(),
          "a class of its EVM has no row");
}

void EvmScore::save(const BundleWriter& bundle) const {
  bundle.matrix("kept", kept_);
  bundle.indices("class_ends", class_ends_);
  bundle.numbers("shapes", shapes_);
  bundle.numbers("scales", scales_);
}

void EvmScore::assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const {
  scratch.values.resize(kept_.rows());
  for (size_t row = 0; row < results.size(); ++row) {
    for (size_t i = 0; i < kept_.rows(); ++i) {
      scratch.values[i] =
          -Weibull{shapes_[i], scales_[i]}.hazard(std::sqrt(kernels::squared_distance(batch.features[row], kept_[i])));
    }
    results[row].score = HUGE_VAL;
    for (size_t c = 0, begin = 0; c < class_ends_.size(); begin = class_ends_[c++]) {
      const std::span<double> logs = std::span(scratch.values).subspan(begin, class_ends_[c] - begin);
      const std::span<double> best = logs.first(std::min(kBest, logs.size()));
      std::ranges::partial_sort(logs, best.end(), std::greater());
      // While psi is near 1, its logarithm is kept from rounding to 0.
      double deficit = 0;
      for (const double log : best) deficit += std::expm1(log - best[0]) / static_cast<double>(best.size());
      const double score = std::log1p(-best[0] - std::log1p(deficit));
      if (score < results[row].score) std::tie(results[row].score, results[row].nearest) = std::pair(score, c);
    }
  }
}

}  // namespace hrrp
