#include "report/svg.h"

#include "report/escape.h"

namespace hrrp::report {

void Svg::text(double x, double y, std::string_view words, std::string_view anchor, int degrees,
               std::string_view attributes) {
  add(R"svg(<text transform="translate({:.1f} {:.1f}) rotate({})" y="4" text-anchor="{}" {}>{}</text>)svg", x, y,
      degrees, anchor, attributes, escape_xml(words));
}

std::string Svg::finish(double width, double height, std::string_view title) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" role="img" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="12"><title>{2}</title>)"
      "\n"
      R"(<rect width="100%" height="100%" fill="white"/>)"
      "\n{3}</svg>\n",
      width, height, escape_xml(title), body_);
}

double Svg::width_of(std::span<const std::string> texts) {
  std::size_t widest = 0;
  for (const std::string& text : texts) widest = std::max(widest, display_width(text));
  return 7.2 * static_cast<double>(widest);
}

}  // namespace hrrp::report
