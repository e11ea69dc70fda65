#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/dataset.h"
#include "formats/source.h"

namespace hrrp {

/// How files become a data set. Whatever is left empty is inferred.
struct ReadOptions {
  std::string profiles;       ///< The variable that holds them.
  std::string labels;         ///< A variable, a file, or folder, filename, variable, first, last, one-hot:N or none.
  std::string label_pattern;  ///< A regular expression; its first group, in the file's name, is the class.
  std::string groups;         ///< A variable, or file, folder or none.
  std::string axes;           ///< Such as "cells,rows" or "rows,channels,cells".
  size_t channels = 0;        ///< How many lie side by side in a row.
  std::vector<std::string> where;

  std::optional<Scale> scale;
  double db_per_count = 1;
  std::optional<Domain> domain;
  std::optional<Gate> gate;
  std::string background;                   ///< A file or folder, or frame.
  std::optional<Source> background_arrays;  ///< Read in place of that file.
  std::string antennas;                     ///< Such as "0,1".
  std::optional<double> spacing;
  std::optional<double> cell_m;
  std::optional<double> range_m;
  std::optional<double> slope;

  bool needs_labels = false;
  bool wants_labels = true;  ///< False leaves out labels that are there, and looks for no others.
  bool keeps_phase = false;
  bool wants_angles = true;  ///< False reads monopulse data as plain profiles.
  /// The format of a model's training data, which this data must match.
  std::optional<DataFormat> model;

  bool names_background_file() const { return !background.empty() && background != "frame"; }
  /// All of it but what only the data tells: the chirps, and the values of a background.
  Encoding encoding() const;
};

/// A model's own encoding holds. Throws for an option that does more than repeat it, or replace its background.
ReadOptions with_model_encoding(ReadOptions options);

}  // namespace hrrp
