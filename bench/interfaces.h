#pragma once

namespace hrrp {

void register_interface_benchmarks();

}  // namespace hrrp
