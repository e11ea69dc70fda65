#pragma once

#include <array>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "core/random.h"
#include "data/dataset.h"
#include "decision/decision.h"

namespace hrrp {

/// One test profile against its true class.
struct Outcome {
  size_t row = 0;
  size_t truth = 0;  ///< The known classes come first, in the model's order.
  size_t nearest = 0;
  double score = 0;
  bool rejected = false;
};

/// NaN where the test data cannot give it.
struct OpenSetMetrics {
  double auroc = NAN;
  double oscr = NAN;
  double closed_set_accuracy = NAN;
  double known_rejected = NAN;
  double unknown_rejected = NAN;
  double macro_f1 = NAN;
  double unknowns_accepted_at_95 = NAN;
  double knowns_rejected_at_95 = NAN;
  double openness = NAN;
};

struct MetricName {
  std::string_view key;
  std::string_view meaning;
  double OpenSetMetrics::* value;
  bool is_percent;
};

inline constexpr std::array<MetricName, 9> kOpenSetMetrics{{
    {"auroc", "AUROC", &OpenSetMetrics::auroc, false},
    {"oscr", "OSCR", &OpenSetMetrics::oscr, false},
    {"closed_set_accuracy", "Closed-set accuracy", &OpenSetMetrics::closed_set_accuracy, true},
    {"known_rejected", "Known profiles rejected", &OpenSetMetrics::known_rejected, true},
    {"unknown_rejected", "Unknown profiles rejected", &OpenSetMetrics::unknown_rejected, true},
    {"macro_f1", "Macro F1, with unknown as a class", &OpenSetMetrics::macro_f1, false},
    {"unknowns_accepted_at_95", "Unknowns accepted when 95% of knowns are", &OpenSetMetrics::unknowns_accepted_at_95,
     true},
    {"knowns_rejected_at_95", "Knowns rejected when 95% of unknowns are", &OpenSetMetrics::knowns_rejected_at_95, true},
    {"openness", "Openness", &OpenSetMetrics::openness, false},
}};

struct Curve {
  std::vector<double> x;
  std::vector<double> y;
};

/// ROC and OSCR, against the share of unknowns accepted; F1 as unknown classes are added, against openness; and F1
/// against the share of known test profiles under the threshold.
using Curves = std::array<Curve, 4>;

/// The outcomes of the valid, labelled rows of a test, in order of score.
class Outcomes {
 public:
  /// `predictions` has one for each row.
  Outcomes(std::vector<std::string> known_classes, const Labels& labels, std::span<const RowPrediction> predictions);

  const std::vector<Outcome>& all() const { return all_; }
  /// The known classes, then the unknown ones as they first appear.
  const std::vector<std::string>& classes() const { return classes_; }
  size_t known_classes() const { return known_classes_; }
  std::vector<std::string> unknown_classes() const;
  bool is_known(const Outcome& outcome) const { return outcome.truth < known_classes_; }
  size_t known_count() const;

  OpenSetMetrics metrics() const { return metrics_of(all_); }
  OpenSetMetrics metrics_of(std::span<const Outcome> some) const;
  /// The ends of 95% intervals, from resampling the known and the unknown recordings. `recordings` numbers each row's.
  std::pair<OpenSetMetrics, OpenSetMetrics> intervals(std::span<const size_t> recordings, Random random) const;
  /// For each class, its rows that were given each known class, and then those rejected.
  std::vector<std::vector<size_t>> confusion() const;

  /// Empty unless there are known and unknown rows.
  Curves curves() const;

 private:
  Curve acceptance_curve(bool needs_right_class) const;
  Curve f1_against_openness() const;
  Curve f1_against_threshold() const;
  double f1_of(std::span<const Outcome> some) const;

  std::vector<std::string> classes_;
  size_t known_classes_;
  std::vector<Outcome> all_;
};

}  // namespace hrrp
