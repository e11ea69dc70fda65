#include "bridge.h"
#include "hrrp/error.h"
#include "predictions.h"

NB_MODULE(_core, module) {
  // The text may hold bytes of a damaged file.
  nanobind::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const hrrp::Error& error) {
      PyErr_Format(dynamic_cast<const hrrp::FileError*>(&error) != nullptr ? PyExc_OSError : PyExc_ValueError, "%s",
                   hrrp::python::in_python_terms(error.what()).c_str());
    }
  });
  module.attr("version") = HRRP_VERSION;
  hrrp::python::bind_options(module);
  hrrp::python::bind_predictions(module);
  hrrp::python::bind_models(module);
  hrrp::python::bind_tools(module);
  hrrp::python::bind_data(module);
  hrrp::python::bind_comparison(module);
}
