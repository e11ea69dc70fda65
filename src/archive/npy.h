// NumPy's .npy and .npz files.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "archive/archive.h"
#include "archive/byte_source.h"
#include "archive/zip.h"

namespace hrrp {

/// One array, under the given name.
std::unique_ptr<Archive> open_npy(std::unique_ptr<ByteSource> bytes, std::string name);
/// Every .npy entry of the zip.
std::unique_ptr<Archive> open_npz(const ZipReader& zip);

/// The entry refers to the array's values.
ZipEntry npy_entry(const NamedArray& array);

void write_npy(const Path& path, const NamedArray& array);
void write_npz(const Path& path, std::span<const NamedArray> arrays);

}  // namespace hrrp
