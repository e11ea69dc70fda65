#pragma once

#include "data/dataset.h"
#include "report/document.h"
#include "signal/preprocessing.h"

namespace hrrp::report {

struct ClassRows {
  std::string name;
  std::vector<size_t> rows;
  std::vector<size_t> valid;  ///< Those of the rows that are profiles.
};

/// In natural order, and then the rows with no label.
std::vector<ClassRows> classes_of(const Dataset& data);

Axis range_axis(const Grid& grid);
/// Adds a profile in the units of that axis. Where it has more than `most_points` cells, runs of them give their peak.
void add_cells(std::span<const float> cells, const Grid& grid, size_t most_points, Series& series);

/// Each class's mean profile and its spread: a figure for each channel.
void add_class_means(const Dataset& data, Document& document);
/// How far the level and the shape of each recording are from those of its class. Nothing without recordings.
void add_recording_differences(const Dataset& data, Document& document);
/// A profile of each of the first classes, before and after preprocessing.
void add_example_profiles(const Dataset& data, const Preprocessor& preprocessor, Document& document);

}  // namespace hrrp::report
