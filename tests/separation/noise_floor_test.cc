#include <functional>

#include "separation/scene.h"
#include "support/support.h"

namespace hrrp {
namespace {

constexpr size_t kFloorCells = 200;
using PowerAt = std::function<double(size_t cell, Random& random)>;

// Noise of a given power in each cell, and a target at one bearing that is 25 dB over it.
struct NoisyScene {
  NoisyScene(const PowerAt& power_at, size_t target_begin, size_t target_end, Random& random) {
    for (size_t cell = 0; cell < kFloorCells; ++cell) {
      const double deviation = std::sqrt(powers.emplace_back(power_at(cell, random)));
      const bool has_target = cell >= target_begin && cell < target_end;
      const std::complex<double> echo = has_target ? std::pow(10, 25.0 / 20) * random.complex_normal() : 0;
      sum.emplace_back(deviation * (echo + random.complex_normal()));
      diff.emplace_back(deviation * (0.1 * echo + random.complex_normal()));
    }
  }

  Scene loaded(Floor floor = Floor::measured, double noise_power = NAN) const {
    Scene scene;
    EXPECT_TRUE(scene.load({sum, diff, 0.15, 500, 30, noise_power}, floor));
    return scene;
  }

  double error_db(const Scene& scene, size_t cell) const {
    return 10 * std::log10(std::norm(sum[cell]) / scene.powers[cell] / powers[cell]);
  }

  std::vector<double> powers;
  std::vector<Complex> sum;
  std::vector<Complex> diff;
};

double even_power(size_t /*cell*/, Random& /*random*/) { return 3; }

const std::map<std::string, PowerAt>& uneven_floors() {
  static const std::map<std::string, PowerAt> floors{
      {"falling", [](size_t cell, Random&) { return std::pow(10, -3 * share(cell, kFloorCells)); }},
      {"an edge", [](size_t cell, Random&) { return cell < 155 ? 1 : 100; }},
      {"blanked near", [](size_t cell, Random&) { return cell < 45 ? 0 : 1; }},
      {"blanked at both ends", [](size_t cell, Random&) { return cell < 20 || cell >= 170 ? 0 : 1; }},
      {"muted near", [](size_t cell, Random&) { return cell < 29 ? 1e-4 : 1; }}};
  return floors;
}

TEST(NoiseFloor, IsFollowedUnderALongTarget) {
  Random random(1);
  for (const auto& [name, power_at] : uneven_floors()) {
    std::vector<double> errors;
    for (int trial = 0; trial < 100; ++trial) {
      const NoisyScene given(power_at, 70, 120, random);
      const Scene scene = given.loaded();
      for (const size_t cell : {50, 95, 165}) errors.push_back(std::abs(given.error_db(scene, cell)));
    }
    EXPECT_LT(quantile(errors, 0.9), 3) << name;
  }
}

TEST(NoiseFloor, LeavesFewStrongCellsInAnEmptyScene) {
  std::map<std::string, PowerAt> floors = uneven_floors();
  floors["K-distributed, of shape 1"] = [](size_t, Random& random) { return std::norm(random.complex_normal()); };
  floors["log-normal"] = [](size_t, Random& random) { return std::exp(random.normal()); };
  Random random(2);
  for (const auto& [name, power_at] : floors) {
    size_t strong = 0;
    size_t by_one_level = 0;
    for (int trial = 0; trial < 100; ++trial) {
      const NoisyScene given(power_at, 0, 0, random);
      strong += given.loaded().strong.size();
      by_one_level += given.loaded(Floor::even).strong.size();
    }
    EXPECT_LT(strong, 25) << name;
    EXPECT_GT(by_one_level, 100) << name;
  }
}

TEST(NoiseFloor, KeepsOneLevelWhereItIsEvenWhereverTheTargetLies) {
  Random random(3);
  for (const auto& [begin, end] :
       {std::pair<size_t, size_t>(0, 0), {0, 60}, {140, 200}, {50, 150}, {20, 175}, {100, 102}}) {
    size_t same = 0;
    for (int trial = 0; trial < 100; ++trial) {
      const NoisyScene given(even_power, begin, end, random);
      same += given.loaded().powers == given.loaded(Floor::even).powers ? 1 : 0;
    }
    EXPECT_GE(same, 95) << begin << " to " << end;
  }
}

TEST(NoiseFloor, IsNotMeasuredOnTargetsThatAThresholdLeft) {
  Random random(4);
  const NoisyScene given([](size_t cell, Random&) { return cell >= 60 && cell < 140 ? 1 : 0; }, 60, 140, random);
  EXPECT_EQ(given.loaded().strong.size(), 80);
}

TEST(NoiseFloor, GivesWayToAGivenNoisePower) {
  Random random(5);
  const NoisyScene given(uneven_floors().at("falling"), 0, 0, random);
  EXPECT_NEAR(given.loaded(Floor::measured, 2).powers[190] / std::norm(given.sum[190]), 0.5, 1e-5);
}

}  // namespace
}  // namespace hrrp
