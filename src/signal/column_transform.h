// The tables and the memory that `kernels::transform_columns` works with.
#pragma once

#include <vector>

#include "core/buffer.h"
#include "kernels/spectrum.h"
#include "signal/fourier.h"

namespace hrrp {

/// For the least power of two from `size` up.
std::vector<Complex> twiddles_for(std::size_t size);

/// The row that holds a frequency after the transform, and the frequency in a row.
std::size_t bit_reversed(std::size_t index, std::size_t size);

/// A matrix in `memory`, whose rows from `filled` on are zeros. Allocates only to grow.
kernels::SplitMatrix split_matrix(Buffer<float>& memory, std::size_t filled, std::size_t rows, std::size_t columns);

}  // namespace hrrp
