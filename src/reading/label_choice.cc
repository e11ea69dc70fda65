#include "reading/label_choice.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "reading/path_labels.h"
#include "reading/variables.h"

namespace hrrp {
namespace {

struct LabelCandidates {
  std::vector<Variable> texts;
  std::vector<Variable> numbers;
  bool texts_vary = false;
};

// None if they cannot be read, since they may not be needed.
std::set<std::string> distinct_names_in(Archive& archive, const Variable& variable) try {
  const std::vector<std::string> names = canonical_names(archive.read(variable));
  return {names.begin(), names.end()};
} catch (const Error&) {
  return {};
}

// Vectors of a few words or whole numbers, with a value for each row.
LabelCandidates label_candidates(Archive& archive, const FilePart& part) {
  LabelCandidates found;
  for (const auto& [column, name] : part.columns) {
    const Variable& variable = *archive.find(name);
    if (part.rows() < 2 || !is_vector_of(variable, part.rows()) || variable.is_link) continue;
    const std::set<std::string> distinct = distinct_names_in(archive, variable);
    if (distinct.empty() || (2 * distinct.size() > part.rows() && !variable.is_categorical)) continue;
    if (Column(Array{{distinct.size()}, std::vector(distinct.begin(), distinct.end())}).is_text()) {
      found.texts.push_back(variable);
      found.texts_vary = found.texts_vary || distinct.size() > 1;
    } else if (std::ranges::none_of(distinct,
                                    [](const std::string& text) { return text.find('.') != std::string::npos; })) {
      found.numbers.push_back(variable);
    }
  }
  return found;
}

void require_no_hidden_labels(const FilePart& part) {
  for (const Variable& variable : part.variables) {
    require(variable.kind != Kind::unreadable || !variable.is_categorical,
            "the labels may be {}, which is {}. If they are elsewhere, say where with --labels", variable.name,
            variable.problem);
  }
}

std::string only_label_variable(Archive& archive, const FilePart& part) {
  const LabelCandidates found = label_candidates(archive, part);
  const std::vector<Variable>& candidates = found.texts.empty() ? found.numbers : found.texts;
  require(candidates.size() < 2, "the labels could be {}; choose with --labels NAME", describe_variables(candidates));
  // Whole numbers are weak evidence, so they do not count against something that cannot be read.
  const bool has_rival =
      found.texts.empty() && std::ranges::count(part.variables, Kind::unreadable, &Variable::kind) > 0;
  return candidates.empty() || has_rival ? "" : candidates.front().name;
}

std::string infer_or_throw(OpenSource& sources, const ReadOptions& options, Layout& layout) {
  for (const FilePart& part : layout.parts)
    within(sources.path(part.source).string(), [&] { require_no_hidden_labels(part); });
  const std::string source = sources.count() > 1 ? label_source_for(sources.paths()) : "";
  if (!source.empty()) {
    const LabelCandidates inside = label_candidates(sources[0], layout.parts[0]);
    require(!inside.texts_vary, "the labels could be {} or the {}; choose with --labels NAME or --labels {}",
            describe_variables(inside.texts), source == "folder" ? "folders' names" : "files' names", source);
    return label_by_path(source, sources, options, layout);
  }
  std::vector<std::string> names;
  for (const FilePart& part : layout.parts)
    names.push_back(
        within(sources.path(part.source).string(), [&] { return only_label_variable(sources[part.source], part); }));
  for (size_t i = 0; i < names.size(); ++i) layout.parts[i].columns.erase(layout.parts[i].labels = names[i]);
  return "";
}

}  // namespace

std::string label_by_path(std::string_view source, OpenSource& sources, const ReadOptions& options, Layout& layout) {
  for (FilePart& part : layout.parts) {
    const Path& path = sources.path(part.source);
    part.label = source == "filename" ? filename_label(path, options.label_pattern)
                                      : folder_label(source == "folder" ? path : folder_of(path));
  }
  return source == "filename" ? "the files' names" : "the folders' names";
}

std::string infer_labels(OpenSource& sources, const ReadOptions& options, Monitor& monitor, Layout& layout) try {
  return infer_or_throw(sources, options, layout);
} catch (const Error& error) {
  if (options.needs_labels) throw;
  if (!options.model) monitor.warn(fmt::format("no labels are taken: {}", error.what()));
  return "";
}

}  // namespace hrrp
