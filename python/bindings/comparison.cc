#include <nanobind/stl/function.h>

#include "bridge.h"
#include "commands/option_list.h"
#include "commands/outputs.h"
#include "core/error.h"

namespace hrrp::python {
namespace {

struct Planned {
  commands::Compare command;
  Comparison comparison;
};

// An exception of the user's method is its failure, and the other methods go on. Ctrl-C is no Exception, and passes.
template <class Call>
auto call_users(const Call& call) {
  const nb::gil_scoped_acquire held;
  try {
    return call();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    fail("{}: {}", nb::type_name(error.type()).c_str(), nb::str(error.value()).c_str());
  }
}

// `fit(train, seed)` returns what gives the scores of some rows, and for each a training row of its nearest class.
OwnMethod own_method(nb::handle fit) {
  using Answerer = std::function<std::pair<std::vector<double>, std::vector<size_t>>(nb::dict)>;
  return [fit](const Dataset& train, std::uint64_t seed) {
    const Answerer answerer = call_users([&] { return nb::cast<Answerer>(fit(to_python(train), seed)); });
    return [answerer, labels = train.labels](const Dataset& rows) {
      const auto [scores, nearest_rows] = call_users([&] { return answerer(to_python(rows)); });
      Answers answers{scores};
      for (const size_t row : nearest_rows) answers.nearest.push_back(labels.name_at(row));
      return answers;
    };
  };
}

}  // namespace

void bind_comparison(nb::module_& module) {
  nb::class_<Planned>(module, "Comparison")
      .def("__init__",
           [](Planned* self, const nb::list& data, const nb::list& test, const std::vector<std::string>& own_methods,
              const nb::dict& given, nb::handle listener) {
             commands::Compare command{.data = data_files(data, given), .test = data_files(test, given)};
             set_options(given, options_of(command));
             command.options.own_methods = own_methods;
             new (self)
                 Planned{command, run_released(listener, [&](Monitor& monitor) { return command.plan(monitor); })};
           })
      .def("start",
           [](const Planned& planned, bool force) {
             const OutputRule rule = commands::sparing_recordings(OutputKind::results, force);
             planned.command.prepare_folder();
             return planned.comparison.pending();
           })
      .def("key",
           [](const Planned& planned, size_t run) { return planned.comparison.path_of(run).filename().string(); })
      .def("own_method",
           [](const Planned& planned, size_t run) {
             const Unit& unit = planned.comparison.unit_of(run);
             return unit.is_own ? std::optional(unit.name) : std::nullopt;
           })
      .def("perform",
           [](const Planned& planned, size_t run, nb::handle fit, nb::handle listener) {
             const std::string bytes = run_released(
                 listener, [&](Monitor& monitor) { return planned.comparison.perform(run, monitor, own_method(fit)); });
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("keep", [](Planned& planned, size_t run,
                      const nb::bytes& bytes) { planned.comparison.keep(run, {bytes.c_str(), bytes.size()}); })
      .def("finish", [](const Planned& planned, const std::string& call, bool force, nb::handle listener) {
        const report::Table table = run_released(listener, [&](Monitor& monitor) {
          const OutputRule rule = commands::sparing_recordings(OutputKind::results, force);
          return planned.command.finish(planned.comparison, {monitor, [](std::string_view) {}, force, call});
        });
        return std::pair(table.header, table.rows);
      });
}

}  // namespace hrrp::python
