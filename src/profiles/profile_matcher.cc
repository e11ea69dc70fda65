#include "profiles/profile_matcher.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/product.h"
#include "kernels/shifting.h"
#include "kernels/transpose.h"
#include "kernels/vector.h"
#include "neighbors/principal_axes.h"
#include "signal/blur.h"

namespace hrrp {
namespace {

// With sketches of this size, the true nearest profile is nearly always in the shortlist.
constexpr size_t kSketchSize = 48;
constexpr size_t kSketchSample = 512;
// Half cells and stretches reorder only the first few matches.
constexpr size_t kFinalists = 8;
// The mean of this many matches has half the speckle of one.
constexpr size_t kTemplates = 4;
// What a change of about 10 degrees in elevation does to an object's length.
constexpr double kStretch = 0.02;
// The stretch and the offset in cells of each look after the query itself.
constexpr std::array<std::pair<double, double>, 5> kLooks{
    {{1, 0.5}, {1 - kStretch, 0}, {1 - kStretch, 0.5}, {1 + kStretch, 0}, {1 + kStretch, 0.5}}};

Matrix blurred(ConstView rows, Geometry geometry, size_t shifts) {
  Matrix result(rows.rows(), rows.columns());
  for (size_t row = 0; row < rows.rows(); ++row) blur(rows[row], geometry, shifts, result[row]);
  return result;
}

// The blur is symmetric, so projecting a blurred row on an axis is projecting the row on the blurred axis.
Matrix sketching_for(ConstView profiles, Geometry geometry, size_t shifts) {
  const Matrix sample =
      blurred(gather(profiles, evenly_spaced(all_rows(profiles.rows()), kSketchSample)), geometry, shifts);
  const Matrix axes = leading_subspace(sample, std::min(kSketchSize, geometry.size()), 2);
  return transposed(blurred(transposed(axes), geometry, shifts));
}

Matrix sketches_of(ConstView profiles, ConstView sketching) {
  Matrix sketches(profiles.rows(), sketching.columns());
  parallel_chunks(profiles.rows(), 192, [&](size_t begin, size_t end) {
    kernels::multiply(profiles.slice(begin, end), sketching, sketches.slice(begin, end));
  });
  return sketches;
}

}  // namespace

ProfileMatcher::ProfileMatcher(Matrix profiles, Geometry geometry, size_t shifts)
    : profiles_(std::move(profiles)),
      geometry_(geometry),
      shifts_(shifts),
      sketching_(sketching_for(profiles_, geometry, shifts)),
      index_(sketches_of(profiles_, sketching_)) {}

ProfileMatcher::ProfileMatcher(const BundleReader& bundle, Matrix profiles, Geometry geometry)
    : profiles_(std::move(profiles)),
      geometry_(geometry),
      shifts_(bundle.count("shifts", 0, geometry.cells / 2)),
      sketching_(bundle.matrix("sketching", geometry.size(), BundleReader::kAny)),
      index_(sketches_of(profiles_, sketching_)) {}

void ProfileMatcher::save(const BundleWriter& bundle) const {
  bundle.count("shifts", shifts_);
  bundle.matrix("sketching", sketching_);
}

std::vector<ProfileMatcher::Look> ProfileMatcher::make_looks() const {
  std::vector<Look> looks;
  if (shifts_ == 0) return looks;
  for (const auto& [stretch, offset] : kLooks)
    looks.push_back({{geometry_, stretch, offset}, {geometry_, 1 / stretch, -offset / stretch}});
  return looks;
}

// With its far end copied before it and its near end after it, so that every cyclic shift is a plain run.
std::span<const float> ProfileMatcher::wrap(std::span<const float> profile, Scratch& scratch) const {
  const size_t margin = shifts_ * geometry_.channels;
  scratch.wrapped.resize(1, profile.size() + 2 * margin);
  float* next = scratch.wrapped.data();
  for (const std::span<const float> run : {profile.last(margin), profile, profile.first(margin)})
    next = std::copy_n(run.data(), run.size(), next);
  return scratch.wrapped[0];
}

void ProfileMatcher::take_looks(std::span<const float> query, Scratch& scratch) const {
  scratch.looks.resize(looks_.size(), query.size());
  for (size_t i = 0; i < looks_.size(); ++i) {
    looks_[i].there.apply(query, scratch.looks[i]);
    kernels::normalize(scratch.looks[i]);
  }
}

// Dot products pick the shift. The distance is from differences, since 2 - 2 dot would cancel at a low contrast.
void ProfileMatcher::fit_shifts(std::span<const float> query, std::span<Fit> fits, Scratch& scratch) const {
  const std::span<const float> wrapped = wrap(query, scratch);
  std::array<const float*, kShortlist> rows{};
  for (size_t i = 0; i < fits.size(); ++i) rows[i] = profiles_[fits[i].match.row].data();
  scratch.dots.resize(kShortlist, 2 * shifts_ + 1);
  if (shifts_ > 0)
    kernels::sliding_dots(std::span(rows).first(fits.size()), query.size(), wrapped.data(), geometry_.channels,
                          scratch.dots);
  for (size_t i = 0; Fit & fit : fits) {
    fit.shift = shifts_ > 0 ? argmax(scratch.dots[i++]) : 0;
    fit.match.distance =
        std::sqrt(kernels::squared_distance(profiles_[fit.match.row], wrapped.subspan(fit.shift * geometry_.channels)));
  }
}

// Each within a cell of the best shift so far. Here the reference profile moves, and so the other way.
void ProfileMatcher::try_looks(Fit& fit, Scratch& scratch) const {
  const size_t last_shift = std::min(fit.shift + 1, 2 * shifts_);
  const size_t tried = last_shift + 1 - (std::max<size_t>(fit.shift, 1) - 1);
  const std::span<const float> moved =
      wrap(profiles_[fit.match.row], scratch).subspan((2 * shifts_ - last_shift) * geometry_.channels);
  std::array<const float*, kLooks.size()> looks{};
  for (size_t i = 0; i < looks.size(); ++i) looks[i] = scratch.looks[i].data();
  scratch.dots.resize(looks.size(), tried);
  kernels::sliding_dots(looks, geometry_.size(), moved.data(), geometry_.channels, scratch.dots);
  const size_t best = argmax(scratch.dots.values());
  const float distance = std::sqrt(
      kernels::squared_distance(scratch.looks[best / tried], moved.subspan(best % tried * geometry_.channels)));
  if (distance < fit.match.distance) fit = {{distance, fit.match.row}, 1 + best / tried, last_shift - best % tried};
}

void ProfileMatcher::write_templates(std::span<const Fit> matches, Scratch& scratch, std::span<float> templates) const {
  std::span<const Fit> fits = matches.first(kTemplates);
  while (!fits.empty() && std::isinf(fits.back().match.distance)) fits = fits.first(fits.size() - 1);
  const size_t size = geometry_.size();
  std::ranges::fill(templates, 0.0F);
  scratch.moved.resize(2, size);
  for (const Fit& fit : fits) {
    const std::span<const float> profile = profiles_[fit.match.row];
    const size_t moved = (geometry_.cells + shifts_ - fit.shift) % geometry_.cells * geometry_.channels;
    std::copy_n(profile.data(), moved, std::copy_n(&profile[moved], size - moved, scratch.moved.data()));
    if (fit.look > 0) looks_[fit.look - 1].back.apply(scratch.moved[0], scratch.moved[1]);
    const std::span<const float> fitted = scratch.moved[fit.look > 0 ? 1 : 0];
    if (&fit == fits.data()) std::copy_n(fitted.data(), size, templates.data());
    kernels::add_scaled(fitted, 1 / static_cast<float>(fits.size()), templates.last(size));
  }
}

void ProfileMatcher::rank(std::span<const float> query, std::span<const Neighbor> shortlist, std::span<Fit> matches,
                          Scratch& scratch) const {
  std::ranges::fill(matches, Fit{{HUGE_VALF, 0}});
  size_t count = 0;
  for (; count < kShortlist && std::isfinite(shortlist[count].distance); ++count)
    matches[count].match.row = shortlist[count].row;
  const std::span<Fit> fits = matches.first(count);
  fit_shifts(query, fits, scratch);
  std::ranges::sort(fits, {}, &Fit::match);
  if (looks_.empty()) return;
  take_looks(query, scratch);
  const std::span<Fit> finalists = fits.first(std::min(count, kFinalists));
  for (Fit& fit : finalists) try_looks(fit, scratch);
  std::ranges::sort(finalists, {}, &Fit::match);
}

void ProfileMatcher::match(ConstView queries, Exclusion exclusion, std::span<Fit> matches, Scratch& scratch) const {
  scratch.sketches.resize(queries.rows(), sketching_.columns());
  scratch.shortlists.resize(queries.rows() * kShortlist);
  kernels::multiply(queries, sketching_, scratch.sketches);
  index_.search(scratch.sketches, kShortlist, exclusion, scratch.shortlists, scratch.search);
  // In the search's order, neighbouring queries share most of their shortlists, which are then in the cache.
  for (const size_t row : scratch.search.order) {
    rank(queries[row], std::span(scratch.shortlists).subspan(row * kShortlist, kShortlist),
         matches.subspan(row * kShortlist, kShortlist), scratch);
  }
}

std::vector<ProfileMatcher::Fit> ProfileMatcher::match(ConstView queries, Exclusion exclusion) const {
  std::vector<Fit> matches(queries.rows() * kShortlist);
  parallel_chunks(queries.rows(), 64, [&](size_t begin, size_t end) {
    thread_local Scratch scratch;
    match(queries.slice(begin, end), exclusion.slice(begin, end), std::span(matches).subspan(begin * kShortlist),
          scratch);
  });
  return matches;
}

double log_distance(std::span<const ProfileMatcher::Fit> matches, size_t k) {
  // Unit vectors are at most 2 apart. The offset keeps an exact copy finite.
  double sum = 0;
  for (const ProfileMatcher::Fit& fit : matches.first(k)) sum += square(std::min<double>(fit.match.distance, 2));
  return std::log(sum / static_cast<double>(k) + 1e-10);
}

double log_distance(Neighbor match) { return log_distance(std::array{ProfileMatcher::Fit{match}}, 1); }

}  // namespace hrrp
