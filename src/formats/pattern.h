#pragma once

#include <memory>
#include <optional>
#include <string_view>

struct pcre2_real_code_8;

namespace hrrp {

/// A regular expression as Perl and Python write it, over Unicode text. Safe to share between threads.
class Pattern {
 public:
  /// Throws, naming the fault and its place, if it is no regular expression.
  explicit Pattern(std::string_view expression);

  bool matches_all_of(std::string_view text) const;
  /// The first group of the first match, or all of the match if no group took part in it.
  std::optional<std::string_view> find_in(std::string_view text) const;

 private:
  std::optional<std::string_view> match(std::string_view text, unsigned options) const;

  std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace hrrp
