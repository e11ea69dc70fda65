#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "archive/archive.h"
#include "core/output_file.h"
#include "data/dataset.h"

namespace hrrp {

/// A file of data, opened when it is needed, since a folder may hold more files than can be open at once.
struct Source {
  Path path;
  std::function<std::unique_ptr<Archive>()> open;
};

/// How files become a data set. Whatever is left empty is inferred.
struct ReadOptions {
  std::string profiles;       ///< The variable that holds them.
  std::string labels;         ///< A variable, or folder, filename, variable, first, last, one-hot:N or none.
  std::string label_pattern;  ///< A regular expression; its first group, in the file's name, is the class.
  std::string groups;         ///< A variable, or file, folder or none.
  std::string axes;           ///< Such as "cells,rows" or "rows,channels,cells".
  size_t channels = 0;        ///< How many lie side by side in a row.
  std::vector<std::string> where;

  std::optional<Scale> scale;
  std::optional<Domain> domain;
  std::optional<Gate> gate;
  std::optional<double> cell_m;
  std::optional<double> range_m;
  std::optional<double> slope;

  bool needs_labels = false;
  bool keeps_phase = false;
  bool wants_angles = true;  ///< False reads monopulse data as plain profiles.
  /// The format of a model's training data, which this data must match.
  std::optional<DataFormat> model;
};

}  // namespace hrrp
