// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include <string>
#include <string_view>

#include "archive/array.h"

namespace hrrp {

struct NpyHeader {
  char type = 'f';       ///< NumPy's letter: b, i, u, f, c, S, U, m or M; anything else cannot be read.
  size_t item_size = 0;  ///< In bytes.
  bool big_endian = false;
  bool column_major = false;
  Shape shape;
  std::string time_unit;  ///< Of a date: D, s, ns.

  Kind kind() const;
  bool operator==(const NpyHeader&) const = default;
};

/// Parses the Python dictionary that follows the magic string and the length.
NpyHeader parse_npy_header(std::string_view dictionary);

/// All the bytes before the values.
std::string format_npy_header(const NpyHeader& header);

}  // namespace hrrp
