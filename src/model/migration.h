#pragma once

#include "archive/bundle.h"

namespace hrrp {

/// Rewrites, in memory, a model of format 1 as one of format 2.
void migrate_from_format_1(const BundleReader& model);

}  // namespace hrrp
