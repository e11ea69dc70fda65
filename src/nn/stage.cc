#include "nn/stage.h"

#include <cmath>

#include "core/parallel.h"
#include "core/statistics.h"

namespace hrrp::nn {
namespace {

constexpr float kEpsilon = 1e-5F;
constexpr double kMomentum = 0.1;

template <class T>
BasicView<T> as_signal(std::span<T> row, size_t channels) {
  return {row.data(), row.size() / channels, channels};
}

}  // namespace

Stage::Norm::Norm(size_t channels)
    : gain(1, channels, 1), shift(1, channels), running{std::vector(channels, 0.0F), std::vector(channels, 1.0F)} {}

Matrix Stage::Norm::coefficients(const Moments& moments) const {
  Matrix result(2, moments.mean.size());
  for (size_t c = 0; c < result.columns(); ++c) {
    result[0][c] = gain.value[0][c] / std::sqrt(moments.variance[c] + kEpsilon);
    result[1][c] = shift.value[0][c] - result[0][c] * moments.mean[c];
  }
  return result;
}

Stage::Stage(Extent input, const Options& options, Random& random)
    : filters_(input, options.filters, options.width, random),
      pooling_{options.halves, options.leak},
      norms_{Norm(options.filters), Norm(options.filters)} {}

Extent Stage::output_extent() const {
  const Extent convolved = filters_.filtering().output;
  return {convolved.length / (pooling_.halves ? 2 : 1), convolved.channels};
}

Parameters Stage::parameters() {
  return {&filters_.weights(), &norms_[0].gain, &norms_[0].shift, &norms_[1].gain, &norms_[1].shift};
}

void Stage::clear_sums(size_t rows) {
  sums_.resize(chunk_count(rows, kChunkRows), 2 * output_extent().channels);
  std::ranges::fill(sums_.values(), 0.0F);
}

float* Stage::sums_of(size_t row, size_t which) { return &sums_[row / kChunkRows][which * sums_.columns() / 2]; }

double Stage::total(size_t which, size_t channel) const {
  double sum = 0;
  for (size_t chunk = 0; chunk < sums_.rows(); ++chunk) sum += sums_[chunk][which * sums_.columns() / 2 + channel];
  return sum;
}

void Stage::measure_batch() {
  Norm& norm = active_norm();
  const auto count = static_cast<double>(convolved_.rows() * filters_.filtering().output.length);
  // A plain mean of the first batches, so that a short training keeps nothing of the starting values.
  const double weight = std::max(kMomentum, share(1, ++norm.batches));
  for (size_t c = 0; c < used_.mean.size(); ++c) {
    const double mean = total(0, c) / count;
    const double variance = std::max(0.0, total(1, c) / count - square(mean));
    used_.mean[c] = static_cast<float>(mean);
    used_.variance[c] = static_cast<float>(variance);
    const double unbiased = variance * count / std::max(count - 1, 1.0);
    norm.running.mean[c] += static_cast<float>(weight * (mean - norm.running.mean[c]));
    norm.running.variance[c] += static_cast<float>(weight * (unbiased - norm.running.variance[c]));
  }
}

void Stage::forward(ConstView input, View output, Pass pass) {
  pass_ = pass;
  const size_t channels = output_extent().channels;
  convolved_.resize(input.rows(), filters_.filtering().output.size());
  clear_sums(input.rows());
  filters_.forward(input, convolved_, {}, kLinear, [&](size_t row) {
    kernels::add_moments(as_signal(convolved_[row], channels), sums_of(row, 0), sums_of(row, 1));
  });
  used_ = active_norm().running;
  if (pass != Pass::evaluation) measure_batch();
  const Matrix affine = active_norm().coefficients(used_);
  parallel_chunks(input.rows(), kChunkRows, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      kernels::normalize_and_pool(pooling_, as_signal(convolved_[row], channels), affine[0].data(), affine[1].data(),
                                  as_signal(output[row], channels));
    }
  });
}

// With z = (x - mean) / deviation and g the gradient at gain z + shift:
// dx = gain / deviation (g - mean(g) - z mean(g z)), where the two means vanish if the statistics are fixed.
void Stage::backward(const Backward& batch) {
  const size_t channels = output_extent().channels;
  clear_sums(batch.input.rows());
  parallel_chunks(batch.input.rows(), kChunkRows, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      kernels::add_gradient_moments(pooling_, as_signal(convolved_[row], channels), used_.mean.data(),
                                    as_signal(batch.output[row], channels),
                                    as_signal(batch.output_gradient[row], channels), sums_of(row, 0), sums_of(row, 1));
    }
  });
  Norm& norm = active_norm();
  const Matrix affine = norm.coefficients(used_);
  const auto count = static_cast<double>(convolved_.rows() * filters_.filtering().output.length);
  std::vector<float> slope(channels);
  std::vector<float> offset(channels);
  for (size_t c = 0; c < channels; ++c) {
    const double variance = used_.variance[c] + kEpsilon;
    if (batch.parameter_gradients) {
      norm.shift.gradient[0][c] += static_cast<float>(total(0, c));
      norm.gain.gradient[0][c] += static_cast<float>(total(1, c) / std::sqrt(variance));
    }
    if (pass_ == Pass::evaluation) continue;
    slope[c] = static_cast<float>(-affine[0][c] * total(1, c) / variance / count);
    offset[c] = static_cast<float>(-affine[0][c] * total(0, c) / count) - slope[c] * used_.mean[c];
  }
  filters_.backward(batch, [&](size_t row, View gradient) {
    kernels::normalization_gradient(
        pooling_, as_signal(convolved_[row], channels), as_signal(batch.output[row], channels),
        as_signal(batch.output_gradient[row], channels), affine[0].data(), slope.data(), offset.data(), gradient);
  });
}

// Pooling after a convolution equals one convolution of stride 2 that is one tap wider, at about half the work.
void Stage::freeze(FrozenNetwork& network) const {
  Filtering folded = filters_.filtering();
  const size_t pool = pooling_.halves ? 2 : 1;
  folded.output = output_extent();
  folded.stride = pool;
  folded.width += pool - 1;
  const Matrix affine = norms_[0].coefficients(norms_[0].running);
  const Matrix& trained = filters_.weights().value;
  Matrix weights(folded.fan_in(), trained.columns(), 0);
  for (size_t position = 0; position < pool; ++position) {
    for (size_t row = 0; row < trained.rows(); ++row) {
      for (size_t c = 0; c < trained.columns(); ++c) {
        weights[row + position * folded.input.channels][c] += trained[row][c] * affine[0][c] / static_cast<float>(pool);
      }
    }
  }
  network.append(folded, std::move(weights), Matrix(affine.slice(1, 2)), pooling_.leak);
}

}  // namespace hrrp::nn
