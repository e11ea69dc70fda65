// Classes from the names of files and folders.
#pragma once

#include <span>
#include <string>

#include "core/output_file.h"

namespace hrrp {

Path folder_of(const Path& file);
std::string folder_label(const Path& file);

/// The file's name up to its first underscore, or the first group of `pattern` in it.
std::string filename_label(const Path& file, const std::string& pattern);

/// "folder" or "filename", whichever tells these files' classes; empty if neither tells any apart.
/// Throws if both could, or the folders one level up.
std::string label_source_for(std::span<const Path> files);

}  // namespace hrrp
