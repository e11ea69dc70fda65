#include "decision/option_list.h"

namespace hrrp {

std::vector<Option> options_of(DecisionOptions& options) {
  return {
      {"reject_rate", &options.reject_rate,
       "The share of known profiles that may be rejected; the model's own by default", "SHARE"},
      {"dwell", &options.dwell, "Decide from the last N profiles of a recording", "N", 1},
  };
}

}  // namespace hrrp
