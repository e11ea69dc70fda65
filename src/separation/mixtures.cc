#include "separation/mixtures.h"

#include "core/statistics.h"
#include "signal/noise.h"

namespace hrrp {
namespace {

// As the simulators measure it: the mean power of the cells within 20 dB of the peak.
float level_of(std::span<const Complex> cells) {
  std::vector<float> powers;
  powers.reserve(cells.size());
  for (const Complex cell : cells) powers.push_back(square(cell.real()) + square(cell.imag()));
  std::erase_if(powers, [least = std::ranges::max(powers) / 100](float power) { return power < least; });
  return static_cast<float>(mean(powers)) + 1e-30F;
}

}  // namespace

MixtureMaker::MixtureMaker(std::span<const Scene> singles, std::span<const size_t> labels, size_t classes,
                           const TargetScale& scale)
    : scale_(scale), margin_(scale.shortest / 8 + 1), cell_m_(singles[0].cell_m), echoes_(classes) {
  std::vector<std::vector<double>> levels(classes);
  for (size_t i = 0; i < singles.size(); ++i) {
    const Scene& scene = singles[i];
    const CellRun extent = extent_of(scene.powers);
    const float level = level_of(scene.sum);
    const float bearing = bearing_of(scene);
    Echo echo{.noise = 1 / level, .offset_noise = scene.offset_noise};
    for (size_t cell = extent.begin; cell < extent.end + 2 * margin_; ++cell) {
      const bool recorded = cell >= margin_ && cell < scene.cells() + margin_;
      echo.sum.push_back(recorded ? scene.sum[cell - margin_] / std::sqrt(level) : 0);
      echo.offset.push_back(recorded ? scene.offset[cell - margin_] / std::sqrt(level) - bearing * echo.sum.back() : 0);
    }
    // A false alarm far from the target would make it seem vast.
    if (extent.size() <= 2 * scale.longest || echoes_[labels[i]].empty()) echoes_[labels[i]].push_back(std::move(echo));
    levels[labels[i]].push_back(10 * std::log10(level));
  }
  for (size_t label = 0; label < classes; ++label) {
    if (levels[label].empty()) continue;
    present_.push_back(label);
    quietest_db_ = std::min(quietest_db_, median(levels[label]));
  }
}

// Pieces of real targets, some turned round or mirrored, joined to about a real length or to any.
MixtureMaker::Echo MixtureMaker::synthetic_outlier(Random& random) const {
  const auto draw_any = [&]() -> const Echo& { return draw(draw_label(random), random); };
  const Echo& first = draw_any();
  const double stretch =
      random.chance(0.7) ? std::exp(random.uniform(-0.25, 0.25)) : std::exp(random.uniform(-0.9, 0.7));
  const size_t length =
      2 * margin_ + std::max<size_t>(round_to_size(stretch * static_cast<double>(first.sum.size() - 2 * margin_)), 1);
  const size_t pieces = 2 + random.below(3) + length / (scale_.longest + 2 * margin_);
  const bool keeps_ends = std::abs(stretch - 1) > 0.08 && random.chance(0.3);
  Echo result{.noise = first.noise, .offset_noise = first.offset_noise};
  for (size_t piece = 0; piece < pieces; ++piece) {
    const bool is_last = piece + 1 == pieces;
    const Echo& source = keeps_ends ? first : draw_any();
    const size_t wanted = round_to_size(
        static_cast<double>(length) *
        (is_last ? 1 : (static_cast<double>(piece + 1) + random.uniform(-0.3, 0.3)) / static_cast<double>(pieces)));
    const size_t count = std::min(wanted - std::min(wanted, result.sum.size()), source.sum.size() - margin_);
    const size_t room = source.sum.size() - count;
    const size_t inner = std::min(margin_ + random.below(room - std::min(room, 2 * margin_) + 1), room);
    const size_t start = piece == 0 ? 0 : (is_last ? room : inner);
    const bool turned = !keeps_ends && random.chance(0.5);
    const auto gain = static_cast<float>(keeps_ends ? 1 : std::exp(random.uniform(-0.4, 0.4)));
    const auto side = static_cast<float>(keeps_ends ? 1 : random.sign());
    for (size_t i = start; i < start + count; ++i) {
      const size_t cell = turned ? source.sum.size() - 1 - i : i;
      result.sum.push_back(gain * source.sum[cell]);
      result.offset.push_back(gain * side * source.offset[cell]);
    }
  }
  return result;
}

void MixtureMaker::add(const Echo& echo, double snr_db, Random& random, Part& part, Scene& scene,
                       std::span<float> noise) const {
  const auto power = static_cast<float>(std::pow(10, snr_db / 10));
  Complex gain = std::sqrt(power) * Complex(random.phase());
  part.powers.assign(scene.cells(), 0);
  for (size_t i = 0; i < echo.sum.size(); ++i) {
    // Where only amplitudes were recorded, the phase is drawn at random. It changes from one scatterer to the next.
    if (scale_.angle_only && random.chance(0.4)) gain *= Complex(random.phase());
    const size_t cell = part.cells.begin - margin_ + i;
    const Complex sum = gain * echo.sum[i];
    scene.sum[cell] += sum;
    scene.offset[cell] += gain * echo.offset[i] + static_cast<float>(part.bearing) * sum;
    part.powers[cell] = square(sum.real()) + square(sum.imag());
    noise[cell] += power * echo.noise;
  }
}

void MixtureMaker::make(double outlier_share, Random& random, Mixture& mixture) const {
  const double choice = random.uniform();
  mixture.parts.resize(choice < 0.25 ? 1 : (choice < 0.8 ? 2 : 3));
  std::vector<Echo> echoes;
  std::vector<double> starts;
  for (Part& part : mixture.parts) {
    part.label = random.chance(outlier_share) ? echoes_.size() : draw_label(random);
    echoes.push_back(part.label == echoes_.size() ? synthetic_outlier(random) : draw(part.label, random));
    const auto length = static_cast<double>(echoes.back().sum.size() - 2 * margin_);
    if (starts.empty()) {
      part.bearing = 0;
      starts.push_back(0);
      continue;
    }
    const auto before = static_cast<double>(echoes[echoes.size() - 2].sum.size() - 2 * margin_);
    const bool in_line = mixture.parts.size() == 2 && random.chance(0.15);
    const double overlap = in_line ? random.uniform(-0.7, -0.1) : random.uniform(-0.3, 1.25);
    const double distance = (before + length) / 2 - std::min(overlap, 1.0) * std::min(before, length);
    const double steps = in_line ? random.uniform(0, 1.5)
                                 : (random.chance(mixture.parts.size() == 2 ? 0.7 : 0.85) ? random.uniform(2.8, 6.5)
                                                                                          : random.uniform(6.5, 13));
    part.bearing = (&part - 1)->bearing + steps * scale_.step;
    starts.push_back(starts.back() + (before - length) / 2 +
                     distance * (overlap > 1 ? random.uniform(-1, 1) : random.sign()));
  }

  const size_t border = margin_ + scale_.longest / 3;
  size_t cells = 0;
  for (size_t i = 0; i < echoes.size(); ++i) {
    const size_t begin = border + round_to_size(starts[i] - std::ranges::min(starts));
    mixture.parts[i].cells = {begin, begin + echoes[i].sum.size() - 2 * margin_};
    cells = std::max(cells, mixture.parts[i].cells.end + border);
  }
  Scene& scene = mixture.scene;
  scene.sum.assign(cells, 0);
  scene.offset.assign(cells, 0);
  scene.offset_noise = echoes[0].offset_noise;
  scene.cell_m = cell_m_;
  const double usual_db = std::min(quietest_db_, 40.0);
  const double level_db = random.chance(0.65) ? usual_db + random.uniform(-3, 6)
                                              : random.uniform(std::min(12.0, usual_db - 3), usual_db - 3);
  const double middle = mixture.parts.back().bearing / 2;
  scene.powers.assign(cells, 0);
  for (size_t i = 0; i < echoes.size(); ++i) {
    mixture.parts[i].bearing -= middle;
    add(echoes[i], level_db + 3 * random.normal(), random, mixture.parts[i], scene, scene.powers);
  }
  // The recordings bring their own noise, and more is added up to a power of 1.
  for (float& missing : scene.powers) missing = std::max(1 - missing, 0.0F);
  add_noise(scene.sum, scene.powers, 1, random);
  add_noise(scene.offset, scene.powers, scene.offset_noise, random);
  scene.measure();
  if (scale_.angle_only) scene.drop_phase();
}

}  // namespace hrrp
