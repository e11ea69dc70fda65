#include "arguments.h"

#include <CLI/CLI.hpp>

#include "commands/option_list.h"
#include "commands/outputs.h"
#include "config.h"
#include "core/error.h"
#include "core/text.h"

namespace hrrp::cli {
namespace {

// A switch that is on by default is turned off by --no-NAME.
bool is_on(const Option& option) { return std::holds_alternative<bool*>(option.member) && !option.text().empty(); }

std::string flags_of(const Option& option) {
  if (option.is_positional()) return std::string(option.value_name);
  if (option.name == "output" || option.name == "quiet") return fmt::format("-{},{}", option.name[0], option.flag());
  return is_on(option) ? fmt::format("{},!--no-{}", option.flag(), option.flag().substr(2)) : option.flag();
}

std::string help_of(const Option& option) {
  std::string help = option.help;
  if (!option.choices.empty()) help += fmt::format(": {}", fmt::join(option.choices, ", "));
  if (option.form == Option::Form::required) help += " (required)";
  if (const std::string text = option.text(); !text.empty() && (text != "0" || option.name == "seed"))
    help += fmt::format("; {} by default", text);
  return help;
}

// CLI11 only collects the words. `set_from` gives them to the option, after the config file has had its turn.
void declare(CLI::App& command, const Option& option) {
  const bool is_positional = option.is_positional();
  CLI::Option* declared = nullptr;
  if (std::holds_alternative<bool*>(option.member)) {
    declared = command.add_flag(flags_of(option))->take_last();
  } else if (option.is_list()) {
    const bool takes_many = std::holds_alternative<std::vector<Path>*>(option.member);
    declared = command.add_option_function<std::vector<std::string>>(flags_of(option), [](const auto&) {})
                   ->allow_extra_args(takes_many);
  } else {
    declared = command.add_option(flags_of(option));
  }
  declared->description(help_of(option))->required(option.form == Option::Form::positional);
  if (!std::holds_alternative<bool*>(option.member))
    declared->type_name(is_positional ? "" : std::string(option.value_name));
  if (!option.group.empty()) declared->group(std::string(option.group));
}

void set_from(const CLI::App& command, const Option& option) {
  const bool is_positional = option.is_positional();
  const CLI::Option& given = *command.get_option(is_positional ? std::string(option.value_name) : option.flag());
  if (given.count() == 0) return;
  const std::vector<std::string>& words = given.results();
  if (std::holds_alternative<bool*>(option.member)) {
    *std::get<bool*>(option.member) = given.as<bool>();
  } else if (option.form == Option::Form::repeated || std::holds_alternative<std::vector<Path>*>(option.member)) {
    option.parse_items(words);
  } else {
    option.parse(fmt::format("{}", fmt::join(words, ",")));
  }
}

// Every file that the command writes passes the rule, side files too.
template <class Command>
void run_guarded(const Command& command, const commands::Console& console) {
  if constexpr (requires { command.report; }) {
    if (!console.force) commands::require_extension(command.report, "a report", {".html", ".htm"});
  }
  if constexpr (std::is_same_v<Command, commands::Predict>) {
    if (!console.force) {
      commands::require_extension(command.output, "the predictions",
                                  {".csv", ".tsv", ".txt", ".mat", ".npz", ".h5", ".hdf5"});
    }
  } else if constexpr (requires { command.output; } && !std::is_same_v<Command, commands::Convert>) {
    if (!console.force) commands::require_extension(command.output, "a model", {".hrrp", ".zip"});
  }
  const OutputKind kind = std::is_same_v<Command, commands::Convert> ? OutputKind::converted : OutputKind::results;
  const OutputRule rule = commands::sparing_recordings(kind, console.force);
  command.run(console);
}

class Parser {
 public:
  Parser() {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", "hrrp " HRRP_VERSION);
    app_.footer("Start with `hrrp demo`. `hrrp COMMAND --help` has each command's options and examples.");
    app_.get_formatter()->column_width(28);
    add<commands::Demo>(app_, "demo", "Simulate, train and evaluate, and write a report",
                        {"hrrp demo -o /tmp/hrrp-demo"});
    CLI::App& simulate =
        *app_.add_subcommand("simulate", "Write simulated data: aircraft, vehicles or fmcw")->require_subcommand(1);
    add<commands::SimulateAircraft>(
        simulate, "aircraft", "Three known and ten unknown civil types, as train.npz and test.npz",
        {"hrrp simulate aircraft -o data",
         "hrrp simulate aircraft -o data --train-rows 49317 --test-rows 61200   # the paper's size"});
    add<commands::SimulateVehicles>(
        simulate, "vehicles", "Monopulse scenes: single targets to train on, and sweeps of several",
        {"hrrp simulate vehicles -o data", "hrrp simulate vehicles -o data --boats --clutter-db 3"});
    add<commands::SimulateFmcw>(simulate, "fmcw", "Raw frames of a small FMCW radar: moving objects in a room",
                                {"hrrp simulate fmcw -o room"});
    add<commands::Inspect>(app_, "inspect", "Show what data or a model holds, and what looks wrong",
                           {"hrrp inspect recordings/", "hrrp inspect model.hrrp --json"});
    add<commands::Convert>(
        app_, "convert", "Write data as one file with the standard names",
        {"hrrp convert recordings/ -o all.npz", "hrrp convert sweeps/ --profiles S21 --gate 0:128 -o all.mat"});
    add<commands::Train>(
        app_, "train", "Train a model on labelled profiles",
        {"hrrp train train.npz -o model.hrrp", "hrrp train recordings/ --scale db --unknown B737,A320 -o model.hrrp",
         "hrrp train train.npz --recipe boundary --loss arpl --k 7 -o model.hrrp"});
    add<commands::Calibrate>(app_, "calibrate", "Reset a model's threshold from new profiles of its known classes",
                             {"hrrp calibrate model.hrrp new-site.mat -o new-site.hrrp"});
    add<commands::UpdateModel>(app_, "update", "Teach a model more classes or rows, or make it forget classes",
                               {"hrrp update model.hrrp new-object.npz -o model.hrrp",
                                "hrrp update model.hrrp --forget A320 -o smaller.hrrp"});
    add<commands::Predict>(
        app_, "predict", "Give each profile its class, or unknown",
        {"hrrp predict model.hrrp new.mat -o labels.csv", "hrrp predict model.hrrp new/ --dwell 8 --explain",
         "receiver | hrrp predict model.hrrp - --stdin float32"});
    add<commands::Evaluate>(app_, "evaluate",
                            "Measure a model on labelled data; classes that it does not know are the unknowns",
                            {"hrrp evaluate model.hrrp test.npz --report report.html",
                             "hrrp evaluate model.hrrp test.npz --by snr_db --json"});
    add<commands::Compare>(app_, "compare",
                           "Compare the methods of both papers and the default; it resumes where it stopped",
                           {"hrrp compare train.npz --test test.npz -o results --seeds 1 --epochs 10",
                            "hrrp compare sessions/ --groups file --folds group --methods auto,svm,trees",
                            "hrrp compare train.npz --test overlap.npz snr.npz -o sweeps"});
  }

