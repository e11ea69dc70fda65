#include "reading/layout.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "reading/path_labels.h"
#include "reading/variables.h"

namespace hrrp {
namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, text) > 0;
}

bool is_square(const Shape& shape) { return shape.size() == 2 && shape[0] == shape[1]; }

// In a table, the first or last column may already be a variable of its own.
ReadOptions with_column_named(ReadOptions options, OpenSource& sources) {
  const Margins margins = Margins::parse(options.labels);
  if (!margins.has_labels()) return options;
  for (const Variable& variable : within(sources.path(0).string(), [&] { return sources[0].variables(); })) {
    if (margins.last ? variable.is_last_column : variable.is_first_column) options.labels = variable.name;
  }
  return options;
}

class Planner {
 public:
  Planner(OpenSource& sources, const ReadOptions& options, Monitor& monitor, Layout& layout)
      : sources_(sources),
        options_(with_column_named(options, sources)),
        monitor_(monitor),
        layout_(layout),
        given_margins_(Margins::parse(options_.labels)) {}

  void run() {
    for (size_t source = 0; source < sources_.count(); ++source) {
      monitor_.progress("opening", source, sources_.count());
      within(sources_.path(source).string(), [&] { add_parts(source); });
    }
    monitor_.progress("opening", sources_.count(), sources_.count());
    settle_axes();
    for_each_part([&](FilePart& part) { add_companions(part); });
    require(layout_.rows() <= kMaxRows, "there are {} rows; the limit is {}", layout_.rows(), kMaxRows);
    settle_margins();
    settle_labels();
    describe_layout();
  }

 private:
  template <class Work>
  void for_each_part(const Work& work) {
    for (FilePart& part : layout_.parts) within(sources_.path(part.source).string(), [&] { work(part); });
  }

  bool names_label_variable() const {
    return !options_.labels.empty() && !given_margins_.has_labels() &&
           !is_one_of(options_.labels, {"folder", "folder:2", "filename", "variable", "none"});
  }

  const Variable* label_variable(std::span<const Variable> variables) const {
    if (names_label_variable()) return &named_by_option(variables, options_.labels, "--labels");
    return options_.labels.empty() && options_.label_pattern.empty() ? usual_labels(variables) : nullptr;
  }

  const Variable* group_variable(std::span<const Variable> variables) const {
    if (options_.groups.empty()) return usual_groups(variables);
    if (is_one_of(options_.groups, {"file", "folder", "none"})) return nullptr;
    return &named_by_option(variables, options_.groups, "--groups");
  }

  // The lengths that vectors beside the profiles suggest for the rows; labels count for most.
  std::vector<size_t> likely_row_counts(std::span<const Variable> variables) const {
    for (const Variable* known : {label_variable(variables), group_variable(variables)}) {
      if (known != nullptr && known->kind != Kind::unreadable && element_count(known->shape) > 1) return known->shape;
    }
    std::vector<size_t> counts;
    for (const Variable& variable : variables) {
      if (variable.kind == Kind::text || variable.is_table_column) counts.push_back(element_count(variable.shape));
    }
    return counts;
  }

  void add_parts(size_t source) {
    const std::vector<Variable>& variables = sources_[source].variables();
    const std::vector<Variable> chosen = profile_variables(variables, options_);
    for (const Variable& profiles : chosen) {
      FilePart part{.source = source, .variables = variables, .profiles = profiles, .axes = options_.axes};
      const size_t expected = options_.model ? options_.model->stored.size() + given_margins_.total() : 0;
      if (part.axes.empty()) part.axes = evident_axes({profiles, likely_row_counts(variables), expected}).value_or("");
      // Among other matrices, a square one follows them.
      if (options_.axes.empty() && profiles.name != "X" && is_square(profiles.shape)) part.axes.clear();
      if (options_.labels == "variable" || (chosen.size() > 1 && options_.labels.empty())) {
        part.label = canonical_name(std::string_view(profiles.name).substr(profiles.name.find_last_of("./") + 1));
      }
      layout_.parts.push_back(std::move(part));
    }
  }

  const Variable& profiles_in_file(const FilePart& part) { return *sources_[part.source].find(part.profiles.name); }

