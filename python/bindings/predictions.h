#pragma once

#include <nanobind/nanobind.h>

#include "decision/decision.h"

namespace hrrp::python {

/// Lines of predictions. Python asks for a column by its name, and only then is it made.
struct Predictions {
  std::vector<RowPrediction> lines;
  size_t classes = 0;
};

void bind_predictions(nanobind::module_& module);

}  // namespace hrrp::python
