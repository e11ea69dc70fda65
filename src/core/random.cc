#include "core/random.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

namespace hrrp {

Random Random::stream(std::uint64_t key) const { return Random(Random(state_ ^ Random(key).bits()).bits()); }

Random Random::stream(std::string_view key) const { return stream(fingerprint(std::as_bytes(std::span(key)))); }

double Random::normal() { return std::numbers::sqrt2 * complex_normal().real(); }

// Marsaglia's polar method.
std::complex<double> Random::complex_normal() {
  while (true) {
    const double x = uniform(-1, 1);
    const double y = uniform(-1, 1);
    const double square = x * x + y * y;
    if (square > 0 && square < 1) return std::sqrt(-std::log(square) / square) * std::complex(x, y);
  }
}

std::complex<double> Random::phase() { return std::polar(1.0, uniform(0, 2 * std::numbers::pi)); }

std::uint64_t fingerprint(std::span<const std::byte> bytes, std::uint64_t seed) {
  std::uint64_t hash = Random(seed ^ bytes.size()).bits();
  for (std::size_t at = 0; at < bytes.size(); at += sizeof hash) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], std::min(sizeof word, bytes.size() - at));
    hash = Random(hash ^ word).bits();
  }
  return hash;
}

}  // namespace hrrp
