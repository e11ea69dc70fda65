#include "profiles/combiner.h"

#include <fmt/format.h>

#include "core/statistics.h"
#include "kernels/likelihood.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

constexpr std::array<std::pair<std::string_view, double ClassLift::*>, 4> kLiftKeys{
    {{"lifts/always", &ClassLift::always},
     {"lifts/start", &ClassLift::start},
     {"lifts/end", &ClassLift::end},
     {"lifts/in_tail", &ClassLift::in_tail}}};

Combiner::Term load_term(const BundleReader& bundle) {
  const double weight = bundle.number("novelty_weight");
  return {weight, weight == 0 ? ScoreNormalization() : ScoreNormalization(bundle.section("normalization"))};
}

void save_term(const Combiner::Term& term, const BundleWriter& bundle) {
  bundle.number("novelty_weight", term.weight);
  if (term.weight != 0) term.normalization.save(bundle.section("normalization"));
}

}  // namespace

Combiner Combiner::load(const BundleReader& bundle, size_t parts, size_t classes) {
  Combiner combiner{.margin = load_term(bundle.section("margin")),
                    .lifts = std::vector<ClassLift>(classes),
                    .sharpness = bundle.number("sharpness")};
  for (const auto& [key, member] : kLiftKeys) {
    for (size_t c = 0; const double value : bundle.numbers(key, classes)) combiner.lifts[c++].*member = value;
  }
  for (size_t i = 0; i < parts; ++i) {
    const BundleReader own = bundle.section(fmt::format("part{}", i));
    combiner.parts.push_back({own.number("class_weight"), load_term(own), own.flag("at_chosen_class")});
  }
  return combiner;
}

void Combiner::save(const BundleWriter& bundle) const {
  save_term(margin, bundle.section("margin"));
  bundle.number("sharpness", sharpness);
  for (const auto& [key, member] : kLiftKeys) {
    std::vector<double> values;
    for (const ClassLift& lift : lifts) values.push_back(lift.*member);
    bundle.numbers(key, values);
  }
  for (size_t i = 0; i < parts.size(); ++i) {
    const BundleWriter own = bundle.section(fmt::format("part{}", i));
    own.number("class_weight", parts[i].of_classes);
    own.flag("at_chosen_class", parts[i].at_chosen_class);
    save_term(parts[i].novelty, own);
  }
}

void Combiner::write_logits(const Evidence& evidence, size_t row, std::span<float> logits) const {
  std::ranges::fill(logits, 0.0F);
  for (size_t i = 0; i < parts.size(); ++i)
    kernels::add_scaled(evidence.parts[i].classes[row], static_cast<float>(parts[i].of_classes), logits);
}

void Combiner::combine(const Evidence& evidence, size_t row, std::span<const float> logits, Assessment& result) const {
  result.nearest = argmax(logits);
  double score = margin.of(negative_margin(logits), evidence.covariates[row]);
  for (size_t i = 0; i < parts.size(); ++i)
    score += parts[i].novelty.of(parts[i].novelty_in(evidence.parts[i], row, result.nearest), evidence.covariates[row]);
  result.score = lifts[result.nearest].applied_to(score);
}

void Combiner::to_probabilities(std::span<float> logits) const {
  const float top = std::ranges::max(logits);
  for (float& logit : logits) logit = static_cast<float>(sharpness) * (logit - top);
  kernels::exponentiate(logits);
  kernels::scale(logits, 1 / kernels::sum(logits), logits);
}

double negative_margin(std::span<const float> logits) {
  if (logits.size() < 2) return 0;
  float first = -HUGE_VALF;
  float second = -HUGE_VALF;
  for (const float logit : logits) {
    second = std::max(second, std::min(first, logit));
    first = std::max(first, logit);
  }
  return second - first;
}

}  // namespace hrrp
