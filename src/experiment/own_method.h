#pragma once

#include <functional>
#include <optional>

#include "experiment/result.h"

namespace hrrp {

/// What a method says of some rows. Each part has a value for every row, or is empty if the method cannot give it.
struct Answers {
  std::vector<double> scores;        ///< Larger for "more unknown".
  std::vector<std::string> nearest;  ///< The best known class.
  std::vector<bool> rejected;
};

/// With the metrics that the answers allow. `classes` are those that were trained on.
Result result_of_answers(const Answers& answers, const Labels& classes, const Dataset& test);

/// Fits to the rows and the seed, and returns what answers for other rows. Those are valid and have no labels.
using OwnMethod = std::function<std::function<Answers(const Dataset&)>(const Dataset&, std::uint64_t)>;

/// A user's method with a threshold like that of ours: the conformal one, from blocks that a first fit did not see.
/// The fit that answers has all the rows.
class FittedOwnMethod {
 public:
  FittedOwnMethod(const OwnMethod& method, const Dataset& train, const Options& options);

  Result test(const Dataset& data) const;

 private:
  Labels classes_;
  std::optional<double> threshold_;  // None if too few rows can be held out, or there are no scores.
  std::function<Answers(const Dataset&)> answer_;
};

}  // namespace hrrp
