#pragma once

#include "experiment/breakdown.h"
#include "experiment/evaluation.h"
#include "report/document.h"

namespace hrrp::report {

/// The answer, the metrics and the confusion table, and a table for each breakdown.
Document describe_evaluation(const Evaluation& evaluation, std::span<const Breakdown> breakdowns);

/// The figures of one model: its profiles, its curves, its scores, its confusion, its feature map and its breakdowns.
void add_evaluation_figures(const TrainedModel& model, const Dataset& data, const Evaluation& evaluation,
                            Document& document);

struct NamedCurves {
  std::string name;
  size_t style = 0;
  Curves curves;
};

/// ROC and OSCR curves, and F1 against openness and the threshold, with a line for each method.
void add_curves(std::span<const NamedCurves> methods, Document& document);

}  // namespace hrrp::report
