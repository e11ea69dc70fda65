#include "nn/loss.h"

#include <array>
#include <cmath>

#include "core/statistics.h"
#include "core/table.h"
#include "nn/ring_loss.h"
#include "nn/softmax_loss.h"

namespace hrrp::nn {
namespace {

struct LossEntry {
  std::string_view name;
  std::unique_ptr<Loss> (*make)(size_t features, size_t classes, Random& random);
};

template <class Kind>
std::unique_ptr<Loss> make(size_t features, size_t classes, Random& random) {
  return std::make_unique<Kind>(features, classes, random);
}

constexpr std::array kLosses{
    LossEntry{"softmax", make<SoftmaxLoss>},
    LossEntry{"ring", make<RingLoss>},
};

}  // namespace

double cross_entropy(std::span<const float> scores, size_t label, double weight, std::span<float> gradient) {
  const double total = log_sum_exp(scores);
  const double even_target = label == kNoClass ? share(1, scores.size()) : 0;
  double loss = total;
  for (size_t c = 0; c < scores.size(); ++c) {
    const double target = c == label ? 1 : even_target;
    loss -= target * scores[c];
    gradient[c] = static_cast<float>(weight * (std::exp(scores[c] - total) - target));
  }
  return loss;
}

std::vector<std::string> loss_names() { return names_in(kLosses); }

std::unique_ptr<Loss> make_loss(std::string_view name, size_t features, size_t classes, Random& random) {
  return find_named(kLosses, name, "loss").make(features, classes, random);
}

}  // namespace hrrp::nn
