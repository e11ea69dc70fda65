#include "signal/encoding_text.h"

#include <array>
#include <cmath>

#include "core/error.h"
#include "core/limits.h"
#include "core/table.h"
#include "core/text.h"

namespace hrrp {
namespace {

template <class Value>
struct Named {
  std::string_view name;
  Value value;
};

constexpr std::array<Named<Scale>, 3> kScales{{{"linear", Scale::linear}, {"power", Scale::power}, {"db", Scale::db}}};
constexpr std::array<Named<Domain>, 3> kDomains{
    {{"range", Domain::range}, {"frequency", Domain::frequency}, {"beat", Domain::beat}}};

std::optional<std::pair<std::size_t, std::size_t>> index_pair(std::string_view text, char separator) {
  std::vector<std::size_t> indices;
  for (const std::string_view part : split(text, separator)) {
    const double value = parse_number(trim(part)).value_or(-1);
    if (!(value >= 0 && value <= kMaxCells && value == std::floor(value))) return std::nullopt;
    indices.push_back(static_cast<std::size_t>(value));
  }
  if (indices.size() != 2) return std::nullopt;
  return std::pair(indices[0], indices[1]);
}

}  // namespace

std::string_view name_of(Scale scale) { return kScales[static_cast<size_t>(scale)].name; }
std::string_view name_of(Domain domain) { return kDomains[static_cast<size_t>(domain)].name; }
Scale parse_scale(std::string_view name) { return find_named(kScales, lower_case(name), "scale").value; }
Domain parse_domain(std::string_view name) { return find_named(kDomains, lower_case(name), "domain").value; }

void set_scale(Encoding& encoding, std::string_view text) {
  const std::size_t colon = text.find(':');
  encoding.scale = parse_scale(text.substr(0, colon));
  encoding.db_per_count = colon == std::string_view::npos ? 1 : parse_number(text.substr(colon + 1)).value_or(0);
  require(colon == std::string_view::npos ||
              (encoding.scale == Scale::db && std::isnormal(encoding.db_per_count) && encoding.db_per_count > 0),
          "a scale with a number gives the decibels of one count, as in db:0.25, and not \"{}\"", text);
}

std::string scale_text(const Encoding& encoding) {
  if (encoding.scale != Scale::db || encoding.db_per_count == 1) return std::string(name_of(encoding.scale));
  return fmt::format("db:{}", encoding.db_per_count);
}

Gate parse_gate(std::string_view text) {
  const auto ends = index_pair(text, ':');
  if (!ends) fail("a gate is two cell numbers, as in 100:356, and not \"{}\"", text);
  require(ends->first < ends->second, "the gate {} ends before it begins", text);
  return {ends->first, ends->second};
}

std::string text_of(Gate gate) { return fmt::format("{}:{}", gate.begin, gate.end); }

Antennas parse_antennas(std::string_view text, double spacing) {
  const auto channels = index_pair(text, ',');
  if (!channels) fail("--antennas takes two channels, counted from 0, as in 0,1, and not \"{}\"", text);
  return {channels->first, channels->second, spacing};
}

std::string text_of(const Antennas& antennas) { return fmt::format("{},{}", antennas.a, antennas.b); }

std::string_view background_text(const Encoding& encoding) {
  if (encoding.removes_static) return "frame";
  return encoding.background.empty() ? "" : "FILE";
}

std::string text_of(const Encoding& encoding) {
  std::vector<std::string> steps;
  if (encoding.chirps > 1) steps.push_back(fmt::format("{} chirps", encoding.chirps));
  if (encoding.scale != Scale::linear) steps.push_back("--scale " + scale_text(encoding));
  if (encoding.domain != Domain::range) steps.push_back(fmt::format("--domain {}", name_of(encoding.domain)));
  if (!background_text(encoding).empty()) steps.push_back(fmt::format("--background {}", background_text(encoding)));
  if (const std::optional<Antennas>& antennas = encoding.antennas)
    steps.push_back(fmt::format("--antennas {} --spacing {}", text_of(*antennas), antennas->spacing));
  if (encoding.gate) steps.push_back("--gate " + text_of(*encoding.gate));
  return fmt::format("{}", fmt::join(steps, " "));
}

}  // namespace hrrp
