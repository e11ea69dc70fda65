#pragma once

#include <cstdint>
#include <span>

#include "archive/archive.h"
#include "hrrp/error.h"

/// Each target defines this. Any failure but an `Error` is a fault.
void parse(std::span<const std::byte> bytes);

inline void read_everything(hrrp::Archive& archive) {
  for (const hrrp::Variable& variable : archive.variables()) archive.read(variable);
}

// NOLINTNEXTLINE: libFuzzer's entry, in a header that each target includes once.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  parse(std::as_bytes(std::span(data, size)));
  return 0;
} catch (const hrrp::Error&) {
  return 0;
}
