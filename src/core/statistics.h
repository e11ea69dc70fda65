#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <ranges>
#include <vector>

namespace hrrp {

template <class T>
constexpr T square(T value) {
  return value * value;
}

/// part / whole; NaN for 0 / 0.
constexpr double share(std::size_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

inline std::size_t round_to_size(double value) { return static_cast<std::size_t>(std::llround(value)); }

template <class Range>
double mean(const Range& values) {
  return std::accumulate(std::begin(values), std::end(values), 0.0) / static_cast<double>(std::size(values));
}

/// Divided by n, not by n - 1.
template <class Range>
double standard_deviation(const Range& values) {
  const double centre = mean(values);
  double sum = 0;
  for (const auto value : values) sum += square(value - centre);
  return std::sqrt(sum / static_cast<double>(std::size(values)));
}

/// The value of rank round(level * (n - 1)). Reorders `values`, which must not be empty.
template <class Range>
auto select_quantile(Range& values, double level) {
  const auto place = std::begin(values) + std::llround(level * static_cast<double>(std::size(values) - 1));
  std::nth_element(std::begin(values), place, std::end(values));
  return *place;
}

template <class T>
T quantile(std::vector<T> values, double level) {
  return select_quantile(values, level);
}

template <class T>
T median(std::vector<T> values) {
  return select_quantile(values, 0.5);
}

/// The index of the first largest value.
template <class Range>
std::size_t argmax(const Range& values) {
  return static_cast<std::size_t>(std::max_element(std::begin(values), std::end(values)) - std::begin(values));
}

template <class Range>
std::size_t argmin(const Range& values) {
  return static_cast<std::size_t>(std::min_element(std::begin(values), std::end(values)) - std::begin(values));
}

/// log(sum(exp(values))), without overflow.
template <class Range>
double log_sum_exp(const Range& values) {
  const double top = *std::max_element(std::begin(values), std::end(values));
  double sum = 0;
  for (const auto value : values) sum += std::exp(value - top);
  return top + std::log(sum);
}

}  // namespace hrrp
