#include "report/plot.h"

#include <algorithm>
#include <array>

#include "core/statistics.h"

namespace hrrp::report {
namespace {

using Place = std::pair<double, double>;

// Okabe and Ito's colours, less their yellow, which is faint on white, and two of Tol's. Print may lose colour, so
// dashes and markers differ too: 14 shapes with 4 fills make 56 markers. The counts share no factor.
constexpr std::array kColours{"#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7",
                              "#E69F00", "#56B4E9", "#882255", "#999933"};
constexpr std::array kDashes{"none", "7 3", "1.5 2.5", "8 2.5 1.5 2.5", "3.5 3.5"};
constexpr std::array kShapes{"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0 -6 0",
                             "m-2.7 -2.7h5.4v5.4h-5.4z",
                             "m0 -4l3.6 6.2h-7.2z",
                             "m0 -3.8l3.8 3.8l-3.8 3.8l-3.8 -3.8z",
                             "m0 4l3.6 -6.2h-7.2z",
                             "m-1.4 -3.8h2.8v2.4h2.4v2.8h-2.4v2.4h-2.8v-2.4h-2.4v-2.8h2.4z",
                             "m-4 0l6.2 3.6v-7.2z",
                             "m4 0l-6.2 3.6v-7.2z",
                             "m0 -4.6l1.3 2.8l3.1 0.4l-2.3 2.1l0.6 3l-2.7 -1.5l-2.7 1.5l0.6 -3l-2.3 -2.1l3.1 -0.4z",
                             "m-3.2 -3.4h6.4l-2 3.4l2 3.4h-6.4l2 -3.4z",
                             "m-4.2 -1.8h8.4v3.6h-8.4z",
                             "m-3.4 -3.2v6.4l3.4 -2l3.4 2v-6.4l-3.4 2z",
                             "m-1.8 -4.2v8.4h3.6v-8.4z",
                             "m-4 2.2a4 4.6 0 0 1 8 0z"};
constexpr const char* kCross = "m-2.2 -2.2l4.4 4.4m0 -4.4l-4.4 4.4";
constexpr const char* kDot = "m-1 0a1 1 0 1 0 2 0a1 1 0 1 0 -2 0";
constexpr const char* kRing = "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0 -10 0";
constexpr const char* kGrey = "#888888";

const char* colour_of(const Series& series) { return series.style ? kColours[*series.style % kColours.size()] : kGrey; }

void paint_markers(const Series& series, std::span<const Place> places, Svg& svg) {
  const auto paint = [&](const char* shape, const char* fill, const char* stroke) {
    std::string path;
    for (const auto& [x, y] : places) path += fmt::format("M{:.1f} {:.1f}{}", x, y, shape);
    svg.add(R"(<path d="{}" fill="{}" stroke="{}" stroke-width="0.9"/>)", path, fill, stroke);
  };
  if (series.mark == Mark::rings) return paint(kRing, "none", "black");
  if (!series.style) return paint(kCross, "none", kGrey);
  // Solid, open, open with a dot, and solid with a hole.
  const std::size_t fill = *series.style / kShapes.size() % 4;
  const bool is_open = fill == 1 || fill == 2;
  paint(kShapes[*series.style % kShapes.size()], is_open ? "white" : colour_of(series), colour_of(series));
  if (fill >= 2) paint(kDot, is_open ? colour_of(series) : "white", "none");
}

// Takes places in the drawing, so that the legend can use it too.
void paint_marks(const Series& series, const std::string& path, std::span<const Place> places, Svg& svg) {
  const char* dashes = kDashes[series.style.value_or(0) % kDashes.size()];
  const auto stroke = [&](double width, const char* pattern) {
    svg.add(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linejoin="round" stroke-dasharray="{}"/>)",
            path, colour_of(series), width, pattern);
  };
  if (series.mark == Mark::bars || series.mark == Mark::band)
    svg.add(R"(<path d="{}" fill="{}" fill-opacity="0.22"/>)", path, colour_of(series));
  if (series.mark == Mark::bars) stroke(1, series.style == 1 ? "3 1.5" : "none");
  if (series.mark == Mark::trace) stroke(1, "none");
  if (series.mark == Mark::line || series.mark == Mark::line_and_points) stroke(1.4, dashes);
  if (series.mark == Mark::line_and_points || series.mark == Mark::points || series.mark == Mark::rings)
    paint_markers(series, places, svg);
}

void paint_series(const Series& series, const Ruler& across, const Ruler& up, Svg& svg) {
  std::string path;
  std::vector<Place> places;
  for (std::size_t i = 0; i < series.y.size(); ++i) {
    if (std::isnan(series.x[i] + series.y[i])) continue;
    const auto& [x, y] = places.emplace_back(across(series.x[i]), up(series.y[i]));
    if (series.mark == Mark::bars) {
      path += fmt::format("{}V{:.1f}H{:.1f}", path.empty() ? fmt::format("M{:.1f} {:.1f}", x, up(0)) : "", y,
                          across(series.x[i + 1]));
    } else {
      path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x, y);
    }
  }
  if (path.empty()) return;
  if (series.mark == Mark::bars) path += fmt::format("V{:.1f}", up(0));
  paint_marks(series, path, places, svg);
}

}  // namespace

