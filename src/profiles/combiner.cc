#include "profiles/combiner.h"

#include <fmt/format.h>

#include "core/statistics.h"
#include "kernels/vector.h"

namespace hrrp {

Combiner Combiner::load(const BundleReader& bundle, size_t parts, size_t classes) {
  Combiner combiner{.offsets = bundle.numbers("offsets", classes)};
  for (size_t i = 0; i < parts; ++i) {
    const BundleReader own = bundle.section(fmt::format("part{}", i));
    combiner.parts.push_back(
        {own.number("class_weight"), own.number("novelty_weight"), ScoreNormalization(own.section("normalization"))});
  }
  return combiner;
}

void Combiner::save(const BundleWriter& bundle) const {
  bundle.numbers("offsets", offsets);
  for (size_t i = 0; i < parts.size(); ++i) {
    const BundleWriter own = bundle.section(fmt::format("part{}", i));
    own.number("class_weight", parts[i].of_classes);
    own.number("novelty_weight", parts[i].of_novelty);
    parts[i].normalization.save(own.section("normalization"));
  }
}

void Combiner::combine(const Evidence& evidence, size_t row, Assessment& result, std::span<float> logits) const {
  std::ranges::fill(logits, 0.0F);
  double score = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    kernels::add_scaled(evidence.parts[i].classes[row], static_cast<float>(parts[i].of_classes), logits);
    score += parts[i].of_novelty *
             parts[i].normalization.standardize(evidence.parts[i].novelty[row], evidence.covariates[row]);
  }
  result.nearest = argmax(logits);
  result.score = score - offsets[result.nearest];
}

}  // namespace hrrp
