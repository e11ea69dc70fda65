#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "archive/archive.h"
#include "core/monitor.h"
#include "core/output_file.h"
#include "formats/source.h"

// The file formats, told apart by their extensions in any letter case.

namespace hrrp {

std::unique_ptr<Archive> open_archive(const Path& path);

/// All of one file, with a warning for each variable that cannot be read. Throws if none can.
std::vector<std::pair<std::string, Array>> read_variables(const Path& path, Monitor& monitor);

/// The given files in the given order, and the data files under each given folder in natural order.
/// In a folder, notes, pictures and this program's results are passed over. Any other file that is not read is named.
std::vector<Source> find_sources(std::span<const Path> paths, Monitor& monitor);

/// Whether the path has the extension of a format other than a table of text.
bool is_array_path(const Path& path);

/// Throws unless `write_arrays` could write there, so that a wrong name fails before any long work.
void require_writable(const Path& path);
/// The file appears whole or not at all.
void write_arrays(const Path& path, std::span<const NamedArray> arrays);

}  // namespace hrrp
