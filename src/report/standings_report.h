// A comparison's estimates as sentences, tables and figures.
#pragma once

#include "experiment/standings.h"
#include "report/figure.h"

namespace hrrp::report {

/// A metric that methods are ranked by.
struct Criterion {
  std::string key;   ///< In the names of files.
  std::string name;  ///< In a sentence.
  Metric metric;
};

/// In percent: "98.5 (97.1 to 99.9)".
std::string text_of(const Estimate& estimate, int decimals);

/// Names a winner only if every other line is shown to be worse. `scope` is such as "over 6 folds".
std::string headline_of(std::span<const Standing> standings, const Criterion& criterion, std::string_view scope);

/// These two have the best line and the main ones.
Table ranking_table(std::span<const Standing> standings, const Criterion& criterion);
Chart ranking_chart(std::span<const Standing> standings, const Criterion& criterion);

/// One curve of a sweep, with an estimate for each setting.
struct SweepCurve {
  std::string title;
  std::size_t style = 0;
  std::vector<Estimate> estimates;
};

struct SweepFigure {
  std::string name;
  std::string caption;
  Axis x;
  std::string metric_name;
  std::vector<std::string> settings;
  std::vector<double> places;  ///< Of the settings on `x`.
  std::vector<SweepCurve> curves;

  Chart chart() const;
  Table table() const;
};

}  // namespace hrrp::report
