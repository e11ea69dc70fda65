#include "experiment/option_list.h"

#include <fmt/ranges.h>

#include "experiment/methods.h"

namespace hrrp {

std::vector<Option> options_of(ComparisonOptions& options) {
  return {
      {"methods", &options.methods,
       fmt::format("All by default: {}; for scenes {}", fmt::join(open_set_methods(), ", "),
                   fmt::join(scene_methods(), ", ")),
       "A,B"},
      {"seeds", &options.seeds, "How many times to repeat it", "N", 1, 1000},
      {"epochs", &options.epochs, "For every network, in place of the paper's 100; the default recipe takes no more",
       "N"},
      {"reject_rate", &options.reject_rate, "The share of known profiles that may be rejected; 0.05 by default",
       "SHARE"},
      {"seed", &options.seed, "The first seed", "N"},
  };
}

}  // namespace hrrp
