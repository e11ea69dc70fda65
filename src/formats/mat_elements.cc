#include "formats/mat_elements.h"

#include <matio.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>

#include "core/error.h"

namespace hrrp {
namespace {

constexpr size_t kMatHeaderBytes = 128;
constexpr size_t kTagBytes = 8;

bool is_swapped(ByteSource& bytes) { return bytes.read_text(126, 2) == "MI"; }

std::uint32_t word_at(std::string_view text, size_t offset, bool swapped) {
  std::uint32_t word = 0;
  require(offset + sizeof(word) <= text.size(), "it is damaged");
  std::memcpy(&word, &text[offset], sizeof(word));
  return swapped ? __builtin_bswap32(word) : word;
}

// Takes one tagged element off the front, and returns its data. Up to four bytes may share their tag's eight.
std::string_view take_element(std::string_view& text, bool swapped) {
  const size_t small = word_at(text, 0, swapped) >> 16U;
  const size_t length = small > 0 ? small : word_at(text, 4, swapped);
  const std::string_view data = text.substr(small > 0 ? 4 : kTagBytes, length);
  text.remove_prefix(std::min(text.size(), kTagBytes + (small > 0 ? 0 : (length + 7) / 8 * 8)));
  return data;
}

}  // namespace

std::vector<size_t> mat_elements(ByteSource& bytes) {
  const bool swapped = is_swapped(bytes);
  std::vector<size_t> elements;
  for (size_t offset = kMatHeaderBytes; offset + kTagBytes <= bytes.size();) {
    const std::string tag = bytes.read_text(offset, kTagBytes);
    const std::uint32_t type = word_at(tag, 0, swapped);
    require(type == MAT_T_MATRIX || type == MAT_T_COMPRESSED, "it is damaged at byte {}", offset);
    elements.push_back(offset);
    offset += kTagBytes + word_at(tag, 4, swapped);
    require(offset <= bytes.size(), "it is cut short: a variable ends at byte {} of {}", offset, bytes.size());
  }
  const std::string store = bytes.read_text(116, 8);
  const size_t store_offset =
      size_t{word_at(store, swapped ? 0 : 4, swapped)} << 32U | word_at(store, swapped ? 4 : 0, swapped);
  if (!elements.empty() && elements.back() == store_offset) elements.pop_back();
  return elements;
}

MatHead mat_head(ByteSource& bytes, size_t element) {
  constexpr size_t kHeadBytes = 1024;  // Names have at most 63 letters, and there are at most 32 dimensions.
  const bool swapped = is_swapped(bytes);
  std::string head = bytes.read_text(element, std::min(kHeadBytes, bytes.size() - element));
  if (word_at(head, 0, swapped) == MAT_T_COMPRESSED) {
    std::string plain(kHeadBytes, '\0');
    uLongf length = plain.size();
    // This fills what it can, and then reports that more would follow.
    uncompress(reinterpret_cast<Bytef*>(plain.data()), &length, reinterpret_cast<const Bytef*>(&head[kTagBytes]),
               head.size() - kTagBytes);
    head = plain.substr(0, length);
  }
  std::string_view rest = std::string_view(head).substr(std::min(kTagBytes, head.size()));
  const bool is_object = (word_at(take_element(rest, swapped), 0, swapped) & 0xffU) == MAT_C_OPAQUE;
  if (!is_object) take_element(rest, swapped);  // The dimensions.
  MatHead found{std::string(take_element(rest, swapped))};
  if (is_object) {
    take_element(rest, swapped);  // The type system, MCOS.
    found.object_class = take_element(rest, swapped);
  }
  return found;
}

}  // namespace hrrp
