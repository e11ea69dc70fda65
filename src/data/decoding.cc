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
ProfileStore decode_all(BasicView<const T> values, const Decoder& decoder, const RowDecoding& how) {
  const bool keeps_phase = how.keeps_phase && decoder.gives_phase();
  ProfileStore profiles{Matrix(values.rows(), decoder.geometry().size())};
  if (keeps_phase) profiles.complex_cells.resize(values.rows(), 2 * decoder.geometry().size());
  std::vector<char> refused(values.rows());
  const auto cells_of = [&](size_t row) { return values[row].subspan(how.leading, decoder.stored().size()); };
  parallel_chunks(values.rows(), 256, [&](size_t begin, size_t end) {
    Decoder::Scratch scratch;
    for (size_t row = begin; row < end; ++row) {
      const std::span<Complex> cells = keeps_phase ? as_complex(profiles.complex_cells[row]) : std::span<Complex>();
      refused[row] = decoder.decode(cells_of(row), profiles.amplitudes[row], scratch, cells) ? 0 : 1;
    }
  });
  if constexpr (std::is_same_v<T, float>) {
    if (const size_t row = argmax(refused); row < refused.size() && refused[row] != 0)
      refuse_negative(cells_of(row), how.first_row + row);
  }
  return profiles;
}

bool are_amplitudes(ConstView values, const Decoder& decoder) {
  return decoder.is_identity() && values.columns() == decoder.stored().size() &&
         !kernels::has_negative(values.values());
}

}  // namespace

size_t row_count(const RowValues& values) {
  return std::visit([](auto rows) { return rows.rows(); }, values);
}

RowValues slice(const RowValues& values, size_t begin, size_t end) {
  return std::visit([&](auto rows) { return RowValues(rows.slice(begin, end)); }, values);
}

ProfileStore decode_rows(Array values, const Decoder& decoder, const RowDecoding& how) {
  const size_t rows = values.shape[0];
  const size_t width = element_count(std::span(values.shape).subspan(1));
  if (values.kind() == Kind::complex) {
    const Buffer<Complex> cells = std::move(values).complexes();
    return decode_all<Complex>({cells.data(), rows, width}, decoder, how);
  }
  Matrix cells(rows, width, std::move(values).floats());
  if (are_amplitudes(cells, decoder)) return {std::move(cells)};
  return decode_all<float>(cells, decoder, how);
}

ProfileStore decode_rows(const RowValues& values, const Decoder& decoder, const RowDecoding& how) {
  return std::visit([&](auto rows) { return decode_all(rows, decoder, how); }, values);
}

ProfileBatch profiles_of(const RowValues& values, const Decoder& decoder, const RowDecoding& how,
                         ProfileStore& decoded) {
  const auto* reals = std::get_if<ConstView>(&values);
  if (reals != nullptr && are_amplitudes(*reals, decoder)) return {*reals};
  return decoded = decode_rows(values, decoder, how);
}

Dataset dataset_of(const RowValues& values, const Decoder& decoder) {
  ProfileStore profiles = decode_rows(values, decoder, {.keeps_phase = true});
  Dataset data = Dataset::from_amplitudes(std::move(profiles.amplitudes), decoder.geometry());
  data.complex_cells = std::move(profiles.complex_cells);
  data.format = {decoder.encoding(), decoder.stored(), decoder.grid(), decoder.geometry()};
  return data;
}

}  // namespace hrrp
