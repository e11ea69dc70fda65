#include "profiles/views.h"

#include <algorithm>

#include "core/parallel.h"
#include "core/statistics.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

// Levels beyond this many times the usual one count as that, so that no distance overflows.
constexpr float kMostLevel = 1e9F;

Preprocessor unit_length_like(const Preprocessor& preprocessor, bool removes_floor) {
  return {preprocessor.geometry(), {.alignment = preprocessor.steps().alignment, .removes_floor = removes_floor}};
}

double median_level(ConstView sample) {
  std::vector<float> levels;
  for (const size_t row : evenly_spaced(all_rows(sample.rows()), 64))
    std::ranges::copy_if(sample[row], std::back_inserter(levels), [](float value) { return value > 0; });
  return median(levels);
}

// Calls `write(place, source)` for each value, in the order and at the shift of a preprocessed profile.
template <class Write>
void for_each_aligned(Geometry geometry, size_t shift, const Write& write) {
  for (size_t channel = 0; channel < geometry.channels; ++channel) {
    for (size_t cell = 0, moved = shift; cell < geometry.cells;
         ++cell, moved = moved + 1 == geometry.cells ? 0 : moved + 1)
      write(moved * geometry.channels + channel, channel * geometry.cells + cell);
  }
}

// a conj(b), without the care for infinities that makes the standard product slow.
Complex phase_step(Complex a, Complex b) {
  return {a.real() * b.real() + a.imag() * b.imag(), a.imag() * b.real() - a.real() * b.imag()};
}

// z / sqrt(|z|), which gives a phase step the size of an amplitude.
void take_root_of_magnitudes(std::span<float> pairs) {
  for (size_t i = 0; i < pairs.size() / 2; ++i) {
    const float factor = 1 / std::sqrt(std::sqrt(square(pairs[2 * i]) + square(pairs[2 * i + 1])) + 1e-18F);
    pairs[2 * i] *= factor;
    pairs[2 * i + 1] *= factor;
  }
}

}  // namespace

// The floor is a part of the level. But it also tells recordings apart, so it stays only where whole recordings are
// held out, which shows whether it carries over.
ViewWriter::ViewWriter(std::vector<ProfileView> views, const Preprocessor& preprocessor, const ReferenceSet& references)
    : views_(std::move(views)),
      preprocessor_(unit_length_like(
          preprocessor, preprocessor.steps().removes_floor && !(cues().level && references.hold_out.by_recordings))),
      usual_level_(median_level(references.profiles.amplitudes)) {}

ViewWriter::ViewWriter(const BundleReader& bundle, const Preprocessor& preprocessor)
    : preprocessor_(unit_length_like(preprocessor, bundle.flag("removes_floor"))),
      usual_level_(bundle.number("usual_level")) {
  for (const size_t view : bundle.indices("views", BundleReader::kAny, kViews.size()))
    views_.push_back(static_cast<ProfileView>(view));
  require(!views_.empty() && views_.size() <= kViews.size() && usual_level_ > 0, "a view of its profiles is not valid");
}

void ViewWriter::save(const BundleWriter& bundle) const {
  std::vector<size_t> numbers;
  for (const ProfileView view : views_) numbers.push_back(static_cast<size_t>(view));
  bundle.indices("views", numbers);
  bundle.number("usual_level", usual_level_);
  bundle.flag("removes_floor", preprocessor_.steps().removes_floor);
}

size_t ViewWriter::size_of(ProfileView view) const {
  const Geometry geometry = preprocessor_.geometry();
  if (view == ProfileView::phase_steps && geometry.channels > 1) return 4 * geometry.size();
  return (facts_of(view).cues.phase ? 2 : 1) * geometry.size();
}

size_t ViewWriter::size() const {
  size_t size = 0;
  for (const ProfileView view : views_) size += size_of(view);
  return size;
}

Cues ViewWriter::cues() const {
  Cues cues;
  for (const ProfileView view : views_) cues = cues | facts_of(view).cues;
  return cues;
}

void ViewWriter::write_view(ProfileView view, std::span<const float> unit, std::span<const Complex> cells,
                            Scratch::Placement found, std::span<float> result) const {
  const Geometry geometry = preprocessor_.geometry();
  const float level = std::min(static_cast<float>(found.peak / usual_level_), kMostLevel);
  const float to_peak = 1 / found.peak;
  switch (view) {
    case ProfileView::unit:
      std::ranges::copy(unit, result.begin());
      break;
    case ProfileView::root:
      std::ranges::copy(unit, result.begin());
      kernels::compress(result, 0, -1);
      kernels::normalize(result);
      break;
    case ProfileView::amplitude:
      kernels::scale(unit, level * found.length, result);
      break;
    case ProfileView::log:
      // 16 (x^(1/16) - 1) is close to log x, and four roots cost far less.
      kernels::scale(unit, level * found.length, result, 1);
      kernels::compress(result, 0, -4);
      kernels::scale(result, 16, result, -16);
      break;
    case ProfileView::complex:
      for_each_aligned(geometry, found.shift, [&](size_t place, size_t source) {
        as_complex(result)[place] = cells[source] * to_peak * level;
      });
      break;
    case ProfileView::phase_steps:
      for_each_aligned(geometry, found.shift, [&](size_t place, size_t source) {
        const Complex own = cells[source] * to_peak;
        as_complex(result)[place] = phase_step(own, cells[source > 0 ? source - 1 : 0] * to_peak);
        if (geometry.channels == 1) return;
        const size_t beside =
            source >= geometry.cells ? source - geometry.cells : source + geometry.size() - geometry.cells;
        as_complex(result)[geometry.size() + place] = phase_step(own, cells[beside] * to_peak);
      });
      take_root_of_magnitudes(result);
      kernels::normalize(result);
      break;
  }
}

const ViewWriter::Scratch::Aligned& ViewWriter::aligned(const ProfileBatch& batch, Scratch& scratch) const {
  Scratch::Aligned& own = scratch.by_floor[preprocessor_.steps().removes_floor ? 1 : 0];
  own.profiles.resize(batch.rows(), batch.amplitudes.columns());
  const Preprocessor::Scratch& found = scratch.preprocessing;
  for (size_t row = own.placements.size(); row < batch.rows(); ++row) {
    std::ranges::copy(preprocessor_.apply(batch.amplitudes[row], scratch.preprocessing), own.profiles[row].begin());
    own.placements.push_back({found.peak, found.shift, found.length});
  }
  return own;
}

void ViewWriter::write(const ProfileBatch& batch, Matrix& result, Scratch& scratch) const {
  const auto& [profiles, placements] = aligned(batch, scratch);
  result.resize(batch.rows(), size());
  for (size_t row = 0; row < batch.rows(); ++row) {
    const std::span<const Complex> cells =
        batch.has_phase() ? as_complex(batch.complex_cells[row]) : std::span<const Complex>();
    for (size_t first = 0; const ProfileView view : views_) {
      write_view(view, profiles[row], cells, placements[row], result[row].subspan(first, size_of(view)));
      first += size_of(view);
    }
  }
}

Matrix ViewWriter::write(const ProfileBatch& batch, std::span<const size_t> rows) const {
  Matrix result(rows.size(), size());
  parallel_chunks(rows.size(), 64, [&](size_t begin, size_t end) {
    Scratch scratch;
    Matrix one;
    for (size_t i = begin; i < end; ++i) {
      scratch.clear();
      write(batch.slice(rows[i], rows[i] + 1), one, scratch);
      std::ranges::copy(one[0], result[i].begin());
    }
  });
  return result;
}

}  // namespace hrrp
