#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <vector>

namespace hrrp::report {

/// Which values of a column are the better ones.
enum class Better : std::uint8_t { neither, higher, lower };

/// Every entry is plain text, and is escaped for each kind of output.
struct Table {
  std::string name;  ///< Of its files.
  std::string caption;
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
  /// For the first columns. The entries that start with the best number are bold, or starred in a terminal.
  std::vector<Better> better;

  /// Such a column is set flush right.
  bool is_numeric(std::size_t column) const;

  std::string text() const;
  std::string csv() const;
  std::string html() const;
  /// A tabular for the booktabs package.
  std::string latex() const;
};

/// 0.98765 as "98.8%"; a dash for NaN.
std::string percent(double share);
/// With that many decimals; a dash for NaN.
std::string fixed(double value, int decimals);

/// In natural order, and cut short after `most`.
std::string listed_in_order(std::vector<std::string> names, std::size_t most);

}  // namespace hrrp::report
