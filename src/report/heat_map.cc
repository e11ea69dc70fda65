#include <algorithm>
#include <cmath>

#include "report/figure.h"
#include "report/svg.h"

namespace hrrp::report {

std::string HeatMap::svg() const {
  const double side = std::max(x.categories.size(), y.categories.size()) > 16 ? 21 : 30;
  const auto span_of = [&](std::size_t count) { return side * static_cast<double>(count); };
  const double left = 34 + Svg::width_of(y.categories);
  const double bottom = 10 + span_of(y.categories.size());
  Svg drawing;
  for (std::size_t row = 0; row < shares.size(); ++row) {
    const double middle = 10 + span_of(row) + side / 2;
    drawing.text(left - 6, middle, y.categories[row], "end");
    for (std::size_t column = 0; column < shares[row].size(); ++column) {
      const double value = shares[row][column];
      if (!(value > 0)) continue;
      drawing.add(R"(<rect x="{0:.1f}" y="{1:.1f}" width="{2}" height="{2}" fill="#005A8D" fill-opacity="{3:.3f}"/>)",
                  left + span_of(column), middle - side / 2, side, 0.06 + 0.94 * value);
      drawing.text(left + span_of(column) + side / 2, middle, value < 0.005 ? "<1" : fmt::format("{:.0f}", 100 * value),
                   "middle", 0, value > 0.55 ? R"(font-size="10" fill="white")" : R"(font-size="10")");
    }
  }
  for (std::size_t column = 0; column < x.categories.size(); ++column) {
    drawing.text(left + span_of(column) + side / 2, bottom + 6, x.categories[column], "end", -90);
  }
  const double width = span_of(x.categories.size());
  drawing.add(R"(<path d="M{:.1f} 10h{}V{}H{:.1f}z" fill="none" stroke="#444"/>)", left, width, bottom, left);
  const double label_y = bottom + Svg::width_of(x.categories) + 18;
  drawing.text(left + width / 2, label_y, x.label);
  drawing.text(12, 5 + bottom / 2, y.label, "middle", -90);
  return drawing.finish(left + width + 24, label_y + 14, caption);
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
