#include "formats/touchstone.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/error.h"
#include "core/text.h"
#include "formats/axis.h"
#include "formats/column_names.h"

namespace hrrp {
namespace {

using Value = std::complex<double>;

constexpr size_t kMostPorts = 99;

std::vector<std::string> words_of(std::string_view line) {
  std::string text = lower_case(line);
  std::ranges::replace(text, '\t', ' ');
  std::vector<std::string> words;
  for (const std::string_view word : split(text, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

// S = (Z - I) (Z + I)^-1, for Z divided by the reference resistance. For Y it is minus the same expression.
void to_scattering(std::span<Value> matrix, double sign) {
  std::array<Value, 4> z{};
  std::ranges::copy(matrix, z.begin());
  const Value scale = sign / ((z[0] + 1.0) * (z[3] + 1.0) - z[1] * z[2]);
  const std::array s{((z[0] - 1.0) * (z[3] + 1.0) - z[1] * z[2]) * scale, 2.0 * z[1] * scale, 2.0 * z[2] * scale,
                     ((z[0] + 1.0) * (z[3] - 1.0) - z[1] * z[2]) * scale};
  std::copy_n(s.begin(), matrix.size(), matrix.begin());
}

class Touchstone final : public MemoryArchive {
 public:
  Touchstone(std::string_view text, size_t ports) : ports_(ports) {
    text = without_byte_order_mark(text);
    size_t number = 0;
    for (const std::string_view line : split(text, text.find('\n') == std::string_view::npos ? '\r' : '\n')) {
      within(fmt::format("line {}", ++number), [&] { read_line(trim(line.substr(0, line.find('!')))); });
    }
    require(pending_.empty(), "its last frequency has only {} of {} values", pending_.size() - 1, 2 * places_.size());
    require(!frequencies_.empty(), "it holds no frequency");
    require(declared_count_.value_or(frequencies_.size()) == frequencies_.size(),
            "[Number of Frequencies] is {}, and it holds {}", declared_count_.value_or(0), frequencies_.size());
    declare_sweeps();
  }

  bool holds_sweeps() const override { return true; }

 private:
  enum class Section : std::uint8_t { header, references, information, network, rest };

  void read_line(std::string_view line) {
    if (line.empty() || section_ == Section::rest) return;
    if (section_ == Section::information) {
      if (lower_case(line).starts_with("[end information]")) section_ = Section::header;
      return;
    }
    if (line.starts_with('#')) return read_options(line.substr(1));
    if (line.starts_with('[')) return read_keyword(line);
    require(section_ != Section::header, "it has values before [Network Data]");
    append_numbers(line, section_ == Section::references ? references_ : pending_);
    if (section_ == Section::references) return;
    if (places_.empty()) find_places();
    // In version 1, noise parameters follow the sweep, five to a line, and start again from a lower frequency.
    if (!is_version_2_ && ports_ == 2 && pending_.size() == 5 && !frequencies_.empty() &&
        pending_[0] * unit_ <= std::max(frequencies_.front(), frequencies_.back())) {
      pending_.clear();
      section_ = Section::rest;
    }
    require(pending_.size() <= 1 + 2 * places_.size(), "a frequency takes {} values, and this one has {}",
            2 * places_.size(), pending_.size() - 1);
    if (pending_.size() == 1 + 2 * places_.size()) add_point();
  }

  static void append_numbers(std::string_view line, std::vector<double>& numbers) {
    for (const std::string& word : words_of(line)) {
      const std::optional<double> value = parse_number(word);
      if (!value) fail("{:?} is not a number", word);
      numbers.push_back(*value);
    }
  }

  void read_options(std::string_view line) {
    if (std::exchange(has_options_, true)) return;
    require(places_.empty(), "its line of options comes after the network data has begun");
    for (const std::string& word : words_of(line)) {
      if (word.size() <= 3 && is_frequency_name(word) && hertz_in(word) > 0) {
        unit_ = hertz_in(word);
      } else if (word == "ri" || word == "ma" || word == "db") {
        notation_ = word;
      } else if (word == "s" || word == "z" || word == "y") {
        parameter_ = word[0];
      } else if (word != "r") {
        const std::optional<double> ohms = parse_number(word);
        if (!ohms) fail("the option {:?} is none of a unit, S, Z, Y, RI, MA, DB and R", word);
        resistance_ = *ohms;
      }
    }
  }

  void read_keyword(std::string_view line) {
    const std::string_view keyword = line.substr(0, std::min(line.find(']'), line.size() - 1) + 1);
    const std::string name = fmt::format("{}", fmt::join(words_of(keyword), " "));
    const std::string value = lower_case(trim(line.substr(keyword.size())));
    const auto count = [&](double most) {
      const double number = parse_number(value).value_or(0);
      require(number >= 1 && number <= most && number == std::floor(number), "{} cannot be {:?}", keyword, value);
      return static_cast<size_t>(number);
    };
    if (name == "[noise data]" || name == "[end]") {
      section_ = Section::rest;
      return;
    }
    require(places_.empty(), "{} comes after the network data has begun", keyword);
    is_version_2_ = true;
    section_ = Section::header;
    if (name == "[version]") {
      require(value.starts_with("2."), "[Version] is {:?}, and versions 1 and 2 are read", value);
    } else if (name == "[number of ports]") {
      ports_ = count(kMostPorts);
    } else if (name == "[number of frequencies]") {
      declared_count_ = count(1e9);
    } else if (name == "[two-port data order]") {
      require(value == "12_21" || value == "21_12", "{} is 12_21 or 21_12, and not {:?}", keyword, value);
      two_port_order_ = value;
    } else if (name == "[matrix format]") {
      require(value == "full" || value == "lower" || value == "upper", "{} is Full, Lower or Upper, and not {:?}",
              keyword, value);
      matrix_format_ = value;
    } else if (name == "[reference]") {
      section_ = Section::references;
      append_numbers(value, references_);
    } else if (name == "[begin information]") {
      section_ = Section::information;
    } else if (name == "[network data]") {
      section_ = Section::network;
    } else {
      require(name == "[number of noise frequencies]", "its keyword {} is not read; save it without that", keyword);
    }
  }

  // The row and column of each value of a frequency.
  void find_places() {
    require(ports_ > 0, "it has no [Number of Ports]");
    require(parameter_ == 's' || ports_ <= 2, "Z and Y parameters are read for one or two ports; save S parameters");
    const bool is_full_two_port = ports_ == 2 && matrix_format_ == "full";
    require(!is_version_2_ || !is_full_two_port || !two_port_order_.empty(), "it has no [Two-Port Data Order]");
    if (references_.empty()) references_.assign(ports_, resistance_);
    require(references_.size() == ports_, "[Reference] has {} values for {} ports", references_.size(), ports_);
    for (size_t row = 0; row < ports_; ++row) {
      const size_t end = matrix_format_ == "lower" ? row + 1 : ports_;
      for (size_t column = matrix_format_ == "upper" ? row : 0; column < end; ++column)
        places_.emplace_back(row, column);
    }
    if (is_full_two_port && two_port_order_ != "12_21") std::swap(places_[1], places_[2]);
  }

  void add_point() {
    values_.resize(values_.size() + ports_ * ports_);
    const std::span<Value> matrix = std::span(values_).last(ports_ * ports_);
    for (size_t i = 0; i < places_.size(); ++i) {
      const auto [row, column] = places_[i];
      const double first = pending_[1 + 2 * i];
      const double second = pending_[2 + 2 * i];
      Value value = notation_ == "ri" ? Value(first, second)
                                      : from_polar(first, notation_ == "db", second * std::numbers::pi / 180);
      // Version 2 has ohms and siemens, where version 1 has divided by the reference.
      const double reference = std::sqrt(references_[row] * references_[column]);
      if (is_version_2_ && parameter_ != 's') value *= parameter_ == 'z' ? 1 / reference : reference;
      matrix[column * ports_ + row] = value;
      if (matrix_format_ != "full") matrix[row * ports_ + column] = value;
    }
    if (parameter_ != 's') to_scattering(matrix, parameter_ == 'z' ? 1 : -1);
    frequencies_.push_back(pending_[0] * unit_);
    pending_.clear();
  }

  void declare_sweeps() {
    const size_t count = frequencies_.size();
    for (size_t i = 0; i < ports_ * ports_; ++i) {
      Buffer<Value> sweep(count);
      for (size_t point = 0; point < count; ++point) sweep[point] = values_[point * ports_ * ports_ + i];
      add(fmt::format("S{}{}{}", i % ports_ + 1, ports_ > 9 ? "_" : "", i / ports_ + 1), {{count}, std::move(sweep)});
    }
    add_as({.name = "frequency", .unit = "Hz"}, {{count}, std::move(frequencies_)});
  }

  size_t ports_;
  double unit_ = 1e9;
  std::string notation_ = "ma";
  char parameter_ = 's';
  double resistance_ = 50;
  bool has_options_ = false;
  bool is_version_2_ = false;
  Section section_ = Section::network;
  std::optional<size_t> declared_count_;
  std::string two_port_order_;
  std::string matrix_format_ = "full";
  std::vector<double> references_;
  std::vector<std::pair<size_t, size_t>> places_;
  std::vector<double> pending_;
  Buffer<double> frequencies_;
  std::vector<Value> values_;  // A matrix for each frequency, column by column.
};

}  // namespace

std::unique_ptr<Archive> open_touchstone(std::string_view text, size_t ports) {
  return std::make_unique<Touchstone>(text, ports);
}

}  // namespace hrrp
