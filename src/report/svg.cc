#include "report/svg.h"

#include <algorithm>
#include <vector>

#include "report/escape.h"

namespace hrrp::report {
namespace {

constexpr double kMillimetresPerUnit = 25.4 / 72 * 2 / 3;

// A UTF-8 character is one byte and the continuation bytes after it.
std::vector<std::string_view> characters_of(std::string_view text) {
  std::vector<std::string_view> characters;
  for (std::size_t begin = 0, end = 1; begin < text.size(); begin = end++) {
    while (end < text.size() && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) ++end;
    characters.push_back(text.substr(begin, end - begin));
  }
  return characters;
}

// Helvetica's widths at 12 units, each the widest of its kind.
double advance_of(std::string_view character) {
  const auto is_among = [&](std::string_view letters) { return letters.find(character) != std::string_view::npos; };
  if (character.size() > 1) return display_width(character) > 1 ? 13 : 9;
  if (is_among(" !'(),-./:;I[\\]fijlrt|")) return 4;
  if (is_among("%@MWmw")) return 12;
  return is_among("&ABCDEFGHKNOPQRSTUVXYZ") ? 9.4 : 7;
}

}  // namespace

void Svg::text(double x, double y, std::string_view words, std::string_view anchor, int degrees,
               std::string_view attributes) {
  add(R"svg(<text transform="translate({:.1f} {:.1f}) rotate({})" y="4" text-anchor="{}" {}>{}</text>)svg", x, y,
      degrees, anchor, attributes, escape_xml(words));
}

void Svg::centred_text(double x, double y, std::string_view words, std::string_view attributes) {
  const std::string shown = shortened(words, width_);
  const double half = width_of(shown) / 2;
  text(std::max(std::min(x, width_ - half), half), y, shown, "middle", 0, attributes);
}

std::string Svg::finish(double height, std::string_view title) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{:.1f}mm" height="{:.1f}mm" viewBox="0 0 {:.0f} {:.0f}" )"
      R"(role="img" font-family="Helvetica, Arial, sans-serif" font-size="12"><title>{}</title>)"
      "\n"
      R"(<rect width="100%" height="100%" fill="white"/>)"
      "\n{}</svg>\n",
      width_ * kMillimetresPerUnit, height * kMillimetresPerUnit, width_, height, escape_xml(title), body_);
}

double Svg::width_of(std::string_view text) {
  double width = 0;
  for (const std::string_view character : characters_of(text)) width += advance_of(character);
  return width;
}

double Svg::widest_of(std::span<const std::string> texts) {
  double widest = 0;
  for (const std::string& text : texts) widest = std::max(widest, width_of(text));
  return widest;
}

std::string Svg::shortened(std::string_view text, double width) {
  if (width_of(text) <= width) return std::string(text);
  const std::vector<std::string_view> characters = characters_of(text);
  std::string front;
  std::string back;
  double room = width - width_of("W");  // An ellipsis is as wide.
  for (std::size_t taken = 0; taken < characters.size(); ++taken) {
    const bool from_back = taken % 2 == 0;
    const std::string_view next = characters[from_back ? characters.size() - 1 - taken / 2 : taken / 2];
    room -= advance_of(next);
    if (room < 0) break;
    from_back ? back.insert(0, next) : front.append(next);
  }
  return front + "…" + back;
}

}  // namespace hrrp::report
