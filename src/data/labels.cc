#include "data/labels.h"

#include <cmath>
#include <limits>

#include "core/error.h"
#include "core/text.h"

namespace hrrp {
namespace {

constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

// Longer runs of digits, such as serial numbers and timestamps, would lose their end in a double.
std::optional<double> exact_number(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  const bool too_large = number && std::abs(*number) >= 1e15;
  return too_large ? std::nullopt : number;
}

}  // namespace

std::string canonical_name(double number) {
  if (std::isnan(number)) return "";
  const auto narrow = static_cast<float>(number);
  const bool was_float = number != std::floor(number) && narrow == number;
  return was_float ? fmt::format("{}", narrow) : fmt::format("{}", number + 0.0);
}

std::string canonical_name(std::string_view given) {
  std::string text(given);
  for (size_t at = 0; (at = text.find("\u00a0", at)) != std::string::npos;)
    text.replace(at, 2, " ");  // A no-break space.
  const std::optional<double> number = exact_number(trim(text));
  return number ? canonical_name(*number) : std::string(trim(text));
}

Labels::Labels(const std::vector<std::string>& names) {
  for (const std::string& name : names) push_back(canonical_name(name));
}

void Labels::push_back(const std::string& name) {
  size_t code = !codes_.empty() && name == name_at(size() - 1) ? codes_.back() : code_of(name);
  if (code == kMissing && !name.empty()) {
    require_utf8(name);
    code = lookup_[name] = names_.size();
    names_.push_back(name);
  }
  codes_.push_back(code);
}

void Labels::append(const Labels& other) {
  for (size_t row = 0; row < other.size(); ++row) push_back(other.name_at(row));
}

Labels Labels::select(std::span<const size_t> rows) const {
  Labels chosen;
  for (const size_t row : rows) chosen.push_back(name_at(row));
  return chosen;
}

const std::string& Labels::name_at(size_t row) const {
  static const std::string none;
  return codes_[row] == kMissing ? none : names_[codes_[row]];
}

size_t Labels::code_of(std::string_view name) const {
  const auto found = lookup_.find(name);
  return found == lookup_.end() ? kMissing : found->second;
}

std::vector<std::vector<size_t>> Labels::rows_by_code() const { return hrrp::rows_by_code(codes_, names_.size()); }

std::vector<std::vector<size_t>> rows_by_code(std::span<const size_t> codes, size_t count) {
  std::vector<std::vector<size_t>> rows(count);
  for (size_t row = 0; row < codes.size(); ++row) {
    if (codes[row] < count) rows[codes[row]].push_back(row);
  }
  return rows;
}

Column::Column(const Array& values) {
  const auto* texts = std::get_if<std::vector<std::string>>(&values.values);
  if (texts == nullptr) {
    numbers_ = values.doubles();
    return;
  }
  for (const std::string& text : *texts) {
    const std::optional<double> number = trim(text).empty() ? kNoNumber : exact_number(trim(text));
    if (!number) break;
    numbers_.push_back(*number);
  }
  if (numbers_.size() == texts->size()) return;
  numbers_.clear();
  for (const std::string& text : *texts) texts_.push_back(canonical_name(text));
}

double Column::number(size_t row) const {
  return is_text() ? parse_number(texts_[row]).value_or(kNoNumber) : numbers_[row];
}

void Column::append(const Column& other) {
  if (!is_text() && !other.is_text()) {
    numbers_.insert(numbers_.end(), other.numbers_.begin(), other.numbers_.end());
    return;
  }
  for (const double number : numbers_) texts_.push_back(canonical_name(number));
  numbers_.clear();
  for (size_t row = 0; row < other.size(); ++row) texts_.push_back(other.text(row));
}

Column Column::select(std::span<const size_t> rows) const {
  Column chosen;
  if (is_text()) {
    chosen.texts_ = gather(texts_, rows);
  } else {
    chosen.numbers_ = gather(numbers_, rows);
  }
  return chosen;
}

NamedArray Column::named_array(std::string name) const {
  return is_text() ? named(std::move(name), texts_) : named(std::move(name), numbers_);
}

}  // namespace hrrp
