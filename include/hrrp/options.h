#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hrrp/error.h"

namespace hrrp {

inline constexpr double kDefaultRejectRate = 0.05;

/// The options of `hrrp train`, whose help describes them. Whatever is left empty is the recipe's own choice.
struct HRRP_PUBLIC Options {
  std::string recipe = "auto";
  std::optional<double> reject_rate;
  std::optional<std::size_t> epochs;
  std::string loss;
  std::string score;
  std::optional<std::size_t> k;
  std::optional<double> phi;  ///< The published recipe's name for the reject rate.
  std::optional<std::size_t> max_bank;
  std::vector<std::string> ignore;  ///< Of "level", "phase" and "position": what will differ in use.
  std::vector<std::string> known;
  std::vector<std::string> unknown;
  std::uint64_t seed = 0;

  double rate() const { return phi.value_or(reject_rate.value_or(kDefaultRejectRate)); }
  /// Throws `Error` for a value out of range, an unknown name, or options that do not go together.
  void validate() const;
};

}  // namespace hrrp
