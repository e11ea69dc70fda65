// The values along an axis: row numbers, ranges or frequencies.
#pragma once

#include <complex>
#include <span>

namespace hrrp {

/// Whether the values rise or fall in equal steps, as row numbers or a range axis do.
bool is_evenly_spaced(std::span<const float> values);

/// The step of a sweep, which is negative if it falls. Throws unless the steps are even, but for their rounding.
double step_of_sweep(std::span<const double> frequencies);

/// A point of a sweep from its magnitude and phase.
std::complex<double> from_polar(double size, bool in_decibels, double radians);

}  // namespace hrrp
