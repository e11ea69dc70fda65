#include "arguments.h"

#include <CLI/CLI.hpp>

#include "commands/commands.h"
#include "commands/compare.h"
#include "core/error.h"
#include "generative/trainers.h"
#include "scores/score.h"
#include "training/training.h"

namespace hrrp::cli {
namespace {

using commands::Console;

std::string one_of(const std::vector<std::string>& names) { return fmt::format("{}", fmt::join(names, ", ")); }

// CLI11 would read -1 as the largest number, and 010 as 8.
const CLI::Validator kWhole(
    [](std::string& text) {
      if (text.empty() || text.size() > 18 || text.find_first_not_of("0123456789") != std::string::npos)
        return text + " is not a whole number from 0 up";
      text = std::to_string(std::stoull(text));
      return std::string();
    },
    "");

template <class Number>
CLI::Option* add_count(CLI::App& app, const std::string& name, Number& number, const std::string& help) {
  return app.add_option(name, number, help)->transform(kWhole)->type_name("N");
}

CLI::Option* add_list(CLI::App& app, const std::string& name, std::vector<std::string>& items,
                      const std::string& help) {
  return app.add_option(name, items, help)->delimiter(',')->allow_extra_args(false)->type_name("A,B");
}

template <class Value>
CLI::Option* add_parsed(CLI::App& app, const std::string& name, std::optional<Value>& value,
                        Value (*parse)(std::string_view), const std::string& help) {
  return app.add_option_function<std::string>(
      name, [&value, parse](const std::string& text) { value = parse(text); }, help);
}

void add_data_options(CLI::App& app, commands::DataFiles& data,
                      const std::string& meaning = "Files or folders of profiles") {
  ReadOptions& options = data.options;
  app.add_option("DATA", data.paths, meaning)->required()->type_name("");
  app.option_defaults()->group("Which array is what (inferred where it is plain)");
  app.add_option("--profiles", options.profiles, "The variable that holds them; S21 in an .s2p")->type_name("NAME");
  app.add_option("--labels", options.labels,
                 "A variable, or folder, folder:2, filename, variable, first, last, one-hot:N or none")
      ->type_name("WHERE");
  app.add_option("--label-pattern", options.label_pattern, "Its first group, in the file's name, is the class")
      ->type_name("REGEX");
  app.add_option("--groups", options.groups, "The recordings: a variable, or file, folder or none")->type_name("WHERE");
  app.add_option("--axes", options.axes, "The order of the axes, such as cells,rows or rows,channels,cells")
      ->type_name("LIST");
  add_count(app, "--channels", options.channels, "Channels side by side in one row");
  app.option_defaults()->group("Which rows");
  app.add_option("--where", options.where, "Such as view=8..10, y=car,truck or group!=3")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUES");
  CLI::Option* known = add_list(app, "--known", data.classes.known, "The only classes to train on");
  add_list(app, "--unknown", data.classes.unknown, "Classes to leave out of training")->excludes(known);
  app.option_defaults()->group("What the values are (a model remembers the first three)");
  add_parsed(app, "--scale", options.scale, parse_scale, "linear (amplitude), power or db")->type_name("NAME");
  add_parsed(app, "--domain", options.domain, parse_domain, "range, frequency (a sweep) or beat (dechirped samples)")
      ->type_name("NAME");
  add_parsed(app, "--gate", options.gate, parse_gate, "Keep cells A up to but not including B, counted from 0")
      ->type_name("A:B");
  app.add_option("--cell-m", options.cell_m, "The size of a range cell")
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("METRES");
  app.add_option("--range-m", options.range_m, "The range of the first cell")->type_name("METRES");
  app.add_option("--slope", options.slope, "diff / sum for each radian of angle")->type_name("NUMBER");
  app.option_defaults()->group("Options");
}

CLI::Option* add_reject_rate(CLI::App& app, std::optional<double>& rate, const std::string& otherwise) {
  return app.add_option("--reject-rate", rate, "The share of known profiles that may be rejected; " + otherwise)
      ->type_name("SHARE");
}

void add_decision_options(CLI::App& app, DecisionOptions& options) {
  add_reject_rate(app, options.reject_rate, "the model's own by default");
  add_count(app, "--dwell", options.dwell, "Decide from the last N profiles of a recording");
}

void add_report(CLI::App& app, bool& json, Path& report) {
  app.add_flag("--json", json, "Print JSON");
  app.add_option("--report", report, "Write a page with figures, and beside it each as SVG and CSV")
      ->type_name("OUT.html");
}

class Parser {
 public:
  Parser() {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", "hrrp " HRRP_VERSION);
    app_.footer("Start with `hrrp demo`. `hrrp COMMAND --help` has each command's options and examples.");
    app_.get_formatter()->column_width(28);
    add_demo();
    add_simulate();
    add_inspect();
    add_convert();
    add_train();
    add_calibrate();
    add_predict();
    add_evaluate();
    add_compare();
  }

