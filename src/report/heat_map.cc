#include <algorithm>
#include <cmath>

#include "report/ruler.h"
#include "report/svg.h"

namespace hrrp::report {
namespace {

constexpr double kLeastNumberedSide = 19;  // Holds "100" in type of 10 units.

double left_edge_of(const Ruler& rows) { return 26 + rows.widest_label(); }

// Any share above 0 is dark enough to see.
void paint_shade(double left, double top, double width, double height, double share, Svg& svg) {
  svg.add(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="#005A8D" fill-opacity="{:.3f}"/>)", left,
          top, width, height, 0.1 + 0.9 * share);
}

// The key to the shades, for squares that are too small for their numbers.
double paint_shade_key(double left, double top, Svg& svg) {
  for (const int percent : {1, 25, 50, 75, 100}) {
    paint_shade(left, top, 14, 10, percent / 100.0, svg);
    svg.text(left + 18, top + 5, fmt::format("{}%", percent), "start");
    left += 60;
  }
  return top + Svg::kLine;
}

}  // namespace

bool HeatMap::is_wide() const {
  Ruler rows(y);
  rows.settle(static_cast<double>(y.categories.size()));
  return left_edge_of(rows) + kLeastNumberedSide * static_cast<double>(x.categories.size()) > Svg::kColumnWidth - 4;
}

std::string HeatMap::svg() const {
  constexpr double kTop = 6;
  constexpr double kTightLine = 12;
  constexpr double kTallest = 960;  // What a page has room for.
  Svg drawing(is_wide());
  Ruler across(x);
  Ruler down(y);
  const auto columns = static_cast<double>(x.categories.size());
  const auto rows = static_cast<double>(y.categories.size());
  down.settle(kTallest / kTightLine);
  const double left = left_edge_of(down);
  const double width = std::min((drawing.width() - 4 - left) / columns, 70.0);
  const double height = std::min(std::clamp(width, kTightLine, rows > 8 ? 19.0 : 40.0), kTallest / rows);
  const double bottom = kTop + height * rows;
  across.settle(width * columns / kTightLine);
  across.place(left, left + width * columns);
  down.place(kTop, bottom);

  std::string grid;
  for (const Ruler::Tick& tick : across.ticks())
    grid += fmt::format("M{:.1f} {}V{:.1f}", across(tick.value) + width / 2, kTop, bottom);
  for (const Ruler::Tick& tick : down.ticks())
    grid += fmt::format("M{:.1f} {:.1f}H{:.1f}", left, down(tick.value) + height / 2, across.last());
  drawing.add(R"(<path d="{}" stroke="#e8e8e8" stroke-width="0.6"/>)", grid);
  const bool is_numbered = width >= kLeastNumberedSide && height >= kTightLine;
  for (std::size_t row = 0; row < shares.size(); ++row) {
    for (std::size_t column = 0; column < shares[row].size(); ++column) {
      const double value = shares[row][column];
      if (!(value > 0)) continue;
      const double middle = across(static_cast<double>(column));
      const double level = down(static_cast<double>(row));
      paint_shade(middle - width / 2, level - height / 2, width, height, value, drawing);
      if (!is_numbered) continue;
      drawing.text(middle, level, value < 0.005 ? "<1" : fmt::format("{:.0f}", 100 * value), "middle", 0,
                   value > 0.55 ? R"(font-size="10" fill="white")" : R"(font-size="10")");
    }
  }
  drawing.add(R"(<path d="M{0:.1f} {1}H{2:.1f}V{3:.1f}H{0:.1f}z" fill="none" stroke="#444" stroke-width="0.8"/>)", left,
              kTop, across.last(), bottom);
  for (const auto& [row, label] : down.ticks()) drawing.text(left - 5, down(row), label, "end");
  const bool turned = across.widest_label() > width;
  for (const auto& [column, label] : across.ticks())
    drawing.text(across(column), bottom + (turned ? 5 : 11), label, turned ? "end" : "middle", turned ? -90 : 0);
  const double label_y = bottom + (turned ? across.widest_label() + 14 : 28);
  drawing.centred_text((left + across.last()) / 2, label_y, x.label);
  drawing.text(8, std::max((kTop + bottom) / 2, Svg::width_of(y.label) / 2), y.label, "middle", -90);
  return drawing.finish(is_numbered ? label_y + 12 : paint_shade_key(left, label_y + 12, drawing), caption);
}

Table HeatMap::points() const {
  Table table{name, caption, {y.label}};
  table.header.insert(table.header.end(), x.categories.begin(), x.categories.end());
  for (std::size_t row = 0; row < shares.size(); ++row) {
    std::vector<std::string>& line = table.rows.emplace_back(1, y.categories[row]);
    for (const double value : shares[row]) line.push_back(fixed(value, 5));
  }
  return table;
}

}  // namespace hrrp::report
