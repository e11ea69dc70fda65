#include "report/profile_figures.h"

#include <algorithm>

#include "core/statistics.h"
#include "core/text.h"
#include "experiment/folds.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "neighbors/principal_axes.h"

namespace hrrp::report {
namespace {

constexpr size_t kRowsForAMean = 500;  // Their mean is then within a twentieth of the spread.
constexpr size_t kMostPanels = 96;     // Fill a page.
constexpr size_t kMostChannels = 16;

std::vector<ClassRows> classes_with_profiles(const Dataset& data) {
  std::vector<ClassRows> classes = classes_of(data);
  std::erase_if(classes, [](const ClassRows& one) { return one.valid.empty(); });
  return classes;
}

// The mean of each cell, and its 10% and 90% points.
struct Spread {
  Spread(const Dataset& data, const ClassRows& one, size_t channel) {
    const size_t cells = data.format.geometry.cells;
    const std::vector<size_t> rows = evenly_spaced(one.valid, kRowsForAMean);
    std::vector<float> values(rows.size());
    for (size_t cell = channel * cells; cell < (channel + 1) * cells; ++cell) {
      std::ranges::transform(rows, values.begin(), [&](size_t row) { return data.amplitudes[row][cell]; });
      means.push_back(static_cast<float>(mean(values)));
      lows.push_back(select_quantile(values, 0.1));
      highs.push_back(select_quantile(values, 0.9));
    }
  }

  std::vector<Series> series(const Grid& grid, size_t cells, size_t most_points) const {
    const auto curve = [&](const std::vector<float>& values) {
      Series line{"", Mark::trace, 0, {}, {}, "mean"};
      add_cells(std::span(values).first(cells), grid, most_points, line);
      return line;
    };
    return {Series::between(curve(lows), curve(highs), "10% to 90%"), curve(means)};
  }

  std::vector<float> means;
  std::vector<float> lows;
  std::vector<float> highs;
};

// A near sensor's echo fills only its first cells. Where over half of them are too weak to see, those are cut off.
size_t cells_to_draw(std::span<const Spread> spreads) {
  constexpr float kVisible = 0.04F;  // Of the peak: two units of a small panel.
  constexpr size_t kFewestCells = 8;
  const size_t cells = spreads[0].highs.size();
  float peak = 0;
  for (const Spread& spread : spreads) peak = std::max(peak, std::ranges::max(spread.highs));
  size_t end = kFewestCells;
  for (const Spread& spread : spreads) {
    for (size_t cell = end; cell < cells; ++cell) end = spread.highs[cell] > kVisible * peak ? cell + 1 : end;
  }
  return 2 * end < cells ? end + 1 : cells;
}

// The mean power of some rows in dB, and their mean profile at unit length.
struct MeanProfile {
  MeanProfile(const Dataset& data, std::span<const size_t> rows) {
    Matrix profiles = gather(data.amplitudes, evenly_spaced(rows, kRowsForAMean));
    for (size_t row = 0; row < profiles.rows(); ++row) level_db += 20 * std::log10(normalize(profiles[row]));
    level_db /= static_cast<double>(profiles.rows());
    shape = mean_row(profiles);
    normalize(shape[0]);
  }

  // Returns the length that it had. Squares of raw amplitudes may pass the range of a float.
  static double normalize(std::span<float> profile) {
    double energy = 0;
    for (const double value : profile) energy += square(value);
    for (float& value : profile) value = static_cast<float>(value / std::sqrt(energy));
    return std::sqrt(energy);
  }

  double distance_to(const MeanProfile& other) const {
    return std::sqrt(kernels::squared_distance(shape[0], other.shape[0]));
  }

