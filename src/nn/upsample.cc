#include "nn/upsample.h"

#include "core/parallel.h"
#include "kernels/normalization.h"

namespace hrrp::nn {

void Upsample::forward(ConstView input, View output, Pass /*pass*/) {
  const size_t channels = input_.channels;
  parallel_chunks(input.rows(), kChunkRows, [&](size_t begin, size_t end) {
    const float* source = input[begin].data();
    float* target = output[begin].data();
    for (size_t position = 0; position < (end - begin) * input_.length; ++position, source += channels) {
      target = std::copy_n(source, channels, std::copy_n(source, channels, target));
    }
  });
}

void Upsample::backward(const Backward& batch) {
  if (batch.input_gradient.empty()) return;
  // The sum of a pair is twice its mean.
  const std::vector<float> twice(input_.channels, 2);
  const std::vector<float> zero(input_.channels, 0);
  parallel_chunks(batch.input.rows(), kChunkRows, [&](size_t begin, size_t end) {
    const size_t positions = (end - begin) * input_.length;
    kernels::normalize_and_pool({.halves = true, .leak = kLinear},
                                {batch.output_gradient[begin].data(), 2 * positions, input_.channels}, twice.data(),
                                zero.data(), {batch.input_gradient[begin].data(), positions, input_.channels});
  });
}

// A position with twice the channels is two positions.
void Upsample::freeze(FrozenNetwork& network) const {
  const size_t channels = input_.channels;
  Matrix twice(channels, 2 * channels, 0);
  for (size_t c = 0; c < channels; ++c) twice[c][c] = twice[c][channels + c] = 1;
  network.append({.input = input_, .output = {input_.length, 2 * channels}}, std::move(twice),
                 Matrix(1, 2 * channels, 0), kLinear);
}

}  // namespace hrrp::nn
