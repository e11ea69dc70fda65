#include "data/decoding.h"

#include <atomic>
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

bool is_finite(float value) { return std::isfinite(value); }
bool is_finite(Complex value) { return std::isfinite(value.real()) && std::isfinite(value.imag()); }

// Values that are not finite make an invalid row. Finite ones that overflow were read in the wrong way.
template <class T>
bool overflows(std::span<const T> values, std::span<const float> amplitudes) {
  return std::isnan(kernels::finite_maximum(amplitudes)) &&
         std::ranges::all_of(values, [](T value) { return is_finite(value); });
}

[[noreturn]] void refuse_overflow(const Encoding& encoding, size_t row) {
  fail("row {} has values too large for single precision. {}", row,
       encoding.scale == Scale::db ? "If they are counts, give the decibels of one, as in --scale db:0.25"
                                   : "Scale the data down");
}

template <class T>
ProfileStore decode_all(BasicView<const T> values, const Decoder& decoder, const RowDecoding& how,
                        BasicView<const Complex> given_diffs = {}, View diffs = {}) {
  enum class Fault : std::uint8_t { none, negative, overflow };
  constexpr size_t kChunkValues = 1 << 16;
  const bool keeps_phase = how.keeps_phase && decoder.gives_phase();
  ProfileStore profiles{Matrix(values.rows(), decoder.geometry().size())};
  if (keeps_phase) profiles.complex_cells.resize(values.rows(), 2 * decoder.geometry().size());
  std::vector<Fault> faults(values.rows());
  const auto cells_of = [&](size_t row) { return values[row].subspan(how.leading, decoder.stored().size()); };
  // A chunk has several frames, which share its scratch memory.
  const size_t chunk = std::max<size_t>(kChunkValues / decoder.stored().size(), 8);
  parallel_chunks(values.rows(), chunk, [&](size_t begin, size_t end) {
    Decoder::Scratch scratch;
    for (size_t row = begin; row < end; ++row) {
      const std::span<Complex> cells = keeps_phase ? as_complex(profiles.complex_cells[row]) : std::span<Complex>();
      if (!decoder.decode(cells_of(row), profiles.amplitudes[row], scratch, cells)) {
        faults[row] = Fault::negative;
      } else if (overflows(cells_of(row), profiles.amplitudes[row])) {
        faults[row] = Fault::overflow;
      }
      if (diffs.empty()) continue;
      decoder.decode_diff(given_diffs.empty() ? std::span<const Complex>() : given_diffs[row], as_complex(diffs[row]),
                          scratch);
    }
  });
  for (size_t row = 0; row < faults.size(); ++row) {
    if (faults[row] == Fault::overflow) refuse_overflow(decoder.encoding(), how.first_row + row);
    if constexpr (std::is_same_v<T, float>) {
      if (faults[row] == Fault::negative) refuse_negative(cells_of(row), how.first_row + row);
    }
  }
  return profiles;
}

bool are_amplitudes(ConstView values, const Decoder& decoder) {
  if (!decoder.is_identity() || values.columns() != decoder.stored().size()) return false;
  std::atomic<bool> has_negative = false;
  parallel_chunks(values.rows(), 2048, [&](size_t begin, size_t end) {
    if (kernels::has_negative(values.slice(begin, end).values())) has_negative = true;
  });
  return !has_negative;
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

void decode_scenes(const RowValues& values, BasicView<const Complex> diffs, const Decoder& decoder,
                   const RowDecoding& how, Dataset& scenes) {
  scenes.diff.resize(row_count(values), 2 * decoder.geometry().cells);
  const RowDecoding with_phase{true, how.first_row, how.leading};
  ProfileStore profiles =
      std::visit([&](auto rows) { return decode_all(rows, decoder, with_phase, diffs, scenes.diff); }, values);
  scenes.amplitudes = std::move(profiles.amplitudes);
  scenes.sum = std::move(profiles.complex_cells);
}

Dataset dataset_of(const RowValues& values, const Decoder& decoder) {
  const Encoding& encoding = decoder.encoding();
  Dataset data = Dataset::from_amplitudes(Matrix(row_count(values), 0), decoder.geometry());
  data.format = {encoding, decoder.stored(), decoder.grid(), decoder.geometry()};
  if (!encoding.antennas) {
    ProfileStore profiles = decode_rows(values, decoder, {.keeps_phase = true});
    data.amplitudes = std::move(profiles.amplitudes);
    data.complex_cells = std::move(profiles.complex_cells);
    return data;
  }
  decode_scenes(values, {}, decoder, {}, data);
  data.columns["slope"] = Column(data.rows(), slope_of(*encoding.antennas));
  if (encoding.domain != Domain::range) data.columns["range_m"] = Column(data.rows(), data.format.gate_m());
  return data;
}

DataFormat remaining_format(const DataFormat& format, std::string_view done) {
  if (done.empty()) return format;
  Encoding ungated = format.encoding;
  ungated.gate.reset();
  const std::string transform = text_of(ungated);
  const bool is_all_done = done == text_of(format.encoding);
  if (transform.empty() && !is_all_done) return format;
  require(
      is_all_done || transform == done,
      "its values have been transformed already, with {}, and the model applies {}. Give it the values as they were "
      "recorded",
      done, text_of(format.encoding));
  const size_t cells = is_all_done ? format.geometry.cells : format.grid.cells;
  return {{.gate = is_all_done ? std::nullopt : format.encoding.gate},
          {cells, format.geometry.channels},
          {cells, format.grid.cell_m},
          format.geometry};
}

Decoder decoder_for(const DataFormat& format, Geometry given, bool complex, double cell_m,
                    std::string_view decoded_with) {
  const DataFormat rest = remaining_format(format, decoded_with);
  const Geometry own = rest.stored;
  const size_t chirps = rest.encoding.chirps;
  require(given.channels == own.channels || (given.channels == 1 && given.cells == own.size()),
          "profiles have {} channels, and {}{} were expected", given.channels,
          chirps > 1 ? fmt::format("{} chirps of ", chirps) : "", own.channels / chirps);
  return {rest.encoding, given.channels == own.channels ? given : own, complex, cell_m, rest.grid};
}

}  // namespace hrrp
