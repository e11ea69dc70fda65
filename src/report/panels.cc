#include <algorithm>

#include "report/plot.h"

namespace hrrp::report {

std::string Panels::svg() const {
  constexpr double kGap = 12;
  constexpr double kTitle = 20;
  constexpr double kBold = 1.05;  // How much wider the titles are.
  Svg drawing(is_wide());
  Ruler across(x);
  Ruler up(y);
  for (const Panel& panel : panels) include_series(panel.series, across, up);
  const double height = columns > 4 ? 52 : 100;
  up.settle(std::max(height / 25, 3.0));
  const double left = 26 + up.widest_label();
  const double pitch = (drawing.width() - left) / static_cast<double>(columns);
  across.settle(std::max(pitch / 44, 3.0));

  double bottom = 0;
  for (std::size_t i = 0; i < panels.size(); ++i) {
    const std::size_t column = i % columns;
    bottom += column == 0 ? kTitle + height : 0;
    const double start = left + pitch * static_cast<double>(column);
    across.place(start, start + pitch - kGap);
    up.place(bottom, bottom - height);
    paint_plot(panels[i].series, across, up, drawing);
    drawing.text(start + 5, up.last() - 5, Svg::shortened(panels[i].title, (pitch - kGap) / kBold), "start", 0,
                 R"(font-weight="bold")");
    for (const auto& [value, label] : up.ticks()) {
      if (column == 0) drawing.text(left - 5, up(value), label, "end");
    }
    for (const auto& [value, label] : across.ticks()) {
      if (i + columns >= panels.size()) drawing.centred_text(across(value), bottom + 10, label);
    }
  }
  drawing.centred_text((left + drawing.width()) / 2, bottom + 27, x.label);
  drawing.text(8, (kTitle + bottom) / 2, Svg::shortened(y.label, bottom + kTitle), "middle", -90);
  return drawing.finish(paint_legend(panels.at(0).series, bottom + 39, drawing), caption);
}

Table Panels::points() const {
  Table table{name, caption, {"panel", "series", x.label, y.label}};
  for (const Panel& panel : panels) {
    for (std::vector<std::string>& row : rows_of_points(panel.series, x, y)) {
      row.insert(row.begin(), panel.title);
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

}  // namespace hrrp::report
