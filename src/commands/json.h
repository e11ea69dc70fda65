#pragma once

#include <nlohmann/json.hpp>

namespace hrrp::commands {

using Json = nlohmann::ordered_json;

/// NaN becomes null.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace hrrp::commands
