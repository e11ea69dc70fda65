#pragma once

#include <string>
#include <vector>

#include "core/random.h"
#include "data/dataset.h"

namespace hrrp {

/// The settings of `--sweep`, rising. One sweep is not crossed with the other.
struct Sweeps {
  static constexpr std::string_view kSnr = "snr";
  static constexpr std::string_view kRows = "rows";

  /// From texts such as "snr=0,10,20" and "rows=1,2,5".
  static Sweeps parse(const std::vector<std::string>& texts);

  std::vector<double> snr_db;
  std::vector<size_t> rows;
};

/// Adds complex Gaussian noise to each cell, `snr_db` below the mean power of the cells of its row. Where there is no
/// phase, a = |a + n|. The same `random` gives the same noise at every SNR, only scaled.
Dataset with_noise(Dataset data, double snr_db, Random random);

/// At most that many random rows of each class. With the same `random`, a larger choice holds every smaller one.
Dataset with_rows_a_class(const Dataset& data, size_t rows, Random random);

}  // namespace hrrp
