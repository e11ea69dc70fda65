#include "commands/option_list.h"

#include "decision/option_list.h"
#include "experiment/option_list.h"
#include "reading/option_list.h"
#include "simulation/option_list.h"

namespace hrrp::commands {
namespace {

Option output_option(Path& path, std::string_view kind, const std::string& help) {
  return {.name = "output", .member = &path, .help = help, .value_name = kind, .form = Option::Form::required};
}

Option model_argument(Path& path) {
  return {.name = "model",
          .member = &path,
          .help = "From hrrp train",
          .value_name = "MODEL",
          .form = Option::Form::positional};
}

std::vector<Option> data_arguments(DataFiles& files, const std::string& help = "Files or folders of profiles") {
  const Option paths{
      .name = "data", .member = &files.paths, .help = help, .value_name = "DATA", .form = Option::Form::positional};
  return joined({{paths}, options_of(files)});
}

std::vector<Option> report_options(bool& json, Path& report) {
  return {{"json", &json, "Print JSON"},
          {"report", &report, "Write a page with figures, and beside it each as SVG and CSV", "OUT.html"}};
}

}  // namespace

std::vector<Option> options_of(DataFiles& files) {
  const std::vector<Option> classes{
      {"known", &files.classes.known, "The only classes to train on", "A,B"},
      {"unknown", &files.classes.unknown, "Classes to leave out of training", "A,B"},
  };
  return joined({options_of(files.options), under_heading(kRowsHeading, classes)});
}

std::vector<Option> options_of(Demo& command) {
  return {{"output", &command.folder, "The folder to write", "DIR"},
          {"seed", &command.seed, "Of all random choices", "N"}};
}

std::vector<Option> options_of(SimulateAircraft& command) {
  return joined({{output_option(command.folder, "DIR", "The folder to write")}, options_of(command.options)});
}

std::vector<Option> options_of(SimulateVehicles& command) {
  return joined({{output_option(command.folder, "DIR", "The folder to write")}, options_of(command.options)});
}

std::vector<Option> options_of(SimulateFmcw& command) {
  return joined({{output_option(command.folder, "DIR", "The folder to write")}, options_of(command.options)});
}

std::vector<Option> options_of(Inspect& command) {
  return joined({report_options(command.json, command.report),
                 data_arguments(command.data, "Files or folders of profiles, or one model")});
}

std::vector<Option> options_of(Convert& command) {
  const std::vector<Option> own{
      output_option(command.output, "FILE", "An .npz, .mat, .h5, .csv or .tsv"),
      {"as_is", &command.as_is, "Copy one file's variables unchanged"},
  };
  return joined({own, data_arguments(command.data)});
}

std::vector<Option> options_of(Train& command) {
  return joined({{output_option(command.output, "MODEL", "The model to write")},
                 options_of(command.options),
                 data_arguments(command.data)});
}

std::vector<Option> options_of(Calibrate& command) {
  const std::vector<Option> own{
      model_argument(command.model),
      output_option(command.output, "MODEL", "The model to write"),
      {"reject_rate", &command.reject_rate,
       "The share of known profiles that may be rejected; the model's own by default", "SHARE"},
  };
  return joined({own, data_arguments(command.data)});
}

std::vector<Option> options_of(UpdateModel& command) {
  const std::vector<Option> own{
      model_argument(command.model),
      output_option(command.output, "MODEL", "The model to write"),
      {"forget", &command.forget, "Classes to remove, with every stored profile of theirs", "A,B"},
  };
  std::vector<Option> data = data_arguments(command.data, "Files or folders of labelled profiles to add");
  data.front().form = Option::Form::optional_positional;
  return joined({own, data});
}

std::vector<Option> options_of(Predict& command) {
  const std::vector<Option> own{
      model_argument(command.model),
      {"output", &command.output, "A .csv, .tsv, .mat, .npz or .h5; standard output by default", "FILE"},
      {"explain", &command.explain, "Add the three nearest training rows, and each cell's share of the distance"},
      {"probabilities", &command.decision.probabilities, "Add the probability of each known class"},
      {.name = "stdin",
       .member = &command.stream_format,
       .help = "How - is read, as lines or as raw values",
       .value_name = "NAME",
       .choices = {"text", "float32", "complex64"}},
  };
  return joined({own, options_of(command.decision),
                 data_arguments(command.data, "Files or folders of profiles, or - for standard input")});
}

std::vector<Option> options_of(Evaluate& command) {
  const std::vector<Option> own{
      model_argument(command.model),
      {"by", &command.by, "Break the results down by these columns", "A,B"},
  };
  return joined(
      {own, options_of(command.decision), report_options(command.json, command.report), data_arguments(command.data)});
}

std::vector<Option> options_of(Compare& command) {
  const std::vector<Option> own{
      {"output", &command.folder, "For results.csv, report.html and the finished runs", "DIR"},
      {"test", &command.test.paths, "Test data; by default, recordings are set aside", "DATA"},
      {"scores", &command.scores, "Your own methods: files with a score for each test row, larger for more unknown",
       "FILE"},
  };
  return joined({own, options_of(command.options), data_arguments(command.data)});
}

}  // namespace hrrp::commands
