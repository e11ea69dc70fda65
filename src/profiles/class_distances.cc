#include "profiles/class_distances.h"

#include <algorithm>
#include <cmath>

#include "kernels/product.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"

namespace hrrp {

ClassDistances::ClassDistances(ConstView points, std::span<const size_t> labels, size_t classes)
    : columns_(transposed(points)), half_lengths_(1, points.rows()) {
  for (size_t row = 0; row < points.rows(); ++row) half_lengths_[0][row] = -kernels::dot(points[row], points[row]) / 2;
  for (size_t c = 0; c < classes; ++c)
    class_ends_.push_back(static_cast<size_t>(std::ranges::upper_bound(labels, c) - labels.begin()));
}

void ClassDistances::write_evidence(ConstView queries, std::span<const float> extra, View classes,
                                    Matrix& scratch) const {
  constexpr size_t kQueriesTogether = 24;
  // |q|^2 - 2 q.p + |p|^2 loses about this much of |q|^2 to rounding.
  constexpr float kRounding = 1e-6F;
  for (size_t first = 0; first < queries.rows(); first += kQueriesTogether) {
    const ConstView some = queries.slice(first, std::min(first + kQueriesTogether, queries.rows()));
    scratch.resize(some.rows(), columns_.columns());
    kernels::multiply(some, columns_, scratch, half_lengths_.data());
    for (size_t i = 0; i < some.rows(); ++i) {
      const float length = kernels::dot(some[i], some[i]);
      const std::span<float> evidence = classes[first + i];
      for (size_t c = 0, begin = 0; c < evidence.size(); begin = class_ends_[c++]) {
        evidence[c] = HUGE_VALF;
        if (begin == class_ends_[c]) continue;
        const float closeness = kernels::finite_maximum(scratch[i].subspan(begin, class_ends_[c] - begin));
        evidence[c] = -std::log(std::max(length - 2 * closeness, kRounding * length) + extra[first + i] + 1e-20F);
      }
      std::ranges::replace(evidence, HUGE_VALF, std::ranges::min(evidence));
    }
  }
}

}  // namespace hrrp