  std::variant<Invocation, int> parse(int count, const char* const* arguments) try {
    app_.parse(count, arguments);
    invocation_.command = "hrrp";
    for (int i = 1; i < count; ++i) invocation_.command += ' ' + shell_quoted(arguments[i]);
    return invocation_;
  } catch (const CLI::ParseError& error) {
    if (count == 1) fmt::print(stderr, "{}\n", app_.help());
    return app_.exit(error) == 0 ? 0 : kWrongUsage;
  } catch (const Error& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return kWrongUsage;
  }

 private:
  std::vector<Option> general_options() {
    return under_heading("General",
                         {{"threads", &invocation_.threads, "All cores by default; results do not depend on it", "N"},
                          {"quiet", &invocation_.quiet, "No progress bars or notes"},
                          {"force", &invocation_.force, "Replace or write what would be refused"}});
  }

  template <class Command>
  void add(CLI::App& parent, const std::string& name, const std::string& summary,
           const std::vector<std::string>& examples) {
    const auto command = std::make_shared<Command>();
    CLI::App& app = *parent.add_subcommand(name, summary);
    app.footer(fmt::format("Examples:\n  {}", fmt::join(examples, "\n  ")));
    const size_t section = sections_.size();
    sections_.push_back(
        {&parent == &app_ ? name : parent.get_name() + '.' + name, joined({options_of(*command), general_options()})});
    for (const Option& option : sections_.back().options) declare(app, option);
    app.add_option("--config", config_, "A TOML file of options, such as: scale = \"db\"")
        ->type_name("FILE")
        ->group("General");
    // What this throws is wrong usage.
    app.callback([this, &app, section, command] {
      set_options(app, section);
      if constexpr (requires { command->data.classes; }) {
        require(command->data.classes.known.empty() || command->data.classes.unknown.empty(),
                "give --known or --unknown, not both");
      }
      if constexpr (requires { command->options.validate(); }) command->options.validate();
      invocation_.run = [command](const commands::Console& console) { run_guarded(*command, console); };
    });
  }

  void set_options(const CLI::App& app, size_t section) const {
    if (!config_.empty()) apply_config(config_, sections_, section);
    for (const Option& option : sections_[section].options) {
      set_from(app, option);
      option.validate();
      require(option.form != Option::Form::required || !option.text().empty(), "{} needs {}", app.get_name(),
              split(flags_of(option), ',').front());
    }
  }

  CLI::App app_{
      "Recognises objects from radar range profiles, says \"unknown\" for new classes, and separates objects in one "
      "beam.",
      "hrrp"};
  Invocation invocation_;
  std::string config_;
  std::vector<ConfigSection> sections_;
};

}  // namespace

std::variant<Invocation, int> parse_arguments(int count, const char* const* arguments) {
  return Parser().parse(count, arguments);
}

}  // namespace hrrp::cli
