#include "nn/layer.h"

#include <cmath>

namespace hrrp::nn {

Parameter Parameter::uniform(size_t rows, size_t columns, size_t fan_in, Random& random) {
  Parameter parameter(rows, columns);
  const double bound = 1 / std::sqrt(static_cast<double>(fan_in));
  for (float& value : parameter.value.values()) value = static_cast<float>(random.uniform(-bound, bound));
  return parameter;
}

}  // namespace hrrp::nn
