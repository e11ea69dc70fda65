#include "formats/csv.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"
#include "formats/csv_columns.h"
#include "formats/line_index.h"
#include "formats/point_table.h"

namespace hrrp {
namespace {

class CsvArchive final : public Archive {
 public:
  CsvArchive(LineIndex lines, const CsvDialect& dialect, CsvColumns columns, std::string_view last_line)
      : lines_(std::move(lines)), dialect_(dialect), columns_(std::move(columns)) {
    const std::string last_label = lower_case(dialect_.split(last_line)[0]);
    require(std::ranges::count(std::array{"total", "totals", "sum", "mean", "average"}, last_label) == 0,
            "its last line starts with {:?}, and is no profile; remove it", last_label);
    uses_.resize(columns_.width);
    for (const CsvField& field : columns_.fields) {
      declare(field.variable);
      for (const std::vector<size_t>* part : {&field.columns, &field.imaginary_columns}) {
        for (const size_t column : *part) uses_[column] = field.variable.kind == Kind::text ? Use::text : Use::cell;
      }
    }
    const std::vector<size_t>& cells = columns_.fields.front().columns;
    for (const size_t place : {size_t{0}, size_t{1}, cells.size() - 1}) {
      if (place >= cells.size()) continue;
      uses_[cells[place]] = Use::edge;
      edges_[cells[place]] = {};
    }
    if (!columns_.column_labels.empty()) declare({"label", {columns_.column_labels.size()}, Kind::text});
  }

  std::optional<Array> column_as_text(const Variable& matrix, size_t column, size_t begin, size_t end) override {
    if (&matrix != variables().data() || matrix.kind != Kind::real) return std::nullopt;
    if (parsed_rows_ != std::pair(begin, end)) load(0, begin, end);
    std::vector<std::string> texts;
    for (const std::string& field : edges_.at(columns_.fields.front().columns[column]))
      texts.push_back(is_missing_field(field) ? "" : dialect_.text(field));
    return Array{{texts.size()}, texts};
  }

 private:
  // A cell at the edge of the matrix may be a label, so its spelling is kept too.
  enum class Use : std::uint8_t { text, cell, edge };

  // The values of one line, by column.
  struct Record {
    std::vector<float> real;
    std::vector<float> imaginary;
    std::vector<std::string_view> texts;
    std::string_view line;
  };

  void parse(std::string_view line, Record& record) const {
    if (dialect_.separator == ' ') line = trim(line);
    record.line = line;
    std::ranges::fill(record.imaginary, 0.0F);
    for (size_t column = 0; column < columns_.width; ++column) {
      if (line.data() == nullptr)
        fail("it has {}, and the other lines have {}", counted(column, "field"), columns_.width);
      if (uses_[column] == Use::cell && dialect_.take_plain_number(line, record.real[column])) continue;
      const std::string_view field = record.texts[column] = dialect_.take_field(line);
      if (uses_[column] == Use::text) continue;
      const std::optional<std::complex<double>> number =
          is_missing_field(field) ? std::nan("") : dialect_.number(field);
      if (!number) fail("field {} is {:?}, and a number was expected", column + 1, field.substr(0, 40));
      record.real[column] = static_cast<float>(number->real());
      record.imaginary[column] = static_cast<float>(number->imag());
      const bool is_infinite = std::isinf(record.real[column]) || std::isinf(record.imaginary[column]);
      if (is_infinite && field.find_first_of("fF") == std::string_view::npos)
        fail("field {} is {}, which is too large for single precision", column + 1, field.substr(0, 40));
    }
    require(is_blank_line(line), "it has more than the {} fields of the other lines", columns_.width);
  }

  std::string text_of(const CsvField& field, const Record& record) const {
    for (size_t i = 0; i < field.one_hot_names.size(); ++i) {
      if (dialect_.number(record.texts[field.columns[i]]) == 1.0) return field.one_hot_names[i];
    }
    const std::string_view text = record.texts[field.columns[0]];
    if (!field.one_hot_names.empty()) return "";
    return is_missing_text(text, record.line) ? "" : dialect_.text(text);
  }

  void store(const CsvField& field, const Record& record, size_t row, Array& array) const {
    const size_t width = field.columns.size();
    if (auto* texts = std::get_if<std::vector<std::string>>(&array.values)) {
      (*texts)[row] = text_of(field, record);
    } else if (auto* reals = std::get_if<Buffer<float>>(&array.values)) {
      bool is_complex = false;
      for (size_t i = 0; i < width; ++i) {
        (*reals)[row * width + i] = record.real[field.columns[i]];
        is_complex |= record.imaginary[field.columns[i]] != 0;
      }
      require(!is_complex, "it has a complex value, and the other lines have real ones");
    } else if (auto* values = std::get_if<Buffer<Complex>>(&array.values)) {
      for (size_t i = 0; i < width; ++i) {
        const size_t column = field.columns[i];
        (*values)[row * width + i] = {record.real[column], field.imaginary_columns.empty()
                                                               ? record.imaginary[column]
                                                               : record.real[field.imaginary_columns[i]]};
      }
    }
  }

