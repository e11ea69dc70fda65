#pragma once

#include <fmt/format.h>

#include <span>
#include <string>

namespace hrrp::report {

/// A drawing in plain SVG, with no style sheet, so that editors and LaTeX converters show it alike.
class Svg {
 public:
  template <class... Args>
  void add(fmt::format_string<Args...> element, Args&&... args) {
    fmt::format_to(std::back_inserter(body_), element, std::forward<Args>(args)...);
    body_ += '\n';
  }

  /// `anchor` is start, middle or end. The text is turned clockwise about its anchor.
  void text(double x, double y, std::string_view words, std::string_view anchor = "middle", int degrees = 0,
            std::string_view attributes = "");
  std::string finish(double width, double height, std::string_view title) const;

  /// A generous estimate for the widest of the texts, at the drawing's font size.
  static double width_of(std::span<const std::string> texts);

 private:
  std::string body_;
};

}  // namespace hrrp::report
