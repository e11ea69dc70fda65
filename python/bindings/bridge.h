#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <chrono>

#include "commands/command.h"
#include "core/parallel.h"
#include "options.h"

// Between Python's objects and the library's.

namespace hrrp::python {

namespace nb = nanobind;

template <class T, class... Constraints>
using Input = nb::ndarray<const T, nb::c_contig, nb::device::cpu, Constraints...>;
using Rows = Input<float, nb::ndim<2>>;
using Numbers = Input<double, nb::ndim<1>>;
using Codes = Input<size_t, nb::ndim<1>>;

template <class T>
BasicView<const T> view_of(const Input<T, nb::ndim<2>>& rows) {
  return {rows.data(), rows.shape(0), rows.shape(1)};
}

template <class T>
std::span<const T> span_of(const Input<T, nb::ndim<1>>& values) {
  return {values.data(), values.size()};
}

/// A NumPy array that takes over the container's memory.
template <class Container>
nb::object to_numpy(Container values, const Shape& shape) {
  auto* kept = new Container(std::move(values));
  const nb::capsule owner(kept, [](void* held) noexcept { delete static_cast<Container*>(held); });
  return nb::cast(nb::ndarray<nb::numpy, std::remove_pointer_t<decltype(kept->data())>>(kept->data(), shape.size(),
                                                                                        shape.data(), owner));
}

/// Text is a pair of a list and a shape, in both directions.
nb::object to_python(Array array);
nb::dict to_python(const Dataset& data);

/// Each of `sources` is a path, or a pair of a name and a dictionary of arrays.
commands::DataFiles data_files(const nb::list& sources, const nb::dict& options);

/// Sets `target` unless the option is absent or None.
template <class T>
void take(const nb::dict& options, const char* name, T& target) {
  const nb::object value = options.attr("get")(name);
  if (!value.is_none() && !nb::try_cast(value, target)) {
    throw nb::value_error(nb::str("{} cannot be {!r}").format(name, value).c_str());
  }
}

/// Passes progress and warnings to a Python object, and lets Ctrl-C through.
class Listener final : public Monitor {
 public:
  explicit Listener(nb::handle target) : target_(target) {}

  void progress(std::string_view task, size_t done, size_t total) override;
  void note(std::string_view text) override;
  void warn(std::string_view text) override;

 private:
  nb::handle target_;
  std::chrono::steady_clock::time_point told_ = std::chrono::steady_clock::now();
  bool has_told_ = false;
};

/// Runs `work(monitor)` without the GIL, on as many threads as `listener.threads` says.
template <class Work>
auto run_released(nb::handle listener, const Work& work) {
  const auto threads = nb::cast<size_t>(listener.attr("threads"));
  Listener monitor(listener);
  std::optional<decltype(work(monitor))> result;
  {
    const nb::gil_scoped_release released;
    with_threads(threads, [&] { result.emplace(work(monitor)); });
  }
  return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): the work has set it, or thrown.
}

void bind_models(nb::module_& module);
void bind_tools(nb::module_& module);
void bind_data(nb::module_& module);
void bind_comparison(nb::module_& module);

}  // namespace hrrp::python
