#pragma once

#include <memory>

#include "archive/archive.h"
#include "archive/byte_source.h"

namespace hrrp {

/// A table of UTF-8 text with any usual separator, as a matrix of cells and a variable for each column beside it.
std::unique_ptr<Archive> open_csv(std::unique_ptr<ByteSource> bytes);

/// A small table with a header, as a variable of text for each column.
std::unique_ptr<Archive> open_csv_as_columns(std::unique_ptr<ByteSource> bytes);

}  // namespace hrrp
