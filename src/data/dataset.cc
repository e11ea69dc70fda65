#include "data/dataset.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/output_file.h"
#include "core/random.h"

namespace hrrp {
namespace {

void keep_rows(Matrix& matrix, std::span<const size_t> rows) {
  if (matrix.empty() || matrix.columns() == 0) return;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i] != i) std::ranges::copy(matrix[rows[i]], matrix[i].begin());
  }
  matrix.resize(rows.size(), matrix.columns());
}

// All but the matrices.
Dataset select_facts(const Dataset& all, std::span<const size_t> rows) {
  Dataset chosen{.format = all.format,
                 .labels = all.labels.select(rows),
                 .groups = all.groups.select(rows),
                 .files = all.files.select(rows),
                 .file_rows = gather(all.file_rows, rows),
                 .one_profile_a_file = all.one_profile_a_file,
                 .angle_only = all.angle_only,
                 .has_true_targets = all.has_true_targets};
  for (const auto& [name, column] : all.columns) chosen.columns[name] = column.select(rows);
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const TrueTarget& target : std::ranges::equal_range(all.true_targets, rows[i], {}, &TrueTarget::row)) {
      chosen.true_targets.emplace_back(target).row = i;
    }
  }
  return chosen;
}

}  // namespace

Dataset Dataset::from_amplitudes(Matrix amplitudes, Geometry geometry) {
  const Labels none{std::vector<std::string>(amplitudes.rows())};
  return {.format = {.stored = geometry, .grid = {geometry.cells}, .geometry = geometry},
          .amplitudes = std::move(amplitudes),
          .labels = none,
          .groups = none,
          .files = none,
          .file_rows = all_rows(none.size())};
}

void Dataset::append(const Dataset& other) {
  const size_t before = rows();
  if (before == 0) format = other.format;
  amplitudes.append(other.amplitudes);
  if (complex_cells.rows() == before && !other.complex_cells.empty()) {
    complex_cells.append(other.complex_cells);
  } else {
    complex_cells = {};
  }
  sum.append(other.sum);
  diff.append(other.diff);
  labels.append(other.labels);
  groups.append(other.groups);
  files.append(other.files);
  file_rows.insert(file_rows.end(), other.file_rows.begin(), other.file_rows.end());
  for (const auto& [name, column] : other.columns) {
    columns.try_emplace(name, before, std::nan("")).first->second.append(column);
  }
  for (auto& [name, column] : columns) column.append(Column(rows() - column.size(), std::nan("")));
  one_profile_a_file = other.one_profile_a_file;
  angle_only = angle_only || other.angle_only;
  has_true_targets = has_true_targets || other.has_true_targets;
  for (const TrueTarget& target : other.true_targets) true_targets.emplace_back(target).row += before;
}

Dataset Dataset::select(std::span<const size_t> rows) const {
  Dataset chosen = select_facts(*this, rows);
  chosen.amplitudes = gather(amplitudes, rows);
  if (!complex_cells.empty()) chosen.complex_cells = gather(complex_cells, rows);
  if (is_monopulse()) {
    chosen.sum = gather(sum, rows);
    chosen.diff = gather(diff, rows);
  }
  return chosen;
}

void Dataset::keep(std::span<const size_t> rows) {
  if (rows.size() == this->rows()) return;
  Dataset chosen = select_facts(*this, rows);
  for (const auto matrix : {&Dataset::amplitudes, &Dataset::complex_cells, &Dataset::sum, &Dataset::diff}) {
    keep_rows(this->*matrix, rows);
    chosen.*matrix = std::move(this->*matrix);
  }
  *this = std::move(chosen);
}

std::uint64_t Dataset::hash() const {
  std::uint64_t hash = fingerprint(std::as_bytes(amplitudes.values()));
  hash = fingerprint(std::as_bytes(diff.values()), hash);
  if (!complex_cells.empty()) hash = fingerprint(std::as_bytes(complex_cells.values()), hash);
  for (const Labels* names : {&labels, &groups}) hash = fingerprint(std::as_bytes(std::span(names->codes())), hash);
  for (const std::string& name : labels.names()) hash = fingerprint(std::as_bytes(std::span(name)), hash);
  if (!is_monopulse()) return hash;
  std::string facts = fmt::format("{} {}", format.grid.cell_m, fingerprint(std::as_bytes(sum.values())));
  for (const auto& [name, column] : columns) {
    for (size_t row = 0; row < rows(); ++row) facts.append(row == 0 ? name : " ").append(column.text(row));
  }
  for (const auto& [row, label, range, cross_range, length, width] : true_targets) {
    facts += fmt::format("{} {} {} {} {} {} {}", row, Path(files.name_at(row)).stem().string(), label, range,
                         cross_range, length, width);
  }
  return fingerprint(std::as_bytes(std::span(facts)), hash);
}

}  // namespace hrrp
