#include "report/data_report.h"

#include <set>

#include "core/statistics.h"
#include "core/text.h"
#include "model/description.h"
#include "recipes/options.h"

namespace hrrp::report {
namespace {

struct ClassRows {
  std::string name;
  std::vector<size_t> rows;
  std::optional<size_t> example;
};

std::vector<ClassRows> classes_of(const Dataset& data) {
  std::vector<ClassRows> classes;
  for (std::vector<size_t>& rows : data.labels.rows_by_code())
    classes.push_back({data.labels.name_at(rows[0]), std::move(rows)});
  std::vector<size_t> unlabelled = all_rows(data.rows());
  std::erase_if(unlabelled, [&](size_t row) { return data.labels.codes()[row] != Labels::kMissing; });
  if (!unlabelled.empty()) classes.push_back({"(no label)", std::move(unlabelled)});
  for (ClassRows& one : classes) {
    const auto valid =
        std::ranges::find_if(one.rows, [&](size_t row) { return is_valid_profile(data.amplitudes[row]); });
    if (valid != one.rows.end()) one.example = *valid;
  }
  return classes;
}

std::string describe_format(const DataFormat& format) {
  std::string text = counted(format.geometry.cells, "cell");
  if (format.grid.cell_m > 0) text += fmt::format(" of {:.4g} m", format.grid.cell_m);
  if (format.geometry.channels > 1) text += fmt::format(" in {} channels", format.geometry.channels);
  if (format.encoding.scale != Scale::linear)
    text += fmt::format(", read with --scale {}", name_of(format.encoding.scale));
  if (format.encoding.domain != Domain::range) {
    text += fmt::format(", from {} samples with --domain {}", format.stored.cells, name_of(format.encoding.domain));
  }
  if (format.encoding.gate) text += fmt::format(", cut by --gate {}", text_of(*format.encoding.gate));
  return text;
}

// Each is scaled to its own peak, and lifted to its class's line.
void add_profile(std::span<const float> values, size_t stride, double cell_m, const std::string& name, size_t place,
                 Chart& chart) {
  Series& line = chart.series.emplace_back(Series{"", Mark::line, chart.series.size() % 7});
  line.name_in_table = name;
  const double peak = std::max(std::ranges::max(values), 1e-30F);
  const size_t cells = values.size() / stride;
  const size_t run = (cells + 1023) / 1024;
  for (size_t cell = 0; cell < cells; cell += run) {
    float value = 0;
    for (size_t i = cell; i < std::min(cell + run, cells); ++i) value = std::max(value, values[i * stride]);
    line.add(static_cast<double>(cell) * (cell_m > 0 ? cell_m : 1),
             static_cast<double>(place) - 0.45 + 0.9 * value / peak);
  }
}

}  // namespace

std::string sparkline(std::span<const float> amplitudes, size_t width) {
  constexpr std::array kBlocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  width = std::min(width, amplitudes.size());
  const auto [low, high] = std::ranges::minmax(amplitudes);
  std::string line;
  for (size_t i = 0; i < width; ++i) {
    const size_t begin = i * amplitudes.size() / width;
    const float peak = std::ranges::max(amplitudes.subspan(begin, (i + 1) * amplitudes.size() / width - begin));
    line += kBlocks[high > low ? round_to_size(7.0 * (peak - low) / (high - low)) : 0];
  }
  return line;
}

Document describe_data(const Dataset& data, const std::vector<std::string>& problems) {
  Document document{
      "Data",
      fmt::format("{} of {}; {}, {}.", counted(data.rows(), data.is_monopulse() ? "monopulse scene" : "profile"),
                  describe_format(data.format),
                  data.has_true_targets ? counted(data.true_targets.size(), "true target")
                                        : counted(data.labels.names().size(), "class", "classes"),
                  data.groups.any() ? counted(data.groups.names().size(), "recording") : "no recordings given")};
  std::vector<std::string> columns;
  for (const auto& [name, column] : data.columns) columns.push_back(name);
  if (!columns.empty()) document.add(fmt::format("Each row also has {}.", listed(columns, 30)));
  for (const std::string& problem : problems) document.add(fmt::format("Looks wrong: {}.", problem));
  Table table{"classes", "The classes.", {"class", "rows", "recordings", "first profile"}};
  for (const ClassRows& one : classes_of(data)) {
    const size_t recordings = data.groups.select(one.rows).names().size();
    table.rows.push_back({one.name, std::to_string(one.rows.size()), recordings > 0 ? std::to_string(recordings) : "",
                          one.example ? sparkline(data.amplitudes[*one.example], 56) : ""});
  }
  document.add(std::move(table));
  return document;
}

Document describe_model(const TrainedModel& model) {
  Document document{
      "Model", fmt::format("A model of {} by the recipe {}, for {} of {}.",
                           counted(model.classes.size(), "class", "classes"), model.options.recipe,
                           model.separates_targets() ? "monopulse scenes" : "profiles", describe_format(model.format))};
  for (const std::string& line : describe_training(model)) document.add(line);
  if (model.can_reject()) document.add(fmt::format("Its reject rate is {}.", model.reject_rate));
  const std::string memory =
      fmt::format("It takes {:.1f} MB of memory", static_cast<double>(model.memory_bytes()) / 1e6);
  const std::string_view contents = model.reference_contents();
  if (contents.empty()) {
    document.add(memory + ".");
  } else {
    document.add(fmt::format("{}, and contains {}training {}: share it as you would the data.", memory,
                             model.references.size() > 0 ? with_commas(model.references.size()) + " " : "", contents));
  }
  Table table{"classes",
              fmt::format("Trained by hrrp {} with {}.", model.version, command_line_of(model.options)),
              {"class", "training rows"}};
  for (size_t code = 0; code < model.classes.size(); ++code)
    table.rows.push_back({model.classes[code], std::to_string(model.summary.class_rows[code])});
  document.add(std::move(table));
  return document;
}

void add_profile_figures(const Dataset& data, const Preprocessor& preprocessor, Document& document) {
  constexpr size_t kMostClasses = 8;
  std::vector<ClassRows> classes = classes_of(data);
  std::erase_if(classes, [](const ClassRows& one) { return !one.example; });
  const std::string which =
      classes.size() > kMostClasses ? fmt::format("each of the first {} classes", kMostClasses) : "each class";
  classes.resize(std::min(classes.size(), kMostClasses));
  const double cell_m = data.format.grid.cell_m;
  const auto [cells, channels] = data.format.geometry;
  Chart before{"profiles",
               fmt::format("The first profile of {}, as read.", which),
               {cell_m > 0 ? "range from the first cell (m)" : "range (cells)"},
               {"amplitude (each over its own peak)"}};
  for (const ClassRows& one : classes) before.y.categories.insert(before.y.categories.begin(), one.name);
  Chart after{"profiles-preprocessed",
              fmt::format("The same after preprocessing: {}.", preprocessor.steps().describe()), before.x, before.y};
  for (size_t place = classes.size(); const ClassRows& one : classes) {
    const size_t row = one.example.value_or(0);
    add_profile(data.amplitudes[row].first(cells), 1, cell_m, one.name, --place, before);
    add_profile(preprocessor.apply(data.amplitudes.slice(row, row + 1))[0], channels, cell_m, one.name, place, after);
  }
  document.add(std::move(before));
  document.add(std::move(after));
}

Axis axis_of(const Breakdown& breakdown) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kUnits{
      {{"_deg", "degrees"}, {"_db", "dB"}, {"_m", "m"}, {"_s", "s"}}};
  Axis axis{breakdown.name};
  for (const auto& [suffix, unit] : kUnits) {
    if (breakdown.name.ends_with(suffix))
      axis.label = fmt::format("{} ({})", breakdown.name.substr(0, breakdown.name.size() - suffix.size()), unit);
  }
  if (axis.label.starts_with("snr")) axis.label.replace(0, 3, "SNR");
  for (const Breakdown::Bin& bin : breakdown.bins) {
    if (breakdown.is_text) axis.categories.push_back(bin.name);
  }
  return axis;
}

}  // namespace hrrp::report
