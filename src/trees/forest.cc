#include "trees/forest.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/transpose.h"

namespace hrrp {
namespace {

constexpr size_t kNodeValues = 4;
// A split is judged on this many of its node's rows. More would pick much the same one, at a cost in step with them.
constexpr size_t kJudgingRows = 96;

class TreeGrower {
 public:
  TreeGrower(ConstView columns, std::span<const size_t> labels, Random random)
      : columns_(columns),
        labels_(labels),
        random_(random),
        features_(all_rows(columns.rows())),
        tries_(std::max<size_t>(round_to_size(std::sqrt(static_cast<double>(columns.rows()))), 1)) {}

  std::vector<float> grow() {
    struct Branch {
      std::span<size_t> rows;
      size_t parent;
      size_t side;
    };
    std::vector<size_t> rows = all_rows(labels_.size());
    random_.shuffle(rows);
    std::vector<float> nodes(kNodeValues);  // The root's parent, whose two sides are the root.
    std::vector<Branch> open{{rows, 0, 0}};
    while (!open.empty()) {
      const auto [own, parent, side] = open.back();
      open.pop_back();
      const std::optional<Split> split = best_split(own);
      const size_t node = nodes.size() / kNodeValues;
      nodes[parent * kNodeValues + 2 + side] =
          split ? static_cast<float>(node - parent) : -1 - static_cast<float>(labels_[own[0]]);
      if (!split) continue;
      nodes.insert(nodes.end(), {static_cast<float>(split->feature), split->threshold, 0, 0});
      const std::span<const float> values = columns_[split->feature];
      const size_t above =
          std::ranges::partition(own, [&](size_t row) { return values[row] <= split->threshold; }).size();
      open.push_back({own.last(above), node, 1});
      open.push_back({own.first(own.size() - above), node, 0});
    }
    nodes[3] = nodes[2];
    if (nodes.size() > kNodeValues) nodes.erase(nodes.begin(), nodes.begin() + kNodeValues);
    return nodes;
  }

 private:
  struct Split {
    size_t feature;
    float threshold;
  };

  // Takes a sample with two classes or more, sorted by class. False if the node is pure.
  bool take_sample(std::span<const size_t> rows) {
    const auto other = std::ranges::find_if(rows, [&](size_t row) { return labels_[row] != labels_[rows[0]]; });
    if (other == rows.end()) return false;
    sample_.resize(std::min(rows.size(), kJudgingRows));
    for (size_t i = 0; i < sample_.size(); ++i) sample_[i] = rows[i * rows.size() / sample_.size()];
    if (sample_.size() < rows.size()) sample_.back() = *other;
    std::ranges::sort(sample_, {}, [&](size_t row) { return std::pair(labels_[row], row); });
    class_ends_.clear();
    for (size_t i = 1; i <= sample_.size(); ++i) {
      if (i == sample_.size() || labels_[sample_[i]] != labels_[sample_[i - 1]]) class_ends_.push_back(i);
    }
    return true;
  }

  // The sum over both sides of (the sum of its classes' squared counts) / its count, which rises as the impurity falls.
  float purity(std::span<const float> values, float threshold) const {
    std::array<unsigned, 2> counts{};
    std::array<unsigned, 2> squares{};
    for (size_t begin = 0; const size_t end : class_ends_) {
      unsigned below = 0;
      for (size_t i = begin; i < end; ++i) below += values[i] <= threshold ? 1 : 0;
      const auto above = static_cast<unsigned>(end - std::exchange(begin, end)) - below;
      counts = {counts[0] + below, counts[1] + above};
      squares = {squares[0] + below * below, squares[1] + above * above};
    }
    return static_cast<float>(squares[0]) / static_cast<float>(counts[0]) +
           static_cast<float>(squares[1]) / static_cast<float>(counts[1]);
  }

  std::optional<Split> best_split(std::span<const size_t> rows) {
    if (!take_sample(rows)) return std::nullopt;
    std::optional<Split> best;
    float best_purity = 0;
    std::array<float, kJudgingRows> values;
    for (size_t drawn = 0, tried = 0; drawn < features_.size() && tried < tries_; ++drawn) {
      std::swap(features_[drawn], features_[drawn + random_.below(features_.size() - drawn)]);
      const std::span<const float> column = columns_[features_[drawn]];
      float low = HUGE_VALF;
      float high = -HUGE_VALF;
      for (size_t i = 0; i < sample_.size(); ++i) {
        values[i] = column[sample_[i]];
        low = std::min(low, values[i]);
        high = std::max(high, values[i]);
      }
      if (!(low < high)) continue;
      ++tried;
      const auto drawn_threshold = static_cast<float>(random_.uniform(low, high));
      const float threshold = drawn_threshold < high ? drawn_threshold : low;
      if (const float own = purity(values, threshold); own > best_purity) {
        best_purity = own;
        best = {features_[drawn], threshold};
      }
    }
    return best;
  }

  ConstView columns_;
  std::span<const size_t> labels_;
  Random random_;
  std::vector<size_t> features_;
  size_t tries_;
  std::vector<size_t> sample_;
  std::vector<size_t> class_ends_;
};

}  // namespace

Forest::Forest(ConstView rows, std::span<const size_t> labels, size_t trees, const Random& random) {
  const Matrix columns = transposed(rows);
  std::vector<std::vector<float>> grown(trees);
  parallel_for(trees, [&](size_t tree) { grown[tree] = TreeGrower(columns, labels, random.stream(tree)).grow(); });
  for (const std::vector<float>& nodes : grown) {
    roots_.push_back(nodes_.rows());
    nodes_.append({nodes.data(), nodes.size() / kNodeValues, kNodeValues});
  }
}

Forest::Forest(const BundleReader& bundle, size_t features, size_t classes)
    : nodes_(bundle.matrix("nodes", BundleReader::kAny, kNodeValues)),
      roots_(bundle.indices("roots", BundleReader::kAny, nodes_.rows())) {
  require(!roots_.empty(), "its forest has no tree");
  for (size_t node = 0; node < nodes_.rows(); ++node) {
    const auto is_child = [&](double child) {
      return (child >= 1 && child < static_cast<double>(nodes_.rows() - node)) ||
             (child <= -1 && -child <= static_cast<double>(classes));
    };
    const std::span<const float> own = nodes_[node];
    require(own[0] >= 0 && own[0] < static_cast<double>(features) && is_child(own[2]) && is_child(own[3]),
            "a node of its forest is not valid");
  }
}

void Forest::save(const BundleWriter& bundle) const {
  bundle.matrix("nodes", nodes_);
  bundle.indices("roots", roots_);
}

// Several trees are walked together, so that their waits for memory overlap.
void Forest::vote(std::span<const float> row, std::span<float> votes) const {
  constexpr size_t kTogether = 8;
  for (size_t first = 0; first < roots_.size(); first += kTogether) {
    std::array<const float*, kTogether> nodes{};
    size_t walking = std::min(kTogether, roots_.size() - first);
    for (size_t i = 0; i < walking; ++i) nodes[i] = nodes_[roots_[first + i]].data();
    while (walking > 0) {
      for (size_t i = 0; i < walking; ++i) {
        const float* node = nodes[i];
        const auto child = static_cast<std::ptrdiff_t>(node[row[static_cast<unsigned>(node[0])] <= node[1] ? 2 : 3]);
        if (child > 0) {
          nodes[i] += child * static_cast<std::ptrdiff_t>(kNodeValues);
        } else {
          ++votes[static_cast<size_t>(-1 - child)];
          nodes[i] = nodes[--walking];
        }
      }
    }
  }
}

}  // namespace hrrp
