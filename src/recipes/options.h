#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "data/selection.h"

namespace hrrp {

inline constexpr double kDefaultRejectRate = 0.05;

/// Whatever is left empty is the recipe's own choice.
struct Options {
  std::string recipe = "auto";
  std::optional<double> reject_rate;
  std::optional<size_t> epochs;
  std::string loss;
  std::string score;
  std::optional<size_t> k;
  std::optional<double> phi;  ///< The published recipe's name for the reject rate.
  std::optional<size_t> max_bank;
  ClassChoice classes;
  std::uint64_t seed = 0;

  double rate() const { return phi.value_or(reject_rate.value_or(kDefaultRejectRate)); }
  /// Throws for a value out of range, an unknown name, or options that do not go together.
  void validate() const;
  /// As on the command line, with those left out that are not set.
  std::string text() const;
};

}  // namespace hrrp