  std::variant<Invocation, int> parse(int count, const char* const* arguments) try {
    app_.parse(count, arguments);
    return invocation_;
  } catch (const CLI::ParseError& error) {
    if (count == 1) fmt::print(stderr, "{}\n", app_.help());
    return app_.exit(error) == 0 ? 0 : kWrongUsage;
  } catch (const Error& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return kWrongUsage;
  }

 private:
  // A configuration file has the same names as the options, and the command line overrides it.
  void apply_config(CLI::App& command) const {
    if (config_.empty()) return;
    for (const CLI::ConfigItem& item : CLI::ConfigTOML().from_file(config_)) {
      if (item.name == "++" || item.name == "--" ||
          (!item.parents.empty() && item.parents.back() != command.get_name()))
        continue;
      std::string name = "--" + item.name;
      std::ranges::replace(name, '_', '-');
      CLI::Option* option = command.get_option_no_throw(name);
      require(option != nullptr || (item.parents.empty() && is_option(app_, name)),
              "{} sets {}, which is no option of {}", config_, item.name, command.get_name());
      if (option == nullptr || option->count() > 0) continue;
      const bool is_list = option->get_items_expected_max() > 1 && name != "--where";
      option->add_result(is_list || name == "--where" ? item.inputs
                                                      : std::vector{fmt::format("{}", fmt::join(item.inputs, ","))});
      option->run_callback();
    }
  }

  static bool is_option(const CLI::App& app, const std::string& name) {
    return app.get_option_no_throw(name) != nullptr ||
           !app.get_subcommands([&](const CLI::App* command) { return is_option(*command, name); }).empty();
  }

  // `check` sees the options once they are complete, and what it throws is wrong usage.
  CLI::App& add_command(
      CLI::App& parent, const std::string& name, const std::string& summary, const std::string& examples,
      const std::function<void(const Console&)>& run, const std::function<void()>& check = [] {}) {
    CLI::App& command = *parent.add_subcommand(name, summary);
    command.footer("Examples:\n" + examples);
    add_count(command, "--threads", invocation_.threads, "All cores by default; results do not depend on it")
        ->group("General");
    command.add_flag("-q,--quiet", invocation_.quiet, "No progress bars or notes")->group("General");
    command.add_option("--config", config_, "A TOML file of options, such as: scale = \"db\"")
        ->type_name("FILE")
        ->group("General");
    command.callback([this, &command, run, check] {
      apply_config(command);
      require(!needs_output_.contains(&command) || command.count("--output") > 0, "{} needs -o", command.get_name());
      check();
      invocation_.run = run;
    });
    return command;
  }

  template <class Command>
  CLI::App& add_command(
      const std::string& name, const std::string& summary, const std::string& examples, const Command& command,
      const std::function<void()>& check = [] {}) {
    return add_command(
        app_, name, summary, examples, [&command](const Console& console) { command.run(console); }, check);
  }

  void add_output(CLI::App& command, Path& output, const std::string& kind, const std::string& help) {
    command.add_option("-o,--output", output, help + " (required)")->type_name(kind);
    needs_output_.insert(&command);
  }

  static void add_seed(CLI::App& command, std::uint64_t& seed) {
    add_count(command, "--seed", seed, "Of all random choices; 0 by default");
  }

  void add_demo() {
    CLI::App& command =
        add_command("demo", "Simulate, train and evaluate, and write a report", "  hrrp demo -o /tmp/hrrp-demo", demo_);
    command.add_option("-o,--output", demo_.folder, "hrrp-demo by default")->type_name("DIR");
    add_seed(command, demo_.seed);
  }

