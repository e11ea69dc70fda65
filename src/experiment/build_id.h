#pragma once

#include <string_view>

namespace hrrp {

/// Changes with any source of the library, and with the compiler. cmake/build_id.cmake writes its definition.
std::string_view build_id();

}  // namespace hrrp
