#include <algorithm>
#include <array>

#include "report/plot.h"

namespace hrrp::report {
namespace {

void paint_note(const Note& note, const Ruler& x, const Ruler& y, Svg& svg) {
  if (!note.y)
    svg.add(R"(<path d="M{:.1f} {:.1f}V{:.1f}" stroke="black" stroke-dasharray="4 3"/>)", x(note.x), y.first(),
            y.last());
  svg.centred_text(x(note.x), note.y ? y(*note.y) : y.last() - 9, Svg::shortened(note.text, Ruler::kWidestLabel),
                   R"(stroke="white" stroke-width="3" stroke-linejoin="round" paint-order="stroke")");
}

// In one column, it would be taller than its plot.
bool has_long_legend(const Chart& chart) {
  return std::ranges::count_if(chart.series, [](const Series& one) { return !one.label.empty(); }) > 14;
}

}  // namespace

// More categories would touch.
bool Chart::is_wide() const { return x.categories.size() > 20 || has_long_legend(*this); }

std::string Chart::svg() const {
  constexpr double kTop = 18;
  constexpr double kRight = 14;
  Svg drawing(is_wide());
  Ruler across(x);
  Ruler up(y);
  include_series(series, across, up);
  for (const Note& note : notes) {
    across.include(std::array{note.x});
    up.include(std::array{note.y.value_or(NAN)});
  }

  // A few categories of points need no more than their lines of text. Profiles need the usual height.
  const auto lines = static_cast<double>(y.categories.size());
  const bool is_list = lines > 0 && std::ranges::count(series, Mark::trace, &Series::mark) == 0;
  const double height = std::max(is_list ? 100.0 : has_long_legend(*this) ? 380.0 : 220.0, Svg::kLine * lines);
  up.settle(lines > 0 ? lines : 7);
  up.place(kTop + height, kTop);
  const double left = (y.label.empty() ? 10 : 26) + up.widest_label();
  const double width = drawing.width() - kRight - left;
  across.settle(width / (x.categories.empty() ? 44 : Svg::kLine));
  across.place(left, left + width);

  paint_plot(series, across, up, drawing);
  for (const Note& note : notes) paint_note(note, across, up, drawing);
  for (const auto& [value, label] : up.ticks()) drawing.text(left - 5, up(value), label, "end");
  const bool turned = (across.widest_label() + 2) * static_cast<double>(across.ticks().size()) > width;
  for (const auto& [value, label] : across.ticks()) {
    turned ? drawing.text(across(value), up.first() + 5, label, "end", -90)
           : drawing.centred_text(across(value), up.first() + 11, label);
  }
  const double label_y = up.first() + (turned ? across.widest_label() + 14 : 28);
  drawing.centred_text(left + width / 2, label_y, x.label);
  drawing.text(8, kTop + height / 2, Svg::shortened(y.label, height + 2 * kTop), "middle", -90);
  return drawing.finish(paint_legend(series, label_y + 12, drawing), caption);
}

Table Chart::points() const { return {name, caption, {"series", x.label, y.label}, rows_of_points(series, x, y)}; }

}  // namespace hrrp::report