  // Matrices that their own file leaves undecided follow the others, then their sizes, then their values.
  void settle_axes() {
    std::vector<Shape> shapes;
    std::set<std::string> decided;
    std::vector<FilePart*> undecided;
    for (FilePart& part : layout_.parts) {
      if (part.axes.empty()) undecided.push_back(&part);
      if (part.axes == kInRows || part.axes == kInColumns) decided.insert(part.axes);
      if (part.axes.empty() || decided.contains(part.axes)) shapes.push_back(part.profiles.shape);
    }
    if (undecided.empty()) return;
    std::optional<std::string> axes = decided.size() == 1 ? *decided.begin() : axes_from_sizes(shapes);
    if (!axes && std::ranges::all_of(undecided, [](const FilePart* part) { return is_square(part->profiles.shape); }))
      axes = kInRows;
    if (!axes && !(evidence_in(undecided) > 0)) {
      const FilePart& part = *undecided.front();
      fail(
          "{}: {} is {}, and its profiles may be in columns. Give --axes {} if they are, or --axes {} if they are in "
          "rows",
          sources_.path(part.source).string(), part.profiles.name, describe(part.profiles.shape), kInColumns, kInRows);
    }
    for (FilePart* part : undecided) part->axes = axes.value_or(std::string(kInRows));
  }

  double evidence_in(const std::vector<FilePart*>& parts) {
    double evidence = 0;
    for (const size_t index : evenly_spaced(all_rows(parts.size()), 16)) {
      within(sources_.path(parts[index]->source).string(), [&] {
        const Variable& variable = profiles_in_file(*parts[index]);
        const size_t most = std::max(kMinCells, (size_t{1} << 20) / (element_count(variable.shape) / variable.rows()));
        evidence +=
            evidence_for_rows(sources_[parts[index]->source].read_rows(variable, 0, std::min(variable.rows(), most)));
      });
    }
    return evidence;
  }

  static void add_angles(FilePart& part) {
    for (const auto& [name, role] : {std::pair{"diff", &FilePart::diff}, std::pair{"angle", &FilePart::angle}}) {
      const Variable* found = find_by_name(part.variables, {name});
      if (found == nullptr || found->name == part.profiles.name || !part.diff.empty()) continue;
      require(found->shape == part.profiles.shape || role == &FilePart::angle, "{} is {}, and {} is {}", found->name,
              describe(found->shape), part.profiles.name, describe(part.profiles.shape));
      if (found->shape == part.profiles.shape) part.*role = found->name;
    }
  }

  void add_companions(FilePart& part) const {
    const size_t rows = part.arrangement().rows();
    const auto fits = [&](const Variable& variable) {
      return is_vector_of(variable, rows) || is_vector_of(variable, 1);
    };
    const auto checked = [&](const Variable* variable, bool fits_otherwise) -> std::string {
      if (variable == nullptr) return "";
      require(variable->kind != Kind::unreadable, "{} is {}", variable->name, variable->problem);
      require(fits(*variable) || fits_otherwise,
              "{} is {}, and should have one value for each of the {} profiles in {}", variable->name,
              describe(variable->shape), rows, part.profiles.name);
      return variable->name;
    };
    const Variable* labels = part.label.empty() ? label_variable(part.variables) : nullptr;
    if (labels != nullptr && labels->kind == Kind::unreadable && !options_.needs_labels) {
      monitor_.warn(fmt::format("{}: {} is {}", sources_.path(part.source).string(), labels->name, labels->problem));
      labels = nullptr;
    }
    const bool one_hot = labels != nullptr && labels->kind == Kind::real && labels->shape.size() == 2 &&
                         std::ranges::count(labels->shape, rows) > 0;
    part.labels = checked(labels, one_hot);
    part.groups = checked(group_variable(part.variables), false);
    if (options_.groups == "file") part.group = sources_.path(part.source).string();
    if (options_.groups == "folder") part.group = sources_.path(part.source).parent_path().string() + '/';
    if (options_.wants_angles && lower_case(options_.profiles) != "sum") add_angles(part);
    for (const Variable& variable : part.variables) {
      const bool taken =
          is_one_of(variable.name, {part.profiles.name, part.labels, part.groups, "target_row", "target_label"});
      if (!taken && fits(variable)) part.columns[variable.name] = variable.name;
    }
    for (const char* name : {"cell_m", "range_m", "slope", "noise_power"}) {
      const Variable* found = find_by_name(part.variables, {name});
      if (found != nullptr && part.columns.erase(found->name) > 0) part.columns[name] = found->name;
    }
  }

