#include "data/labels.h"

#include <cmath>
#include <limits>
#include <unordered_map>

#include "core/error.h"
#include "core/text.h"

namespace hrrp {
namespace {

constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

// From here on a double would lose the last digits of a serial number or a timestamp.
constexpr std::int64_t kExactWholeNumbers = std::int64_t{1} << 53;

constexpr std::string_view kDigits = "0123456789";

std::string_view without_sign(std::string_view text) {
  return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

bool has_leading_zero(std::string_view text) {
  text = without_sign(text);
  return text.size() > 1 && text[0] == '0' && kDigits.find(text[1]) != std::string_view::npos;
}

// "-12" for "-12" and "-12.00", at any length.
std::optional<std::string> whole_number_in(std::string_view text) {
  const std::string_view bare = without_sign(text);
  const std::string_view digits = bare.substr(0, bare.find_first_not_of(kDigits));
  const std::string_view rest = bare.substr(digits.size());
  const bool is_whole = rest.empty() || (rest[0] == '.' && rest.find_first_not_of('0', 1) == std::string_view::npos);
  if (digits.empty() || has_leading_zero(text) || !is_whole) return std::nullopt;
  return fmt::format("{}{}", text.starts_with('-') && digits != "0" ? "-" : "", digits);
}

// As printf writes it. Without the sign it may be a name, such as 3E7.
bool has_signed_exponent(std::string_view text) {
  const size_t at = text.find_first_of("eE");
  return at != std::string_view::npos && text.find_first_of("+-", at) == at + 1;
}

std::optional<std::vector<double>> distinct_numbers_in(const std::vector<std::string>& texts) {
  std::vector<double> numbers;
  bool has_padding = false;
  for (const std::string& given : texts) {
    const std::string_view text = trim(given);
    const std::optional<double> number = text.empty() ? kNoNumber : parse_number(text);
    const bool has_point = text.find('.') != std::string_view::npos;
    if (!number || (!has_point && (has_leading_zero(text) || std::abs(*number) >= kExactWholeNumbers)))
      return std::nullopt;
    has_padding = has_padding || (has_point && text.ends_with('0') && *number != std::floor(*number));
    numbers.push_back(*number);
  }
  std::unordered_map<double, std::string_view> spellings;
  for (size_t i = 0; has_padding && i < texts.size(); ++i) {
    if (std::isnan(numbers[i])) continue;
    const std::string_view first = spellings.try_emplace(numbers[i], texts[i]).first->second;
    if (first != texts[i] && canonical_name(first) != canonical_name(texts[i])) return std::nullopt;
  }
  return numbers;
}

}  // namespace

std::string canonical_name(double number) {
  if (std::isnan(number)) return "";
  if (number == std::floor(number) && std::abs(number) < 0x1p64) return fmt::format("{:.0f}", number + 0.0);
  const bool was_float = std::abs(number) < 0x1p64 && static_cast<float>(number) == number;
  return was_float ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
}

std::string canonical_name(std::string_view given) {
  std::string spaced(given);
  for (size_t at = 0; (at = spaced.find("\u00a0", at)) != std::string::npos;)
    spaced.replace(at, 2, " ");  // A no-break space.
  const std::string_view text = trim(spaced);
  if (std::optional<std::string> whole = whole_number_in(text)) return *std::move(whole);
  const std::optional<double> number = parse_number(text);
  return number && (std::isnan(*number) || has_signed_exponent(text)) ? canonical_name(*number) : std::string(text);
}

std::vector<std::string> canonical_names(const Array& values) {
  std::vector<std::string> names;
  if (const auto* texts = std::get_if<std::vector<std::string>>(&values.values)) {
    for (const std::string& text : *texts) names.push_back(canonical_name(text));
  } else if (const auto* whole = std::get_if<Buffer<std::int64_t>>(&values.values)) {
    for (const std::int64_t number : *whole) names.push_back(std::to_string(number));
  } else {
    for (const double number : values.doubles()) names.push_back(canonical_name(number));
  }
  return names;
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
  std::optional<std::vector<double>> numbers;
  const auto* whole = std::get_if<Buffer<std::int64_t>>(&values.values);
  const auto is_exact = [](std::int64_t number) { return number > -kExactWholeNumbers && number < kExactWholeNumbers; };
  if (const auto* texts = std::get_if<std::vector<std::string>>(&values.values)) {
    numbers = distinct_numbers_in(*texts);
  } else if (whole == nullptr || std::ranges::all_of(*whole, is_exact)) {
    numbers = values.doubles();
  }
  if (numbers) {
    numbers_ = *std::move(numbers);
    return;
  }
  texts_ = canonical_names(values);
  for (const std::string& text : texts_) require_utf8(text);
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
