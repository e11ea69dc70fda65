#include "formats/csv.h"

#include "fuzz/fuzz.h"

void parse(std::span<const std::byte> bytes) { read_everything(*hrrp::open_csv(hrrp::view_bytes(bytes))); }
