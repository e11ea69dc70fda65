#include "commands/commands.h"
#include "commands/json.h"
#include "core/error.h"
#include "core/text.h"
#include "data/diagnosis.h"
#include "formats/registry.h"
#include "model/description.h"
#include "model/model_file.h"
#include "recipes/options.h"
#include "report/data_report.h"

namespace hrrp::commands {
namespace {

constexpr size_t kListedFiles = 3;
constexpr std::array kKindNames{"real", "complex", "text", "unreadable"};

struct Description {
  report::Document document;
  Json json;
};

void add_format(const DataFormat& format, Json& json) {
  json.update({{"cells", format.geometry.cells},
               {"channels", format.geometry.channels},
               {"cell_m", format.grid.cell_m > 0 ? format.grid.cell_m : NAN},
               {"scale", scale_text(format.encoding)},
               {"chirps", format.encoding.chirps},
               {"encoding", text_of(format.encoding)},
               {"domain", name_of(format.encoding.domain)},
               {"gate", format.encoding.gate ? Json(text_of(*format.encoding.gate)) : Json()}});
}

Description describe(const TrainedModel& model) {
  Json json{{"kind", "model"},
            {"recipe", model.options.recipe},
            {"version", model.version},
            {"options", command_line_of(model.options)},
            {"data_hash", fmt::format("{:016x}", model.data_hash)},
            {"reject_rate", model.can_reject() ? model.reject_rate : NAN},
            {"memory_bytes", model.memory_bytes()},
            {"bank_rows", model.references.size()},
            {"bank_contents", model.reference_contents()},
            {"findings", describe_training(model)}};
  add_format(model.format, json);
  for (size_t code = 0; code < model.classes.size(); ++code)
    json["classes"][model.classes[code]] = model.summary.class_rows[code];
  return {report::describe_model(model), json};
}

report::Table list_variables(std::span<const Source> sources, Json& json) {
  report::Table table{"variables",
                      sources.size() > kListedFiles
                          ? fmt::format("The variables of the first {} of {} files.", kListedFiles, sources.size())
                          : "The variables.",
                      {"file", "variable", "shape", "holds"}};
  for (const Source& source : sources.first(std::min(sources.size(), kListedFiles))) {
    const std::unique_ptr<Archive> archive = within(source.path.string(), source.open);
    for (const Variable& variable : archive->variables()) {
      const bool readable = variable.kind != Kind::unreadable;
      const std::string holds = variable.is_table_column ? "a column"
                                : readable               ? kKindNames[static_cast<size_t>(variable.kind)]
                                                         : variable.problem;
      const std::string file = escaped_unless_utf8(source.path.string());
      table.rows.push_back({file, variable.name, readable ? hrrp::describe(variable.shape) : "", holds});
      json["variables"].push_back(
          {{"file", file}, {"name", variable.name}, {"shape", variable.shape}, {"holds", holds}});
    }
  }
  return table;
}

// Negative values stop the other commands. Here they are a finding, and the rest is shown as the message suggests.
Dataset read_anyway(DataFiles files, Monitor& monitor, std::vector<std::string>& problems) try {
  files.options.keeps_phase = true;
  return files.read_chosen(monitor);
} catch (const Error& error) {
  const std::string_view text = error.what();
  if (files.options.scale || files.options.domain || text.find("negative values") == std::string_view::npos) throw;
  if (text.ends_with("--scale db")) files.options.scale = Scale::db;
  if (text.ends_with("--domain beat")) files.options.domain = Domain::beat;
  problems.emplace_back(text);
  return files.read_chosen(monitor);
}

void describe_rows(const DataFiles& files, Monitor& monitor, bool with_figures, Description& description) {
  OnlyWarnings listener(monitor);  // The note on the layout is part of the result.
  const std::string layout = files.open(silent_monitor())->layout().description;
  std::vector<std::string> problems;
  const Dataset data = read_anyway(files, listener, problems);
  for (std::string& problem : diagnose(data)) problems.push_back(std::move(problem));
  description.document = report::describe_data(data, problems);
  description.document.blocks.insert(description.document.blocks.begin(), fmt::format("Read as {}.", layout));
  if (with_figures) report::add_profile_figures(data, Preprocessor(data.format.geometry, {}), description.document);
  Json& json = description.json;
  json.update({{"layout", layout},
               {"rows", data.rows()},
               {"recordings", data.groups.names().size()},
               {"monopulse", data.is_monopulse()},
               {"problems", problems},
               {"classes", Json::object()}});
  add_format(data.format, json);
  for (const std::vector<size_t>& rows : data.labels.rows_by_code())
    json["classes"][data.labels.name_at(rows[0])] = rows.size();
}

}  // namespace

void Inspect::run(const Console& console) const {
  const auto show = [&](const Description& description) {
    console.print(json ? json_text(description.json) : description.document.text());
  };
  if (!report.empty()) data.require_apart(report);
  Description description{.json = {{"kind", "data"}}};
  if (data.paths.size() == 1 && (is_model_file(data.paths[0]) || data.paths[0].extension() == ".hrrp")) {
    description = describe(load_model(data.paths[0]));
  } else {
    const report::Table variables = list_variables(find_sources(data.paths, silent_monitor()), description.json);
    try {
      describe_rows(data, console.monitor, !report.empty(), description);
    } catch (const Error& error) {
      description.json["error"] = error.what();
      description.document = {"Data", "It cannot be read as profiles.", {variables}};
      show(description);
      throw;
    }
    description.document.add(variables);
  }
  description.document.command = console.command;
  show(description);
  if (!report.empty()) description.document.write(report);
}

}  // namespace hrrp::commands
