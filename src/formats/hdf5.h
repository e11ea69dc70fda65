#pragma once

#include <memory>
#include <span>

#include "archive/archive.h"
#include "core/output_file.h"

namespace hrrp {

/// Every data set, named by its path, and the attributes of the root. A record of two numbers is complex.
/// Values that are packed by scale_factor and add_offset are unpacked, and those equal to _FillValue are NaN.
std::unique_ptr<Archive> open_hdf5(const Path& path);

/// Complex values are records of r and i, as h5py writes them.
void write_hdf5(const Path& path, std::span<const NamedArray> arrays);

}  // namespace hrrp
