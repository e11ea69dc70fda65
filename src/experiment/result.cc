#include "experiment/result.h"

namespace hrrp {

void Result::forget_scores() {
  metrics.auroc = metrics.oscr = metrics.unknowns_accepted_at_95 = metrics.knowns_rejected_at_95 = NAN;
  curves = {};
}

void Result::forget_classes() {
  metrics.oscr = metrics.closed_set_accuracy = metrics.macro_f1 = NAN;
  curves = {curves[0]};
}

void Result::forget_decisions() {
  metrics.known_rejected = metrics.unknown_rejected = metrics.macro_f1 = NAN;
  curves[2] = {};
}

}  // namespace hrrp
