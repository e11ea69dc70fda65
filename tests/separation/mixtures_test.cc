#include "separation/mixtures.h"

#include "support/support.h"

namespace hrrp {
namespace {

// Class 0 is 20 cells long at 30 dB, and class 1 is 40 cells at 40 dB. Both were recorded 2 m off the axis.
class Mixtures : public testing::Test {
 protected:
  using Mixture = MixtureMaker::Mixture;

  std::vector<Mixture> make(const MixtureMaker::Contents& contents) {
    std::vector<Scene> singles(2);
    for (size_t label = 0; label < 2; ++label) {
      Scene& scene = singles[label];
      scene.sum.resize(100);
      for (size_t cell = 30; cell < 50 + 20 * label; ++cell)
        scene.sum[cell] = Complex(std::pow(10, label == 0 ? 1.5 : 2) * random_.phase());
      for (const Complex cell : scene.sum) scene.offset.push_back(2.0F * cell);
      scene.offset_noise = 4;
      scene.measure();
    }
    const MixtureMaker maker(singles, all_rows(2), 2, {.shortest = 20, .longest = 40, .step = 0.5});
    std::vector<Mixture> mixtures(1000);
    for (Mixture& mixture : mixtures) maker.make(contents, random_, mixture);
    return mixtures;
  }

  Random random_{1};
};

TEST_F(Mixtures, HoldOneToThreeRecordingsAtLevelsThatSayNothingOfTheClass) {
  std::array<size_t, 4> counts{};
  std::array<std::vector<double>, 2> levels_db;
  for (const Mixture& mixture : make({})) {
    ++counts.at(mixture.parts.size());
    for (const MixtureMaker::Part& part : mixture.parts) {
      ASSERT_EQ(part.cells.size(), 20 + 20 * part.label);
      levels_db.at(part.label).push_back(10 * std::log10(part.powers[part.cells.begin]));
    }
  }
  EXPECT_THAT(counts, ElementsAre(0, testing::Gt(150), testing::Gt(450), testing::Gt(150)));
  EXPECT_NEAR(mean(levels_db[0]), 31.5, 0.5);  // From 3 dB under the quieter class to 6 dB over it.
  EXPECT_NEAR(mean(levels_db[1]), 31.5, 0.5);
}

TEST_F(Mixtures, ShowEachPartAtItsBearingOverNoiseOfPowerOne) {
  std::vector<double> errors;
  std::vector<double> noise;
  for (const auto& [scene, parts] : make({})) {
    noise.insert(noise.end(), scene.powers.begin(), scene.powers.begin() + 10);
    for (const MixtureMaker::Part& part : parts) {
      const size_t cell = part.cells.begin;
      const auto is_there = [&](const MixtureMaker::Part& other) { return other.powers[cell] > 0; };
      if (std::ranges::count_if(parts, is_there) == 1)
        errors.push_back(std::abs(scene.cross_range(cell) - part.bearing));
    }
  }
  EXPECT_LT(quantile(errors, 0.95), 0.15);
  EXPECT_NEAR(mean(noise), 1, 0.05);
}

TEST_F(Mixtures, HaveSyntheticOutliersOfManyLengths) {
  size_t parts = 0;
  std::vector<size_t> lengths;
  for (const Mixture& mixture : make({.outlier_share = 0.25})) {
    for (const MixtureMaker::Part& part : mixture.parts) {
      ++parts;
      if (part.label == 2) lengths.push_back(part.cells.size());
    }
  }
  EXPECT_NEAR(share(lengths.size(), parts), 0.25, 0.04);
  EXPECT_LT(std::ranges::min(lengths), 12);
  EXPECT_GT(std::ranges::max(lengths), 60);
}

TEST_F(Mixtures, HaveClutterWithStrongCellsAndNoTarget) {
  size_t empty = 0;
  size_t deceptive = 0;
  for (const auto& [scene, parts] : make({.clutter_share = 1})) {
    empty += parts.empty() ? 1 : 0;
    deceptive += parts.empty() && !scene.strong.empty() ? 1 : 0;
  }
  EXPECT_NEAR(share(empty, 1000), 0.35, 0.05);
  EXPECT_NEAR(share(deceptive, empty), 0.5, 0.25);
}

}  // namespace
}  // namespace hrrp
