#include "nn/loss.h"

#include <array>
#include <cmath>

#include "core/statistics.h"
#include "core/table.h"
#include "nn/prototype_loss.h"
#include "nn/ring_loss.h"
#include "nn/softmax_loss.h"

namespace hrrp::nn {
namespace {

struct LossEntry {
  std::string_view name;
  std::unique_ptr<Loss> (*make)(size_t features, size_t classes, Random& random);
};

template <class Kind, auto... Variant>
std::unique_ptr<Loss> make(size_t features, size_t classes, Random& random) {
  return std::make_unique<Kind>(Variant..., features, classes, random);
}

constexpr std::array kLosses{
    LossEntry{"softmax", make<SoftmaxLoss>},
    LossEntry{"ring", make<RingLoss>},
    LossEntry{"gcpl", make<PrototypeLoss, PrototypeLoss::Kind::gcpl>},
    LossEntry{"rpl", make<PrototypeLoss, PrototypeLoss::Kind::rpl>},
    LossEntry{"arpl", make<PrototypeLoss, PrototypeLoss::Kind::arpl>},
};

}  // namespace

double cross_entropy(std::span<const float> scores, size_t label, double weight, std::span<float> gradient) {
  const double total = log_sum_exp(scores);
  for (size_t c = 0; c < scores.size(); ++c) {
    gradient[c] = static_cast<float>(weight * (std::exp(scores[c] - total) - (c == label ? 1 : 0)));
  }
  return total - scores[label];
}

std::vector<std::string> loss_names() { return names_in(kLosses); }

std::unique_ptr<Loss> make_loss(std::string_view name, size_t features, size_t classes, Random& random) {
  return find_named(kLosses, name, "loss").make(features, classes, random);
}

}  // namespace hrrp::nn
