// Tables with one point of a profile on each line, as network analysers and data frames in long form have them.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "archive/archive.h"
#include "formats/csv_columns.h"
#include "formats/line_index.h"

namespace hrrp {

/// Whether a table with this header and sample of lines is one that only `open_point_table` reads rightly: the parts of
/// its values have columns of their own, or its axis starts again.
bool is_point_table(std::span<const std::string> names, std::span<const std::vector<std::string_view>> sample,
                    const CsvDialect& dialect);

/// Each value is a variable of profiles x points, in rising order of the axis. The nth line with some frequency belongs
/// to the nth sweep. Any other column that is constant in each sweep is a variable of text.
std::unique_ptr<Archive> open_point_table(LineIndex& lines, const CsvDialect& dialect, const CsvColumns& columns);

}  // namespace hrrp
