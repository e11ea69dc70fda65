#include "recipes/options.h"

#include <algorithm>

#include "calibration/calibration.h"
#include "core/error.h"
#include "generative/trainers.h"
#include "scores/score.h"
#include "training/training.h"

namespace hrrp {
namespace {

void require_listed(const std::string& name, const std::vector<std::string>& names, std::string_view what) {
  require(std::ranges::count(names, name) > 0, "there is no {} named \"{}\"; choose from {}", what, name,
          fmt::join(names, ", "));
}

}  // namespace

void Options::validate() const {
  require_listed(recipe, recipe_names(), "recipe");
  if (!loss.empty()) require_listed(loss, nn::training_names(), "loss");
  if (!score.empty()) require_listed(score, score_names(), "score");
  if (reject_rate) require_rate(*reject_rate);
  if (recipe != "auto" && recipe != "boundary") {
    require(loss.empty() && score.empty() && !epochs && !reject_rate && !max_bank && (!k || recipe == "k-means"),
            "the recipe {} has no network and rejects nothing, so it takes none of --loss, --score, --epochs, "
            "--reject-rate, --max-bank and --k",
            recipe);
  }
  if (phi) {
    require(recipe == "boundary", "--phi belongs to --recipe boundary; the other recipes take --reject-rate");
    require(!reject_rate, "--phi is the published recipe's reject rate, so give it or --reject-rate, not both");
    require(*phi >= 0 && *phi < 1, "--phi is a share from 0 up to 1, such as 0.05, and not {}", *phi);
  }
  require(epochs.value_or(1) >= 1 && epochs.value_or(1) <= 1'000'000, "--epochs is 1 to 1,000,000");
  require(k.value_or(1) >= 1, "--k is at least 1");
  require(max_bank.value_or(32) >= 32, "--max-bank is at least 32");
}

std::string Options::text() const {
  std::string text = fmt::format("--recipe {} --seed {}", recipe, seed);
  const auto add = [&](std::string_view name, const auto& value) {
    if (value) text += fmt::format(" --{} {}", name, *value);
  };
  const auto unless_empty = [](const std::string& value) { return value.empty() ? nullptr : &value; };
  add("reject-rate", reject_rate);
  add("epochs", epochs);
  add("loss", unless_empty(loss));
  add("score", unless_empty(score));
  add("k", k);
  add("phi", phi);
  add("max-bank", max_bank);
  if (!classes.known.empty()) text += fmt::format(" --known {}", fmt::join(classes.known, ","));
  if (!classes.unknown.empty()) text += fmt::format(" --unknown {}", fmt::join(classes.unknown, ","));
  return text;
}

}  // namespace hrrp
