#include <fmt/format.h>

#include "commands/commands.h"
#include "model/description.h"
#include "model/model_file.h"
#include "training/recalibration.h"

namespace hrrp::commands {

void Calibrate::run(const Console& console) const {
  data.require_apart(output);
  const TrainedModel old = load_model(model);
  const TrainedModel reset = recalibrate(old, data.for_model(old).open(console.monitor)->read_all(), reject_rate,
                                         console.monitor, console.force);
  save_model(reset, output);
  const auto threshold_of = [](const TrainedModel& one) {
    return Thresholds(one.calibration, one.reject_rate).threshold();
  };
  console.print(fmt::format("{} It moved from {:.4g} to {:.4g}.\nWrote {}.\n", describe_threshold(reset),
                            threshold_of(old), threshold_of(reset), output.string()));
}

}  // namespace hrrp::commands
