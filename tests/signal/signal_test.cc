#include <numbers>

#include "signal/blur.h"
#include "signal/cyclic_warp.h"
#include "signal/decoder.h"
#include "signal/noise.h"
#include "signal/preprocessing.h"
#include "support/support.h"

namespace hrrp {
namespace {

constexpr double kCircle = 2 * std::numbers::pi;

TEST(Blur, SpreadsACellRoundTheEndsOfItsOwnChannel) {
  std::array<float, 12> profile{0, 1};
  std::array<float, 12> result{};
  blur(profile, {6, 2}, 2, result);
  const float near = std::exp(-0.5F / 0.64F);
  const float far = std::exp(-2 / 0.64F);
  expect_close(result, std::array<float, 12>{0, 1, 0, near, 0, far, 0, 0, 0, far, 0, near}, 1e-6);
}

TEST(Fourier, MatchesTheDefinitionAtAnyLength) {
  Random random(1);
  for (const size_t size : {16U, 17U, 60U, 101U, 291U}) {
    std::vector<Complex> values(size);
    for (Complex& value : values) value = Complex(random.complex_normal());
    std::vector<Complex> result = values;
    std::vector<Complex> scratch;
    Fourier(size, Fourier::Direction::forward).transform(result, scratch);
    for (size_t k = 0; k < size; ++k) {
      std::complex<double> expected = 0;
      for (size_t i = 0; i < size; ++i)
        expected += std::complex<double>(values[i]) * std::polar(1.0, -kCircle * share(i * k % size, size));
      ASSERT_LT(std::abs(std::complex<double>(result[k]) - expected), 1e-3);
    }
  }
}

TEST(Decoder, PutsAScattererInItsCell) {
  std::vector<Complex> sweep(101);
  std::vector<float> beat(200);
  for (size_t i = 0; i < sweep.size(); ++i) sweep[i] = Complex(std::polar(1.0, -kCircle * share(30 * i, 101)));
  for (size_t i = 0; i < beat.size(); ++i) beat[i] = static_cast<float>(500 + std::cos(kCircle * share(30 * i, 200)));
  Decoder::Scratch scratch;
  std::vector<float> profile(40);
  ASSERT_TRUE(
      Decoder({.domain = Domain::frequency, .gate = Gate{10, 50}}, {101}, true).decode(sweep, profile, scratch));
  EXPECT_EQ(argmax(profile), 20);
  profile.resize(100);
  ASSERT_TRUE(Decoder({.domain = Domain::beat}, {200}, false).decode(beat, profile, scratch));
  EXPECT_EQ(argmax(profile), 30);
}

TEST(Decoder, TurnsDecibelsAndPowerIntoAmplitudes) {
  Decoder::Scratch scratch;
  std::vector<float> profile(16);
  Decoder({Scale::db}, {16}, false).decode(std::vector(16, -20.0F), profile, scratch);
  EXPECT_NEAR(profile[0], 0.1, 1e-6);
  Decoder({Scale::power}, {16}, false).decode(std::vector(16, 9.0F), profile, scratch);
  EXPECT_EQ(profile[0], 3);
  EXPECT_FALSE(Decoder({}, {16}, false).decode(std::vector(16, -1.0F), profile, scratch));
}

TEST(Preprocessing, MovesTheCentreOfGravityToTheMiddle) {
  Matrix row(1, 16, 0);
  row[0][1] = 3;
  row[0][3] = 4;
  Matrix expected(1, 16, 0);  // G = (2 x 3 + 4 x 4) / 7 rounds to 3, so the shift is 8 - 3.
  expected[0][6] = 0.6F;
  expected[0][8] = 0.8F;
  expect_close(Preprocessor({16}, {}).apply(row)[0], expected[0], 1e-6);
}

TEST(Noise, IsMeasuredBesideAStrongEcho) {
  Random random(2);
  std::vector<float> powers(4000);
  for (size_t i = 0; i < powers.size(); ++i)
    powers[i] = static_cast<float>(std::norm(random.complex_normal()) * (i % 4 == 0 ? 3000 : 3));
  EXPECT_NEAR(estimate_noise_power(powers), 3, 0.3);
}

TEST(CyclicWarp, ReadsASmoothProfileAtTheStretchedPlaces) {
  const auto wave = [](double cell, size_t channel) {
    return static_cast<float>(std::sin(kCircle * cell / 64 + static_cast<double>(channel)));
  };
  std::vector<float> profile(128);
  std::vector<float> expected(128);
  for (size_t cell = 0; cell < 64; ++cell) {
    for (size_t channel = 0; channel < 2; ++channel) {
      profile[2 * cell + channel] = wave(static_cast<double>(cell), channel);
      expected[2 * cell + channel] = wave(32 + (static_cast<double>(cell) - 32) * 1.05 + 0.5, channel);
    }
  }
  std::vector<float> result(128);
  CyclicWarp({64, 2}, 1.05, 0.5).apply(profile, result);
  expect_close(result, expected, 1e-3);
}

}  // namespace
}  // namespace hrrp
