#include "bridge.h"
#include "commands/compare.h"

namespace hrrp::python {
namespace {

struct Planned {
  commands::Compare command;
  Comparison comparison;
};

commands::Compare compare_command(const nb::list& data, const nb::list& test, const nb::dict& given) {
  commands::Compare command{.data = data_files(data, given), .test = data_files(test, given)};
  take(given, "scores", command.scores);
  take(given, "output", command.folder);
  take(given, "methods", command.options.methods);
  take(given, "seeds", command.options.seeds);
  take(given, "seed", command.options.seed);
  take(given, "epochs", command.options.epochs);
  take(given, "reject_rate", command.options.reject_rate);
  return command;
}

}  // namespace

void bind_comparison(nb::module_& module) {
  nb::class_<Planned>(module, "Comparison")
      .def("__init__",
           [](Planned* self, const nb::list& data, const nb::list& test, const nb::dict& given, nb::handle listener) {
             const commands::Compare command = compare_command(data, test, given);
             new (self)
                 Planned{command, run_released(listener, [&](Monitor& monitor) { return command.plan(monitor); })};
           })
      .def("pending", [](const Planned& planned) { return planned.comparison.pending(); })
      .def("run",
           [](const Planned& planned, size_t run, nb::handle listener) {
             const std::string bytes =
                 run_released(listener, [&](Monitor& monitor) { return planned.comparison.perform(run, monitor); });
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("keep", [](const Planned& planned, size_t run,
                      const nb::bytes& bytes) { planned.comparison.keep(run, {bytes.c_str(), bytes.size()}); })
      .def("finish", [](const Planned& planned, nb::handle listener) {
        const report::Table table = run_released(listener, [&](Monitor& monitor) {
          return planned.command.finish(planned.comparison, {monitor, [](std::string_view) {}});
        });
        return std::pair(table.header, table.rows);
      });
}

}  // namespace hrrp::python
