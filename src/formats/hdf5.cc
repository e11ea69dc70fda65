#include "formats/hdf5.h"

#include <cmath>

#include "formats/hdf5_objects.h"

namespace hrrp {
namespace {

// Libraries mark their own files with these, and PyTables' CLASS would pass for a label.
bool is_library_attribute(hid_t file, const std::string& name) {
  if (name.starts_with('_') || name == "NX_class") return true;
  const bool of_pytables = name == "CLASS" || name == "TITLE" || name == "VERSION" || name == "FILTERS";
  const bool is_marked = H5Aexists(file, "PYTABLES_FORMAT_VERSION") > 0 ||
                         (H5Aexists(file, "CLASS") > 0 && H5Aexists(file, "VERSION") > 0);
  return name.starts_with("PYTABLES_") || (of_pytables && is_marked);
}

std::optional<double> number_attribute(hid_t object, const char* name) {
  if (H5Aexists(object, name) <= 0) return std::nullopt;
  const hdf5::Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  require(H5Sget_simple_extent_npoints(hdf5::Handle(H5Aget_space(attribute))) == 1, "its {} is not one number", name);
  return within(name, [&] { return hdf5::read_attribute(attribute).doubles().front(); });
}

// As the conventions of netCDF have it: value = stored x scale_factor + add_offset.
Array unpacked(Array array, hid_t data_set) {
  if (array.kind() == Kind::text) return array;
  const std::optional<double> factor = number_attribute(data_set, "scale_factor");
  const std::optional<double> offset = number_attribute(data_set, "add_offset");
  if (array.kind() == Kind::complex) {
    require(offset.value_or(0) == 0, "it is complex and packed with an add_offset; save it unpacked");
    if (!factor) return array;
    Buffer<std::complex<double>> values;
    for (const std::complex<double> value : Array(array).complexes()) values.push_back(value * *factor);
    return {array.shape, std::move(values)};
  }
  const std::optional<double> fill = number_attribute(data_set, "_FillValue");
  if (!factor && !offset && (!fill || std::isnan(*fill))) return array;
  const std::vector<double> stored = array.doubles();
  if (!factor && !offset && std::ranges::count(stored, *fill) == 0) return array;
  Buffer<double> values;
  for (const double value : stored)
    values.push_back(value == fill ? NAN : value * factor.value_or(1) + offset.value_or(0));
  return {array.shape, std::move(values)};
}

class Hdf5Archive final : public Archive {
 public:
  explicit Hdf5Archive(const Path& path) : file_(hdf5::open_file(path)), file_bytes_(std::filesystem::file_size(path)) {
    for (const std::string& name : hdf5::link_names(file_, true)) try_to_add(name, &Hdf5Archive::add_data_set);
    for (const std::string& name : hdf5::attribute_names(file_)) {
      if (find(name) == nullptr && !is_library_attribute(file_, name)) try_to_add(name, &Hdf5Archive::add_attribute);
    }
  }

 private:
  void try_to_add(const std::string& name, void (Hdf5Archive::*add)(const std::string&)) try {
    (this->*add)(name);
  } catch (const Error& error) {
    declare(unreadable(name, fmt::format("not readable: {}", error.what())));
  }

  void add_data_set(const std::string& name) {
    hdf5::Handle object = hdf5::open_object(file_, name);
    if (H5Iget_type(object) != H5I_DATASET) return;
    Variable variable = hdf5::describe_data_set(name, object, file_bytes_);
    variable.is_link = hdf5::is_soft_link(file_, name);
    objects_.emplace(variables().size(), std::move(object));
    declare(std::move(variable));
  }

  void add_attribute(const std::string& name) {
    hdf5::Handle attribute(H5Aopen(file_, name.c_str(), H5P_DEFAULT));
    Variable variable = hdf5::describe_attribute(name, attribute, file_bytes_);
    objects_.emplace(variables().size(), std::move(attribute));
    declare(std::move(variable));
  }

  Array load(size_t index, size_t begin, size_t end) override {
    const hid_t object = objects_.at(index);
    return H5Iget_type(object) == H5I_ATTR ? hdf5::read_attribute(object)
                                           : unpacked(hdf5::read_rows(object, std::pair(begin, end)), object);
  }

  hdf5::Handle file_;
  size_t file_bytes_;
  std::map<size_t, hdf5::Handle> objects_;  // By the index of their variable.
};

}  // namespace

std::unique_ptr<Archive> open_hdf5(const Path& path) { return std::make_unique<Hdf5Archive>(path); }

void write_hdf5(const Path& path, std::span<const NamedArray> arrays) {
  OutputFile output(path);
  within(fmt::format("cannot write {}", path.string()), [&] {
    const hdf5::Handle file = hdf5::create_file(output.temporary());
    for (const NamedArray& array : arrays) hdf5::write_array(file, array);
    require<FileError>(H5Fflush(file, H5F_SCOPE_GLOBAL) >= 0, "the disk refused it");
  });
  output.commit();
}

}  // namespace hrrp
