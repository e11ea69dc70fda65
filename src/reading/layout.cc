#include "reading/layout.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "formats/axis.h"
#include "kernels/transpose.h"
#include "reading/label_choice.h"
#include "reading/label_file.h"
#include "reading/value_checks.h"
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
    open_label_file();
    for (size_t source = 0; source < sources_.count(); ++source) {
      monitor_.progress("opening", source, sources_.count());
      within(sources_.path(source).string(), [&] { add_parts(source); });
    }
    monitor_.progress("opening", sources_.count(), sources_.count());
    settle_axes();
    for_each_part([&](FilePart& part) { add_companions(part); });
    require(layout_.rows() <= kMaxRows, "there are {} rows; the limit is {}", layout_.rows(), kMaxRows);
    settle_margins();
    for_each_part([&](const FilePart& part) {
      require_unpacked(sources_, part, options_);
      require_whole_values(sources_, part, options_);
    });
    settle_labels();
    describe_layout();
  }

 private:
  template <class Work>
  void for_each_part(const Work& work) {
    for (FilePart& part : layout_.parts) within(sources_.path(part.source).string(), [&] { work(part); });
  }

  // A variable of that name comes first.
  void open_label_file() {
    std::error_code ignored;
    if (!names_label_variable() || !std::filesystem::is_regular_file(options_.labels, ignored)) return;
    if (within(sources_.path(0).string(), [&] { return sources_[0].find(options_.labels); }) == nullptr)
      label_file_.emplace(options_.labels);
  }

  bool names_label_variable() const {
    return !label_file_ && !options_.labels.empty() && !given_margins_.has_labels() &&
           !is_one_of(options_.labels, {"folder", "folder:2", "filename", "variable", "none"});
  }

  const Variable* label_variable(std::span<const Variable> variables) const {
    if (names_label_variable()) return &named_by_option(variables, options_.labels, "--labels");
    return options_.wants_labels && options_.labels.empty() && options_.label_pattern.empty() ? usual_labels(variables)
                                                                                              : nullptr;
  }

  const Variable* group_variable(std::span<const Variable> variables) const {
    if (options_.groups.empty()) return usual_groups(variables);
    if (is_one_of(options_.groups, {"file", "folder", "none"})) return nullptr;
    return &named_by_option(variables, options_.groups, "--groups");
  }

  // The lengths that vectors beside the profiles suggest for the rows; labels count for most.
  std::vector<size_t> likely_row_counts(std::span<const Variable> variables) const {
    if (label_file_ && sources_.count() == 1) return label_file_->row_counts();
    for (const Variable* known : {label_variable(variables), group_variable(variables)}) {
      if (known != nullptr && known->kind != Kind::unreadable && element_count(known->shape) > 1) return known->shape;
    }
    std::vector<size_t> counts;
    for (const Variable& variable : variables) {
      if (variable.kind == Kind::text || variable.is_table_column) counts.push_back(element_count(variable.shape));
    }
    return counts;
  }

  // Only the first value is read, though a table has it on every line.
  std::string decoded_with(size_t source) {
    const Variable* variable = sources_[source].find(kDecodedWith);
    if (variable == nullptr || variable->kind != Kind::text || element_count(variable->shape) == 0) return "";
    return canonical_names(sources_[source].read_rows(*variable, 0, 1)).front();
  }

  void add_parts(size_t source) {
    const std::vector<Variable> chosen = profile_variables(sources_[source].variables(), options_);
    std::set<std::string_view> names{kDecodedWith};
    for (const Variable& profiles : chosen) names.insert(profiles.name);
    std::vector<Variable> others = sources_[source].variables();
    std::erase_if(others, [&](const Variable& variable) { return names.contains(variable.name); });
    for (const Variable& profiles : chosen) {
      FilePart part{.source = source,
                    .variables = variables_beside(profiles, others, options_),
                    .profiles = profiles,
                    .axes = options_.axes,
                    .decoded_with = decoded_with(source)};
      if (part.axes.empty() && options_.model && part.decoded_with.empty() && !profiles.has_profiles_in_rows)
        part.axes = remembered_axes(profiles.shape, *options_.model).value_or("");
      part.has_named_axes = !part.axes.empty();
      const size_t expected = options_.model ? options_.model->stored.size() + given_margins_.total() : 0;
      if (part.axes.empty())
        part.axes = evident_axes({profiles, likely_row_counts(part.variables), expected}).value_or("");
      // Among other matrices, a square one follows them.
      if (!part.has_named_axes && !profiles.has_profiles_in_rows && profiles.name != "X" && is_square(profiles.shape))
        part.axes.clear();
      if (options_.labels == "variable" ||
          (chosen.size() > 1 && options_.labels.empty() && usual_labels(part.variables) == nullptr))
        part.label = class_named_by(profiles, chosen);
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
      require(found->kind != Kind::unreadable || role == &FilePart::angle, "{} is {}", found->name, found->problem);
      require(found->shape == part.profiles.shape || role == &FilePart::angle, "{} is {}, and {} is {}", found->name,
              describe(found->shape), part.profiles.name, describe(part.profiles.shape));
      if (found->shape == part.profiles.shape) part.*role = found->name;
    }
  }

  void add_companions(FilePart& part) {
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
    const auto usually_labels = [](const Variable& variable) { return is_label_name(variable.name); };
    std::string doubt;
    if (labels != nullptr && labels->kind == Kind::unreadable) doubt = labels->name + " is " + labels->problem;
    if (labels == nullptr && options_.wants_labels && options_.labels.empty() && options_.label_pattern.empty() &&
        part.label.empty() && std::ranges::any_of(part.variables, usually_labels)) {
      doubt = "several variables are named as labels; choose with --labels NAME among " +
              describe_variables(part.variables);
    }
    if (!doubt.empty()) {
      require(!options_.needs_labels, "{}", doubt);
      if (!std::exchange(has_unread_labels_, true))
        monitor_.warn(fmt::format("{}: no labels are taken, since {}", sources_.path(part.source).string(), doubt));
      labels = nullptr;
    }
    if (labels != nullptr && labels->kind == Kind::text && !labels->is_table_column)
      layout_.label_type = LabelType::text;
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
    for (const char* name : kSettingNames) {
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
    return part.profiles.kind == Kind::real && arrangement.channels() * arrangement.chirps() == 1 &&
           !part.has_angles() && !part.profiles.has_profiles_in_rows && !(fits_model && part.profiles.name == "X");
  }

  void settle_margins() {
    layout_.margins = given_margins_;
    if (!std::ranges::all_of(layout_.parts, [&](const FilePart& part) { return may_have_margins(part); })) {
      require(!given_margins_.has_labels() || layout_.parts[0].profiles.kind == Kind::complex ||
                  layout_.parts[0].arrangement().channels() * layout_.parts[0].arrangement().chirps() == 1,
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
      within(sources_.path(0).string(), [&] { layout_.margins.require_labels_in(pooled); });
    } else if (names_label_variable() || label_file_) {
      layout_.margins = {.row_numbers = row_numbers};
    } else {
      require(!found.last || (!found.first && found.one_hot == 0),
              "{}: the first and the last column both look like labels; choose with --labels first or --labels last, "
              "and leave the other out with --gate",
              sources_.path(0).string());
      layout_.margins = found;
    }
  }

  void label_from_file(const LabelFile& file) {
    std::vector<size_t> rows(sources_.count());
    for (const FilePart& part : layout_.parts) rows[part.source] += part.rows();
    const std::vector<std::vector<std::string>> labels = file.labels_for(sources_.paths(), rows);
    std::vector<size_t> taken(rows.size());
    for (FilePart& part : layout_.parts) {
      const auto own = std::span(labels[part.source]).subspan(taken[part.source], part.rows());
      part.row_labels.assign(own.begin(), own.end());
      taken[part.source] += own.size();
    }
    layout_.label_type = file.type();
    label_origin_ = options_.labels;
  }

  void settle_labels() {
    const auto any_labelled = [&] {
      return std::ranges::any_of(layout_.parts,
                                 [](const FilePart& part) { return !part.labels.empty() || !part.label.empty(); });
    };
    if (label_file_) return label_from_file(*label_file_);
    if (is_one_of(options_.labels, {"folder", "folder:2", "filename"}) || !options_.label_pattern.empty()) {
      label_origin_ = label_by_path(options_.labels.starts_with("folder") ? options_.labels : "filename", sources_,
                                    options_, layout_);
    } else if (options_.wants_labels && options_.labels != "none" && !any_labelled() && !has_unread_labels_) {
      layout_.labels_in_margin = layout_.margins.has_labels();
      if (layout_.labels_in_margin) {
        label_origin_ = layout_.margins.describe_labels();
      } else if (!has_true_targets()) {
        label_origin_ = infer_labels(sources_, options_, monitor_, layout_);
      }
    }
    require(!options_.needs_labels || any_labelled() || layout_.labels_in_margin || has_true_targets(),
            "{}: no labels were found; it holds {}. Say where they are with --labels NAME, FILE, folder, filename, "
            "first, last or one-hot:N",
            sources_.path(0).string(), options_.needs_labels ? describe_variables(sources_[0].variables()) : "");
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
  std::optional<LabelFile> label_file_;
  bool has_unread_labels_ = false;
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

std::vector<Path> OpenSource::paths() const {
  std::vector<Path> all;
  for (const Source& source : sources_) all.push_back(source.path);
  return all;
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
