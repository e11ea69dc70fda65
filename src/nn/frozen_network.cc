#include "nn/frozen_network.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "kernels/product.h"

namespace hrrp::nn {
namespace {

// Rows that go through all steps together: whole tiles of the product, and few enough to stay in the cache.
constexpr size_t kBlockRows = 24;

// From this many outputs, skipping the inputs that are zero saves more than finding them costs.
constexpr size_t kWideLayer = 128;

// Rows that lie a power of two apart evict each other from the cache, so each gets a cache line more.
Matrix spaced(ConstView weights) {
  Matrix result(weights.rows(), weights.columns() + 16, 0);
  for (size_t row = 0; row < weights.rows(); ++row) std::ranges::copy(weights[row], result[row].begin());
  return result;
}

std::string step_name(size_t index) { return fmt::format("step{}", index); }

}  // namespace

void FrozenNetwork::append(const Filtering& filtering, Matrix weights, Matrix bias, float leak) {
  Step& step = steps_.emplace_back(Step{filtering, std::move(weights), std::move(bias), leak, std::nullopt});
  const bool dense =
      filtering.output.length == 1 && filtering.padding == 0 && filtering.width == filtering.input.length;
  if (dense) {
    step.spaced_weights = spaced(step.weights);
  } else {
    step.correlator.emplace(filtering).set_weights(step.weights, step.bias[0]);
  }
}

void FrozenNetwork::append_average(Extent input) {
  steps_.push_back({.filtering = {input, {1, input.channels}},
                    .weights = Matrix(1, input.length, 1 / static_cast<float>(input.length)),
                    .averages = true});
}

FrozenNetwork FrozenNetwork::followed_by(const FrozenNetwork& next) const {
  FrozenNetwork both = *this;
  both.steps_.insert(both.steps_.end(), next.steps_.begin(), next.steps_.end());
  return both;
}

FrozenNetwork FrozenNetwork::take_last_step() {
  FrozenNetwork last;
  last.steps_.push_back(std::move(steps_.back()));
  steps_.pop_back();
  return last;
}

size_t FrozenNetwork::weight_count() const {
  size_t count = 0;
  for (const Step& step : steps_) count += step.weights.values().size() + step.bias.columns();
  return count;
}

void FrozenNetwork::run_block(ConstView input, View output, Scratch& scratch) const {
  for (size_t index = 0; index < steps_.size(); ++index) {
    const Step& step = steps_[index];
    Matrix& buffer = index % 2 == 0 ? scratch.even : scratch.odd;
    buffer.resize(input.rows(), step.filtering.output.size());
    const View result = index + 1 == steps_.size() ? output : View(buffer);
    if (step.correlator) {
      scratch.padded.resize(step.correlator->scratch_size());
      for (size_t row = 0; row < input.rows(); ++row) {
        step.correlator->apply(input[row], result[row], step.leak, scratch.padded);
      }
    } else if (step.averages) {
      const auto [length, channels] = step.filtering.input;
      for (size_t row = 0; row < input.rows(); ++row)
        kernels::multiply(step.weights, {input[row].data(), length, channels}, result.slice(row, row + 1));
    } else if (result.columns() >= kWideLayer) {
      kernels::multiply_sparse(input, step.spaced_weights, result, step.bias.data(), step.leak);
    } else {
      kernels::multiply(input, step.spaced_weights, result, step.bias.data(), step.leak);
    }
    input = result;
  }
}

void FrozenNetwork::run(ConstView input, View output, Scratch& scratch) const {
  for (size_t begin = 0; begin < input.rows(); begin += kBlockRows) {
    const size_t end = std::min(begin + kBlockRows, input.rows());
    run_block(input.slice(begin, end), output.slice(begin, end), scratch);
  }
}

Matrix FrozenNetwork::run(ConstView input) const {
  Matrix output(input.rows(), output_size());
  parallel_chunks(input.rows(), 8 * kBlockRows, [&](size_t begin, size_t end) {
    thread_local Scratch scratch;
    run(input.slice(begin, end), output.slice(begin, end), scratch);
  });
  return output;
}

void FrozenNetwork::save(const BundleWriter& bundle) const {
  bundle.count("steps", steps_.size());
  for (size_t index = 0; index < steps_.size(); ++index) {
    const Step& step = steps_[index];
    const BundleWriter section = bundle.section(step_name(index));
    section.count("input_channels", step.filtering.input.channels);
    if (step.averages) {
      section.flag("averages", true);
      continue;
    }
    section.count("output_length", step.filtering.output.length);
    section.count("width", step.filtering.width);
    section.count("stride", step.filtering.stride);
    section.count("padding", step.filtering.padding);
    section.number("leak", step.leak);
    section.matrix("weights", step.weights);
    section.matrix("bias", step.bias);
  }
}

FrozenNetwork FrozenNetwork::load(const BundleReader& bundle, size_t input_size) {
  FrozenNetwork network;
  const size_t steps = bundle.count("steps", 1, 64);
  for (size_t index = 0; index < steps; ++index) {
    const BundleReader section = bundle.section(step_name(index));
    Filtering filtering;
    filtering.input.channels = section.count("input_channels", 1, input_size);
    filtering.input.length = input_size / filtering.input.channels;
    require(filtering.input.size() == input_size, "step {} of a network does not fit its input", index);
    if (section.has("averages")) {
      network.append_average(filtering.input);
      input_size = filtering.input.channels;
      continue;
    }
    filtering.output.length = section.count("output_length", 1, filtering.input.length);
    filtering.width = section.count("width", 1, kMaxCells);
    filtering.stride = section.count("stride", 1, 2);
    filtering.padding = section.count("padding", 0, filtering.width);
    Matrix weights = section.matrix("weights", filtering.fan_in(), BundleReader::kAny);
    filtering.output.channels = weights.columns();
    require(filtering.output.channels > 0, "step {} of a network has no output", index);
    require_memory(static_cast<double>(filtering.output.size() * kBlockRows * sizeof(float)));
    network.append(filtering, std::move(weights), section.matrix("bias", 1, filtering.output.channels),
                   static_cast<float>(section.number("leak")));
    input_size = filtering.output.size();
  }
  return network;
}

}  // namespace hrrp::nn
