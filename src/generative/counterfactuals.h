#pragma once

#include "generative/adversarial.h"
#include "nn/training.h"

namespace hrrp::nn {

/// OSRCI (Neal et al., "Open Set Learning with Counterfactual Images"). An autoencoder with a critic learns the
/// profiles. Codes are then moved until the classifier knows them no more, and it learns to call those unknown, whose
/// logit is a constant 0. Spectral normalisation of the critic stands in for the gradient penalty.
class Counterfactuals {
 public:
  Counterfactuals(const ClassifierTraining& training, Random random);

  /// At most 30 epochs.
  Classifier train(Monitor& monitor);
  /// Profiles near these that the classifier takes for none of its classes.
  Matrix counterfactuals_of(ConstView profiles);
  ConstView rebuild(ConstView profiles) {
    return decoder_.forward(encoder_.forward(profiles, Pass::evaluation), Pass::evaluation);
  }

 private:
  void learn_profiles();
  void bound_critic();
  void learn_classes();
  Matrix logit_gradient(ConstView profiles, std::span<const size_t> labels, double weight, Pass pass);

  const ClassifierTraining& training_;
  Random random_;
  Mapping encoder_;
  Mapping decoder_;
  Network critic_;
  Network classifier_;
  Parameters critic_weights_;
  std::vector<Matrix> singular_vectors_;
  Adam autoencoder_optimizer_;
  Adam critic_optimizer_;
  Adam classifier_optimizer_;
  Batch batch_;
};

}  // namespace hrrp::nn
