#include "formats/line_index.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "formats/csv_dialect.h"

namespace hrrp {
namespace {

constexpr std::size_t kMarkBytes = 1 << 16;
constexpr std::size_t kRunBytes = 1 << 22;
constexpr std::size_t kLongestLine = 1 << 26;

// A quote opens a field only at its start, so one within a name, as in 19" rack, is a plain character.
bool ends_within_quotes(std::string_view line) {
  bool inside = false;
  for (std::size_t at = line.find('"'); at != std::string_view::npos; at = line.find('"', at + 1)) {
    inside = !inside && (at == 0 || std::string_view(",;|\t \"").find(line[at - 1]) != std::string_view::npos);
  }
  return inside;
}

}  // namespace

LineIndex::LineIndex(std::unique_ptr<ByteSource> bytes) : bytes_(std::move(bytes)) {
  const std::string start = bytes_->read_text(0, std::min(bytes_->size(), kMarkBytes));
  require(
      start.find('\0') == std::string_view::npos,
      "it is binary, and not UTF-8 text. Load a binary capture with its own layout, and save it as .npy or .mat; save "
      "UTF-16 text as CSV UTF-8");
  if (start.find('\n') == std::string_view::npos && start.find('\r') < start.size() - 1) line_end_ = '\r';
  Mark mark{start.size() - without_byte_order_mark(start).size(), 0, 1};
  for (std::size_t length = kMarkBytes; mark.offset < bytes_->size();) {
    text_.resize(std::min(length, bytes_->size() - mark.offset));
    bytes_->read(mark.offset, std::as_writable_bytes(std::span(text_)));
    const Mark next = cut(text_, mark, mark.offset + text_.size() == bytes_->size());
    if (next.offset == mark.offset) {
      length *= 2;
      require(length <= kLongestLine, "line {} does not end within {} MB; is a quote left open?", mark.number,
              kLongestLine >> 20);
    } else {
      marks_.push_back(std::exchange(mark, next));
    }
  }
  marks_.push_back(mark);
  count_ = mark.index;
}

LineIndex::Mark LineIndex::cut(std::string_view text, Mark mark, bool is_last) {
  lines_.clear();
  while (!text.empty()) {
    std::size_t end = text.find(line_end_);
    std::size_t breaks = 1;
    for (; end != std::string_view::npos && ends_within_quotes(text.substr(0, end)); ++breaks) {
      require(breaks < 100 && !(is_last && end + 1 == text.size()), "line {} opens a quote and does not close it",
              mark.number);
      end = text.find(line_end_, end + 1);
    }
    if (end == std::string_view::npos && !is_last) break;
    std::string_view line = text.substr(0, end);
    const std::size_t taken = std::min(line.size() + 1, text.size());
    while (line.ends_with('\r')) line.remove_suffix(1);
    if (!is_blank_line(line)) lines_.push_back({line, mark.number});
    mark.number += breaks;
    mark.offset += taken;
    text.remove_prefix(taken);
  }
  mark.index += lines_.size();
  return mark;
}

std::vector<std::string> LineIndex::texts(std::size_t begin, std::size_t end) {
  std::vector<std::string> copies;
  read(begin, end, [&](std::size_t, std::span<const Line> lines) {
    for (const Line& line : lines) copies.emplace_back(line.text);
  });
  return copies;
}

void LineIndex::read(std::size_t begin, std::size_t end,
                     const std::function<void(std::size_t, std::span<const Line>)>& consume) {
  while (begin < end) {
    const auto first = std::ranges::upper_bound(marks_, begin, {}, &Mark::index) - 1;
    auto last = first + 1;
    while (last->index < end && last->offset - first->offset < kRunBytes) ++last;
    text_.resize(last->offset - first->offset);
    bytes_->read(first->offset, std::as_writable_bytes(std::span(text_)));
    require(cut(text_, *first, true).index == last->index, "it changed while it was being read");
    const std::size_t count = std::min(end, last->index) - begin;
    consume(begin, std::span(lines_).subspan(begin - first->index, count));
    begin += count;
  }
}

}  // namespace hrrp
