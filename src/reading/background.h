#pragma once

#include "reading/stored_rows.h"

namespace hrrp {

/// Reads the file or folder of --background into `encoding`. It is laid out as the data is, whose first part is `part`,
/// though it may have other numbers of rows and chirps.
void read_background(const ReadOptions& options, const FilePart& part, const StoredRows& data, Monitor& monitor,
                     Encoding& encoding);

}  // namespace hrrp
