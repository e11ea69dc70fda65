#include "generative/confusing_samples.h"
#include "generative/counterfactuals.h"
#include "generative/trainers.h"
#include "kernels/vector.h"
#include "neighbors/neighbor_index.h"
#include "signal/preprocessing.h"
#include "support/profiles.h"
#include "support/support.h"

namespace hrrp::nn {
namespace {

class Learning : public testing::Test {
 protected:
  ClassifierTraining training(std::string_view loss, size_t epochs) const {
    return {.input = {32, 1},
            .classes = 2,
            .loss = loss,
            .schedule = {epochs, 64},
            .rows = all_rows(data_.rows()),
            .example = [this](size_t row, Random& /*random*/, std::span<float> input) {
              std::ranges::copy(profiles_[row], input.begin());
              return data_.labels.codes()[row];
            }};
  }

  double distance_to_real(ConstView samples) const {
    double sum = 0;
    for (const Neighbor& nearest : NeighborIndex(profiles_).search(samples, 1)) sum += nearest.distance;
    return sum / static_cast<double>(samples.rows());
  }

  Dataset data_ = peaked_profiles({256, 256}, {32}, 1);
  Matrix profiles_ = Preprocessor({32}, {}).apply(data_.amplitudes);
};

TEST_F(Learning, EveryLossTellsTheClassesApart) {
  for (const std::string& loss : training_names()) {
    const Classifier network = train_by_name(training(loss, 6), Random(0), silent_monitor());
    const Matrix scores = network.head.run(network.features.run(profiles_));
    size_t right = 0;
    for (size_t row = 0; row < data_.rows(); ++row) right += argmax(scores[row]) == data_.labels.codes()[row] ? 1 : 0;
    EXPECT_GT(share(right, data_.rows()), 0.97) << loss;
  }
}

TEST_F(Learning, ConfusingSamplesComeToLookReal) {
  const ClassifierTraining plan = training("arpl-cs", 25);
  ConfusingSamples method(plan, Random(0));
  const double before = distance_to_real(method.generate(64));
  method.train(silent_monitor());
  EXPECT_LT(distance_to_real(method.generate(64)), 0.7 * before);
}

TEST_F(Learning, CounterfactualsStayNearTheDataAndLoseTheirClass) {
  const ClassifierTraining plan = training("osrci", 30);
  Counterfactuals method(plan, Random(0));
  const double before = distance_to_real(method.rebuild(profiles_));
  const Classifier network = method.train(silent_monitor());
  const Matrix rebuilt(method.rebuild(profiles_));
  EXPECT_LT(distance_to_real(rebuilt), 0.6 * before);
  const auto confidence = [&](ConstView samples) {
    const Matrix logits = network.head.run(network.features.run(samples));
    double sum = 0;
    for (size_t row = 0; row < logits.rows(); ++row) sum += log_sum_exp(logits[row]);
    return sum / static_cast<double>(logits.rows());
  };
  EXPECT_LT(confidence(method.counterfactuals_of(profiles_.slice(0, 64))), confidence(rebuilt.slice(0, 64)));
}

TEST(Training, RefusesANetworkThatCollapsedOrDiverged) {
  EXPECT_ERROR(require_alive(Matrix(3, 4, 1), Matrix(3, 2, 0), all_rows(3)), "collapsed");
  EXPECT_ERROR(require_alive(Matrix(3, 4, NAN), Matrix(3, 2, 0), all_rows(3)), "diverged");
}

}  // namespace
}  // namespace hrrp::nn
