#include "recipes/options.h"

#include <algorithm>

#include "calibration/calibration.h"
#include "core/error.h"
#include "generative/trainers.h"
#include "recipes/recipes.h"
#include "scores/score.h"

namespace hrrp {

std::vector<Option> options_of(Options& options) {
  return {
      {.name = "recipe",
       .member = &options.recipe,
       .help = "The method",
       .value_name = "NAME",
       .choices = recipe_names()},
      {"reject_rate", &options.reject_rate, "The share of known profiles that may be rejected; 0.05 by default",
       "SHARE"},
      {"epochs", &options.epochs, "By default, as suits the data; 100 for the published network", "N", 1, 1e6},
      {.name = "loss",
       .member = &options.loss,
       .help = "Use the published network with this loss",
       .value_name = "NAME",
       .choices = nn::training_names()},
      {.name = "score",
       .member = &options.score,
       .help = "Use the published network with this score",
       .value_name = "NAME",
       .choices = score_names()},
      {"k", &options.k, "Neighbours; by default chosen from the data, or the paper's 5", "N", 1},
      {"phi", &options.phi, "The share of boundary points, for --recipe boundary", "SHARE"},
      {"max_bank", &options.max_bank, "Keep at most this many training rows in the model", "N", 32},
      {.name = "ignore",
       .member = &options.ignore,
       .help = "What will differ in use, so that the model must not rely on it",
       .value_name = "A,B",
       .choices = Cues::without({}).names()},
      {"known", &options.known, "The only classes to train on", "A,B"},
      {"unknown", &options.unknown, "Classes to leave out of training", "A,B"},
      {"seed", &options.seed, "Of all random choices", "N"},
  };
}

std::string command_line_of(Options options) { return command_line_of(options_of(options)); }

void Options::validate() const {
  Options copy = *this;
  const std::vector<Option> all = options_of(copy);
  for (const Option& option : all) option.validate();
  if (reject_rate) require_rate(*reject_rate);
  const Recipe& chosen = recipe_named(recipe);
  for (const Option& option : all) {
    require(option.text().empty() || chosen.takes(option.name), "the recipe {} takes no {}", recipe, option.flag());
  }
  if (phi) {
    require(!reject_rate, "--phi is the published recipe's reject rate, so give it or --reject-rate, not both");
    require(*phi >= 0 && *phi < 1, "--phi is a share from 0 up to 1, such as 0.05, and not {}", *phi);
  }
}

}  // namespace hrrp
