#include "reading/arrangement.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/limits.h"
#include "core/statistics.h"
#include "core/text.h"

namespace hrrp {
namespace {

Shape squeezed(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

bool contains(std::span<const size_t> values, size_t value) { return std::ranges::count(values, value) > 0; }

std::optional<std::string> matrix_axes(size_t down, size_t across, const AxesEvidence& evidence) {
  const auto unless_tied = [](bool for_rows, bool for_columns) -> std::optional<std::string> {
    if (for_rows == for_columns) return std::nullopt;
    return std::string(for_rows ? kInRows : kInColumns);
  };
  if (evidence.variable.may_be_transposed && std::min(down, across) >= kMinCells) return std::nullopt;
  if (down == across) return std::string(kInRows);
  if (auto axes = unless_tied(contains(evidence.label_counts, down), contains(evidence.label_counts, across)))
    return axes;
  if (auto axes = unless_tied(across == evidence.expected_width, down == evidence.expected_width)) return axes;
  if (evidence.variable.name == "X" && across >= kMinCells) return std::string(kInRows);
  return unless_tied(across >= kMinCells, down >= kMinCells);
}

// One axis is the rows if it alone has a label for each index. A short axis beside a long one is the channels.
std::optional<std::string> cube_axes(const Shape& shape, const AxesEvidence& evidence) {
  std::vector<size_t> labelled;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (contains(evidence.label_counts, shape[axis])) labelled.push_back(axis);
  }
  const bool usual =
      shape[2] >= kMinCells && (evidence.variable.name == "X" || shape[1] * shape[2] == evidence.expected_width ||
                                (shape[1] <= 4 && labelled.empty()));
  if (usual && (labelled.empty() || labelled.front() == 0)) return "rows,channels,cells";
  if (labelled.size() != 1) return std::nullopt;
  std::vector<std::string_view> roles;
  for (size_t axis = 0; axis < 3; ++axis) {
    const char* other = shape[axis] >= kMinCells ? "cells" : "channels";
    roles.emplace_back(axis == labelled.front() ? "rows" : other);
  }
  if (std::ranges::count(roles, "cells") != 1) return std::nullopt;
  return fmt::format("{}", fmt::join(roles, ","));
}

// The spread of the running median of five, which passes over a column of labels and a gain that changes by row.
double smooth_spread(const std::vector<double>& means) {
  std::vector<double> smooth;
  for (size_t i = 0; i + 5 <= means.size(); ++i) smooth.push_back(median(std::vector(&means[i], &means[i] + 5)));
  return standard_deviation(smooth) + 1e-30;
}

}  // namespace

Arrangement::Arrangement(const Shape& shape, std::string_view axes) {
  const std::vector<std::string_view> given = split(axes, ',');
  const bool names_all = given.size() == shape.size();
  require(names_all || given.size() == squeezed(shape).size(), "--axes {} names {} axes, and the profiles are {}", axes,
          given.size(), describe(shape));
  constexpr std::array<std::string_view, 4> kRoles{"rows", "chirps", "channels", "cells"};
  std::vector<size_t> roles;
  auto next = given.begin();
  for (const size_t size : shape) {
    const std::string_view name = names_all || size != 1 ? trim(*next++) : kRoles[0];
    roles.push_back(static_cast<size_t>(std::ranges::find(kRoles, name) - kRoles.begin()));
    require(roles.back() < kRoles.size(),
            "--axes is a list of rows, chirps, channels and cells, and \"{}\" is none of them", name);
    (roles.back() == 0 ? rows_ : width_) *= size;
    if (roles.back() == 1) chirps_ *= size;
    if (roles.back() == 2) channels_ *= size;
  }
  require(std::ranges::count(roles, 3) == 1, "--axes {} must name the cells once", axes);
  order_ = all_rows(shape.size());
  std::ranges::stable_sort(order_, {}, [&](size_t axis) { return roles[axis]; });
  row_by_row_ = roles[0] == 0 && shape[0] == rows_;
}

Array Arrangement::read(Archive& archive, const Variable& variable, size_t begin, size_t end,
                        std::optional<Array>& whole) const {
  const auto arranged = [&](Array array, size_t rows) {
    if (!std::ranges::is_sorted(order_)) array = array.permuted(order_);
    array.shape = {rows, width_};
    return array;
  };
  if (row_by_row_) return arranged(archive.read_rows(variable, begin, end), end - begin);
  if (!whole) whole = arranged(archive.read(variable), rows_);
  return whole->rows(begin, end);
}

std::optional<std::string> evident_axes(const AxesEvidence& evidence) {
  const Shape shape = squeezed(evidence.variable.shape);
  if (shape.size() == 1) return "cells";
  if (evidence.variable.has_profiles_in_rows) return std::string(kInRows);
  if (shape.size() == 2) return matrix_axes(shape[0], shape[1], evidence);
  const std::optional<std::string> axes = shape.size() == 3 ? cube_axes(shape, evidence) : std::nullopt;
  require(axes.has_value(),
          "{} is {}, and it is not plain which axis is what. Name them in order with --axes, as in --axes "
          "rows,channels,cells, --axes rows,chirps,channels,cells or --axes cells,rows,rows",
          evidence.variable.name, describe(evidence.variable.shape));
  return axes;
}

std::optional<std::string> remembered_axes(const Shape& shape, const DataFormat& format) {
  const Geometry chirp{format.stored.cells, format.stored.channels / format.encoding.chirps};
  std::string axes = format.axes;
  if (axes.empty() && format.encoding.chirps > 1) axes = chirp.channels > 1 ? "chirps,channels,cells" : "chirps,cells";
  if (axes.empty()) return std::nullopt;
  std::vector<std::string_view> of_one_row = split(axes, ',');
  std::erase_if(of_one_row, [](std::string_view name) { return trim(name) == "rows"; });
  const std::string one_row = fmt::format("{}", fmt::join(of_one_row, ","));
  for (const std::string& candidate : {axes, one_row, "rows," + one_row}) {
    const size_t count = split(candidate, ',').size();
    if (count != shape.size() && count != squeezed(shape).size()) continue;
    const Arrangement arrangement(shape, candidate);
    if (arrangement.width() == arrangement.chirps() * chirp.size() &&
        (arrangement.channels() == chirp.channels || arrangement.channels() == 1))
      return candidate;
  }
  return std::nullopt;
}

std::optional<std::string> axes_from_sizes(std::span<const Shape> shapes) {
  const auto all_share = [&](size_t axis) {
    return std::ranges::all_of(shapes,
                               [&](const Shape& shape) { return squeezed(shape)[axis] == squeezed(shapes[0])[axis]; });
  };
  if (all_share(0) == all_share(1)) return std::nullopt;
  return std::string(all_share(1) ? kInRows : kInColumns);
}

double evidence_for_rows(Array matrix) {
  const Shape shape = squeezed(matrix.shape);
  const bool complex = matrix.kind() == Kind::complex;
  const Buffer<Complex> values = std::move(matrix).complexes();
  std::vector<double> row_means(shape[0]);
  std::vector<double> column_means(shape[1]);
  for (size_t i = 0; i < values.size(); ++i) {
    const double value = complex ? std::abs(values[i]) : values[i].real();
    if (!std::isfinite(value)) continue;
    row_means[i / shape[1]] += value / static_cast<double>(shape[1]);
    column_means[i % shape[1]] += value / static_cast<double>(shape[0]);
  }
  return std::log(smooth_spread(column_means) / smooth_spread(row_means));
}

}  // namespace hrrp
