#include "commands/command.h"

#include "core/error.h"
#include "core/text.h"
#include "formats/registry.h"

namespace hrrp::commands {

std::unique_ptr<DatasetReader> DataFiles::open(Monitor& monitor) const {
  std::vector<Source> sources = find_sources(paths, monitor);
  sources.insert(sources.end(), in_memory.begin(), in_memory.end());
  return std::make_unique<DatasetReader>(std::move(sources), options, monitor);
}

DataFiles DataFiles::for_model(const TrainedModel& model) const {
  const Labels own(model.classes);
  const auto is_own = [&](const std::string& name) { return own.code_of(canonical_name(name)) != Labels::kMissing; };
  require(std::ranges::none_of(classes.unknown, is_own) && std::ranges::all_of(classes.known, is_own) &&
              (classes.known.empty() || classes.known.size() == model.classes.size()),
          "--known and --unknown choose the classes to train on, and this model was trained on {}; choose rows with "
          "--where y=NAME",
          listed(model.classes));
  DataFiles files{paths, options, {}, in_memory};
  files.options.model = model.format;
  files.options.wants_angles = model.separates_targets();
  files.options.keeps_phase = model.uses_phase();
  return files;
}

Dataset DataFiles::read_labelled(Monitor& monitor) const {
  DataFiles files = *this;
  files.options.needs_labels = true;
  if (!files.options.model) files.options.keeps_phase = true;
  return files.open(monitor)->read_all();
}

Dataset DataFiles::read_chosen(Monitor& monitor) const {
  Dataset data = open(monitor)->read_all();
  if (classes.known.empty() && classes.unknown.empty()) return data;
  const std::vector<bool> is_known = classes.known_among(data.labels);
  std::vector<size_t> rows = all_rows(data.rows());
  std::erase_if(rows, [&](size_t row) {
    return data.labels.codes()[row] == Labels::kMissing || !is_known[data.labels.codes()[row]];
  });
  require(!rows.empty(), "--unknown leaves no row");
  data.keep(rows);
  return data;
}

Dataset DataFiles::read_as_one(Monitor& monitor) const {
  Dataset all = read_chosen(monitor);
  if (all.files.names().size() > 1 && !all.one_profile_a_file) {
    const bool repeats_groups = std::ranges::any_of(all.groups.rows_by_code(), [&](const std::vector<size_t>& rows) {
      return all.files.codes()[rows.front()] != all.files.codes()[rows.back()];
    });
    if (!all.groups.any() || (repeats_groups && options.groups.empty())) {
      Labels groups;
      for (size_t row = 0; row < all.rows(); ++row) {
        groups.push_back(
            fmt::format("{}{}{}", all.files.codes()[row], all.groups.any() ? ":" : "", all.groups.name_at(row)));
      }
      all.groups = std::move(groups);
    }
  }
  return all;
}

void DataFiles::require_apart(const Path& output, const std::vector<Path>& others) const {
  std::vector<Path> inputs = others;
  inputs.insert(inputs.end(), {options.labels, options.groups});
  std::vector<Path> data = paths;
  std::erase(data, "-");
  if (options.names_background_file() && !options.background_arrays) data.emplace_back(options.background);
  if (std::filesystem::is_regular_file(output) && !data.empty()) {
    for (const Source& source : find_sources(data, silent_monitor())) inputs.push_back(source.path);
  }
  for (const Path& input : inputs) {
    std::error_code ignored;
    require(!std::filesystem::equivalent(input, output, ignored), "{} is an input, and writing to it would destroy it",
            output.string());
  }
  const OutputFile trial(output);
}

}  // namespace hrrp::commands
