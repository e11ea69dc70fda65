// What the name of a column says that it holds.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hrrp {

/// Such as f, Frequency, freq_ghz or Hz.
bool is_frequency_name(std::string_view name);
/// The unit that the name states, or 0.
double hertz_in(std::string_view name);
/// Such as range_m, time or sample.
bool is_position_name(std::string_view name);

/// Two columns that are the parts of one complex value.
struct ColumnPair {
  enum class Form : std::uint8_t { cartesian, magnitude, decibels };

  std::string name;  ///< What both names have besides their part: S21 of "S21(DB)" and "S21(DEG)".
  std::size_t first = 0;
  std::size_t second = 0;  ///< The imaginary part or the phase.
  Form form = Form::cartesian;
  std::optional<bool> in_degrees;  ///< If the name says so.
};

/// A magnitude and a phase are a pair only beside a column of frequencies, and where no other parts give that value.
std::vector<ColumnPair> column_pairs(std::span<const std::string> names);

bool is_real_name(std::string_view name);
bool is_imaginary_name(std::string_view name);

}  // namespace hrrp