  void add_simulate() {
    CLI::App& simulate =
        *app_.add_subcommand("simulate", "Write simulated data: aircraft or vehicles")->require_subcommand(1);
    CLI::App& air = add_command(
        simulate, "aircraft", "Three known and ten unknown civil types, as train.npz and test.npz",
        "  hrrp simulate aircraft -o data\n  hrrp simulate aircraft -o data --train-rows 49317 --test-rows 61200   # "
        "the paper's size",
        [this](const Console& console) {
          commands::write_splits(simulate_aircraft(aircraft_, console.monitor), folder_, console);
        },
        [this] { aircraft_.validate(); });
    add_count(air, "--train-rows", aircraft_.train_rows, "Training profiles")->capture_default_str();
    add_count(air, "--test-rows", aircraft_.test_rows, "Test profiles")->capture_default_str();
    add_count(air, "--cells", aircraft_.cells, "Range cells")->capture_default_str();
    air.add_option("--carrier-hz", aircraft_.carrier_hz, "The centre frequency")->capture_default_str();
    air.add_option("--bandwidth-hz", aircraft_.bandwidth_hz, "Sets the size of a cell")->capture_default_str();
    air.add_flag("!--no-window", aircraft_.windows, "Compress without the Hamming window");
    air.add_option_function<std::pair<double, double>>(
           "--snr-db",
           [this](const std::pair<double, double>& ends) {
             std::tie(aircraft_.lowest_snr_db, aircraft_.highest_snr_db) = ends;
           },
           "Each flight's SNR lies between these; 20:30 by default")
        ->delimiter(':')
        ->type_name("LOW:HIGH");
    air.add_option("--gate-slip-m", aircraft_.gate_slip_m, "How far the range gate may be off")->capture_default_str();
    air.add_flag("--lookalikes", aircraft_.lookalikes, "Make the unknown types variants of the known ones");

    CLI::App& ground = add_command(
        simulate, "vehicles", "Monopulse scenes: single targets to train on, and sweeps of several",
        "  hrrp simulate vehicles -o data\n  hrrp simulate vehicles -o data --boats --clutter-db 3",
        [this](const Console& console) {
          commands::write_splits(simulate_vehicles(vehicles_, console.monitor), folder_, console);
        },
        [this] { vehicles_.validate(); });
    add_count(ground, "--train-rows", vehicles_.train_rows, "Recordings of single targets")->capture_default_str();
    add_count(ground, "--scenes", vehicles_.scenes, "For each setting of a sweep")->capture_default_str();
    ground.add_flag("--boats", vehicles_.boats, "Boats in cells of 1 m, in place of road vehicles");
    ground.add_option("--clutter-db", vehicles_.clutter_db, "Clutter over the noise; none by default");
    ground.add_option("--phase-error-deg", vehicles_.phase_error_deg, "Of the difference channel");
    for (const auto& [command, seed] : {std::pair(&air, &aircraft_.seed), std::pair(&ground, &vehicles_.seed)}) {
      add_output(*command, folder_, "DIR", "The folder to write");
      add_seed(*command, *seed);
    }
  }

  void add_inspect() {
    CLI::App& command = add_command("inspect", "Show what data or a model holds, and what looks wrong",
                                    "  hrrp inspect recordings/\n  hrrp inspect model.hrrp --json", inspect_);
    add_report(command, inspect_.json, inspect_.report);
    add_data_options(command, inspect_.data, "Files or folders of profiles, or one model");
  }

  void add_convert() {
    CLI::App& command = add_command(
        "convert", "Write data as one file with the standard names",
        "  hrrp convert recordings/ -o all.npz\n  hrrp convert sweeps/ --profiles S21 --gate 0:128 -o all.mat",
        convert_);
    add_output(command, convert_.output, "FILE", "An .npz, .mat, .h5, .csv or .tsv");
    command.add_flag("--as-is", convert_.as_is, "Copy one file's variables unchanged");
    add_data_options(command, convert_.data);
  }

  void add_train() {
    Options& options = train_.options;
    CLI::App& command = add_command(
        "train", "Train a model on labelled profiles",
        "  hrrp train train.npz -o model.hrrp\n  hrrp train recordings/ --scale db --unknown B737,A320 -o model.hrrp\n"
        "  hrrp train train.npz --recipe boundary --loss arpl --k 7 -o model.hrrp",
        train_, [&options] { options.validate(); });
    add_output(command, train_.output, "MODEL", "The model to write");
    command.add_option("--recipe", options.recipe, one_of(recipe_names()) + "; the first by default")
        ->type_name("NAME");
    add_reject_rate(command, options.reject_rate, "0.05 by default");
    add_count(command, "--epochs", options.epochs, "By default, as suits the data; 100 for the published network");
    command.add_option("--loss", options.loss, "Use the published network, with " + one_of(nn::training_names()))
        ->type_name("NAME");
    command.add_option("--score", options.score, "Use the published network, with " + one_of(score_names()))
        ->type_name("NAME");
    add_count(command, "--k", options.k, "Neighbours; by default chosen from the data, or the paper's 5");
    command.add_option("--phi", options.phi, "The share of boundary points, for --recipe boundary")->type_name("SHARE");
    add_count(command, "--max-bank", options.max_bank, "Keep at most this many training rows in the model");
    add_seed(command, options.seed);
    add_data_options(command, train_.data);
  }

