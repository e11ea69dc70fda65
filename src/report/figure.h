#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/table.h"

namespace hrrp::report {

/// A trace is a thin line that is never dashed, for a profile. A band is the area that its points enclose.
enum class Mark : std::uint8_t { line, line_and_points, points, rings, bars, trace, band };

struct Series {
  std::string label;  ///< Left out of the legend if empty.
  Mark mark = Mark::line;
  /// Its place in the palette, which varies colour, dashes and marker. None is grey.
  std::optional<std::size_t> style;
  std::vector<double> x;  ///< For bars, their edges: one more than `y`.
  std::vector<double> y;
  std::string name_in_table;  ///< For one with no label. Without either, it has the name of the one before.

  void add(double at, double value) {
    x.push_back(at);
    y.push_back(value);
  }
  /// The band between two curves.
  static Series between(const Series& low, const Series& high, std::string name_in_table);
};

/// A range for an axis.
inline constexpr std::pair<double, double> kNotNegative{0, HUGE_VAL};

struct Axis {
  std::string label;  ///< With its unit.
  /// The axis fits the data, but does not pass these.
  std::optional<std::pair<double, double>> range;
  std::vector<std::string> categories;  ///< In place of the numbers 0, 1, ...
  bool has_ticks = true;
  bool is_logarithmic = false;
};

/// A text at a point, or a vertical line with its name if there is no `y`.
struct Note {
  std::string text;
  double x = 0;
  std::optional<double> y;
};

// Each kind of figure is one column of a journal wide, or the whole page if `is_wide`.

struct Chart {
  std::string name;  ///< Of its files.
  std::string caption;
  Axis x;
  Axis y;
  std::vector<Series> series;
  std::vector<Note> notes;

  bool is_wide() const;
  std::string svg() const;
  Table points() const;
};

/// Small plots in rows, with the same axes. The legend is that of the first.
struct Panels {
  struct Panel {
    std::string title;
    std::vector<Series> series;
  };

  std::string name;
  std::string caption;
  Axis x;
  Axis y;
  std::size_t columns = 1;
  std::vector<Panel> panels;

  bool is_wide() const { return columns > 1; }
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

  bool is_wide() const;
  std::string svg() const;
  Table points() const;
};

}  // namespace hrrp::report
