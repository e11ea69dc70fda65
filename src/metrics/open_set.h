// Metrics of open-set recognition. Every score is larger for "more unknown".
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace hrrp::metrics {

using Scores = std::span<const double>;

/// The share of (known, unknown) pairs in which the known scores lower; a tie counts a half.
double auroc(Scores known, Scores unknown);

/// As AUROC, but pairs with a misclassified known count 0. `correct` has the scores of the others.
double oscr(Scores correct, std::size_t known_count, Scores unknown);

/// The two meanings of "FPR at 95% TPR".
double unknowns_accepted_at_95(Scores known, Scores unknown);
double knowns_rejected_at_95(Scores known, Scores unknown);

/// 1 - sqrt(2 K / (K + test classes)), where the test classes include the K known ones.
double openness(std::size_t known_classes, std::size_t test_classes);

/// The mean F1 over the classes that occur in the truth or the predictions. Codes are below `classes`, and
/// "unknown" is one of them. One class may be `left_out` of the mean.
double macro_f1(std::span<const std::size_t> truth, std::span<const std::size_t> predicted, std::size_t classes,
                std::optional<std::size_t> left_out = {});

}  // namespace hrrp::metrics
