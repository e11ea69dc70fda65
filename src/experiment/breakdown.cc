#include "experiment/breakdown.h"

#include <cmath>

#include "core/error.h"
#include "core/statistics.h"
#include "core/text.h"

namespace hrrp {
namespace {

constexpr size_t kRanges = 12;

std::vector<Breakdown::Bin> in_ranges(const Column& column, std::span<const size_t> rows) {
  const auto [lowest, highest] = std::ranges::minmax(rows, {}, [&](size_t row) { return column.number(row); });
  const double low = column.number(lowest);
  const double width = (column.number(highest) - low) / kRanges;
  std::vector<Breakdown::Bin> bins;
  for (size_t i = 0; i < kRanges; ++i) {
    const double start = low + width * static_cast<double>(i);
    bins.push_back({fmt::format("{:.4g} to {:.4g}", start, start + width), start + width / 2});
  }
  for (const size_t row : rows)
    bins[std::min(static_cast<size_t>((column.number(row) - low) / width), kRanges - 1)].rows.push_back(row);
  std::erase_if(bins, [](const Breakdown::Bin& bin) { return bin.rows.empty(); });
  return bins;
}

}  // namespace

Breakdown::Breakdown(std::string column_name, const Column& column, size_t most_values)
    : name(std::move(column_name)), is_text(column.is_text()) {
  Labels values;
  std::vector<size_t> present;
  for (size_t row = 0; row < column.size(); ++row) {
    const bool has_value = is_text || std::isfinite(column.number(row));
    if (has_value) present.push_back(row);
    if (is_text || values.names().size() <= most_values) values.push_back(has_value ? column.text(row) : "");
  }
  if (!is_text && values.names().size() > most_values) {
    bins = in_ranges(column, present);
    return;
  }
  for (std::vector<size_t>& rows : values.rows_by_code()) {
    bins.push_back({values.name_at(rows[0]), column.number(rows[0]), std::move(rows)});
  }
  if (is_text) std::ranges::sort(bins, natural_less, &Bin::name);
  for (size_t i = 0; is_text && i < bins.size(); ++i) bins[i].middle = static_cast<double>(i);
  std::ranges::sort(bins, {}, &Bin::middle);
}

std::vector<Breakdown> breakdowns_of(const Dataset& data, const std::vector<std::string>& names) {
  std::vector<Breakdown> breakdowns;
  std::vector<std::string> available;
  for (const auto& [name, column] : data.columns) {
    available.push_back(name);
    if (!names.empty() || name == "range_m" || name == "slope" || name == "noise_power") continue;
    Breakdown breakdown(name, column);
    // A sweep may give its setting under two names.
    const auto same_rows = [&](const Breakdown& other) {
      return std::ranges::equal(other.bins, breakdown.bins, {}, &Breakdown::Bin::rows, &Breakdown::Bin::rows);
    };
    if (breakdown.bins.size() >= 2 && breakdown.bins.size() <= Breakdown::kMostValues &&
        std::ranges::none_of(breakdowns, same_rows)) {
      breakdowns.push_back(std::move(breakdown));
    }
  }
  for (const std::string& name : names) {
    require(data.columns.contains(name), "--by names \"{}\", which has no value for each row; {}", name,
            available.empty() ? "the data has no such column" : "there are " + listed(available));
    breakdowns.emplace_back(name, data.columns.at(name));
  }
  return breakdowns;
}

}  // namespace hrrp
