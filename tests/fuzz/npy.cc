#include "archive/npy.h"

#include "fuzz/fuzz.h"

void parse(std::span<const std::byte> bytes) { read_everything(*hrrp::open_npy(hrrp::view_bytes(bytes), "X")); }
