#include "experiment/sweeps.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "core/text.h"

namespace hrrp {

Sweeps Sweeps::parse(const std::vector<std::string>& texts) {
  constexpr double kWidestSnrDb = 100;  // Beyond it, a float keeps little of the weaker of echo and noise.
  std::set<double> snr_db;
  std::set<size_t> rows;
  for (const std::string& text : texts) {
    const std::vector<std::string_view> sides = split(text, '=');
    const std::string quantity = sides.size() == 2 ? lower_case(trim(sides[0])) : "";
    require(quantity == kSnr || quantity == kRows, "a --sweep is like snr=0,10,20 or rows=1,2,5,10, and not \"{}\"",
            text);
    for (const std::string_view item : split(sides[1], ',')) {
      const double value = parse_number(trim(item)).value_or(NAN);
      if (quantity == kSnr) {
        require(std::abs(value) <= kWidestSnrDb, "an SNR in a --sweep is from -{0} to {0} dB, and not \"{1}\"",
                kWidestSnrDb, item);
        snr_db.insert(value + 0.0);  // Turns -0 into 0.
      } else {
        require(value >= 1 && value <= kMaxRows && value == std::floor(value),
                "the rows in a --sweep are whole numbers from 1 up, and not \"{}\"", item);
        rows.insert(round_to_size(value));
      }
    }
  }
  return {{snr_db.begin(), snr_db.end()}, {rows.begin(), rows.end()}};
}

Dataset with_noise(Dataset data, double snr_db, Random random) {
  parallel_chunks(data.rows(), 64, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      const std::span<float> amplitudes = data.amplitudes[row];
      const std::span<float> parts = data.complex_cells.empty() ? std::span<float>() : data.complex_cells[row];
      double energy = 0;
      for (const double amplitude : amplitudes) energy += square(amplitude);
      const double deviation = std::sqrt(energy / static_cast<double>(amplitudes.size()) * std::pow(10, -snr_db / 10));
      Random own = random.stream(row);
      for (size_t i = 0; i < amplitudes.size(); ++i) {
        std::complex<double> cell = deviation * own.complex_normal();
        cell +=
            parts.empty() ? std::complex<double>(amplitudes[i]) : std::complex<double>(parts[2 * i], parts[2 * i + 1]);
        amplitudes[i] = static_cast<float>(std::sqrt(std::norm(cell)));
        if (parts.empty()) continue;
        parts[2 * i] = static_cast<float>(cell.real());
        parts[2 * i + 1] = static_cast<float>(cell.imag());
      }
    }
  });
  return data;
}

Dataset with_rows_a_class(const Dataset& data, size_t rows, Random random) {
  std::vector<size_t> kept;
  for (std::vector<size_t>& own : data.labels.rows_by_code()) {
    random.shuffle(own);
    std::copy_n(own.begin(), std::min(rows, own.size()), std::back_inserter(kept));
  }
  std::ranges::sort(kept);
  return data.select(kept);
}

}  // namespace hrrp
