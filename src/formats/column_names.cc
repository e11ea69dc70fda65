#include "formats/column_names.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/text.h"

namespace hrrp {
namespace {

// In order of precedence: "Magnitude (dB)" is in decibels, and "Phase (deg)" is a phase.
enum class ValuePart : std::uint8_t { real, imaginary, phase, angle, decibels, magnitude, none };

bool is_among(std::string_view word, std::string_view words) { return std::ranges::count(split(words, ' '), word) > 0; }

constexpr std::string_view kDegreeWords = "deg degree degrees °";
constexpr std::string_view kRadianWords = "rad radian radians";
constexpr std::array<std::string_view, 4> kHertzWords{"hz", "khz", "mhz", "ghz"};

ValuePart part_named(std::string_view word) {
  if (is_among(word, "re real i")) return ValuePart::real;
  if (is_among(word, "im imag image imaginary img q")) return ValuePart::imaginary;
  if (is_among(word, "phase ph phs")) return ValuePart::phase;
  if (is_among(word, "ang angle arg") || is_among(word, kDegreeWords) || is_among(word, kRadianWords))
    return ValuePart::angle;
  if (is_among(word, "db dbm logmag log")) return ValuePart::decibels;
  return is_among(word, "mag magnitude abs amp ampl amplitude lin linear") ? ValuePart::magnitude : ValuePart::none;
}

// Runs of letters and of digits, in lower case. The s of a parameter is a word of its own, as in ReS11.
std::vector<std::string> words_in_name(std::string_view name) {
  const auto kind_of = [](char letter) {
    if (letter >= '0' && letter <= '9') return '0';
    return std::isalpha(static_cast<unsigned char>(letter)) != 0 || (letter & 0x80) != 0 ? 'a' : ' ';
  };
  std::vector<std::string> words;
  char before = ' ';
  for (const char letter : lower_case(name)) {
    const char kind = kind_of(letter);
    if (kind == '0' && before == 'a' && words.back().ends_with('s') &&
        part_named(std::string_view(words.back()).substr(0, words.back().size() - 1)) != ValuePart::none) {
      words.back().pop_back();
      words.emplace_back("s");
    }
    if (kind != before && kind != ' ') words.emplace_back();
    if (kind != ' ') words.back() += letter;
    before = kind;
  }
  return words;
}

struct PartName {
  ValuePart part = ValuePart::none;
  std::string rest;
  std::optional<bool> in_degrees;
};

PartName parse_part_name(std::string_view name) {
  PartName parsed;
  for (const std::string& word : words_in_name(name)) {
    const ValuePart part = part_named(word);
    parsed.part = std::min(parsed.part, part);
    if (is_among(word, kDegreeWords) || is_among(word, kRadianWords)) parsed.in_degrees = is_among(word, kDegreeWords);
    if (part != ValuePart::none || is_among(word, "part u v mv")) continue;
    if (!parsed.rest.empty() && !parse_number(word)) parsed.rest += '_';
    parsed.rest += word == "s" ? "S" : word;
  }
  return parsed;
}

class PairFinder {
 public:
  explicit PairFinder(std::span<const std::string> names) {
    for (const std::string& name : names) parts_.push_back(parse_part_name(name));
  }

  // Parts pair up by the rest of their names, and in order where those repeat. So do the only two, whatever their rest.
  void add(ValuePart first, ValuePart second, ColumnPair::Form form) {
    std::map<std::string, std::array<std::vector<size_t>, 2>> by_rest;
    std::array<std::vector<size_t>, 2> all;
    for (size_t column = 0; column < parts_.size(); ++column) {
      const PartName& own = parts_[column];
      if (own.part != first && own.part != second) continue;
      by_rest[own.rest][own.part == second ? 1 : 0].push_back(column);
      all[own.part == second ? 1 : 0].push_back(column);
    }
    if (pairs.empty() && all[0].size() == 1 && all[1].size() == 1 && second != ValuePart::angle)
      by_rest = {{parts_[all[0][0]].rest, all}};
    for (const auto& [rest, columns] : by_rest) {
      if (std::ranges::count(taken_, rest) > 0) continue;
      const size_t count = std::min(columns[0].size(), columns[1].size());
      for (size_t i = 0; i < count; ++i) {
        // An angle in front of the magnitude is a turntable's.
        if (second == ValuePart::angle && rest.empty() && columns[1][i] < columns[0][i]) continue;
        const std::string name = rest.empty() ? "cells" : rest;
        pairs.push_back({count > 1 ? name + std::to_string(i + 1) : name, columns[0][i], columns[1][i], form,
                         parts_[columns[1][i]].in_degrees});
        if (i == 0) taken_.push_back(rest);
      }
    }
  }

  std::vector<ColumnPair> pairs;

 private:
  std::vector<PartName> parts_;
  std::vector<std::string> taken_;
};

}  // namespace

bool is_frequency_name(std::string_view name) {
  const std::vector<std::string> words = words_in_name(name);
  const auto says_so = [](const std::string& word) {
    return word.starts_with("freq") || is_among(word, "f stimulus") || std::ranges::count(kHertzWords, word) > 0;
  };
  return !words.empty() && says_so(words[0]) &&
         std::ranges::all_of(words, [&](const std::string& word) { return says_so(word) || word == "in"; });
}

double hertz_in(std::string_view name) {
  const std::string lower = lower_case(name);
  for (size_t power = kHertzWords.size(); power-- > 0;) {
    if (lower.find(kHertzWords[power]) != std::string::npos) return std::pow(1000.0, static_cast<double>(power));
  }
  return 0;
}

bool is_position_name(std::string_view name) {
  const std::vector<std::string> words = words_in_name(name);
  return !words.empty() && is_among(words[0], "r range dist distance depth t time delay n sample index idx bin cell") &&
         std::ranges::none_of(words, [](const std::string& word) { return parse_number(word).has_value(); });
}

bool is_real_name(std::string_view name) { return parse_part_name(name).part == ValuePart::real; }
bool is_imaginary_name(std::string_view name) { return parse_part_name(name).part == ValuePart::imaginary; }

std::vector<ColumnPair> column_pairs(std::span<const std::string> names) {
  PairFinder finder(names);
  finder.add(ValuePart::real, ValuePart::imaginary, ColumnPair::Form::cartesian);
  if (std::ranges::any_of(names, is_frequency_name)) {
    for (const ValuePart phase : {ValuePart::phase, ValuePart::angle}) {
      finder.add(ValuePart::magnitude, phase, ColumnPair::Form::magnitude);
      finder.add(ValuePart::decibels, phase, ColumnPair::Form::decibels);
    }
  }
  std::ranges::sort(finder.pairs, {}, &ColumnPair::first);
  return finder.pairs;
}

}  // namespace hrrp
