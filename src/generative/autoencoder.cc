#include "generative/autoencoder.h"

#include "generative/adversarial.h"
#include "kernels/vector.h"
#include "nn/dense.h"

namespace hrrp::nn {

FrozenNetwork train_autoencoder(ConstView profiles, Extent extent, bool adversarial, size_t epochs, Random random,
                                Monitor& monitor) {
  Mapping encoder = Mapping::encoder(extent, false, random);
  Mapping decoder = Mapping::decoder(extent, false, random);
  Network critic({1, kCodeSize});
  critic.add<Dense>(size_t{512}, kLeaky, random)
      .add<Dense>(size_t{256}, kLeaky, random)
      .add<Dense>(size_t{1}, kLinear, random);
  Adam optimizer(encoder.network().parameters() + decoder.network().parameters(),
                 adversarial ? kAdversarialAdam : Adam::Options());
  Adam critic_optimizer(critic.parameters(), kAdversarialAdam);
  const float rate = adversarial ? 2e-4F : 1e-3F;
  Matrix gradient;
  const auto step = [&](std::span<const size_t> rows, double /*progress*/) {
    const Matrix batch = gather(profiles, rows);
    const ConstView codes = encoder.forward(batch);
    require_finite(
        difference_loss(decoder.forward(codes), batch, adversarial ? 1 : 2, adversarial ? 0.999 : 1, gradient));
    Matrix code_gradient(rows.size(), kCodeSize);
    decoder.backward(gradient, code_gradient);
    if (adversarial) kernels::add_scaled(gradient_to_pass(critic, codes, 0.001).values(), 1, code_gradient.values());
    encoder.backward(code_gradient);
    optimizer.step(rate);
    if (!adversarial) return;
    criticize(critic, random_codes(rows.size(), random), 0.5, codes, 0.5);
    critic_optimizer.step(rate);
  };
  for_each_batch(all_rows(profiles.rows()), {epochs}, random.stream("order"), "training the autoencoder", monitor,
                 step);
  return encoder.network().frozen().followed_by(decoder.network().frozen());
}

}  // namespace hrrp::nn
