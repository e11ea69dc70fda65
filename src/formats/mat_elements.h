// The outline of a MAT file of version 5 to 7, for what matio does not tell.
#pragma once

#include <string>
#include <vector>

#include "archive/byte_source.h"

namespace hrrp {

/// Where each variable starts, up to the store that holds the insides of MATLAB's objects if that comes last. Throws if
/// the file is cut short, where matio would read zeros.
std::vector<std::size_t> mat_elements(ByteSource& bytes);

struct MatHead {
  std::string name;          ///< Empty for the store.
  std::string object_class;  ///< Such as string or categorical; empty for all but objects.
};

/// matio gives no name for an object. Throws if the head is damaged.
MatHead mat_head(ByteSource& bytes, std::size_t element);

}  // namespace hrrp
