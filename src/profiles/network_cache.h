#pragma once

#include <cstdint>
#include <map>

#include "nn/training.h"

namespace hrrp {

/// Published networks by a hash of all that their training depends on. Models that differ only in their score, as
/// those of a comparison do, then share one training.
using NetworkCache = std::map<std::uint64_t, nn::Classifier>;

}  // namespace hrrp