  double level_db = 0;
  Matrix shape;
};

double median_gap_between(std::span<const MeanProfile> classes) {
  std::vector<double> gaps;
  for (const size_t own : evenly_spaced(all_rows(classes.size()), kMostPanels)) {
    double& gap = gaps.emplace_back(HUGE_VAL);
    for (size_t other = 0; other < classes.size(); ++other) {
      if (other != own) gap = std::min(gap, classes[own].distance_to(classes[other]));
    }
  }
  return median(gaps);
}

// Scaled to its own peak, and lifted to its class's line.
void add_lifted(std::span<const float> cells, const Grid& grid, const std::string& name, size_t place, Chart& chart) {
  Series& line = chart.series.emplace_back(Series{"", Mark::trace, chart.series.size(), {}, {}, name});
  add_cells(cells, grid, 1024, line);
  const double peak = std::max(std::ranges::max(line.y), 1e-30);
  for (double& value : line.y) value = static_cast<double>(place) - 0.45 + 0.9 * value / peak;
}

}  // namespace

std::vector<ClassRows> classes_of(const Dataset& data) {
  std::vector<ClassRows> classes;
  for (std::vector<size_t>& rows : data.labels.rows_by_code())
    classes.push_back({data.labels.name_at(rows[0]), std::move(rows)});
  std::ranges::sort(classes, natural_less, &ClassRows::name);
  std::vector<size_t> unlabelled = all_rows(data.rows());
  std::erase_if(unlabelled, [&](size_t row) { return data.labels.codes()[row] != Labels::kMissing; });
  if (!unlabelled.empty()) classes.push_back({"(no label)", std::move(unlabelled)});
  for (ClassRows& one : classes) {
    std::ranges::copy_if(one.rows, std::back_inserter(one.valid),
                         [&](size_t row) { return is_valid_profile(data.amplitudes[row]); });
  }
  return classes;
}

Axis range_axis(const Grid& grid) {
  return {grid.cell_m > 0 ? "range from the first cell (m)" : "range (cells)", kNotNegative};
}

void add_cells(std::span<const float> cells, const Grid& grid, size_t most_points, Series& series) {
  const size_t run = (cells.size() + most_points - 1) / most_points;
  for (size_t cell = 0; cell < cells.size(); cell += run) {
    series.add(static_cast<double>(cell) * (grid.cell_m > 0 ? grid.cell_m : 1),
               std::ranges::max(cells.subspan(cell, std::min(run, cells.size() - cell))));
  }
}

void add_class_means(const Dataset& data, Document& document) {
  std::vector<ClassRows> classes = classes_with_profiles(data);
  if (classes.empty()) return;
  const std::string which =
      classes.size() > kMostPanels ? fmt::format("each of the first {} classes", kMostPanels) : "each class";
  classes.resize(std::min(classes.size(), kMostPanels));
  const size_t channels = data.format.geometry.channels;
  if (channels > kMostChannels)
    document.add(fmt::format("The first {} of the {} channels are drawn.", kMostChannels, channels));
  for (size_t channel = 0; channel < std::min(channels, kMostChannels); ++channel) {
    std::vector<Spread> spreads;
    for (const ClassRows& one : classes) spreads.emplace_back(data, one, channel);
    const size_t cells = cells_to_draw(spreads);
    Panels figure{channels > 1 ? fmt::format("class-means-channel-{}", channel) : "class-means",
                  fmt::format("{}The mean profile of {}, as read. The band holds 80% of its profiles in each cell.{}",
                              channels > 1 ? fmt::format("Channel {}. ", channel) : "", which,
                              cells < data.format.geometry.cells ? " Later cells are too weak to show." : ""),
                  range_axis(data.format.grid),
                  {"amplitude", kNotNegative},
                  classes.size() > 16 ? 8 : std::min<size_t>(classes.size(), 4)};
    for (size_t i = 0; i < classes.size(); ++i)
      figure.panels.push_back({classes[i].name, spreads[i].series(data.format.grid, cells, 1024 / figure.columns)});
    document.add(std::move(figure));
  }
}

void add_recording_differences(const Dataset& data, Document& document) {
  Axis recordings{.label = "recording", .categories = data.groups.names()};
  std::ranges::sort(recordings.categories, natural_less);
  const Labels places(recordings.categories);
  recordings.categories = without_shared_folder(recordings.categories);
  Chart level{"recording-levels",
              "The level of each class in each recording, over the mean level of that class.",
              recordings,
              {"level (dB)"}};
  Chart shape{"recording-shapes",
              "The distance from a class's mean profile in each recording to its mean in all, both at unit length. "
              "Above the line, recordings differ more than neighbouring classes do.",
              recordings,
              {"distance (no unit)", kNotNegative}};
  const std::vector<ClassRows> classes = classes_with_profiles(data);
  const bool names_classes = classes.size() <= 12;
  std::vector<MeanProfile> means;
  for (const ClassRows& one : classes) {
    const MeanProfile& whole = means.emplace_back(data, one.valid);
    const Labels groups = data.groups.select(one.valid);
    if (groups.names().size() < 2) continue;
    Series points{names_classes ? one.name : "", Mark::points, {}, {}, {}, one.name};
    if (names_classes) points.style = means.size() - 1;
    level.series.push_back(points);
    shape.series.push_back(points);
    // The classes of one recording stand side by side.
    const double offset = 0.6 * (share(2 * means.size() - 1, 2 * classes.size()) - 0.5);
    for (const std::vector<size_t>& members : groups.rows_by_code()) {
      const MeanProfile own(data, gather(one.valid, members));
      const double place = static_cast<double>(places.code_of(groups.name_at(members[0]))) + offset;
      level.series.back().add(place, own.level_db - whole.level_db);
      shape.series.back().add(place, own.distance_to(whole));
    }
  }
  if (level.series.empty()) return;
  if (means.size() > 1) {
    const double gap = median_gap_between(means);
    shape.series.push_back(
        {"to the nearest class, median", Mark::line, 0, {-0.5, static_cast<double>(places.size()) - 0.5}, {gap, gap}});
  }
  document.add(std::move(level));
  document.add(std::move(shape));
}

void add_example_profiles(const Dataset& data, const Preprocessor& preprocessor, Document& document) {
  constexpr size_t kMostClasses = 8;
  std::vector<ClassRows> classes = classes_with_profiles(data);
  const std::string which =
      classes.size() > kMostClasses ? fmt::format("each of the first {} classes", kMostClasses) : "each class";
  classes.resize(std::min(classes.size(), kMostClasses));
  const auto [cells, channels] = data.format.geometry;
  Chart before{"profiles",
               fmt::format("The first profile of {}{}, as read.", which, channels > 1 ? " in channel 0" : ""),
               range_axis(data.format.grid),
               {"class; amplitude over its own peak"}};
  for (const ClassRows& one : classes) before.y.categories.insert(before.y.categories.begin(), one.name);
  Chart after{"profiles-preprocessed",
              fmt::format("The same profiles after preprocessing: {}.", preprocessor.steps().describe()), before.x,
              before.y};
  for (size_t place = classes.size(); const ClassRows& one : classes) {
    const size_t row = one.valid[0];
    const Matrix prepared = preprocessor.apply(data.amplitudes.slice(row, row + 1));
    add_lifted(data.amplitudes[row].first(cells), data.format.grid, one.name, --place, before);
    add_lifted(transposed(ConstView(prepared.data(), cells, channels))[0], data.format.grid, one.name, place, after);
  }
  document.add(std::move(before));
  document.add(std::move(after));
}

}  // namespace hrrp::report
