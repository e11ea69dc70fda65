#include "formats/mat_elements.h"
#include "fuzz/fuzz.h"
#include "support/memory_bytes.h"

// Only the outline is ours to parse. matio reads the values.
void parse(std::span<const std::byte> bytes) {
  const std::unique_ptr<hrrp::ByteSource> source = hrrp::view_bytes(bytes);
  for (const size_t element : hrrp::mat_elements(*source)) hrrp::mat_head(*source, element);
}
