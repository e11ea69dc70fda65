#pragma once

#include <span>

#include "core/matrix.h"
#include "signal/decoder.h"

namespace hrrp {

inline std::span<const Complex> as_complex(std::span<const float> pairs) {
  return {reinterpret_cast<const Complex*>(pairs.data()), pairs.size() / 2};
}
inline std::span<Complex> as_complex(std::span<float> pairs) {
  return {reinterpret_cast<Complex*>(pairs.data()), pairs.size() / 2};
}

/// Decoded profiles, one a row.
struct ProfileBatch {
  ConstView amplitudes;
  ConstView complex_cells;  ///< The same cells as pairs of floats, or none where the phase is not kept.

  size_t rows() const { return amplitudes.rows(); }
  bool has_phase() const { return !complex_cells.empty(); }
  ProfileBatch slice(size_t begin, size_t end) const {
    return {amplitudes.slice(begin, end), has_phase() ? complex_cells.slice(begin, end) : ConstView()};
  }
};

/// Owns what a `ProfileBatch` refers to.
struct ProfileStore {
  Matrix amplitudes;
  Matrix complex_cells;

  /// Becomes the listed rows, on the calling thread. Allocates only to grow.
  void gather(const ProfileBatch& source, std::span<const size_t> rows) {
    amplitudes.resize(rows.size(), source.amplitudes.columns());
    complex_cells.resize(source.has_phase() ? rows.size() : 0, source.complex_cells.columns());
    for (size_t i = 0; i < rows.size(); ++i) {
      std::ranges::copy(source.amplitudes[rows[i]], amplitudes[i].begin());
      if (source.has_phase()) std::ranges::copy(source.complex_cells[rows[i]], complex_cells[i].begin());
    }
  }

  operator ProfileBatch() const { return {amplitudes, complex_cells}; }
};

}  // namespace hrrp
