#pragma once

#include <span>
#include <string>

#include "archive/array.h"
#include "core/output_file.h"

// Arrays as a table: a vector is a column, a matrix `a` is the columns a_0, a_1, ..., and a single value is repeated.
// Numbers have every digit.

namespace hrrp {

std::string csv_header(std::span<const NamedArray> arrays, char separator = ',');
std::string csv_lines(std::span<const NamedArray> arrays, size_t begin, size_t end, char separator = ',');

/// Separated by tabs if the path ends in .tsv. Throws unless all arrays have the first one's rows, or one value.
void write_csv(const Path& path, std::span<const NamedArray> arrays);

}  // namespace hrrp
