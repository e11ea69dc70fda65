#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "report/figure.h"
#include "report/svg.h"

namespace hrrp::report {
namespace {

// Okabe and Ito's colours, less their yellow, which is faint on white.
constexpr std::array kColours{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"};
constexpr std::array kDashes{"none", "7 3", "2 2", "8 3 2 3"};
constexpr std::array kShapes{"m-2.6 0a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0 -5.2 0", "m-2.3 -2.3h4.6v4.6h-4.6z",
                             "m0 -3.2l3 5.4h-6z", "m0 -3.2l3.2 3.2l-3.2 3.2l-3.2 -3.2z", "m0 3.2l3 -5.4h-6z"};
constexpr std::string_view kRing = "m-4.2 0a4.2 4.2 0 1 0 8.4 0a4.2 4.2 0 1 0 -8.4 0";
constexpr double kPlotWidth = 340;
constexpr double kPlotHeight = 260;
constexpr double kTop = 22;
constexpr double kLegendLine = 17;
constexpr std::size_t kLegendLines = 16;

// From an axis's values to pixels.
struct Ruler {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  std::vector<double> ticks;
  std::vector<std::string> labels;
  double first_pixel = 0;
  double last_pixel = 0;

  void include(double value) {
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }

  // Ticks are 1, 2 or 5 times a power of ten apart.
  void settle(const Axis& axis) {
    if (!(low < high)) std::tie(low, high) = std::isfinite(low) ? std::pair(low - 1, low + 1) : std::pair(0.0, 1.0);
    const double margin = 0.03 * (high - low);
    std::tie(low, high) = axis.range.value_or(std::pair(low == 0 ? 0 : low - margin, high + margin));
    if (!axis.categories.empty()) {
      std::tie(low, high) = std::pair(-0.5, static_cast<double>(axis.categories.size()) - 0.5);
      labels = axis.categories;
      while (ticks.size() < labels.size()) ticks.push_back(static_cast<double>(ticks.size()));
    } else if (axis.has_ticks) {
      double step = std::pow(10, std::floor(std::log10((high - low) / 7)));
      for (const double factor : {2.0, 2.5, 2.0}) step *= (high - low) / step > 7 ? factor : 1;
      for (auto count = std::llround(std::ceil(low / step - 1e-9));
           static_cast<double>(count) * step <= high + 1e-9 * step; ++count) {
        labels.push_back(fmt::format("{:.6g}", ticks.emplace_back(static_cast<double>(count) * step)));
      }
    }
  }

  double operator()(double value) const {
    return first_pixel + (std::clamp(value, low, high) - low) / (high - low) * (last_pixel - first_pixel);
  }
};

class Painter {
 public:
  explicit Painter(const Chart& chart) : chart_(chart) {
    for (const Series& series : chart.series) {
      for (const double x : series.x) x_.include(x);
      for (const double y : series.y) y_.include(y);
      if (series.mark == Mark::bars) y_.include(0);
    }
    for (const Note& note : chart.notes) x_.include(note.x);
    x_.settle(chart.x);
    y_.settle(chart.y);
    x_.first_pixel = 34 + Svg::width_of(y_.labels);
    x_.last_pixel = x_.first_pixel + kPlotWidth;
    y_.last_pixel = kTop;
    y_.first_pixel = kTop + std::max(kPlotHeight, 15 * static_cast<double>(chart.y.categories.size()));
  }

  std::string paint() && {
    const double bottom = paint_axes();
    for (const Series& series : chart_.series) paint_series(series);
    for (const Note& note : chart_.notes) paint_note(note);
    const double right = paint_legend();
    return svg_.finish(right, bottom, chart_.caption);
  }

 private:
  double paint_axes() {
    const double widest = Svg::width_of(x_.labels);
    const bool slanted = widest * static_cast<double>(x_.labels.size()) > kPlotWidth;
    for (std::size_t i = 0; i < x_.ticks.size(); ++i) {
      svg_.add(R"(<path d="M{:.1f} {}V{}" stroke="#e8e8e8"/>)", x_(x_.ticks[i]), y_.first_pixel, y_.last_pixel);
      svg_.text(x_(x_.ticks[i]), y_.first_pixel + (slanted ? 6 : 12), x_.labels[i], slanted ? "end" : "middle",
                slanted ? -90 : 0);
    }
    for (std::size_t i = 0; i < y_.ticks.size(); ++i) {
      svg_.add(R"(<path d="M{:.1f} {:.1f}h{}" stroke="#e8e8e8"/>)", x_.first_pixel, y_(y_.ticks[i]), kPlotWidth);
      svg_.text(x_.first_pixel - 6, y_(y_.ticks[i]), y_.labels[i], "end");
    }
    svg_.add(R"(<path d="M{:.1f} {}V{}h{}" fill="none" stroke="#444"/>)", x_.first_pixel, kTop, y_.first_pixel,
             kPlotWidth);
    const double label_y = y_.first_pixel + (slanted ? widest + 18 : 32);
    svg_.text(x_.first_pixel + kPlotWidth / 2, label_y, chart_.x.label);
    svg_.text(12, (y_.first_pixel + kTop) / 2, chart_.y.label, "middle", -90);
    return label_y + 14;
  }

  // Takes pixels, so that the legend can use it too.
  void paint_marks(const Series& series, const std::string& line, std::span<const std::pair<double, double>> points) {
    const std::size_t style = series.style.value_or(0);
    const char* colour = series.style ? kColours[style % kColours.size()] : "#999999";
    if (series.mark == Mark::bars) {
      svg_.add(R"(<path d="{0}" fill="{1}" fill-opacity="0.35" stroke="{1}"/>)", line, colour);
    } else if (series.mark == Mark::line || series.mark == Mark::line_and_points) {
      svg_.add(
          R"(<path d="{}" fill="none" stroke="{}" stroke-width="1.5" stroke-linejoin="round" stroke-dasharray="{}"/>)",
          line, colour, kDashes[style / kColours.size() % kDashes.size()]);
    }
    if (series.mark == Mark::bars || series.mark == Mark::line) return;
    std::string shapes;
    for (const auto& [x, y] : points) {
      shapes +=
          fmt::format("M{:.1f} {:.1f}{}", x, y, series.mark == Mark::rings ? kRing : kShapes[style % kShapes.size()]);
    }
    if (series.mark == Mark::rings) {
      svg_.add(R"(<path d="{}" fill="none" stroke="black" stroke-width="0.8"/>)", shapes);
    } else {
      svg_.add(R"(<path d="{}" fill="{}" fill-opacity="0.8"/>)", shapes, colour);
    }
  }

  void paint_series(const Series& series) {
    std::string line;
    std::vector<std::pair<double, double>> points;
    for (std::size_t i = 0; i < series.y.size(); ++i) {
      if (std::isnan(series.x[i] + series.y[i])) continue;
      const auto& [x, y] = points.emplace_back(x_(series.x[i]), y_(series.y[i]));
      if (series.mark == Mark::bars) {
        line += fmt::format("{}V{:.1f}H{:.1f}", line.empty() ? fmt::format("M{:.1f} {:.1f}", x, y_(0)) : "", y,
                            x_(series.x[i + 1]));
      } else {
        line += fmt::format("{}{:.1f} {:.1f}", line.empty() ? 'M' : 'L', x, y);
      }
    }
    if (series.mark == Mark::bars && !line.empty()) line += fmt::format("V{:.1f}", y_(0));
    paint_marks(series, line, points);
  }

  void paint_note(const Note& note) {
    if (!note.y)
      svg_.add(R"(<path d="M{:.1f} {}V{}" stroke="black" stroke-dasharray="4 3"/>)", x_(note.x), y_.first_pixel,
               kTop - 4);
    svg_.text(x_(note.x), note.y ? y_(*note.y) : kTop - 12, note.text, "middle", 0,
              R"(stroke="white" stroke-width="3" paint-order="stroke")");
  }

  // Beside the plot, where it hides no data.
  double paint_legend() {
    std::vector<std::string> column;
    double left = x_.last_pixel + 16;
    for (const Series& series : chart_.series) {
      if (series.label.empty()) continue;
      if (column.size() == kLegendLines) left += 36 + Svg::width_of(std::exchange(column, {}));
      const double y = kTop + 6 + kLegendLine * static_cast<double>(column.size());
      const std::string sample =
          fmt::format("M{:.1f} {:.1f}{}", left, y, series.mark == Mark::bars ? "m0 -5h22v10h-22z" : "h22");
      paint_marks(series, sample, std::array{std::pair(left + 11, y)});
      svg_.text(left + 28, y, column.emplace_back(series.label), "start");
    }
    return left + (column.empty() ? 0 : 34 + Svg::width_of(column));
  }

  const Chart& chart_;
  Ruler x_;
  Ruler y_;
  Svg svg_;
};

}  // namespace

std::string Chart::svg() const { return Painter(*this).paint(); }

Table Chart::points() const {
  const auto entry = [](const Axis& axis, double value) {
    const bool named = value >= 0 && value < static_cast<double>(axis.categories.size()) && value == std::floor(value);
    return named ? axis.categories[static_cast<std::size_t>(value)] : fmt::format("{:.7g}", value);
  };
  Table table{name, caption, {"series", x.label, y.label}};
  std::string label;
  for (const Series& one : series) {
    if (!one.label.empty() || !one.name_in_table.empty()) label = one.label + one.name_in_table;
    for (std::size_t i = 0; i < one.y.size(); ++i) {
      table.rows.push_back(
          {label, entry(x, one.mark == Mark::bars ? (one.x[i] + one.x[i + 1]) / 2 : one.x[i]), entry(y, one.y[i])});
    }
  }
  return table;
}

}  // namespace hrrp::report
