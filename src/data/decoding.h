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

/// Fills the amplitudes, the sum and the diff of `scenes`. `diffs` is empty where the decoder has antennas.
void decode_scenes(const RowValues& values, BasicView<const Complex> diffs, const Decoder& decoder,
                   const RowDecoding& how, Dataset& scenes);

/// With its phase, and no labels, groups or files. Antennas give scenes.
Dataset dataset_of(const RowValues& values, const Decoder& decoder);

/// What is left to do of `format`, for values that the encoding with the text `done` has decoded. Throws if they would
/// be transformed a second time.
DataFormat remaining_format(const DataFormat& format, std::string_view done);

/// Brings rows to a model's format. `decoded_with` is the text of the encoding that they have been through, if any.
Decoder decoder_for(const DataFormat& format, Geometry given, bool complex, double cell_m = 0,
                    std::string_view decoded_with = "");

}  // namespace hrrp
