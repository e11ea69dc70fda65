#include "generative/trainers.h"

#include <array>

#include "generative/confusing_samples.h"
#include "generative/counterfactuals.h"

namespace hrrp::nn {
namespace {

struct Trainer {
  std::string_view name;
  Classifier (*train)(const ClassifierTraining&, Random, Monitor&);
};

template <class Method>
Classifier train_by(const ClassifierTraining& training, Random random, Monitor& monitor) {
  require_training_memory(training.input);
  return Method(training, random).train(monitor);
}

constexpr std::array kTrainers{Trainer{"arpl-cs", train_by<ConfusingSamples>},
                               Trainer{"osrci", train_by<Counterfactuals>}};

}  // namespace

std::vector<std::string> training_names() {
  std::vector<std::string> names = loss_names();
  for (const Trainer& trainer : kTrainers) names.emplace_back(trainer.name);
  return names;
}

Classifier train_by_name(const ClassifierTraining& training, Random random, Monitor& monitor) {
  for (const Trainer& trainer : kTrainers) {
    if (trainer.name == training.loss) return trainer.train(training, random, monitor);
  }
  return train_classifier(training, random, monitor);
}

}  // namespace hrrp::nn
