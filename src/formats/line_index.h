#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "archive/byte_source.h"

namespace hrrp {

/// Finds the lines of a text in one pass, and gives any run of them later without holding the text.
/// Blank lines are not counted, and a quoted line break stays inside its line.
class LineIndex {
 public:
  struct Line {
    std::string_view text;
    std::size_t number;  ///< As an editor shows it.
  };

  explicit LineIndex(std::unique_ptr<ByteSource> bytes);

  std::size_t size() const { return count_; }
  /// Calls `consume(first, lines)` for runs of a few megabytes, which cover `begin` to `end` in order.
  void read(std::size_t begin, std::size_t end, const std::function<void(std::size_t, std::span<const Line>)>& consume);

  std::vector<std::string> texts(std::size_t begin, std::size_t end);

 private:
  struct Mark {
    std::size_t offset;
    std::size_t index;
    std::size_t number;
  };

  /// Fills `lines_` with the whole lines of `text`, which starts at `mark`, and returns the mark after them.
  Mark cut(std::string_view text, Mark mark, bool is_last);

  std::unique_ptr<ByteSource> bytes_;
  char line_end_ = '\n';
  std::vector<Mark> marks_;
  std::size_t count_ = 0;
  std::string text_;
  std::vector<Line> lines_;
};

}  // namespace hrrp
