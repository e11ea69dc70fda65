// Which axes of an array are its rows, chirps, channels and cells.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "archive/archive.h"
#include "data/dataset.h"

namespace hrrp {

class Arrangement {
 public:
  /// `axes` is a list such as "rows,channels,cells", for all the axes or for those longer than 1.
  /// Several axes may be rows, chirps or channels.
  Arrangement(const Shape& shape, std::string_view axes);

  size_t rows() const { return rows_; }
  size_t chirps() const { return chirps_; }
  size_t channels() const { return channels_; }
  /// The values in a row.
  size_t width() const { return width_; }

  /// Rows `begin` to `end`, as rows x width. One that is not stored row by row is read whole, into `whole`.
  Array read(Archive& archive, const Variable& variable, size_t begin, size_t end, std::optional<Array>& whole) const;

 private:
  std::vector<size_t> order_;
  size_t rows_ = 1;
  size_t chirps_ = 1;
  size_t channels_ = 1;
  size_t width_ = 1;
  bool row_by_row_ = false;
};

/// What is known of an array of profiles before its values are read.
struct AxesEvidence {
  Variable variable;
  std::vector<size_t> label_counts;  ///< The lengths of the vectors beside it that are likely to have a value a row.
  size_t expected_width = 0;         ///< A model's, or 0.
};

/// The axes where the shape and the evidence decide them. Throws if it has three or more and they do not.
std::optional<std::string> evident_axes(const AxesEvidence& evidence);

/// A model's axes, or those with or without the rows, if they give an array of this shape the model's channels and
/// cells.
std::optional<std::string> remembered_axes(const Shape& shape, const DataFormat& format);

/// For matrices of several sizes: the axis whose length they all share is the cells.
std::optional<std::string> axes_from_sizes(std::span<const Shape> shapes);

/// Positive if the matrix looks like profiles in rows, negative if in columns. An echo has its place in range, so
/// the mean over profiles varies more, from cell to cell, than the mean over cells does from profile to profile.
double evidence_for_rows(Array matrix);

inline constexpr std::string_view kInRows = "rows,cells";
inline constexpr std::string_view kInColumns = "cells,rows";

}  // namespace hrrp
