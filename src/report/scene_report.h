#pragma once

#include "experiment/breakdown.h"
#include "experiment/scene_outcomes.h"
#include "report/document.h"

namespace hrrp::report {

/// The answer, and a table of rates for each breakdown.
Document describe_scenes(const SceneOutcomes& outcomes, std::span<const Breakdown> breakdowns);

/// The rate against each breakdown, and how the model takes a few of the scenes apart.
void add_scene_figures(const TrainedModel& model, const Dataset& data, const SceneOutcomes& outcomes,
                       std::span<const Breakdown> breakdowns, Document& document);
void add_scene_examples(const TrainedModel& model, const Dataset& data, Document& document);

}  // namespace hrrp::report
