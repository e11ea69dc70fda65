#pragma once

#include <memory>
#include <span>

#include "archive/archive.h"
#include "core/output_file.h"

// MATLAB's files, versions 4 to 7.3.

namespace hrrp {

/// A struct's fields are named `a.b`. Cells or struct elements that each hold a number, a vector of one length or a
/// text are stacked into one array, with a row for each; other cells are named `a{1}`, `a{2}`.
std::unique_ptr<Archive> open_mat(const Path& path);

/// The same, for a file known to be of version 7.3.
std::unique_ptr<Archive> open_mat73(const Path& path);

/// Vectors are columns, and text is a cell array. Version 5, or 7.3 for an array of over 2 GB.
void write_mat(const Path& path, std::span<const NamedArray> arrays);

}  // namespace hrrp
