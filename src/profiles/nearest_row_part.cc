#include "profiles/nearest_row_part.h"

#include "core/error.h"
#include "core/parallel.h"
#include "kernels/vector.h"
#include "neighbors/principal_axes.h"

namespace hrrp {
namespace {

// Measured profiles have far fewer independent values than this, and a covariance of this size needs few rows.
constexpr size_t kMostAxes = 64;
constexpr size_t kAxesRows = 512;
// The search is by brute force. Beyond this many rows, the nearest profiles, which have an index, do the work.
constexpr size_t kMostViewRows = 4096;
constexpr size_t kMostViewValues = size_t{1} << 25;

struct NearestRowWork {
  Matrix values;
  Matrix centred;
  Matrix products;
};

}  // namespace

// On measured data, distances in the units of the data tell strangers best.
PartTraits NearestRowPart::traits(ProfileView view) {
  const bool as_recorded = view == ProfileView::amplitude || view == ProfileView::complex;
  const bool is_shape = facts_of(view).cues == Cues();
  return {.cues = facts_of(view).cues,
          .novelty = as_recorded || is_shape ? Novelty::class_distance : Novelty::none,
          .weights = {1, as_recorded ? 1.0 : 0}};
}

NearestRowPart::NearestRowPart(const PartTraining& training, ProfileView view)
    : view_(view),
      writer_({view}, training.preprocessor, training.references),
      rows_(training.references_by_class(std::min(kMostViewRows, kMostViewValues / writer_.size()))) {
  const Matrix values = writer_.write(training.references.profiles, rows_);
  const Matrix sample = gather(values, evenly_spaced(all_rows(values.rows()), kAxesRows));
  mean_ = mean_row(sample);
  axes_ = leading_subspace(sample, std::min({kMostAxes, sample.columns(), sample.rows()}), 2);
  index(values, training.references, training.classes());
}

NearestRowPart::NearestRowPart(const BundleReader& bundle, const PartContext& context, ProfileView view)
    : view_(view),
      writer_(bundle, context.preprocessor),
      rows_(bundle.indices("rows", BundleReader::kAny, context.references.profiles.amplitudes.rows())),
      mean_(bundle.matrix("mean", 1, writer_.size())),
      axes_(bundle.matrix("axes", writer_.size(), BundleReader::kAny)) {
  require(!rows_.empty() && axes_.columns() > 0 && std::ranges::is_sorted(gather(context.references.labels, rows_)) &&
              (!cues().phase || context.references.has_phase()),
          "its part {} is not valid", name(view));
  index(writer_.write(context.references.profiles, rows_), context.references, context.sizes.classes);
}

void NearestRowPart::index(ConstView values, const ReferenceSet& references, size_t classes) {
  points_.resize(values.rows(), axes_.columns());
  parallel_chunks(values.rows(), 96, [&](size_t begin, size_t end) {
    Matrix centred;
    project(values.slice(begin, end), mean_[0], axes_, points_.slice(begin, end), centred);
  });
  labels_ = gather(references.labels, rows_);
  distances_ = {points_, labels_, classes};
}

void NearestRowPart::save(const BundleWriter& bundle) const {
  writer_.save(bundle);
  bundle.indices("rows", rows_);
  bundle.matrix("mean", mean_);
  bundle.matrix("axes", axes_);
}

size_t NearestRowPart::memory_bytes() const {
  return axes_.values().size_bytes() + points_.values().size_bytes() + distances_.memory_bytes();
}

void NearestRowPart::assess(const PartInput& input, std::span<Assessment> results, View classes,
                            AnyScratch& scratch) const {
  auto& work = scratch.get<NearestRowWork>();
  auto& [along_axes, outside] = scratch.get<Coordinates>(slot(view_, input.member));
  writer_.write(input.given, work.values, scratch.get<ViewWriter::Scratch>());
  along_axes.resize(results.size(), axes_.columns());
  project(work.values, mean_[0], axes_, along_axes, work.centred);
  outside.resize(results.size());
  for (size_t row = 0; row < results.size(); ++row) {
    outside[row] = std::max(
        kernels::dot(work.centred[row], work.centred[row]) - kernels::dot(along_axes[row], along_axes[row]), 0.0F);
  }
  distances_.write_evidence(along_axes, outside, classes, work.products);
}

std::optional<Matrix> NearestRowPart::embed(const ProfileBatch& given, ConstView /*preprocessed*/) const {
  NearestRowWork work;
  ViewWriter::Scratch views;
  writer_.write(given, work.values, views);
  Matrix features(given.rows(), axes_.columns());
  project(work.values, mean_[0], axes_, features, work.centred);
  return features;
}

}  // namespace hrrp
