#pragma once

#include <fmt/format.h>

#include <span>
#include <string>

namespace hrrp::report {

/// A drawing in plain SVG, with no style sheet, so that editors and LaTeX converters show it alike.
///
/// A unit is 2/3 of a point. So type of 12 units is 8 pt, and the two widths are the 3.5 in and 7.16 in of a journal's
/// column and page.
class Svg {
 public:
  static constexpr double kColumnWidth = 378;
  static constexpr double kPageWidth = 773;
  static constexpr double kLine = 15;  ///< From one line of text to the next.

  explicit Svg(bool is_wide) : width_(is_wide ? kPageWidth : kColumnWidth) {}

  double width() const { return width_; }

  template <class... Args>
  void add(fmt::format_string<Args...> element, Args&&... args) {
    fmt::format_to(std::back_inserter(body_), element, std::forward<Args>(args)...);
    body_ += '\n';
  }

  /// `anchor` is start, middle or end. The text is turned clockwise about its anchor.
  void text(double x, double y, std::string_view words, std::string_view anchor = "middle", int degrees = 0,
            std::string_view attributes = "");
  /// Centred on x, or as near to it as the drawing's edges allow.
  void centred_text(double x, double y, std::string_view words, std::string_view attributes = "");
  std::string finish(double height, std::string_view title) const;

  /// A generous estimate, at the drawing's type size.
  static double width_of(std::string_view text);
  static double widest_of(std::span<const std::string> texts);
  /// With an ellipsis for its middle if it is too wide, since names tend to differ at their ends.
  static std::string shortened(std::string_view text, double width);

 private:
  double width_;
  std::string body_;
};

}  // namespace hrrp::report
