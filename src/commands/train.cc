#include "commands/commands.h"
#include "model/model_file.h"
#include "report/data_report.h"
#include "training/training.h"

namespace hrrp::commands {

void Train::run(const Console& console) const {
  Options chosen = options;
  chosen.known = data.classes.known;
  chosen.unknown = data.classes.unknown;
  chosen.validate();
  data.require_apart(output);
  DataFiles files = data;
  files.options.wants_angles = uses_angles(chosen);
  const TrainedModel model = train(files.read_labelled(console.monitor), chosen, console.monitor);
  save_model(model, output);
  if (!is_standard_output(output))
    console.print(report::describe_model(model).text() + "\nWrote " + output.string() + ".\n");
}

}  // namespace hrrp::commands
