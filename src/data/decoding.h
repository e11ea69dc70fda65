// Rows of values into profiles, on all threads. These throw for negative values where there can be none.
#pragma once

#include <variant>

#include "archive/array.h"
#include "data/dataset.h"
#include "signal/decoder.h"

namespace hrrp {

/// Rows as the caller holds them.
using RowValues = std::variant<ConstView, BasicView<const Complex>>;

size_t row_count(const RowValues& values);
RowValues slice(const RowValues& values, size_t begin, size_t end);

struct RowDecoding {
  bool keeps_phase = false;  ///< Where the values have any.
  size_t first_row = 0;      ///< Numbers the rows in an error.
  size_t leading = 0;        ///< Values before the profile in each row.
};

/// Takes over the values where they are amplitudes already.
ProfileStore decode_rows(Array values, const Decoder& decoder, const RowDecoding& how);
ProfileStore decode_rows(const RowValues& values, const Decoder& decoder, const RowDecoding& how);

/// The values themselves if they are amplitudes already, or else `decoded`.
ProfileBatch profiles_of(const RowValues& values, const Decoder& decoder, const RowDecoding& how,
                         ProfileStore& decoded);

/// With its phase, and no labels, groups or files.
Dataset dataset_of(const RowValues& values, const Decoder& decoder);

}  // namespace hrrp
