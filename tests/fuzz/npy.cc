#include "archive/npy.h"

#include "fuzz/fuzz.h"
#include "support/memory_bytes.h"

void parse(std::span<const std::byte> bytes) { read_everything(*hrrp::open_npy(hrrp::view_bytes(bytes), "X")); }
