#pragma once

#include <functional>
#include <memory>

#include "archive/archive.h"
#include "core/output_file.h"

namespace hrrp {

/// A file of data, opened when it is needed, since a folder may hold more files than can be open at once.
struct Source {
  Path path;
  std::function<std::unique_ptr<Archive>()> open;
};

}  // namespace hrrp
