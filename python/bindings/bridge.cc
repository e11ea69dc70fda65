#include "bridge.h"

#include "commands/option_list.h"
#include "reading/writing.h"

namespace hrrp::python {
namespace {

template <class T>
bool try_copy(nb::handle object, Array& array) {
  Input<T> given;
  if (!nb::try_cast(object, given, false)) return false;
  array = {Shape(given.shape_ptr(), given.shape_ptr() + given.ndim()),
           Buffer<T>(given.data(), given.data() + given.size())};
  return true;
}

Array from_python(nb::handle object) {
  Array array;
  if (try_copy<float>(object, array) || try_copy<double>(object, array) || try_copy<Complex>(object, array) ||
      try_copy<std::int64_t>(object, array))
    return array;
  auto [texts, shape] = nb::cast<std::pair<std::vector<std::string>, Shape>>(object);
  return {std::move(shape), std::move(texts)};
}

// Lends one archive each time that its source is opened.
class LentArchive final : public Archive {
 public:
  explicit LentArchive(std::shared_ptr<Archive> inner) : inner_(std::move(inner)) {
    for (const Variable& variable : inner_->variables()) declare(variable);
  }

 private:
  Array load(size_t index, size_t begin, size_t end) override {
    return inner_->read_rows(inner_->variables()[index], begin, end);
  }

  std::shared_ptr<Archive> inner_;
};

Source source_in_memory(const std::string& name, const nb::dict& arrays) {
  const auto archive = std::make_shared<MemoryArchive>();
  for (const auto& [key, value] : arrays) archive->add(nb::cast<std::string>(key), from_python(value));
  return {name, [archive] { return std::make_unique<LentArchive>(archive); }};
}

}  // namespace

nb::object to_python(Array array) {
  const auto convert = [&]<class Values>(Values& values) {
    if constexpr (std::is_same_v<Values, std::vector<std::string>>) {
      return nb::cast(std::pair(values, array.shape));
    } else {
      return to_numpy(std::move(values), array.shape);
    }
  };
  return std::visit(convert, array.values);
}

nb::dict to_python(const Dataset& data) {
  const DatasetArrays standard(data);
  nb::dict arrays;
  for (const NamedArray& array : standard.arrays()) arrays[array.name.c_str()] = to_python(copy_of(array));
  return arrays;
}

commands::DataFiles data_files(const nb::list& sources, const nb::dict& options) {
  commands::DataFiles files;
  for (const nb::handle source : sources) {
    if (nb::isinstance<nb::tuple>(source)) {
      files.in_memory.push_back(source_in_memory(nb::cast<std::string>(source[0]), nb::cast<nb::dict>(source[1])));
    } else {
      files.paths.push_back(nb::cast<Path>(source));
    }
  }
  set_options(options, options_of(files));
  if (const nb::object arrays = options.attr("get")("background_arrays"); !arrays.is_none())
    files.options.background_arrays = source_in_memory(files.options.background, nb::cast<nb::dict>(arrays));
  return files;
}

// Taking the GIL at every step would slow both this thread and Python's others.
void Listener::progress(std::string_view task, size_t done, size_t total) {
  const auto now = std::chrono::steady_clock::now();
  if (now - told_ < std::chrono::milliseconds(100) && !(has_told_ && done == total)) return;
  told_ = now;
  has_told_ = done < total;
  const nb::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  target_.attr("progress")(std::string(task), done, total);
}

void Listener::note(std::string_view text) {
  const nb::gil_scoped_acquire held;
  target_.attr("note")(in_python_terms(text));
}

void Listener::warn(std::string_view text) {
  const nb::gil_scoped_acquire held;
  target_.attr("warn")(in_python_terms(text));
}

}  // namespace hrrp::python
