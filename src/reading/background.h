#pragma once

#include "reading/layout.h"

namespace hrrp {

/// Reads the rows of --background into the encoding of `format`, which with `part` says how the data is stored. The
/// background is stored alike, though it may have other numbers of rows and chirps.
void read_background(const ReadOptions& options, const FilePart& part, Monitor& monitor, DataFormat& format);

}  // namespace hrrp