Series Series::between(const Series& low, const Series& high, std::string name_in_table) {
  Series band{"", Mark::band, low.style, low.x, low.y, std::move(name_in_table)};
  band.x.insert(band.x.end(), high.x.rbegin(), high.x.rend());
  band.y.insert(band.y.end(), high.y.rbegin(), high.y.rend());
  return band;
}

void include_series(std::span<const Series> all, Ruler& x, Ruler& y) {
  for (const Series& series : all) {
    x.include(series.x);
    y.include(series.y);
    if (series.mark == Mark::bars) y.include(std::array{0.0});
  }
}

void paint_plot(std::span<const Series> all, const Ruler& x, const Ruler& y, Svg& svg) {
  std::string grid;
  for (const Ruler::Tick& tick : x.ticks())
    grid += fmt::format("M{:.1f} {:.1f}V{:.1f}", x(tick.value), y.first(), y.last());
  for (const Ruler::Tick& tick : y.ticks())
    grid += fmt::format("M{:.1f} {:.1f}H{:.1f}", x.first(), y(tick.value), x.last());
  if (!grid.empty()) svg.add(R"(<path d="{}" stroke="#e8e8e8" stroke-width="0.8"/>)", grid);
  svg.add(R"(<path d="M{:.1f} {:.1f}V{:.1f}H{:.1f}" fill="none" stroke="#444" stroke-width="0.8"/>)", x.first(),
          y.last(), y.first(), x.last());
  for (const Series& series : all) paint_series(series, x, y, svg);
}

double paint_legend(std::span<const Series> all, double top, Svg& svg) {
  constexpr double kSample = 26;
  constexpr double kGap = 10;
  std::vector<const Series*> named;
  std::vector<std::string> labels;
  for (const Series& series : all) {
    if (series.label.empty()) continue;
    named.push_back(&series);
    labels.push_back(Svg::shortened(series.label, Svg::kColumnWidth - kSample - 2 * kGap));
  }
  if (named.empty()) return top;
  const double pitch = kSample + Svg::widest_of(labels) + 2 * kGap;
  const std::size_t columns = std::clamp<std::size_t>(static_cast<std::size_t>(svg.width() / pitch), 1, named.size());
  const double margin = (svg.width() - pitch * static_cast<double>(columns) + kGap) / 2;
  double y = top - Svg::kLine / 2;
  for (std::size_t i = 0; i < named.size(); ++i) {
    const double left = margin + pitch * static_cast<double>(i % columns);
    y += i % columns == 0 ? Svg::kLine : 0;
    const bool is_area = named[i]->mark == Mark::bars || named[i]->mark == Mark::band;
    paint_marks(*named[i],
                is_area ? fmt::format("M{:.1f} {:.1f}h{}v10H{:.1f}z", left, y - 5, kSample, left)
                        : fmt::format("M{:.1f} {:.1f}h{}", left, y, kSample),
                std::array{Place(left + kSample / 2, y)}, svg);
    svg.text(left + kSample + kGap / 2, y, labels[i], "start");
  }
  return y + Svg::kLine * 2 / 3;
}

std::vector<std::vector<std::string>> rows_of_points(std::span<const Series> all, const Axis& x, const Axis& y) {
  const auto entry = [](const Axis& axis, double value) {
    const bool named = std::round(value) >= 0 && std::round(value) < static_cast<double>(axis.categories.size());
    return named ? axis.categories[round_to_size(value)] : fmt::format("{:.7g}", value);
  };
  std::vector<std::vector<std::string>> rows;
  std::string label;
  for (const Series& one : all) {
    if (!one.label.empty() || !one.name_in_table.empty()) label = one.label.empty() ? one.name_in_table : one.label;
    for (std::size_t i = 0; i < one.y.size(); ++i) {
      rows.push_back(
          {label, entry(x, one.mark == Mark::bars ? (one.x[i] + one.x[i + 1]) / 2 : one.x[i]), entry(y, one.y[i])});
    }
  }
  return rows;
}

}  // namespace hrrp::report
