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
      {"seeds", &options.splits.seeds, "How many times to repeat it", "N", 1, 1000},
      {"folds", &options.splits.folds, "Cross-validate: leave out each recording in turn with `group`, or make N folds",
       "group|N"},
      {"closed_set", &options.splits.closed_set, "Leave no class out, and rank the methods by accuracy"},
      {.name = "sweep",
       .member = &options.sweeps,
       .help = "Add noise to the test, as in snr=0,10,20, or train on fewer rows of each class, as in rows=1,2,5,10",
       .value_name = "NAME=A,B",
       .form = Option::Form::repeated},
      {"epochs", &options.epochs, "For every network, in place of the paper's 100; the default recipe takes no more",
       "N"},
      {"reject_rate", &options.reject_rate, "The share of known profiles that may be rejected; 0.05 by default",
       "SHARE"},
      {"seed", &options.splits.seed, "The first seed", "N"},
  };
}

}  // namespace hrrp
