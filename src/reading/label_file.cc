#include "reading/label_file.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/error.h"
#include "core/text.h"
#include "formats/csv_dialect.h"
#include "formats/line_index.h"
#include "formats/registry.h"
#include "kernels/transpose.h"
#include "reading/margins.h"
#include "reading/variables.h"

namespace hrrp {
namespace {

using Listing = std::multimap<std::string, size_t>;

// A file is listed by the end of its path, with its extension or without. The longest such end counts.
std::pair<Listing::const_iterator, Listing::const_iterator> lines_naming(const Path& file, const Listing& listing) {
  const std::string whole = std::filesystem::absolute(file).lexically_normal().generic_string();
  for (size_t at = 0; at != std::string::npos; at = whole.find('/', at + 1)) {
    const std::string end = whole.substr(at + 1);
    for (const std::string& name : {end, end.substr(0, end.size() - file.extension().string().size())}) {
      if (listing.contains(name)) return listing.equal_range(name);
    }
  }
  return {listing.end(), listing.end()};
}

Listing listing_of(const std::vector<std::string>& names) {
  Listing listing;
  for (size_t line = 0; line < names.size(); ++line) {
    std::string name = names[line];
    std::ranges::replace(name, '\\', '/');
    listing.emplace(Path(name).lexically_normal().relative_path().generic_string(), line);
  }
  return listing;
}

}  // namespace

LabelFile::LabelFile(const Path& path) : path_(path), is_table_(!is_array_path(path)) {
  within(path.string(), [&] { is_table_ ? read_table() : read_arrays(); });
}

void LabelFile::read_arrays() {
  const std::unique_ptr<Archive> archive = open_archive(path_);
  const std::vector<Variable>& variables = archive->variables();
  const Variable* variable = variables.size() == 1 ? variables.data() : usual_labels(variables);
  if (variable == nullptr) fail("the labels could be any of {}; name them y", describe_variables(variables));
  Array values = archive->read(*variable);
  if (variable->kind == Kind::text) type_ = LabelType::text;
  if (is_vector_of(*variable, element_count(variable->shape))) {
    columns_.push_back(canonical_names(values));
    return;
  }
  require(variable->shape.size() == 2, "{} is neither a list of labels nor one-hot", describe_variables({variable, 1}));
  Matrix flags(variable->shape[0], variable->shape[1], std::move(values).floats());
  if (flags.rows() < flags.columns()) flags = transposed(flags);
  Texts& names = columns_.emplace_back();
  for (size_t row = 0; row < flags.rows(); ++row)
    names.push_back(Margins{.one_hot = flags.columns()}.label_of(flags[row]));
}

// A label may have blanks in it, so those separate nothing.
void LabelFile::read_table() {
  LineIndex index(open_bytes(path_));
  Texts lines = index.texts(0, index.size());
  std::erase_if(lines, is_comment_line);
  require(!lines.empty(), "it holds no labels");
  CsvDialect dialect{'\n'};
  for (const char separator : {',', ';', '\t'}) {
    const auto is_split = [&](const std::string& line) { return CsvDialect{separator}.split(line).size() > 1; };
    if (std::ranges::all_of(lines, is_split)) dialect.separator = separator;
  }
  for (const std::string& line : lines) {
    const std::vector<std::string_view> fields = dialect.split(line);
    if (columns_.empty()) columns_.resize(fields.size());
    require(fields.size() == columns_.size(), "the line {:?} has {} fields, and the first has {}", line, fields.size(),
            columns_.size());
    for (size_t i = 0; i < fields.size(); ++i)
      columns_[i].push_back(is_missing_text(fields[i], line) ? "" : canonical_name(csv_text(fields[i])));
  }
  if (lines.size() > 1) return;
  Texts across;
  for (const Texts& column : columns_) across.push_back(column[0]);
  columns_ = {across};
}

std::vector<size_t> LabelFile::row_counts() const {
  return {columns_[0].size(), columns_[0].size() - (is_table_ ? 1 : 0)};
}

std::optional<size_t> LabelFile::column_of_files(std::span<const Path> files) const {
  for (size_t column = 0; column < columns_.size() && columns_.size() > 1; ++column) {
    if (is_label_name(columns_[column][0])) continue;
    const Listing listing = listing_of(columns_[column]);
    // Row numbers would name files such as 1.npy by chance.
    const bool counts_rows = parse_number(columns_[column].back()) && listing.size() > files.size() + 1;
    const auto is_listed = [&](const Path& file) { return lines_naming(file, listing).first != listing.end(); };
    if (!counts_rows && std::ranges::any_of(files, is_listed)) return column;
  }
  return std::nullopt;
}

size_t LabelFile::column_of_labels(std::optional<size_t> of_files) const {
  std::vector<size_t> others;
  for (size_t column = 0; column < columns_.size(); ++column) {
    if (is_label_name(columns_[column][0])) return column;
    const bool is_index = column == 0 && columns_.size() > 1 && columns_[0][0].empty();
    if (column != of_files && !is_index) others.push_back(column);
  }
  require(others.size() == 1, "{}: it has {} columns; give it a header that names one of them label", path_.string(),
          columns_.size());
  return others[0];
}

std::vector<std::vector<std::string>> LabelFile::labels_for(std::span<const Path> files,
                                                            std::span<const size_t> rows) const {
  const std::optional<size_t> of_files = column_of_files(files);
  std::span<const std::string> names = columns_[column_of_labels(of_files)];
  std::vector<Texts> labels(files.size());
  if (of_files) {
    const Listing listing = listing_of(columns_[*of_files]);
    for (size_t i = 0; i < files.size(); ++i) {
      for (auto [line, end] = lines_naming(files[i], listing); line != end; ++line)
        labels[i].push_back(names[line->second]);
      if (labels[i].size() == 1) labels[i].resize(rows[i], std::string(labels[i][0]));
      require(labels[i].size() == rows[i], "{} lists {} on {}, and should on one, or on one for each of its {}",
              path_.string(), files[i].string(), counted(labels[i].size(), "line"), counted(rows[i], "row"));
    }
    return labels;
  }
  // A header is no class of any row. As a number it is the 0 that pandas writes beside its index.
  const size_t total = std::reduce(rows.begin(), rows.end());
  const bool could_be_header =
      is_table_ && (columns_[0][0].empty() || (!parse_number(names[0]) && std::ranges::count(names, names[0]) == 1));
  if (could_be_header && (names.size() == total + 1 || is_label_name(names[0]))) names = names.subspan(1);
  require(names.size() == total, "{} has {}, and the data has {}", path_.string(), counted(names.size(), "label"),
          counted(total, "row"));
  for (size_t i = 0; i < files.size(); names = names.subspan(rows[i++]))
    labels[i].assign(names.begin(), names.begin() + static_cast<std::ptrdiff_t>(rows[i]));
  return labels;
}

}  // namespace hrrp
