#include "profiles/profile_matcher.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/product.h"
#include "kernels/vector.h"
#include "neighbors/principal_axes.h"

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

// A cyclic Gaussian blur of each row.
Matrix blurred(ConstView rows, Geometry geometry, size_t shifts) {
  Matrix result(rows);
  const double width = 0.4 * static_cast<double>(shifts);
  for (size_t offset = 1; offset <= shifts; ++offset) {
    const auto weight = static_cast<float>(std::exp(-square(static_cast<double>(offset) / width) / 2));
    for (const size_t moved : {offset * geometry.channels, geometry.size() - offset * geometry.channels}) {
      for (size_t row = 0; row < rows.rows(); ++row) {
        kernels::add_scaled(rows[row].subspan(moved), weight, result[row]);
        kernels::add_scaled(rows[row].first(moved), weight, result[row].last(moved));
      }
    }
  }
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
  for (const double stretch : {1.0, 1 - kStretch, 1 + kStretch}) {
    for (const double offset : {0.0, 0.5}) {
      if (looks.empty() || shifts_ > 0)
        looks.push_back({{geometry_, stretch, offset}, {geometry_, 1 / stretch, -offset / stretch}});
    }
  }
  return looks;
}

// Each has its far end copied before it and its near end after it, so that every cyclic shift is a plain run.
void ProfileMatcher::take_looks(std::span<const float> query, Scratch& scratch) const {
  const size_t margin = shifts_ * geometry_.channels;
  scratch.looks.resize(looks_.size(), query.size() + 2 * margin);
  for (size_t look = 0; look < looks_.size(); ++look) {
    const std::span<float> wrapped = scratch.looks[look];
    const std::span<float> own = wrapped.subspan(margin, query.size());
    if (look == 0) {
      std::ranges::copy(query, own.begin());
    } else {
      looks_[look].there.apply(query, own);
      kernels::normalize(own);
    }
    std::ranges::copy(own.last(margin), wrapped.begin());
    std::ranges::copy(own.first(margin), wrapped.last(margin).begin());
  }
}

void ProfileMatcher::improve(Fit& fit, size_t look, size_t first_shift, size_t last_shift, Scratch& scratch) const {
  const std::span<const float> profile = profiles_[fit.match.row];
  size_t shift = first_shift;
  if (last_shift > first_shift) {
    const std::span<float> dots = std::span(scratch.dots).first(last_shift - first_shift + 1);
    kernels::sliding_dots(profile, &scratch.looks[look][first_shift * geometry_.channels], geometry_.channels, dots);
    shift += argmax(dots);
  }
  // From differences, since 2 - 2 dot would cancel between profiles of low contrast.
  const float distance =
      std::sqrt(kernels::squared_distance(profile, scratch.looks[look].subspan(shift * geometry_.channels)));
  if (distance < fit.match.distance) fit = {{distance, fit.match.row}, look, shift};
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
    std::ranges::rotate_copy(profile, profile.begin() + static_cast<std::ptrdiff_t>(moved), scratch.moved[0].begin());
    if (fit.look > 0) looks_[fit.look].back.apply(scratch.moved[0], scratch.moved[1]);
    const std::span<const float> fitted = scratch.moved[fit.look > 0 ? 1 : 0];
    if (&fit == fits.data()) std::ranges::copy(fitted, templates.begin());
    kernels::add_scaled(fitted, 1 / static_cast<float>(fits.size()), templates.last(size));
  }
}

void ProfileMatcher::rank(std::span<const float> query, std::span<const Neighbor> shortlist, std::span<Fit> matches,
                          Scratch& scratch) const {
  take_looks(query, scratch);
  scratch.dots.resize(2 * shifts_ + 1);
  std::ranges::fill(matches, Fit{{HUGE_VALF, 0}});
  size_t count = 0;
  for (; count < kShortlist && std::isfinite(shortlist[count].distance); ++count) {
    matches[count].match.row = shortlist[count].row;
    improve(matches[count], 0, 0, 2 * shifts_, scratch);
  }
  const std::span<Fit> fits = matches.first(count);
  std::ranges::sort(fits, {}, &Fit::match);
  const std::span<Fit> finalists = fits.first(std::min(count, kFinalists));
  for (Fit& fit : finalists) {
    const size_t shift = fit.shift;
    for (size_t look = 1; look < looks_.size(); ++look) {
      improve(fit, look, shift - std::min<size_t>(shift, 1), std::min(shift + 1, 2 * shifts_), scratch);
    }
  }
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