  static void add_model(CLI::App& command, Path& model) {
    command.add_option("MODEL", model, "From hrrp train")->required()->type_name("");
  }

  void add_calibrate() {
    CLI::App& command = add_command("calibrate", "Reset a model's threshold from new profiles of its known classes",
                                    "  hrrp calibrate model.hrrp new-site.mat -o new-site.hrrp", calibrate_);
    add_model(command, calibrate_.model);
    add_output(command, calibrate_.output, "MODEL", "The model to write");
    add_reject_rate(command, calibrate_.reject_rate, "the model's own by default");
    add_data_options(command, calibrate_.data);
  }

  void add_predict() {
    CLI::App& command = add_command(
        "predict", "Give each profile its class, or unknown",
        "  hrrp predict model.hrrp new.mat -o labels.csv\n  hrrp predict model.hrrp new/ --dwell 8 --explain\n"
        "  receiver | hrrp predict model.hrrp - --stdin float32",
        predict_);
    add_model(command, predict_.model);
    command.add_option("-o,--output", predict_.output, "A .csv, .tsv, .mat, .npz or .h5; standard output by default")
        ->type_name("FILE");
    add_decision_options(command, predict_.decision);
    command.add_flag("--explain", predict_.explain, "Add the three nearest training rows");
    command.add_option("--stdin", predict_.stream_format, "How - is read: lines of text by default, or raw values")
        ->check(CLI::IsMember({"text", "float32", "complex64"}))
        ->type_name("");
    add_data_options(command, predict_.data, "Files or folders of profiles, or - for standard input");
  }

  void add_evaluate() {
    CLI::App& command =
        add_command("evaluate", "Measure a model on labelled data; classes that it does not know are the unknowns",
                    "  hrrp evaluate model.hrrp test.npz --report report.html\n  hrrp evaluate model.hrrp test.npz "
                    "--by snr_db --json",
                    evaluate_);
    add_model(command, evaluate_.model);
    add_decision_options(command, evaluate_.decision);
    add_list(command, "--by", evaluate_.by, "Break the results down by these columns");
    add_report(command, evaluate_.json, evaluate_.report);
    add_data_options(command, evaluate_.data);
  }

  void add_compare() {
    ComparisonOptions& options = compare_.options;
    CLI::App& command =
        add_command("compare", "Compare the methods of both papers and the default; it resumes where it stopped",
                    "  hrrp compare train.npz --test test.npz -o results --seeds 1 --epochs 10\n"
                    "  hrrp compare recordings/ --groups file --methods ring,arpl,auto -o results\n"
                    "  hrrp compare train.npz --test overlap.npz snr.npz -o sweeps",
                    compare_, [&options] { options.validate(); });
    add_output(command, compare_.folder, "DIR", "For results.csv, report.html and the finished cells");
    command.add_option("--test", compare_.test.paths, "Test data; by default, recordings are set aside")
        ->type_name("DATA");
    add_list(command, "--methods", options.methods,
             "All by default: " + one_of(open_set_methods()) + "; for scenes " + one_of(scene_methods()));
    add_count(command, "--seeds", options.seeds, "How many times to repeat it")->capture_default_str();
    add_count(command, "--epochs", options.epochs,
              "For every network, in place of the paper's 100; the default recipe takes no more");
    add_reject_rate(command, options.reject_rate, "0.05 by default");
    command
        .add_option("--scores", compare_.scores,
                    "Your own methods: files with a score for each test row, larger for more unknown")
        ->type_name("FILE");
    add_seed(command, options.seed);
    add_data_options(command, compare_.data);
  }

  CLI::App app_{
      "Recognises objects from radar range profiles, says \"unknown\" for new classes, and separates objects in one "
      "beam.",
      "hrrp"};
  Invocation invocation_;
  std::string config_;
  std::set<const CLI::App*> needs_output_;
  Path folder_;
  simulation::AircraftOptions aircraft_;
  simulation::VehicleOptions vehicles_;
  commands::Demo demo_;
  commands::Inspect inspect_;
  commands::Convert convert_;
  commands::Train train_;
  commands::Calibrate calibrate_;
  commands::Predict predict_;
  commands::Evaluate evaluate_;
  commands::Compare compare_;
};

}  // namespace

std::variant<Invocation, int> parse_arguments(int count, const char* const* arguments) {
  static Parser parser;  // The invocation refers to its options.
  return parser.parse(count, arguments);
}

}  // namespace hrrp::cli
