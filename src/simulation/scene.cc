#include "simulation/scene.h"

#include <cmath>

#include "core/parallel.h"
#include "core/statistics.h"

namespace hrrp::simulation {
namespace {

// Arbitrary, so that nothing can count on noise of power 1.
constexpr float kReceiverGain = 0.02F;
// With so few, the clutter has a slightly heavier tail than noise even without a texture, as at a high resolution.
constexpr size_t kGroundPointsInCell = 3;

void add(std::span<const Complex> echo, Complex gain, std::span<float> pairs) {
  const std::span<Complex> cells = as_complex(pairs);
  for (size_t i = 0; i < cells.size(); ++i) cells[i] += kReceiverGain * gain * echo[i];
}

class Observer {
 public:
  Observer(const Site& site, Dataset& data) : site_(site), receiver_(site.radar), data_(data) {}

  void observe(size_t row, std::span<const PlacedVehicle> scene, Random random) const {
    for (const PlacedVehicle& vehicle : scene) {
      std::vector<Return> returns = returns_of(body_of(*vehicle.type), vehicle.pose, random);
      for (Return& point : returns) point.range_m += square(point.cross_range_m) / (2 * site_.range_m);
      add_returns(row, std::move(returns),
                  [&](std::span<const Complex> echo) { return gain_for_snr(echo, vehicle.snr_db); });
    }
    if (site_.clutter.power > 0) add_clutter(row, random);
    add(receiver_.noise(random), 1, data_.sum[row]);
    add(receiver_.noise(random), 1, data_.diff[row]);
    std::ranges::transform(as_complex(data_.sum[row]), data_.amplitudes[row].begin(),
                           [](Complex cell) { return std::abs(cell); });
  }

 private:
  // The beam is Gaussian, and the difference channel is the sum channel times slope x angle.
  template <class GainOf>
  void add_returns(size_t row, std::vector<Return> returns, const GainOf& gain_of) const {
    const auto angle_of = [&](const Return& point) { return point.cross_range_m / (site_.range_m + point.range_m); };
    for (Return& point : returns) point.amplitude *= std::exp2(-square(2 * angle_of(point) / site_.beam_width));
    const std::vector<Complex> echo = receiver_.echo(returns);
    const float gain = gain_of(echo);
    add(echo, gain, data_.sum[row]);
    for (Return& point : returns) point.amplitude *= site_.slope() * angle_of(point);
    add(receiver_.echo(returns), std::polar(gain, static_cast<float>(site_.phase_error)), data_.diff[row]);
  }

  void add_clutter(size_t row, Random& random) const {
    std::vector<double> levels_db(site_.radar.cells);
    for (Random texture = random.stream("texture"); double& level : levels_db)
      level = site_.clutter.spread_db * texture.normal();
    std::vector<Return> ground(kGroundPointsInCell * site_.radar.cells);
    for (Return& point : ground) {
      point = {random.uniform(0, site_.window_m()), random.uniform(-1, 1) * site_.beam_width * site_.range_m,
               random.complex_normal()};
      const double place = point.range_m / site_.window_m();
      const auto cell = static_cast<size_t>(place * static_cast<double>(levels_db.size()));
      point.amplitude *= std::pow(10, (levels_db[cell] - site_.clutter.fall_db * place) / 20);
    }
    add_returns(row, std::move(ground), [&](std::span<const Complex> echo) {
      double energy = 0;
      for (const Complex cell : echo) energy += std::norm(cell);
      return static_cast<float>(std::sqrt(site_.clutter.power * static_cast<double>(echo.size()) / energy));
    });
  }

  const Site& site_;
  Receiver receiver_;
  Dataset& data_;
};

}  // namespace

double PlacedVehicle::length_m() const {
  return type->length_m * std::abs(std::cos(pose.azimuth)) + type->width_m * std::abs(std::sin(pose.azimuth));
}

double PlacedVehicle::width_m() const {
  return type->length_m * std::abs(std::sin(pose.azimuth)) + type->width_m * std::abs(std::cos(pose.azimuth));
}

// Each joint has a corner on either side and a fitting somewhere between, and the panels between joints scatter weakly.
Body body_of(const VehicleType& type) {
  Random random = Random(0).stream(type.name);
  Body body;
  for (size_t joint = 0; joint < type.joints; ++joint) {
    const bool is_end = joint == 0 || joint + 1 == type.joints;
    const double place =
        (static_cast<double>(joint) + (is_end ? 0 : random.uniform(-0.4, 0.4))) / static_cast<double>(type.joints - 1);
    const double x = (place - 0.5) * type.length_m;
    const double facing = random.chance(place) ? 0 : std::numbers::pi;
    const double corner = std::exp(0.4 * random.normal()) * (is_end ? 1 : 0.7);
    for (const double side : {-1.0, 1.0}) {
      body.push_back({x, side * type.width_m / 2, 0, corner, facing + side * (facing == 0 ? 0.5 : -0.5),
                      random.uniform(0.5, 2.5)});
    }
    body.push_back({x * random.uniform(0.85, 1), random.uniform(-0.35, 0.35) * type.width_m, 0,
                    0.8 * std::exp(0.5 * random.normal()), random.uniform(0, 2 * std::numbers::pi), 1});
    for (int i = 0; i < 3; ++i) {
      body.push_back({random.uniform(-0.5, 0.5) * type.length_m, random.uniform(-0.5, 0.5) * type.width_m, 0,
                      random.uniform(0.02, 0.12)});
    }
  }
  return body;
}

double draw_azimuth(Random& random) {
  const double off_axis = random.uniform(-30, 30);
  return radians(off_axis + (random.chance(0.5) ? 180 : 0));
}

void place_beside(const PlacedVehicle& last, double overlap, double across_m, Random& random, PlacedVehicle& next) {
  const double step = (last.length_m() + next.length_m()) / 2 - overlap * std::min(last.length_m(), next.length_m());
  next.pose.range_m = last.pose.range_m + step * (overlap >= 1 ? random.uniform(-1, 1) : random.sign());
  next.pose.cross_range_m = last.pose.cross_range_m + across_m;
}

void list_true_targets(std::span<const std::vector<PlacedVehicle>> scenes, double range_m, Dataset& data) {
  data.has_true_targets = true;
  for (size_t row = 0; row < scenes.size(); ++row) {
    for (const PlacedVehicle& vehicle : scenes[row]) {
      data.true_targets.push_back({row, std::string(vehicle.type->name), range_m + vehicle.pose.range_m,
                                   vehicle.pose.cross_range_m, vehicle.length_m(), vehicle.width_m()});
    }
  }
}

Dataset observe(const Site& site, std::span<const std::vector<PlacedVehicle>> scenes, const Random& random) {
  const size_t cells = site.radar.cells;
  Dataset data = Dataset::from_amplitudes(Matrix(scenes.size(), cells), {cells});
  data.format.grid.cell_m = site.radar.cell_m();
  data.sum = data.diff = Matrix(scenes.size(), 2 * cells, 0);
  data.columns["range_m"] = Column(scenes.size(), site.range_m);
  data.columns["slope"] = Column(scenes.size(), site.slope());
  const Observer observer(site, data);
  parallel_for(scenes.size(), [&](size_t row) { observer.observe(row, scenes[row], random.stream(row)); });
  list_true_targets(scenes, site.range_m, data);
  return data;
}

}  // namespace hrrp::simulation