  static Array empty_array(const Variable& variable, size_t rows) {
    Array array{variable.shape, {}};
    array.shape[0] = rows;
    const size_t count = element_count(array.shape);
    if (variable.kind == Kind::text) array.values = std::vector<std::string>(count);
    if (variable.kind == Kind::real) array.values = Buffer<float>(count);
    if (variable.kind == Kind::complex) array.values = Buffer<Complex>(count);
    return array;
  }

  // Of several bad lines the first is reported, whichever thread meets it.
  void parse_run(size_t first_row, std::span<const LineIndex::Line> lines) {
    std::mutex lock;
    std::pair<size_t, std::string> problem{static_cast<size_t>(-1), ""};
    parallel_chunks(lines.size(), 64, [&](size_t begin, size_t end) {
      Record record{std::vector<float>(columns_.width), std::vector<float>(columns_.width),
                    std::vector<std::string_view>(columns_.width)};
      try {
        for (; begin < end; ++begin) {
          parse(lines[begin].text, record);
          for (auto& [column, fields] : edges_) fields[first_row + begin] = record.texts[column];
          for (size_t i = 0; i < parsed_.size(); ++i) {
            if (std::optional<Array>& array = parsed_[i]) store(columns_.fields[i], record, first_row + begin, *array);
          }
        }
      } catch (const Error& error) {
        const std::scoped_lock guard(lock);
        problem = std::min(problem, {lines[begin].number, error.what()});
      }
    });
    require(problem.second.empty(), "line {}: {}", problem.first, problem.second);
  }

  // The columns beside the cells are usually wanted next, so they are kept from the same pass.
  Array load(size_t index, size_t begin, size_t end) override {
    if (index == columns_.fields.size()) return {variables()[index].shape, columns_.column_labels};
    if (parsed_rows_ != std::pair(begin, end) || parsed_.empty() || !parsed_[index]) {
      parsed_rows_ = {};
      parsed_.assign(columns_.fields.size(), std::nullopt);
      for (size_t i = 0; i < parsed_.size(); ++i) {
        if (i == index || variables()[i].kind == Kind::text) parsed_[i] = empty_array(variables()[i], end - begin);
      }
      for (auto& [column, fields] : edges_) fields.resize(end - begin);
      const size_t first = columns_.first_line + begin;
      lines_.read(first, columns_.first_line + end,
                  [&](size_t line, std::span<const LineIndex::Line> run) { parse_run(line - first, run); });
      parsed_rows_ = {begin, end};
    }
    return std::exchange(parsed_[index], std::nullopt).value_or(Array{});
  }

  LineIndex lines_;
  CsvDialect dialect_;
  CsvColumns columns_;
  std::vector<Use> uses_;
  std::map<size_t, std::vector<std::string>> edges_;  // By column, for the parsed rows.
  std::pair<size_t, size_t> parsed_rows_;
  std::vector<std::optional<Array>> parsed_;
};

}  // namespace

std::unique_ptr<Archive> open_csv_as_columns(std::unique_ptr<ByteSource> bytes) {
  LineIndex index(std::move(bytes));
  const std::vector<std::string> lines = index.texts(0, index.size());
  require(!lines.empty(), "it is empty");
  const CsvDialect dialect = CsvDialect::of(std::span(lines).last(std::min<size_t>(lines.size(), 64)));
  const std::vector<std::string_view> names = dialect.split(lines[0]);
  std::vector<std::vector<std::string>> columns(names.size());
  for (const std::string& line : std::span(lines).subspan(dialect.number(names[0]) ? 0 : 1)) {
    const std::vector<std::string_view> fields = dialect.split(line);
    require(fields.size() == names.size(), "the line {:?} has {} fields, and the first has {}", line, fields.size(),
            names.size());
    for (size_t i = 0; i < fields.size(); ++i) columns[i].push_back(dialect.text(fields[i]));
  }
  auto archive = std::make_unique<MemoryArchive>();
  for (size_t i = 0; i < names.size(); ++i) archive->add(csv_text(names[i]), {{columns[i].size()}, columns[i]});
  return archive;
}

std::unique_ptr<Archive> open_csv(std::unique_ptr<ByteSource> bytes) {
  constexpr size_t kStart = 64;
  constexpr size_t kSpread = 48;
  LineIndex lines(std::move(bytes));
  const auto line_at = [&](size_t line) { return lines.texts(line, line + 1).front(); };
  size_t count = lines.size();
  for (size_t closing = 0; closing < kStart && count > 0 && is_closing_line(line_at(count - 1)); ++closing) --count;
  require(count > 0, "it holds no rows of numbers");
  const std::vector<std::string> start = lines.texts(0, std::min(count, kStart));
  std::vector<std::string> spread;
  for (size_t i = 1; i <= kSpread && count > start.size(); ++i)
    spread.push_back(line_at(start.size() + (count - 1 - start.size()) * i / (kSpread + 1)));
  const CsvDialect dialect = CsvDialect::of(count > start.size() + kSpread ? spread : start);
  CsvColumns columns = find_columns(dialect, start, spread, count);
  if (columns.is_point_table) return open_point_table(lines, dialect, columns);
  const std::string last_line = line_at(count - 1);
  return std::make_unique<CsvArchive>(std::move(lines), dialect, std::move(columns), last_line);
}

}  // namespace hrrp
