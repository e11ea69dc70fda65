// A frame's chirps into one, less the background.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "hrrp/encoding.h"
#include "signal/doppler_search.h"

namespace hrrp {

/// The mean of the rows of an empty scene, as one chirp of `size` values. Values with no phase are averaged as
/// `PowerIntegrator` subtracts them.
std::vector<Complex> mean_background(std::span<const Complex> rows, std::size_t size, const Encoding& encoding,
                                     bool has_phase);

/// For values with a phase: the mean over chirps m of (x_m - background) exp(-j w (m - middle)), where w is the frame's
/// strongest Doppler frequency. Counting from the middle keeps an error of w out of the phase.
class CoherentIntegrator {
 public:
  struct Scratch {
    DopplerSearch::Scratch search;
    double doppler = 0;
    std::vector<Complex> weights;
    std::vector<Complex> background;
    Buffer<float> sums;
  };

  /// The encoding's background is a mean already. Only the listed ones of the `all_channels` are integrated.
  CoherentIntegrator(const Encoding& encoding, std::vector<std::size_t> channels, std::size_t all_channels,
                     std::vector<float> window, Gate gate);

  /// `runs` becomes channels x samples.
  void integrate(const Frame& frame, std::vector<Complex>& runs, Scratch& scratch) const;
  /// The difference channel of the latest frame, at the same Doppler frequency.
  void integrate_diff(const Frame& frame, std::vector<Complex>& runs, Scratch& scratch) const;

 private:
  void set_weights(double doppler, Scratch& scratch) const;
  void weigh(const Frame& frame, std::size_t channel, std::span<Complex> run, Scratch& scratch) const;
  std::span<const Complex> static_part(const Frame& frame, Scratch& scratch) const;
  void sum_chirps(const Frame& frame, std::span<const Complex> background, std::vector<Complex>& runs,
                  Scratch& scratch) const;

  std::size_t chirps_;
  std::size_t samples_;
  std::vector<std::size_t> channels_;
  bool removes_static_;
  std::vector<Complex> background_;  // Zeros where there is none.
  std::vector<Complex> diff_background_;
  std::optional<DopplerSearch> search_;
};

/// For values with no phase: the amplitude of the chirps' mean power. The background is subtracted in amplitude from
/// amplitudes, and in power from powers and decibels, and what falls below zero is zero. With a frame's static part
/// removed, the result is the standard deviation of the chirps' amplitudes.
class PowerIntegrator {
 public:
  struct Scratch {
    std::vector<float> chirp;
    std::vector<float> mean;
  };

  explicit PowerIntegrator(const Encoding& encoding);

  void integrate(const Frame& frame, std::size_t channel, std::vector<float>& amplitudes, Scratch& scratch) const;

 private:
  void to_amplitudes(std::span<const float> values, std::vector<float>& amplitudes) const;

  Scale scale_;
  float nepers_per_count_;
  std::size_t chirps_;
  bool removes_static_;
  std::vector<float> background_;
};

}  // namespace hrrp
