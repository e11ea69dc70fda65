#pragma once

#include "generative/adversarial.h"
#include "nn/prototype_loss.h"
#include "nn/training.h"

namespace hrrp::nn {

/// ARPL + CS (Chen et al., "Adversarial Reciprocal Points Learning for Open Set Recognition"). A generator learns to
/// make profiles that look real and lie equally far from all reciprocal points, and the classifier to keep them there.
class ConfusingSamples {
 public:
  ConfusingSamples(const ClassifierTraining& training, Random random);

  /// An epoch is one pass with the generator and one plain ARPL pass.
  Classifier train(Monitor& monitor);
  ConstView generate(size_t rows);

 private:
  void learn_to_generate();
  void learn_to_classify(bool with_generated, float rate);

  const ClassifierTraining& training_;
  Random random_;
  Network network_;
  PrototypeLoss loss_;
  Mapping generator_;
  Network critic_;
  Sgd optimizer_;
  Adam generator_optimizer_;
  Adam critic_optimizer_;
  Batch batch_;
  Matrix codes_;
};

}  // namespace hrrp::nn