  // Runs of rows from all over a part, the first run first.
  Matrix sample_of(const FilePart& part, size_t runs) {
    constexpr size_t kRun = 16;
    const Arrangement arrangement = part.arrangement();
    Matrix sample(0, arrangement.width());
    std::optional<Array> whole;
    for (size_t run = 0, end = 0; run < runs && end < arrangement.rows(); ++run) {
      const size_t spread =
          (arrangement.rows() - std::min(kRun, arrangement.rows())) * run / std::max<size_t>(runs - 1, 1);
      const size_t begin = std::max(end, spread);
      end = std::min(begin + kRun, arrangement.rows());
      sample.append(
          Matrix(end - begin, arrangement.width(),
                 arrangement.read(sources_[part.source], profiles_in_file(part), begin, end, whole).floats()));
    }
    return sample;
  }

  // An X of the width that a model expects needs no look.
  bool may_have_margins(const FilePart& part) const {
    const Arrangement arrangement = part.arrangement();
    const bool fits_model = options_.model && arrangement.width() == options_.model->stored.size();
    return part.profiles.kind == Kind::real && arrangement.channels() == 1 && !part.has_angles() &&
           !(fits_model && part.profiles.name == "X");
  }

  void settle_margins() {
    layout_.margins = given_margins_;
    if (!std::ranges::all_of(layout_.parts, [&](const FilePart& part) { return may_have_margins(part); })) {
      require(!given_margins_.has_labels() || layout_.parts[0].profiles.kind == Kind::complex ||
                  layout_.parts[0].arrangement().channels() == 1,
              "--labels {} needs a matrix with one profile a row", options_.labels);
      return;
    }
    Matrix pooled(0, layout_.parts[0].arrangement().width());
    std::vector<bool> numbered;
    for_each_part([&](FilePart& part) {
      // Rows from far into a large file cost a pass over it, which only labels in a column can repay.
      const bool spread = part.labels.empty() && layout_.parts.size() < 64;
      const Matrix sample = sample_of(part, spread ? 32 : 1);
      // A short table with an axis in front: range, then a profile or a few.
      if (sample.rows() > 1 && part.labels.empty() && is_evenly_spaced(sample[0]) && !is_evenly_spaced(sample[1]))
        part.first_row = 1;
      const ConstView rows = sample.slice(part.first_row, sample.rows());
      if (rows.rows() >= 3)
        numbered.push_back(is_evenly_spaced(transposed(rows.slice(0, std::min<size_t>(rows.rows(), 15)))[0]));
      if (sample.columns() == pooled.columns() && pooled.rows() < 20'000) pooled.append(rows);
    });
    const bool fits_model =
        options_.model && pooled.columns() == options_.model->stored.size() + given_margins_.total();
    if (fits_model || options_.labels == "none") return;
    const bool row_numbers =
        (!numbered.empty() && std::ranges::count(numbered, false) == 0) || starts_with_timestamps(pooled);
    const Margins found = find_margins(pooled, row_numbers);
    if (given_margins_.has_labels()) {
      layout_.margins.row_numbers = row_numbers;
    } else if (names_label_variable()) {
      layout_.margins = {.row_numbers = row_numbers};
    } else {
      require(!found.last || (!found.first && found.one_hot == 0),
              "{}: the first and the last column both look like labels; choose with --labels first or --labels last, "
              "and leave the other out with --gate",
              sources_.path(0).string());
      layout_.margins = found;
    }
  }

  // The only text with a value a row, or else the only such vector of a few whole numbers.
  std::string guess_label_variable(const FilePart& part) {
    std::vector<Variable> texts;
    std::vector<Variable> numbers;
    // The labels may be what cannot be read.
    if (std::ranges::count(part.variables, Kind::unreadable, &Variable::kind) > 0) return "";
    for (const auto& [column, name] : part.columns) {
      const Variable& variable = *sources_[part.source].find(name);
      if (part.rows() < 2 || !is_vector_of(variable, part.rows())) continue;
      const Column values(sources_[part.source].read(variable));
      std::set<std::string> distinct;
      for (size_t row = 0; row < values.size(); ++row) distinct.insert(values.text(row));
      const bool whole =
          std::ranges::none_of(distinct, [](const std::string& text) { return text.find('.') != std::string::npos; });
      if (2 * distinct.size() <= part.rows() && (values.is_text() || whole))
        (values.is_text() ? texts : numbers).push_back(variable);
    }
    const std::vector<Variable>& candidates = texts.empty() ? numbers : texts;
    require(candidates.size() < 2 || !options_.needs_labels, "the labels could be {}; choose with --labels NAME",
            describe_variables(candidates));
    return candidates.size() == 1 ? candidates.front().name : "";
  }

  void label_by_path(std::string source) {
    if (source.empty()) {
      std::vector<Path> files;
      for (size_t i = 0; i < sources_.count(); ++i) files.push_back(sources_.path(i));
      try {
        source = label_source_for(files);
      } catch (const Error&) {
        if (options_.needs_labels) throw;
      }
    }
    if (source.empty()) return;
    for (FilePart& part : layout_.parts) {
      const Path& path = sources_.path(part.source);
      part.label = source == "filename" ? filename_label(path, options_.label_pattern)
                                        : folder_label(source == "folder" ? path : folder_of(path));
    }
    label_origin_ = source == "filename" ? "the files' names" : "the folders' names";
  }

  void settle_labels() {
    const auto any_labelled = [&] {
      return std::ranges::any_of(layout_.parts,
                                 [](const FilePart& part) { return !part.labels.empty() || !part.label.empty(); });
    };
    if (is_one_of(options_.labels, {"folder", "folder:2", "filename"}) || !options_.label_pattern.empty()) {
      label_by_path(options_.labels.starts_with("folder") ? options_.labels : "filename");
    } else if (options_.labels != "none" && !any_labelled()) {
      layout_.labels_in_margin = layout_.margins.has_labels();
      if (layout_.labels_in_margin) label_origin_ = layout_.margins.describe_labels();
      if (!layout_.labels_in_margin && sources_.count() > 1 && !has_true_targets()) label_by_path("");
      if (!layout_.labels_in_margin && !any_labelled() && !has_true_targets()) {
        for_each_part([&](FilePart& part) { part.columns.erase(part.labels = guess_label_variable(part)); });
      }
    }
    require(!options_.needs_labels || any_labelled() || layout_.labels_in_margin || has_true_targets(),
            "{}: no labels were found; it holds {}. Say where they are with --labels NAME, folder, filename, first, "
            "last or one-hot:N",
            sources_.path(0).string(), describe_variables(layout_.parts[0].variables));
  }

  bool has_true_targets() const { return find_by_name(layout_.parts[0].variables, {"target_row"}) != nullptr; }

  void describe_layout() {
    const FilePart& part = layout_.parts[0];
    const bool one_a_class = layout_.parts.size() > sources_.count() || options_.labels == "variable";
    if (!part.labels.empty()) label_origin_ = part.labels;
    if (one_a_class && label_origin_.empty()) label_origin_ = "the variables' names";
    std::string& text = layout_.description;
    text = fmt::format("profiles from {} ({}, as {})", one_a_class ? "each variable" : part.profiles.name,
                       describe(part.profiles.shape), part.axes);
    const bool square = part.axes == kInRows && part.arrangement().rows() == part.arrangement().width();
    if (square) text += ", which is square, so its rows are taken as the profiles";
    if (part.has_angles()) text += fmt::format(", angles from {}{}", part.diff, part.angle);
    text += label_origin_.empty() ? ", no labels" : fmt::format(", labels from {}", label_origin_);
    if (!part.groups.empty()) text += fmt::format(", recordings from {}", part.groups);
    if (part.first_row > 0) text += "; the first one is evenly spaced, so it is taken as the range axis";
    if (layout_.margins.row_numbers) text += "; the first column numbers or times the rows, and is left out";
    if (layout_.margins.has_labels() && !layout_.labels_in_margin) {
      text += fmt::format("; {} left out as labels", layout_.margins.describe_labels());
    }
    layout_.is_usual = is_one_of(part.profiles.name, {"X", "sum"}) && is_one_of(label_origin_, {"y", ""}) && !square &&
                       !part.axes.starts_with("cells,") && layout_.margins.total() + part.first_row == 0;
  }

  OpenSource& sources_;
  ReadOptions options_;
  Monitor& monitor_;
  Layout& layout_;
  Margins given_margins_;
  std::string label_origin_;
};

}  // namespace

Archive& OpenSource::operator[](size_t source) {
  if (!archive_ || open_ != source) {
    archive_.reset();
    archive_ = sources_[source].open();
    open_ = source;
  }
  return *archive_;
}

Layout::Layout(OpenSource& sources, const ReadOptions& options, Monitor& monitor) {
  require(sources.count() > 0, "no data was given");
  Planner(sources, options, monitor, *this).run();
}

size_t Layout::rows() const {
  size_t count = 0;
  for (const FilePart& part : parts) count += part.rows();
  return count;
}

}  // namespace hrrp
