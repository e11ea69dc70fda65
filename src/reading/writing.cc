#include "reading/writing.h"

#include <charconv>

#include "core/error.h"
#include "core/text.h"
#include "reading/variables.h"

namespace hrrp {

Array array_of(const Labels& labels, LabelType type) {
  Buffer<std::int64_t> numbers(labels.size());
  std::vector<std::string> names(labels.size());
  bool all_whole = type != LabelType::text;
  for (size_t row = 0; row < labels.size(); ++row) {
    const std::string& name = names[row] = labels.name_at(row);
    all_whole = all_whole && std::from_chars(name.data(), name.data() + name.size(), numbers[row]).ec == std::errc() &&
                std::to_string(numbers[row]) == name;
  }
  if (all_whole) return {{labels.size()}, std::move(numbers)};
  return {{labels.size()}, std::move(names)};
}

DatasetArrays::DatasetArrays(const Dataset& data) {
  if (data.labels.any()) add_owned("y", array_of(data.labels, data.format.label_type));
  if (data.groups.any()) add_owned("group", array_of(data.groups));
  for (const auto& [name, column] : data.columns) {
    const bool is_setting = name == "range_m" || name == "slope" || name == "noise_power";
    if (is_setting && std::ranges::all_of(all_rows(data.rows()), [&, &values = column](size_t row) {
          return values.number(row) == values.number(0);
        })) {
      if (name != "slope" || !data.angle_only) add_owned(name, {{}, Buffer<double>(1, column.number(0))});
    } else if (name != "y" && name != "group" && name != "X" && name != kDecodedWith) {
      arrays_.push_back(column.named_array(name));
    }
  }
  if (data.format.grid.cell_m > 0) add_owned("cell_m", {{}, Buffer<double>(1, data.format.grid.cell_m)});
  const auto earlier = data.columns.find(kDecodedWith);
  const std::string steps =
      fmt::format("{} {}", earlier == data.columns.end() ? "" : earlier->second.text(0), text_of(data.format.encoding));
  if (!trim(steps).empty()) add_owned(kDecodedWith, {{}, std::vector{std::string(trim(steps))}});
  add_profiles(data);
  if (data.has_true_targets) add_true_targets(data.true_targets);
}

void DatasetArrays::add_owned(const std::string& name, Array array) {
  arrays_.push_back(named(name, owned_.emplace_back(std::move(array))));
}

void DatasetArrays::add_profiles(const Dataset& data) {
  const Geometry geometry = data.format.geometry;
  const Shape shape = geometry.channels > 1 ? Shape{data.rows(), geometry.channels, geometry.cells}
                                            : Shape{data.rows(), geometry.cells};
  if (data.is_monopulse() && !data.angle_only) {
    arrays_.push_back({"sum", shape, as_complex(data.sum.values())});
    arrays_.push_back({"diff", shape, as_complex(data.diff.values())});
  } else if (!data.complex_cells.empty()) {
    arrays_.push_back({"X", shape, as_complex(data.complex_cells.values())});
  } else {
    arrays_.push_back({"X", shape, data.amplitudes.values()});
  }
  if (!data.angle_only) return;
  Buffer<float> angles(data.amplitudes.values().size());
  for (size_t i = 0; i < angles.size(); ++i) angles[i] = data.diff.values()[2 * i] / data.sum.values()[2 * i];
  add_owned("angle", {shape, std::move(angles)});
}

void DatasetArrays::add_true_targets(std::span<const TrueTarget> targets) {
  Buffer<std::int64_t> rows;
  std::vector<std::string> labels;
  Buffer<double> boxes;
  for (const TrueTarget& target : targets) {
    rows.push_back(static_cast<std::int64_t>(target.row));
    labels.push_back(target.label);
    boxes.insert(boxes.end(), {target.range_m, target.cross_range_m, target.length_m, target.width_m});
  }
  add_owned("target_row", {{targets.size()}, std::move(rows)});
  add_owned("target_label", {{targets.size()}, std::move(labels)});
  add_owned("target_box", {{targets.size(), 4}, std::move(boxes)});
}

}  // namespace hrrp
