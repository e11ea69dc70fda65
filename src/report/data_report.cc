#include "report/data_report.h"

#include "core/statistics.h"
#include "core/text.h"
#include "model/description.h"
#include "recipes/options.h"
#include "report/origin.h"
#include "report/profile_figures.h"

namespace hrrp::report {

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
  add_origin("Data", data, document);
  std::vector<std::string> columns;
  for (const auto& [name, column] : data.columns) columns.push_back(name);
  if (!columns.empty()) document.add(fmt::format("Each row also has {}.", listed(columns, 30)));
  for (const std::string& problem : problems) document.add(fmt::format("Looks wrong: {}.", problem));
  Table table{"classes", "The classes.", {"class", "rows", "recordings", "first profile"}};
  for (const ClassRows& one : classes_of(data)) {
    const size_t recordings = data.groups.select(one.rows).names().size();
    table.rows.push_back({one.name, std::to_string(one.rows.size()), recordings > 0 ? std::to_string(recordings) : "",
                          one.valid.empty() ? "" : sparkline(data.amplitudes[one.valid[0]], 56)});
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
  std::ranges::sort(table.rows, natural_less,
                    [](const std::vector<std::string>& row) { return std::string_view(row[0]); });
  document.add(std::move(table));
  return document;
}

void add_profile_figures(const Dataset& data, const Preprocessor& preprocessor, Document& document) {
  add_class_means(data, document);
  add_example_profiles(data, preprocessor, document);
  add_recording_differences(data, document);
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
