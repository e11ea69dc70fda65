#include <functional>

#include "generative/adversarial.h"
#include "kernels/vector.h"
#include "nn/average.h"
#include "nn/convolution.h"
#include "nn/dense.h"
#include "nn/prototype_loss.h"
#include "nn/ring_loss.h"
#include "nn/stage.h"
#include "nn/upsample.h"
#include "support/support.h"

namespace hrrp::nn {
namespace {

// Compares a gradient with central differences. In float they are good to about 1e-3, and a step now and then crosses
// an activation's corner, so the error is judged as a whole, against the gradient's length.
void expect_gradient(std::span<float> values, std::span<const float> gradient, const std::function<double()>& function,
                     float step = 1e-3F) {
  const std::vector<float> expected(gradient.begin(), gradient.end());
  double error = 0;
  double length = 0;
  for (const size_t i : evenly_spaced(all_rows(values.size()), 40)) {
    const float kept = values[i];
    values[i] = kept + step;
    const double above = function();
    values[i] = kept - step;
    const double slope = (above - function()) / (2 * step);
    values[i] = kept;
    error += square(slope - expected[i]);
    length += square(slope);
  }
  EXPECT_LE(std::sqrt(error), 0.02 * std::sqrt(length) + 1e-3);
}

double weighted_sum(ConstView values, ConstView weights) {
  return std::inner_product(values.values().begin(), values.values().end(), weights.values().begin(), 0.0);
}

constexpr float kShortStep = 3e-4F;  // A whole batch has many corners.

struct LayerCase {
  std::string name;
  Extent input;
  std::function<void(Network&, Random&)> build;
};

void PrintTo(const LayerCase& layer, std::ostream* stream) { *stream << layer.name; }

class Layers : public testing::TestWithParam<LayerCase> {};

INSTANTIATE_TEST_SUITE_P(
    Each, Layers,
    testing::Values(
        LayerCase{"dense", {7, 3}, [](Network& n, Random& r) { n.add<Dense>(size_t{5}, kLeaky, r); }},
        LayerCase{
            "convolution", {17, 2}, [](Network& n, Random& r) { n.add<Convolution>(size_t{3}, size_t{5}, kLeaky, r); }},
        LayerCase{"stage", {19, 1}, [](Network& n, Random& r) { n.add<Stage>(Stage::Options{8, 9}, r); }},
        LayerCase{
            "winograd", {29, 8}, [](Network& n, Random& r) { n.add<Stage>(Stage::Options{16, 7, true, kLinear}, r); }},
        LayerCase{
            "unpooled", {10, 3}, [](Network& n, Random& r) { n.add<Stage>(Stage::Options{5, 3, false, kLeaky}, r); }},
        LayerCase{"upsample", {6, 3}, [](Network& n, Random& /*r*/) { n.add<Upsample>(); }},
        LayerCase{"average", {6, 5}, [](Network& n, Random& /*r*/) { n.add<Average>(); }}),
    [](const auto& test) { return test.param.name; });

TEST_P(Layers, HaveTheGradientsOfFiniteDifferences) {
  for (const Pass pass : {Pass::training, Pass::generated, Pass::evaluation}) {
    Random random(1);
    Network network(GetParam().input);
    GetParam().build(network, random);
    Matrix input = normal_matrix(19, GetParam().input.size(), random);
    const Matrix weights = normal_matrix(19, network.output_extent().size(), random);
    const auto function = [&] { return weighted_sum(network.forward(input, pass), weights); };
    Matrix input_gradient(input.rows(), input.columns());
    function();
    network.backward(weights, input_gradient);
    expect_gradient(input.values(), input_gradient.values(), function, kShortStep);
    for (Parameter* parameter : network.parameters())
      expect_gradient(parameter->value.values(), parameter->gradient.values(), function, kShortStep);
  }
}

TEST_P(Layers, GiveTheSameWhenFrozen) {
  Random random(2);
  Network network(GetParam().input);
  GetParam().build(network, random);
  const Matrix input = normal_matrix(30, GetParam().input.size(), random);
  network.forward(input);
  const FrozenNetwork before = network.frozen();
  network.forward(normal_matrix(30, input.columns(), random), Pass::generated);
  expect_close(before.run(input).values(), network.forward(input, Pass::evaluation).values(), 1e-4);
}

// Few channels take the plain product, and many take Winograd's, whose last tile is whole at some of these lengths.
TEST(Convolution, MatchesTheDefinition) {
  Random random(3);
  for (const Extent extent : {Extent{21, 2}, Extent{21, 8}, Extent{60, 8}, Extent{24, 16}, Extent{13, 19}}) {
    for (const size_t filters : {1U, 3U, 8U, 16U, 20U}) {
      for (const size_t width : {3U, 5U, 7U}) {
        Network network(extent);
        network.add<Convolution>(filters, width, kLinear, random);
        const Matrix& weights = network.parameters()[0]->value;
        const Matrix input = normal_matrix(1, extent.size(), random);
        const size_t padding = width / 2 * extent.channels;
        std::vector<float> expected(extent.length * filters);
        for (size_t i = 0; i < expected.size(); ++i) {
          expected[i] = network.parameters()[1]->value[0][i % filters];
          for (size_t tap = 0; tap < weights.rows(); ++tap) {
            if (const size_t at = i / filters * extent.channels + tap; at >= padding && at < padding + extent.size())
              expected[i] += input[0][at - padding] * weights[tap][i % filters];
          }
        }
        expect_close(network.forward(input)[0], expected, 2e-5);
      }
    }
  }
}

TEST(Network, HasThePublishedSize) {
  Random random(0);
  size_t count = 128 * 3 + 3;
  Network network = feature_network({256, 1}, random);
  for (const Parameter* parameter : network.parameters()) count += parameter->value.values().size();
  // Less the second copy of the norms, and with the biases that batch norm would cancel.
  EXPECT_EQ(count - 2 * size_t{56} + 56, 135'283);
}

TEST(Losses, HaveTheGradientsOfFiniteDifferences) {
  for (const std::string& name : loss_names()) {
    SCOPED_TRACE(name);
    Random random(4);
    const std::unique_ptr<Loss> loss = make_loss(name, 6, 3, random);
    Matrix features = normal_matrix(5, 6, random);
    // Ring's divisor counts as a constant, which it is while the features are shorter than 0.5.
    if (name == "ring") kernels::scale(features.values(), 0.1F, features.values());
    const std::vector<size_t> labels{0, 2, 1, 1, 0};
    Matrix gradient(5, 6);
    Matrix unused(5, 6);
    loss->evaluate(features, labels, unused);
    for (Parameter* parameter : loss->parameters()) {
      kernels::scale(parameter->value.values(), 1, parameter->value.values(), 0.2F);
      std::ranges::fill(parameter->gradient.values(), 0.0F);
    }
    loss->evaluate(features, labels, gradient);
    std::vector<Matrix> gradients;
    for (const Parameter* parameter : loss->parameters()) gradients.push_back(parameter->gradient);
    const auto function = [&] { return loss->evaluate(features, labels, unused); };
    expect_gradient(features.values(), gradient.values(), function);
    for (size_t i = 0; i < gradients.size(); ++i)
      expect_gradient(loss->parameters()[i]->value.values(), gradients[i].values(), function);
  }
}

TEST(Losses, GiveTheWorkedNumbers) {
  using Kind = PrototypeLoss::Kind;
  for (const auto& [kind, expected] :
       {std::pair(Kind::gcpl, 0.251928), {Kind::rpl, 2.751928}, {Kind::arpl, 3.398587}}) {
    Random random(0);
    PrototypeLoss loss(kind, 2, 2, random);
    loss.parameters()[0]->value = matrix_of({{0, 0}, {1, -1}});
    const Matrix feature = matrix_of({{1, 2}});
    Matrix gradient(1, 2);
    EXPECT_NEAR(loss.evaluate(feature, std::array<size_t, 1>{0}, gradient), expected, 1e-6);
    EXPECT_NEAR(loss.certainty(feature, 1, gradient, false), 0.693965, 1e-6);
    const Matrix scores = loss.frozen_head().run(feature);
    EXPECT_NEAR(scores[0][1] - scores[0][0], kind == Kind::gcpl ? -2 : (kind == Kind::rpl ? 2 : 3), 1e-6);
  }
}

TEST(GenerativeLosses, HaveTheGradientsOfFiniteDifferences) {
  Random random(5);
  Matrix values = normal_matrix(4, 3, random);
  const Matrix targets = normal_matrix(4, 3, random);
  PrototypeLoss points(PrototypeLoss::Kind::arpl, 3, 4, random);
  points.parameters()[0]->value = normal_matrix(4, 3, random);
  const std::vector<std::function<double(Matrix&)>> losses{
      [&](Matrix& gradient) { return 3 * softplus_loss(values, -1, 3, gradient); },
      [&](Matrix& gradient) { return 3 * difference_loss(values, targets, 1, 3, gradient); },
      [&](Matrix& gradient) { return 3 * difference_loss(values, targets, 2, 3, gradient); },
      [&](Matrix& gradient) { return 3 * points.certainty(values, 3, gradient, false); }};
  for (const auto& loss : losses) {
    Matrix gradient(4, 3);
    loss(gradient);
    expect_gradient(values.values(), gradient.values(), [&] { return loss(gradient); });
  }
}

TEST(Decoder, CutsAndNormalisesWithTheRightGradient) {
  Random random(6);
  Mapping decoder = Mapping::decoder({21, 1}, true, random);
  Matrix codes = random_codes(3, random);
  const Matrix weights = normal_matrix(3, 21, random);
  const auto function = [&] { return weighted_sum(decoder.forward(codes), weights); };
  Matrix gradient(3, kCodeSize);
  function();
  decoder.backward(weights, gradient, false);
  expect_gradient(codes.values(), gradient.values(), function);
}

}  // namespace
}  // namespace hrrp::nn
