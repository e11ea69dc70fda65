#include "decision/rejection_watch.h"

#include <fmt/ranges.h>

#include "core/statistics.h"
#include "core/text.h"

namespace hrrp {
namespace {

// Fewer profiles than this are mostly rejected by chance, or by one stranger.
constexpr size_t kFewestWatched = 16;
constexpr size_t kStreamWindow = 32;
constexpr size_t kMostSampled = 128;

}  // namespace

void RejectionWatch::add(const RowPrediction& prediction, std::span<const float> amplitudes) {
  if (has_reported_ || !prediction.is_scored()) return;
  ++seen_;
  if (prediction.verdict != Verdict::unknown || rejected_++ % stride_ != 0) return;
  sample_.append({amplitudes.data(), 1, amplitudes.size()});
  if (sample_.rows() < kMostSampled) return;
  sample_ = gather(sample_, evenly_spaced(all_rows(kMostSampled), kMostSampled / 2));
  stride_ *= 2;
}

void RejectionWatch::report(Monitor& monitor) {
  if (has_reported_ || seen_ < kFewestWatched || 2 * rejected_ <= seen_) return;
  has_reported_ = true;
  const Cues cues = model_.recognizer().cues();
  const std::vector<std::string> differences =
      model_.profile_statistics
          ? model_.profile_statistics->differences_in(sample_, model_.format.geometry, cues.level, cues.position)
          : std::vector<std::string>();
  const std::string how_many =
      fmt::format("{:.0f}% of {} are unknown", 100 * share(rejected_, seen_), counted(seen_, "profile"));
  if (differences.empty()) {
    monitor.note(how_many +
                 ". If they are of known classes, something has changed since training; see `hrrp calibrate`");
  } else {
    monitor.warn(fmt::format("{}, and they differ from the training data: {}", how_many, fmt::join(differences, "; ")));
  }
}

void RejectionWatch::report_now_and_then(Monitor& monitor) {
  if (seen_ < kStreamWindow) return;
  report(monitor);
  seen_ = rejected_ = 0;
  sample_.resize(0, 0);
}

}  // namespace hrrp
