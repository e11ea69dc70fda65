#include "decision/session.h"

#include "core/error.h"

namespace hrrp {
namespace {

std::optional<Decoder> decoder_if_any(const TrainedModel& model, bool complex) {
  model.recognizer();
  try {
    return Decoder(model.format.encoding, model.format.stored, complex, 0, model.format.grid);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

Session::Session(const TrainedModel& model, const DecisionOptions& options)
    : model_(model),
      real_decoder_(decoder_if_any(model, false)),
      complex_decoder_(decoder_if_any(model, true)),
      decider_(model, options),
      dwell_(options.dwell),
      uses_phase_(model.uses_phase()),
      profile_{Matrix(1, model.format.geometry.size()),
               Matrix(uses_phase_ ? 1 : 0, 2 * model.format.geometry.size(), 0)},
      logits_(options.probabilities ? 1 : 0, model.classes.size()) {
  // A first prediction of each kind brings all scratch memory to its full size.
  dwell_.reserve();
  std::vector<float> values(values_per_profile(), 1);
  values[values.size() / 2] = 2;
  predict(values);
  predict(std::vector<Complex>(values.begin(), values.end()));
  std::ranges::fill(profile_.amplitudes[0], 1.0F);
  decide_amplitudes();
  forget_dwell();
}

RowPrediction Session::decide_amplitudes() {
  Assessment assessment;
  model_.recognizer().assess(profile_, {}, {&assessment, 1}, recognizing_, logits_);
  return decider_.decide(profile_, assessment, logits_.values(), dwell_);
}

}  // namespace hrrp
