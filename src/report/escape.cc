#include "report/escape.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace hrrp::report {
namespace {

std::string replaced(std::string_view text, const std::map<std::string_view, std::string_view>& replacements) {
  const std::string plain = printable(text);
  std::string result;
  for (std::string_view rest = plain; !rest.empty();) {
    const auto found =
        std::ranges::find_if(replacements, [&](const auto& pair) { return rest.starts_with(pair.first); });
    result += found == replacements.end() ? rest.substr(0, 1) : found->second;
    rest.remove_prefix(found == replacements.end() ? 1 : found->first.size());
  }
  return result;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(
      result, [](char letter) { return static_cast<unsigned char>(letter) < ' ' || letter == '\x7f'; }, ' ');
  return result;
}

std::string escape_xml(std::string_view text) {
  static const std::map<std::string_view, std::string_view> entities{
      {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}};
  return replaced(text, entities);
}

// A row that starts with [ or * would be read as an argument of the \\ before it.
std::string escape_latex(std::string_view text) {
  static const std::map<std::string_view, std::string_view> commands{{"\\", "\\textbackslash{}"},
                                                                     {"&", "\\&"},
                                                                     {"%", "\\%"},
                                                                     {"$", "\\$"},
                                                                     {"#", "\\#"},
                                                                     {"_", "\\_"},
                                                                     {"{", "\\{"},
                                                                     {"}", "\\}"},
                                                                     {"~", "\\textasciitilde{}"},
                                                                     {"^", "\\textasciicircum{}"},
                                                                     {"<", "\\textless{}"},
                                                                     {">", "\\textgreater{}"},
                                                                     {"|", "\\textbar{}"},
                                                                     {"[", "{[}"},
                                                                     {"*", "{*}"},
                                                                     {"--", "-{}-"},
                                                                     {"±", "$\\pm$"}};
  return replaced(text, commands);
}

// fmt pads by display width, so the padding that it leaves out is the width.
std::size_t display_width(std::string_view text) {
  const std::size_t room = 2 * text.size();
  return room - (fmt::formatted_size("{:<{}}", text, room) - text.size());
}

}  // namespace hrrp::report
