#include "data/decoding.h"

#include "core/error.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

[[noreturn]] void refuse_negative(std::span<const float> values, size_t row) {
  const bool about_zero = std::abs(mean(values)) < 0.2 * standard_deviation(values);
  fail("row {} has negative values, and amplitudes cannot be negative. {}", row,
       about_zero
           ? "They swing about zero like the samples of a signal: if they are dechirped samples, give --domain beat"
           : "If they are decibels, give --scale db");
}

template <class T>
Matrix decode_all(BasicView<const T> values, const Decoder& decoder, const Margins& margins, size_t first_row) {
  Matrix amplitudes(values.rows(), decoder.geometry().size());
  std::vector<char> refused(values.rows());
  const auto cells_of = [&](size_t row) { return values[row].subspan(margins.leading(), decoder.stored().size()); };
  parallel_chunks(values.rows(), 256, [&](size_t begin, size_t end) {
    Decoder::Scratch scratch;
    for (size_t row = begin; row < end; ++row)
      refused[row] = decoder.decode(cells_of(row), amplitudes[row], scratch) ? 0 : 1;
  });
  if constexpr (std::is_same_v<T, float>) {
    if (const size_t row = argmax(refused); row < refused.size() && refused[row] != 0)
      refuse_negative(cells_of(row), first_row + row);
  }
  return amplitudes;
}

bool are_amplitudes(ConstView values, const Decoder& decoder) {
  return decoder.is_identity() && !kernels::has_negative(values.values());
}

}  // namespace

Matrix decode_rows(Array values, const Decoder& decoder, const Margins& margins, size_t first_row) {
  const size_t rows = values.shape[0];
  const size_t width = decoder.stored().size() + margins.total();
  if (values.kind() == Kind::complex) {
    const Buffer<Complex> cells = std::move(values).complexes();
    return decode_all<Complex>({cells.data(), rows, width}, decoder, margins, first_row);
  }
  Matrix cells(rows, width, std::move(values).floats());
  if (margins.total() == 0 && are_amplitudes(cells, decoder)) return cells;
  return decode_all<float>(cells, decoder, margins, first_row);
}

Matrix decode_rows(ConstView values, const Decoder& decoder) { return decode_all(values, decoder, {}, 0); }
Matrix decode_rows(BasicView<const Complex> values, const Decoder& decoder) {
  return decode_all(values, decoder, {}, 0);
}

ConstView amplitudes_of(ConstView values, const Decoder& decoder, Matrix& decoded, size_t first_row) {
  if (are_amplitudes(values, decoder)) return values;
  return decoded = decode_all(values, decoder, {}, first_row);
}

ConstView amplitudes_of(BasicView<const Complex> values, const Decoder& decoder, Matrix& decoded, size_t first_row) {
  return decoded = decode_all(values, decoder, {}, first_row);
}

}  // namespace hrrp
