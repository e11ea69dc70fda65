// What charts and panels share.
#pragma once

#include "report/ruler.h"
#include "report/svg.h"

namespace hrrp::report {

/// Makes room on both rulers.
void include_series(std::span<const Series> all, Ruler& x, Ruler& y);
/// The grid, the two axes and the series, without any text.
void paint_plot(std::span<const Series> all, const Ruler& x, const Ruler& y, Svg& svg);
/// In columns from `top` down, where it hides no data. Returns its lower edge.
double paint_legend(std::span<const Series> all, double top, Svg& svg);

/// A row of series, x and y for each point.
std::vector<std::vector<std::string>> rows_of_points(std::span<const Series> all, const Axis& x, const Axis& y);

}  // namespace hrrp::report
