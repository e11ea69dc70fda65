#include <numbers>

#include "data/decoding.h"
#include "kernels/spectrum.h"
#include "kernels/targets.h"
#include "support/support.h"

namespace hrrp {
namespace {

// One scatterer as an FMCW radar sees it, with antennas half a wavelength apart.
struct Mover {
  double cell = 20;
  double cycles_a_chirp = 0;
  double amplitude = 1;
  double angle = 0;
};

std::vector<Complex> frame_of(std::initializer_list<Mover> movers, size_t chirps, size_t channels, size_t samples) {
  std::vector<Complex> frame(chirps * channels * samples);
  for (const Mover& mover : movers) {
    for (size_t i = 0; i < frame.size(); ++i) {
      const size_t chirp = i / (channels * samples);
      const size_t channel = i / samples % channels;
      const double cycles = mover.cell * share(i % samples, samples) +
                            mover.cycles_a_chirp * static_cast<double>(chirp) +
                            0.5 * static_cast<double>(channel) * std::sin(mover.angle);
      frame[i] += Complex(std::polar(mover.amplitude, 2 * std::numbers::pi * cycles));
    }
  }
  return frame;
}

template <class Value>
std::vector<float> decoded(const Encoding& encoding, const std::vector<Value>& frame, size_t samples) {
  const Decoder decoder(encoding, {samples, frame.size() / samples}, std::is_same_v<Value, Complex>);
  std::vector<float> profile(decoder.geometry().size());
  Decoder::Scratch scratch;
  EXPECT_TRUE(decoder.decode(frame, profile, scratch));
  return profile;
}

TEST(ColumnTransform, MatchesTheDefinition) {
  Random random(1);
  for (const auto& [rows, reversed] : {std::pair<size_t, size_t>{2, 1}, {8, 4}, {16, 8}, {32, 16}}) {
    constexpr size_t kColumns = 29;
    const Matrix given = normal_matrix(rows, 2 * kColumns, random);
    Matrix result = given;
    std::vector<Complex> twiddles;
    for (size_t k = 0; k < rows; ++k) twiddles.emplace_back(std::polar(1.0, -2 * std::numbers::pi * share(k, rows)));
    kernels::transform_columns({result.data(), rows, kColumns, 2 * kColumns}, twiddles.data());
    for (const auto& [bin, row] :
         {std::pair<size_t, size_t>{0, 0}, {1, reversed}, {rows / 2, 1}, {rows - 1, rows - 1}}) {
      for (size_t column = 0; column < kColumns; ++column) {
        Complex expected = 0;
        for (size_t i = 0; i < rows; ++i)
          expected += Complex(given[i][column], given[i][kColumns + column]) * twiddles[i * bin % rows];
        ASSERT_LT(std::abs(Complex(result[row][column], result[row][kColumns + column]) - expected), 1e-4);
      }
    }
  }
}

TEST(Chirps, KeepAllOfAToneAtAnyDopplerFrequency) {
  for (const Domain domain : {Domain::beat, Domain::frequency}) {
    for (const auto& [chirps, samples] : {std::pair<size_t, size_t>{32, 64}, {2, 64}, {7, 50}, {21, 101}}) {
      const std::vector<float> single = decoded({.domain = domain}, frame_of({{}}, 1, 1, samples), samples);
      for (const double cycles : {0.0, 0.5 / 32, 0.123, -0.3, 0.5}) {
        const std::vector<Complex> frame = frame_of({{.cycles_a_chirp = cycles}}, chirps, 1, samples);
        expect_close(decoded({.domain = domain, .chirps = chirps}, frame, samples), single, 0.01);
      }
    }
  }
}

TEST(Chirps, ThirtyTwoGainFifteenDecibelsOverNoise) {
  Random random(2);
  for (const double cycles : {0.0, 4.5 / 32}) {
    double signal = 0;
    double noise = 0;
    for (size_t trial = 0; trial < 100; ++trial) {
      // One chirp has 2 dB of signal over noise in the tone's cell.
      std::vector<Complex> frame = frame_of({{20, cycles, 0.18}}, 32, 1, 64);
      for (Complex& value : frame) value += Complex(random.complex_normal());
      const std::vector<float> profile = decoded({.domain = Domain::beat, .chirps = 32}, frame, 64);
      signal += square(profile[20]);
      noise += square(profile[40]) / 2 + square(profile[50]) / 2;
    }
    const double single = square(decoded({.domain = Domain::beat}, frame_of({{20, 0, 0.18}}, 1, 1, 64), 64)[20]);
    EXPECT_NEAR(10 * std::log10(signal / noise / single), 15.05, 1);
  }
}

TEST(Chirps, FollowTheStrongestMoverInTheGate) {
  const std::vector<Complex> frame = frame_of({{5, 0, 10}, {20, 0.25, 1}, {30, -0.25, 0.5}}, 16, 2, 64);
  EXPECT_EQ(argmax(decoded({.domain = Domain::beat, .chirps = 16}, frame, 64)) % 64, 5);
  EXPECT_EQ(argmax(decoded({.domain = Domain::beat, .gate = Gate{12, 40}, .chirps = 16}, frame, 64)) % 28, 8);
  EXPECT_EQ(argmax(decoded({.domain = Domain::beat, .chirps = 16, .removes_static = true}, frame, 64)) % 64, 20);
  std::vector<float> real;
  for (const Complex value : frame) real.push_back(2048 + value.real());
  EXPECT_EQ(argmax(decoded({.domain = Domain::beat, .chirps = 16, .removes_static = true}, real, 64)) % 32, 20);
}

TEST(Chirps, AreIntegratedAlikeFromRealSamplesAndOnEveryInstructionSet) {
  for (const std::string& target : kernels::available_targets()) {
    const kernels::TargetOverride only(target);
    for (const size_t channels : {1U, 2U, 3U}) {
      for (const size_t samples : {64U, 75U}) {
        const Mover strongest{20, -0.21, 1, 0.3};
        const std::vector<Complex> frame =
            frame_of({strongest, {9, 0.21, 0.6, -0.5}, {28, 0.4, 0.6}}, 19, channels, samples);
        std::vector<float> real;
        for (const Complex value : frame) real.push_back(2 * value.real());
        const float expected = decoded({.domain = Domain::beat}, frame_of({strongest}, 1, 1, samples), samples)[20];
        const Encoding encoding{.domain = Domain::beat, .gate = Gate{4, 30}, .chirps = 19};
        EXPECT_NEAR(decoded(encoding, frame, samples)[26 * (channels - 1) + 16], expected, 0.01) << target;
        EXPECT_NEAR(decoded(encoding, real, samples)[26 * (channels - 1) + 16], expected, 0.01) << target;
      }
    }
  }
}

TEST(Chirps, OfAPulsedRadarAreIntegratedAlongRange) {
  std::vector<Complex> frame(10 * 40UL);
  for (size_t chirp = 0; chirp < 10; ++chirp) {
    frame[chirp * 40 + 2] = 50;
    frame[chirp * 40 + 25] = std::polar(3.0F, 0.9F * static_cast<float>(chirp));
  }
  EXPECT_NEAR(decoded({.gate = Gate{10, 40}, .chirps = 10}, frame, 40)[15], 3, 1e-3);
}

TEST(Chirps, WithNoPhaseAreAveragedInPower) {
  std::vector<float> frame(32, 1);
  std::fill_n(frame.begin(), 16, 7);
  EXPECT_FLOAT_EQ(decoded({.chirps = 2}, frame, 16)[0], 5);
  EXPECT_FLOAT_EQ(decoded({.scale = Scale::power, .chirps = 2}, frame, 16)[0], 2);
  EXPECT_FLOAT_EQ(decoded({.chirps = 2, .removes_static = true}, frame, 16)[0], 3);
}

TEST(Background, IsSubtractedBeforeTheAmplitudeIsTaken) {
  const Mover wall{20.3, 0, 100};
  const Mover object{21, 0.04};
  const Encoding encoding{.domain = Domain::beat, .chirps = 8, .background = frame_of({wall}, 24, 2, 64)};
  expect_close(decoded(encoding, frame_of({wall, object}, 8, 2, 64), 64),
               decoded({.domain = Domain::beat, .chirps = 8}, frame_of({object}, 8, 2, 64), 64), 0.01);
}

TEST(Background, WithNoPhaseIsSubtractedInItsOwnUnit) {
  std::vector<Complex> empty(32, 2);
  std::fill_n(empty.begin(), 16, 4);
  EXPECT_FLOAT_EQ(decoded({.background = empty}, std::vector(16, 7.0F), 16)[0], 4);
  EXPECT_FLOAT_EQ(decoded({.background = empty}, std::vector(16, 1.0F), 16)[0], 0);
  EXPECT_FLOAT_EQ(decoded({.scale = Scale::power, .background = empty}, std::vector(16, 7.0F), 16)[0], 2);
  // At 5 dB a count, the powers are 100,000 less the mean of 10 and 100.
  const Encoding counts{.scale = Scale::db, .db_per_count = 5, .background = empty};
  EXPECT_NEAR(decoded(counts, std::vector(16, 10.0F), 16)[0], std::sqrt(99'945), 1e-3);
  EXPECT_ERROR(decoded({.background = empty}, std::vector(20, 1.0F), 20), "no whole number of profiles");
}

TEST(Antennas, GiveAPositiveAngleWhereTheSecondLeads) {
  const std::vector<Complex> frame = frame_of({{.cycles_a_chirp = 0.1, .angle = 0.05}}, 4, 3, 64);
  for (const auto& [antennas, angle] :
       {std::pair{Antennas{0, 1, 0.5}, 0.05}, {{2, 1, 0.5}, -0.05}, {{0, 2, 1}, 0.05}}) {
    const Decoder decoder({.domain = Domain::beat, .chirps = 4, .antennas = antennas}, {64, 12}, true);
    const Dataset data = dataset_of(BasicView<const Complex>(frame.data(), 1, frame.size()), decoder);
    const Complex ratio = as_complex(data.diff[0])[20] / as_complex(data.sum[0])[20];
    EXPECT_NEAR(ratio.real() / data.columns.at("slope").number(0), angle, 1e-3);
    EXPECT_NEAR(ratio.imag(), 0, 1e-4);
  }
  EXPECT_ERROR(Decoder({.antennas = Antennas{0, 3}}, {64, 3}, true), "two different channels");
  EXPECT_ERROR(Decoder({.antennas = Antennas{}}, {64, 3}, false), "needs a phase");
}

}  // namespace
}  // namespace hrrp
