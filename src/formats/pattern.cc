#include "formats/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

#include "core/error.h"

namespace hrrp {
namespace {

PCRE2_SPTR units_of(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()); }

std::string pattern_fault(int code) {
  std::array<char, 256> text{};
  pcre2_get_error_message(code, reinterpret_cast<PCRE2_UCHAR*>(text.data()), text.size());
  return text.data();
}

}  // namespace

Pattern::Pattern(std::string_view expression) {
  int fault = 0;
  PCRE2_SIZE place = 0;
  code_.reset(
      pcre2_compile(units_of(expression), expression.size(),
                    PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C, &fault, &place, nullptr),
      pcre2_code_free);
  if (!code_) fail("{} is not a regular expression: {}, at character {}", expression, pattern_fault(fault), place);
}

std::optional<std::string_view> Pattern::match(std::string_view text, unsigned options) const {
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(
      pcre2_match_data_create_from_pattern(code_.get(), nullptr), pcre2_match_data_free);
  const int count = pcre2_match(code_.get(), units_of(text), text.size(), 0, options, data.get(), nullptr);
  if (count == PCRE2_ERROR_NOMATCH) return std::nullopt;
  if (count < 0) fail("a pattern could not be matched to {:?}: {}", text.substr(0, 40), pattern_fault(count));
  const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(data.get());
  // The count reaches to the last group that took part.
  if (count > 1) ends += 2;
  while (ends[0] == PCRE2_UNSET) ends += 2;
  return text.substr(ends[0], ends[1] - ends[0]);
}

bool Pattern::matches_all_of(std::string_view text) const {
  return match(text, PCRE2_ANCHORED | PCRE2_ENDANCHORED).has_value();
}

std::optional<std::string_view> Pattern::find_in(std::string_view text) const { return match(text, 0); }

}  // namespace hrrp
