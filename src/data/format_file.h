// How a model keeps what it must know to decode more of its training data.
#pragma once

#include "archive/bundle.h"
#include "data/dataset.h"

namespace hrrp {

void save_format(const DataFormat& format, const BundleWriter& bundle);
DataFormat load_format(const BundleReader& bundle);

}  // namespace hrrp
