#include "separation/target_scale.h"
#include "simulation/aircraft.h"
#include "simulation/scene.h"
#include "support/support.h"

namespace hrrp::simulation {
namespace {

TEST(Receiver, ResolvesScatterersAtTheirRangesAndCancelsThemAQuarterWaveApart) {
  const Radar radar{10e9, 300e6, 100};
  const Receiver receiver(radar);
  const std::vector<Complex> two =
      receiver.echo(std::array{Return{20 * radar.cell_m(), 0, 1}, Return{71 * radar.cell_m(), 0, 0.5}});
  EXPECT_NEAR(std::abs(two[71]) / std::abs(two[20]), 0.5, 1e-3);
  EXPECT_LT(std::abs(two[45]), 0.007 * std::abs(two[20]));  // Hamming's sidelobes are 43 dB down.
  const std::vector<Complex> faded =
      receiver.echo(std::array{Return{10, 0, 1}, Return{10 + kLightSpeed / 10e9 / 4, 0, 1}});
  EXPECT_LT(std::abs(faded[20]), 0.02 * std::abs(two[20]));
}

TEST(Scene, ShowsAVehicleAtItsPlaceLengthAndSnr) {
  const VehicleType type{"truck", 6.8, 2.7, 8};
  const std::vector<std::vector<PlacedVehicle>> scenes{{{&type, {15, 4}, 30}}};
  const Dataset data = observe({{24e9, 1e9, 400}, 500, radians(2.5)}, scenes, Random(0));
  hrrp::Scene scene;
  ASSERT_TRUE(scene.load(scene_row(data, 0)));
  const CellRun extent = extent_of(scene.powers);
  EXPECT_NEAR(scene.range_at(static_cast<double>(extent.begin)), 515 - 3.4, 0.4);
  EXPECT_NEAR(static_cast<double>(extent.size()) * scene.cell_m, 6.8, 0.7);
  EXPECT_NEAR(bearing_of(scene), 4, 0.5);
  EXPECT_NEAR(10 * std::log10(mean(gather(scene.powers, scene.strong))), 30, 2);
}

TEST(Aircraft, AreSharedOutAsInThePaperOnSeparateFlights) {
  const Splits splits = simulate_aircraft({.train_rows = 493, .test_rows = 612, .cells = 64});
  std::vector<size_t> counts;
  for (const std::vector<size_t>& rows : splits[1].second.labels.rows_by_code()) counts.push_back(rows.size());
  EXPECT_THAT(counts, ElementsAre(104, 130, 78, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30));
  EXPECT_THAT(splits[0].second.labels.names(), ElementsAre("An-26", "Citation", "Yak-42"));
  for (const std::string& flight : splits[0].second.groups.names())
    EXPECT_EQ(splits[1].second.groups.code_of(flight), Labels::kMissing);
}

}  // namespace
}  // namespace hrrp::simulation
