#include "formats/touchstone.h"

#include "fuzz/fuzz.h"

void parse(std::span<const std::byte> bytes) {
  read_everything(
      *hrrp::open_touchstone({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, bytes.size() % 4));
}
