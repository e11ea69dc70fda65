#pragma once

#include "archive/array.h"
#include "reading/margins.h"
#include "signal/decoder.h"

// Rows of values into amplitudes, on all threads. These throw for negative values where there can be none, and
// `first_row` numbers the rows in that error.

namespace hrrp {

Matrix decode_rows(Array values, const Decoder& decoder, const Margins& margins = {}, size_t first_row = 0);
Matrix decode_rows(ConstView values, const Decoder& decoder);
Matrix decode_rows(BasicView<const Complex> values, const Decoder& decoder);

/// The values themselves if they are amplitudes already, or else `decoded`.
ConstView amplitudes_of(ConstView values, const Decoder& decoder, Matrix& decoded, size_t first_row = 0);
ConstView amplitudes_of(BasicView<const Complex> values, const Decoder& decoder, Matrix& decoded, size_t first_row = 0);

}  // namespace hrrp
