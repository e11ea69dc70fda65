#pragma once

#include "model/model.h"
#include "report/document.h"

// The facts that a page begins with.

namespace hrrp::report {

/// "256 cells of 0.37 m in 2 channels", and the options that they were read with.
std::string describe_format(const DataFormat& format);

/// The files of a data set and how they were read, under that name.
void add_origin(std::string name, const Dataset& data, Document& document);
/// How the model was trained, and what it is tested on.
void add_origin(const TrainedModel& model, const Dataset& test, Document& document);

}  // namespace hrrp::report
