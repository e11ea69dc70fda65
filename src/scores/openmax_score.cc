#include "scores/openmax_score.h"

#include <utility>

#include "core/error.h"
#include "core/statistics.h"
#include "data/labels.h"
#include "kernels/vector.h"
#include "neighbors/principal_axes.h"

namespace hrrp {
namespace {

// OpenMax's tail is 20 of about a thousand rows a class. In a much larger class 20 rows are only its freaks, and the
// tail would take in the profiles between the classes too. So it keeps that share.
size_t tail_size(size_t rows) { return std::min(rows, std::max<size_t>(20, rows / 50)); }

void lift_to_zero(std::span<const float> logits, std::span<float> result) {
  kernels::scale(logits, 1, result, -std::ranges::min(logits));
}

}  // namespace

double openmax_log_odds(std::span<float> logits, std::span<const double> outlierness) {
  lift_to_zero(logits, logits);
  const size_t ranks = std::min<size_t>(3, logits.size());
  std::array<std::pair<size_t, float>, 3> revised{};
  double unknown = 0;
  for (size_t rank = 0; rank < ranks; ++rank) {
    const size_t c = argmax(logits);
    const double lost = logits[c] * share(ranks - rank, ranks) * outlierness[c];
    unknown += lost;
    revised[rank] = {c, static_cast<float>(std::exchange(logits[c], -1) - lost)};
  }
  for (const auto& [c, logit] : std::span(revised).first(ranks)) logits[c] = logit;
  return unknown - log_sum_exp(logits);
}

OpenMaxScore::OpenMaxScore(const ScoreFitting& fitting) : means_(fitting.classes, fitting.classes) {
  for (size_t c = 0; std::vector<size_t> & rows : rows_by_code(fitting.labels, fitting.classes)) {
    std::erase_if(rows, [&](size_t row) { return argmax(fitting.rows.class_scores[row]) != c; });
    Matrix logits = gather(fitting.rows.class_scores, rows);
    for (size_t row = 0; row < rows.size(); ++row) lift_to_zero(logits[row], logits[row]);
    std::ranges::copy(mean_row(logits)[0], means_[c].begin());
    std::vector<double> distances(rows.size());
    for (size_t row = 0; row < rows.size(); ++row)
      distances[row] = std::sqrt(kernels::squared_distance(logits[row], means_[c]));
    std::ranges::sort(distances, std::greater());
    const std::optional<Weibull> tail = Weibull::fit(std::span(distances).first(tail_size(rows.size())));
    if (!tail)
      fail("OpenMax needs three rightly classified rows that differ, and the class \"{}\" has too few",
           fitting.class_name(c));
    shapes_.push_back(tail->shape);
    scales_.push_back(tail->scale);
    ++c;
  }
}

OpenMaxScore::OpenMaxScore(const BundleReader& bundle, const ScoreSizes& sizes)
    : means_(bundle.matrix("means", sizes.classes, sizes.classes)),
      shapes_(bundle.numbers("shapes", sizes.classes)),
      scales_(bundle.numbers("scales", sizes.classes)) {}

void OpenMaxScore::save(const BundleWriter& bundle) const {
  bundle.matrix("means", means_);
  bundle.numbers("shapes", shapes_);
  bundle.numbers("scales", scales_);
}

void OpenMaxScore::assess(const Activations& batch, std::span<Assessment> results, Scratch& scratch) const {
  scratch.rows.resize(1, means_.rows());
  scratch.values.resize(means_.rows());
  for (size_t row = 0; row < results.size(); ++row) {
    lift_to_zero(batch.class_scores[row], scratch.rows[0]);
    for (size_t c = 0; c < means_.rows(); ++c) {
      scratch.values[c] =
          Weibull{shapes_[c], scales_[c]}.share_below(std::sqrt(kernels::squared_distance(scratch.rows[0], means_[c])));
    }
    results[row].score = openmax_log_odds(scratch.rows[0], scratch.values);
  }
}

}  // namespace hrrp
