// How much each part counts, from its evidence on held-out rows.
#pragma once

#include "calibration/stacking.h"
#include "profiles/cross_validation.h"

namespace hrrp {

/// Stacks the class evidence of the listed parts.
Stack stack_parts(const CrossValidation& validation, std::span<const size_t> places);

/// The log loss of their stack once its probabilities are calibrated. The ridge alone would favour more parts.
double calibrated_loss(const CrossValidation& validation, std::span<const size_t> places);

/// Of a part's class evidence alone.
double error_rate(const CrossValidation& validation, size_t place);

/// 1 - the AUROC of a part's distance on held-out rows, against the same rows with their class left out.
double novelty_shortfall(const CrossValidation& validation, size_t place);

/// How far synthetic outliers can be told from real profiles by matching, from 0 to 1.
double trust_in_outliers(const Matching& matching);

/// The weight of each part's novelty. Those of the distances add up to 1.
std::vector<double> novelty_weights(const CrossValidation& validation);

Combiner fit_combiner(const CrossValidation& validation);

/// The factor on held-out logits that gives the least log loss.
double fit_sharpness(ConstView logits, std::span<const size_t> labels);

}  // namespace hrrp
