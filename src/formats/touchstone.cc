#include "formats/touchstone.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/error.h"
#include "core/text.h"
#include "signal/geometry.h"

namespace hrrp {
namespace {

using Value = std::complex<double>;
using Point = std::array<Value, 4>;  // 11, 21, 12, 22.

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
Point scattering_from(const Point& z, double sign) {
  const Value scale = sign / ((z[0] + 1.0) * (z[3] + 1.0) - z[1] * z[2]);
  return {((z[0] - 1.0) * (z[3] + 1.0) - z[1] * z[2]) * scale, 2.0 * z[1] * scale, 2.0 * z[2] * scale,
          ((z[0] + 1.0) * (z[3] - 1.0) - z[1] * z[2]) * scale};
}

class Touchstone final : public MemoryArchive {
 public:
  Touchstone(std::string_view text, size_t ports) : parameters_(ports * ports) {
    text = without_byte_order_mark(text);
    size_t number = 0;
    for (const std::string_view line : split(text, text.find('\n') == std::string_view::npos ? '\r' : '\n')) {
      within(fmt::format("line {}", ++number), [&] { read_line(trim(line.substr(0, line.find('!')))); });
    }
    require(pending_.empty(), "its last frequency has only {} of {} values", pending_.size() - 1, 2 * parameters_);
    require(!points_.empty(), "it holds no frequency");
    declare_sweeps();
  }

  bool holds_sweeps() const override { return true; }

 private:
  void read_line(std::string_view line) {
    if (line.empty() || ended_) return;
    if (line.starts_with('#')) return read_options(line.substr(1));
    if (line.starts_with('[')) return read_keyword(lower_case(line));
    if (!in_data_) return;
    for (const std::string& word : words_of(line)) {
      const std::optional<double> value = parse_number(word);
      if (!value) fail("{:?} is not a number", word);
      pending_.push_back(*value);
    }
    // Noise parameters follow the sweep, five to a line, and start again from a lower frequency.
    if (parameters_ == 4 && pending_.size() == 5 && !points_.empty() && pending_[0] * unit_ <= frequencies_.back()) {
      pending_.clear();
      ended_ = true;
    }
    require(pending_.size() <= 1 + 2 * parameters_, "a frequency takes {} values, and this one has {}", 2 * parameters_,
            pending_.size() - 1);
    if (pending_.size() == 1 + 2 * parameters_) add_point();
  }

  void read_options(std::string_view line) {
    if (std::exchange(has_options_, true)) return;
    constexpr std::array<std::string_view, 4> kUnits{"hz", "khz", "mhz", "ghz"};
    for (const std::string& word : words_of(line)) {
      if (const auto* unit = std::ranges::find(kUnits, word); unit != kUnits.end()) {
        unit_ = std::pow(1000.0, static_cast<double>(unit - kUnits.begin()));
      } else if (word == "ri" || word == "ma" || word == "db") {
        notation_ = word;
      } else if (word == "s" || word == "z" || word == "y") {
        parameter_ = word[0];
      } else {
        require(word == "r" || parse_number(word), "the option {:?} is none of a unit, S, Z, Y, RI, MA, DB and R",
                word);
      }
    }
  }

  // Version 2 has its numbers under [Network Data] only.
  void read_keyword(const std::string& line) {
    require(!line.starts_with("[matrix format]") || line.ends_with("full"), "only the full matrix format is read");
    require(parameter_ == 's', "a version 2 file is read only with S parameters");
    if (line.starts_with("[two-port data order]")) swaps_ = line.ends_with("12_21");
    in_data_ = line.starts_with("[network data]");
  }

  void add_point() {
    Point point{};
    for (size_t i = 0; i < parameters_; ++i) {
      const double first = pending_[1 + 2 * i];
      const double second = pending_[2 + 2 * i];
      const double size = notation_ == "db" ? std::pow(10.0, first / 20) : first;
      point[i] = notation_ == "ri" ? Value(first, second) : size * std::exp(Value(0, second * std::numbers::pi / 180));
    }
    if (swaps_) std::swap(point[1], point[2]);
    points_.push_back(parameter_ == 's' ? point : scattering_from(point, parameter_ == 'z' ? 1 : -1));
    frequencies_.push_back(pending_[0] * unit_);
    pending_.clear();
  }

  void declare_sweeps() {
    constexpr std::array kNames{"S11", "S21", "S12", "S22"};
    const size_t count = points_.size();
    for (size_t i = 0; i < parameters_; ++i) {
      Buffer<Value> sweep(count);
      std::ranges::transform(points_, sweep.begin(), [&](const Point& point) { return point[i]; });
      add(kNames[i], {{count}, std::move(sweep)});
    }
    const double step = (frequencies_.back() - frequencies_.front()) / static_cast<double>(count - 1);
    const auto uneven = [&](double low, double high) { return !(std::abs(high - low - step) < 0.02 * step); };
    if (step > 0 && std::ranges::adjacent_find(frequencies_, uneven) == frequencies_.end()) {
      add("cell_m", {{}, Buffer<double>(1, kLightSpeed / (2 * step * static_cast<double>(count)))});
    }
    add("frequency", {{count}, std::move(frequencies_)});
  }

  size_t parameters_;
  double unit_ = 1e9;
  std::string notation_ = "ma";
  char parameter_ = 's';
  bool has_options_ = false;
  bool swaps_ = false;
  bool in_data_ = true;
  bool ended_ = false;
  std::vector<double> pending_;
  Buffer<double> frequencies_;
  std::vector<Point> points_;
};

}  // namespace

std::unique_ptr<Archive> open_touchstone(std::string_view text, size_t ports) {
  return std::make_unique<Touchstone>(text, ports);
}

}  // namespace hrrp
