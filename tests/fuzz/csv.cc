#include "formats/csv.h"

#include "fuzz/fuzz.h"
#include "support/memory_bytes.h"

void parse(std::span<const std::byte> bytes) { read_everything(*hrrp::open_csv(hrrp::view_bytes(bytes))); }
