#include "commands/commands.h"
#include "model/model_file.h"
#include "report/data_report.h"
#include "training/updating.h"

namespace hrrp::commands {

void UpdateModel::run(const Console& console) const {
  data.require_apart(output);
  const TrainedModel old = load_model(model);
  require_updatable(old);
  DataFiles files = DataFiles{data.paths, data.options}.for_model(old);
  files.options.needs_labels = files.options.keeps_phase = true;
  files.classes = data.classes;
  const TrainedModel updated =
      update(old, data.paths.empty() ? Dataset() : files.read_chosen(console.monitor), forget, console.monitor);
  save_model(updated, output);
  console.print(report::describe_model(updated).text() + "\nWrote " + output.string() + ".\n");
}

}  // namespace hrrp::commands
