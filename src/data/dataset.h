#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/matrix.h"
#include "data/labels.h"
#include "data/profile_batch.h"
#include "signal/decoder.h"

namespace hrrp {

/// A true target of a test scene: the centre and size of its box, in metres.
struct TrueTarget {
  size_t row = 0;
  std::string label;
  double range_m = 0;
  double cross_range_m = 0;
  double length_m = 0;
  double width_m = 0;
};

/// What the labels were before they became names, so that they can be given back as they came.
enum class LabelType : std::uint8_t { inferred, text, integer, real, boolean };

/// What a model must know of its data to read more of it.
struct DataFormat {
  Encoding encoding;
  Geometry stored;    ///< A row as given, with a channel for each chirp.
  Grid grid;          ///< After the transform.
  Geometry geometry;  ///< After the gate.
  std::string axes;   ///< As --axes named them, if it did.
  LabelType label_type = LabelType::inferred;

  /// How far the gate moves the first cell.
  double gate_m() const { return static_cast<double>(encoding.gate.value_or(Gate{}).begin) * grid.cell_m; }
};

/// Profiles as linear amplitudes along range, with all that is known of each row.
struct Dataset {
  DataFormat format;
  Matrix amplitudes;
  Matrix complex_cells;  ///< As pairs of floats, where the phase was asked for and every row has it.
  Labels labels;
  Labels groups;
  /// Where each row came from. Rows in a file are counted from 0.
  Labels files;
  std::vector<size_t> file_rows;
  bool one_profile_a_file = false;
  /// Other values of each row. range_m, slope and noise_power are here too.
  std::map<std::string, Column> columns;

  /// Monopulse data only: complex cells as pairs of floats. From recorded angles, diff = angle x sum and slope = 1.
  Matrix sum;
  Matrix diff;
  bool angle_only = false;
  bool has_true_targets = false;
  std::vector<TrueTarget> true_targets;  ///< In order of row.

  /// Rows with no labels, groups or files.
  static Dataset from_amplitudes(Matrix amplitudes, Geometry geometry);

  size_t rows() const { return amplitudes.rows(); }
  ProfileBatch profiles() const { return {amplitudes, complex_cells}; }
  bool is_monopulse() const { return sum.columns() > 0; }
  void append(const Dataset& other);
  Dataset select(std::span<const size_t> rows) const;
  /// As `select` for rising rows, without a second copy of the profiles.
  void keep(std::span<const size_t> rows);
  /// Of the values, the labels, the groups, and all that scenes have besides.
  std::uint64_t hash() const;
};

}  // namespace hrrp
