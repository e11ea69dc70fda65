#pragma once

#include "nn/training.h"

namespace hrrp::nn {

/// Trains a network to rebuild the profiles from 32 values, by the mean squared error, or as Makhzani et al.'s
/// adversarial autoencoder, whose codes a critic draws towards a standard normal.
/// The output of the result starts with the rebuilt profile, and may be a few cells longer.
FrozenNetwork train_autoencoder(ConstView profiles, Extent extent, bool adversarial, size_t epochs, Random random,
                                Monitor& monitor);

}  // namespace hrrp::nn
