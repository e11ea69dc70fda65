#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/table.h"

namespace hrrp::report {

enum class Mark : std::uint8_t { line, line_and_points, points, rings, bars };

struct Series {
  std::string label;  ///< Left out of the legend if empty.
  Mark mark = Mark::line;
  /// Its place in the palette, which varies colour, dashes and shape. None is grey.
  std::optional<std::size_t> style;
  std::vector<double> x;  ///< For bars, their edges: one more than `y`.
  std::vector<double> y;
  std::string name_in_table;  ///< For one with no label. Without either, it has the name of the one before.

  void add(double at, double value) {
    x.push_back(at);
    y.push_back(value);
  }
};

struct Axis {
  std::string label;  ///< With its unit.
  std::optional<std::pair<double, double>> range;
  std::vector<std::string> categories;  ///< In place of the numbers 0, 1, ...
  bool has_ticks = true;
};

/// A text at a point, or a vertical line with its name if there is no `y`.
struct Note {
  std::string text;
  double x = 0;
  std::optional<double> y;
};

struct Chart {
  std::string name;  ///< Of its files.
  std::string caption;
  Axis x;
  Axis y;
  std::vector<Series> series;
  std::vector<Note> notes;

  std::string svg() const;
  Table points() const;
};

/// Shares from 0 to 1, as shades.
struct HeatMap {
  std::string name;
  std::string caption;
  Axis x;
  Axis y;
  std::vector<std::vector<double>> shares;  ///< A row for each category of `y`.

  std::string svg() const;
  Table points() const;
};

}  // namespace hrrp::report
