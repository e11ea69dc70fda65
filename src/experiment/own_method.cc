#include "experiment/own_method.h"

#include "calibration/calibration.h"
#include "calibration/hold_out.h"
#include "core/error.h"
#include "core/text.h"

namespace hrrp {
namespace {

Answers ask(const std::function<Answers(const Dataset&)>& answer, Dataset rows) {
  rows.labels = Labels(std::vector<std::string>(rows.rows()));
  Answers answers = answer(rows);
  require(!answers.scores.empty() || !answers.nearest.empty(), "it gave neither scores nor classes");
  for (const size_t count : {answers.scores.size(), answers.nearest.size()})
    require(count == 0 || count == rows.rows(), "it gave {} answers for {} rows", count, rows.rows());
  require(std::ranges::none_of(answers.scores, [](double score) { return std::isnan(score); }),
          "it gave a score that is not a number");
  return answers;
}

}  // namespace

Result result_of_answers(const Answers& answers, const Labels& classes, const Dataset& test) {
  std::vector<RowPrediction> predictions(test.rows());
  for (const size_t row : valid_rows(test.amplitudes)) {
    predictions[row] = {
        .verdict = !answers.rejected.empty() && answers.rejected[row] ? Verdict::unknown : Verdict::known,
        .nearest = answers.nearest.empty() ? 0 : classes.code_of(answers.nearest[row]),
        .score = answers.scores.empty() ? 0 : answers.scores[row]};
    require(!std::isnan(predictions[row].score), "row {} has no score", row);
    require(predictions[row].nearest != Labels::kMissing, "row {} has a nearest class that is none of {}", row,
            listed(classes.names()));
  }
  Result result = Result::of(Outcomes(classes.names(), test.labels, predictions));
  if (answers.scores.empty()) result.forget_scores();
  if (answers.nearest.empty()) result.forget_classes();
  if (answers.rejected.empty()) result.forget_decisions();
  return result;
}

FittedOwnMethod::FittedOwnMethod(const OwnMethod& method, const Dataset& train, const Options& options)
    : classes_(train.labels.names()) {
  const HoldOut hold_out(train, 1, Random(options.seed));
  const std::vector<size_t> held = hold_out.held_rows(0);
  if (has_enough_scores(held.size(), options.rate())) {
    const Calibration calibration{
        .scores = ask(method(train.select(hold_out.training_rows(0)), options.seed), train.select(held)).scores};
    if (!calibration.scores.empty()) threshold_ = Thresholds(calibration, options.rate()).threshold();
  }
  answer_ = method(train, options.seed);
}

Result FittedOwnMethod::test(const Dataset& data) const {
  const Dataset valid = data.select(valid_rows(data.amplitudes));
  Answers answers = ask(answer_, valid);
  for (const double score : answers.scores) {
    if (threshold_) answers.rejected.push_back(score > *threshold_);
  }
  return result_of_answers(answers, classes_, valid);
}

}  // namespace hrrp
