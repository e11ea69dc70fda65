#include "core/limits.h"
#include "formats/hdf5_objects.h"
#include "formats/mat.h"
#include "formats/mat_value.h"

// Version 7.3 is HDF5 with the axes reversed. matio 1.5.23 takes its objects for numbers, and cannot read the class
// names that Python's writers leave, so it is read through HDF5 itself.

namespace hrrp {
namespace {

using hdf5::Handle;

std::string matlab_class(hid_t object) {
  if (H5Aexists(object, "MATLAB_class") <= 0) return "";
  const Array name = hdf5::read_attribute(Handle(H5Aopen(object, "MATLAB_class", H5P_DEFAULT)));
  const auto* texts = std::get_if<std::vector<std::string>>(&name.values);
  return texts == nullptr || texts->empty() ? "" : texts->front();
}

Array read_numbers(hid_t data_set) {
  Array array = hdf5::read_rows(data_set);
  std::ranges::reverse(array.shape);
  return Array::from_column_major(std::move(array));
}

class Mat73Archive final : public MatArchive {
 public:
  explicit Mat73Archive(const Path& path)
      : file_(hdf5::open_file(path)), file_bytes_(std::filesystem::file_size(path)) {
    for (const std::string& name : hdf5::link_names(file_, false)) {
      if (!name.starts_with('#')) try_to_add(name, [&] { add_top_level(name); });
    }
  }

 private:
  static bool is_plain(hid_t object) {
    return H5Iget_type(object) == H5I_DATASET && H5Aexists(object, "MATLAB_object_decode") <= 0 &&
           H5Aexists(object, "MATLAB_empty") <= 0 && matlab_class(object) != "char";
  }

  void add_top_level(const std::string& name) {
    const auto object = std::make_shared<Handle>(hdf5::open_object(file_, name));
    Variable variable =
        is_plain(*object) ? hdf5::describe_data_set(name, *object, file_bytes_) : Variable{.kind = Kind::unreadable};
    if (variable.kind == Kind::unreadable) return add(name, value_of(*object, 0));
    std::ranges::reverse(variable.shape);
    variable.streams = false;
    add_later(std::move(variable), [object] { return read_numbers(*object); });
  }

  MatValue value_of(hid_t object, size_t depth) {
    require(depth <= kMaxNesting, "its cells or structs are nested more than {} deep", kMaxNesting);
    require(++values_read_ <= file_bytes_, "its cells refer to each other in a loop");
    if (H5Aexists(object, "MATLAB_object_decode") > 0) return MatValue::object(matlab_class(object));
    if (H5Aexists(object, "MATLAB_sparse") > 0) return MatValue::sparse();
    if (H5Aexists(object, "MATLAB_empty") > 0) return {Array{{0}, Buffer<float>()}};
    MatValue value;
    if (H5Iget_type(object) == H5I_GROUP) {
      value.field_names = hdf5::link_names(object, false);
      for (const std::string& field : value.field_names)
        value.items.push_back(value_of(hdf5::open_object(object, field), depth + 1));
      return value;
    }
    const Variable stored = hdf5::describe_data_set("", object, file_bytes_);
    if (H5Tequal(Handle(H5Dget_type(object)), H5T_STD_REF_OBJ) > 0) {
      std::vector<hobj_ref_t> items(
          static_cast<size_t>(hdf5::checked(H5Sget_simple_extent_npoints(Handle(H5Dget_space(object))))));
      hdf5::checked(H5Dread(object, H5T_STD_REF_OBJ, H5S_ALL, H5S_ALL, H5P_DEFAULT, items.data()));
      for (const hobj_ref_t& item : items)
        value.items.push_back(value_of(Handle(H5Rdereference2(file_, H5P_DEFAULT, H5R_OBJECT, &item)), depth + 1));
      return value;
    }
    if (stored.kind == Kind::unreadable) return {.problem = stored.problem};
    if (matlab_class(object) != "char") return {read_numbers(object)};
    std::u16string units;
    for (const double unit : hdf5::read_rows(object).doubles())
      units += static_cast<char16_t>(std::clamp(unit, 0.0, 65535.0));
    return MatValue::text(Shape(stored.shape.rbegin(), stored.shape.rend()), units);
  }

  Handle file_;
  size_t file_bytes_;
  size_t values_read_ = 0;
};

}  // namespace

std::unique_ptr<Archive> open_mat73(const Path& path) { return std::make_unique<Mat73Archive>(path); }

}  // namespace hrrp
