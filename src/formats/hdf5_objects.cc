#include "formats/hdf5_objects.h"

#include <array>
#include <cstring>
#include <functional>
#include <map>

#include "core/limits.h"
#include "core/text.h"

namespace hrrp::hdf5 {
namespace {

// After a failed write, the library's own clean-up at exit crashes.
void start_library() {
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

std::string member_name(hid_t type, unsigned index) {
  const std::unique_ptr<char, decltype(&H5free_memory)> name(H5Tget_member_name(type, index), H5free_memory);
  return name ? name.get() : "";
}

bool is_number_class(H5T_class_t kind) { return kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM; }

// h5py keeps booleans as an enumeration, and those are numbers.
bool is_named_enumeration(hid_t type) {
  return H5Tget_class(type) == H5T_ENUM && !(H5Tget_nmembers(type) == 2 && member_name(type, 0) == "FALSE");
}

Kind kind_of(hid_t type) {
  const H5T_class_t kind = H5Tget_class(type);
  if (is_named_enumeration(type)) return Kind::text;
  if (is_number_class(kind)) return Kind::real;
  if (kind == H5T_STRING) return Kind::text;
  if (kind != H5T_COMPOUND || H5Tget_nmembers(type) != 2) return Kind::unreadable;
  const std::string pair = lower_case(member_name(type, 0) + ',' + member_name(type, 1));
  const bool named_so =
      pair == "r,i" || pair == "re,im" || pair == "real,imag" || pair == "real,imaginary" || pair == "i,q";
  return named_so && is_number_class(H5Tget_member_class(type, 0)) ? Kind::complex : Kind::unreadable;
}

template <class T>
Handle memory_type(const std::string& real = "r", const std::string& imaginary = "i") {
  if constexpr (std::is_arithmetic_v<T>) {
    const hid_t floating = sizeof(T) == sizeof(float) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
    return Handle(H5Tcopy(std::is_integral_v<T> ? H5T_NATIVE_INT64 : floating));
  } else {
    const Handle part = memory_type<typename T::value_type>();
    Handle type(H5Tcreate(H5T_COMPOUND, sizeof(T)));
    checked(H5Tinsert(type, real.c_str(), 0, part));
    checked(H5Tinsert(type, imaginary.c_str(), sizeof(T) / 2, part));
    return type;
  }
}

Shape shape_of(hid_t space) {
  std::vector<hsize_t> sizes(static_cast<size_t>(checked(H5Sget_simple_extent_ndims(space))));
  H5Sget_simple_extent_dims(space, sizes.data(), nullptr);
  return H5Sget_simple_extent_type(space) == H5S_NULL ? Shape{0} : Shape(sizes.begin(), sizes.end());
}

using Fetch = std::function<herr_t(hid_t memory_type, void* target)>;

std::vector<std::string> fetch_texts(hid_t type, size_t count, const Fetch& fetch) {
  const Handle own(H5Tcopy(type));
  std::vector<std::string> texts(count);
  if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> pointers(count);
    checked(fetch(own, static_cast<void*>(pointers.data())));
    for (size_t i = 0; i < count; ++i) {
      if (pointers[i] != nullptr) texts[i] = pointers[i];
      H5free_memory(pointers[i]);
    }
  } else {
    const size_t size = H5Tget_size(type);
    require_memory(static_cast<double>(size) * static_cast<double>(count));
    std::string bytes(size * count, '\0');
    checked(fetch(own, bytes.data()));
    for (size_t i = 0; i < count; ++i) texts[i].assign(&bytes[i * size], strnlen(&bytes[i * size], size));
  }
  for (const std::string& text : texts) require_utf8(text);
  return texts;
}

std::vector<std::string> fetch_names(hid_t type, size_t count, const Fetch& fetch) {
  const size_t size = H5Tget_size(type);
  require(size <= sizeof(std::int64_t), "its enumeration has values of {} bytes", size);
  std::map<std::string, std::string, std::less<>> names;  // By the bytes of their values.
  for (int member = 0; member < H5Tget_nmembers(type); ++member) {
    std::string value(size, '\0');
    checked(H5Tget_member_value(type, static_cast<unsigned>(member), value.data()));
    require_utf8(names[value] = member_name(type, static_cast<unsigned>(member)));
  }
  std::string values(size * count, '\0');
  checked(fetch(type, values.data()));
  std::vector<std::string> texts(count);
  for (size_t i = 0; i < count; ++i) {
    const auto found = names.find(std::string_view(values).substr(i * size, size));
    if (found != names.end()) texts[i] = found->second;
  }
  return texts;
}

// Empty if all of them are there.
std::string missing_filter(hid_t creation) {
  for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
    std::array<char, 64> name{};
    const H5Z_filter_t filter = H5Pget_filter2(creation, static_cast<unsigned>(i), nullptr, nullptr, nullptr,
                                               name.size(), name.data(), nullptr);
    if (H5Zfilter_avail(filter) <= 0) return name[0] == 0 ? std::to_string(filter) : escaped_unless_utf8(name.data());
  }
  return "";
}

Array fetch_array(hid_t type, Shape shape, const Fetch& fetch) {
  const size_t count = element_count(shape);
  const auto numbers = [&]<class T>(T /*zero*/) -> Array {
    Buffer<T> values(count);
    const bool record = !std::is_arithmetic_v<T>;
    checked(
        fetch(record ? memory_type<T>(member_name(type, 0), member_name(type, 1)) : memory_type<T>(), values.data()));
    return {std::move(shape), std::move(values)};
  };
  const Kind kind = kind_of(type);
  if (is_named_enumeration(type)) return {shape, fetch_names(type, count, fetch)};
  if (kind == Kind::text) return {shape, fetch_texts(type, count, fetch)};
  if (kind == Kind::complex) return H5Tget_size(type) <= 8 ? numbers(Complex{}) : numbers(std::complex<double>{});
  if (H5Tget_class(type) == H5T_INTEGER && H5Tget_sign(type) == H5T_SGN_NONE && H5Tget_size(type) == 8) {
    std::vector<std::uint64_t> values(count);
    checked(fetch(H5T_NATIVE_UINT64, values.data()));
    return {shape, from_unsigned(values)};
  }
  if (H5Tget_class(type) != H5T_FLOAT) return numbers(std::int64_t{});
  return H5Tget_size(type) <= 4 ? numbers(float{}) : numbers(double{});
}

Variable describe_object(const std::string& name, hid_t type, hid_t space, size_t file_bytes) {
  Variable variable{.name = name, .shape = shape_of(space), .kind = kind_of(type)};
  require_plausible_size(variable.shape, H5Tget_size(type), file_bytes);
  if (variable.kind == Kind::unreadable) return unreadable(name, "records or references, not numbers or text");
  variable.is_categorical = is_named_enumeration(type);
  return variable;
}

void write_data_set(hid_t file, const NamedArray& array, hid_t type, const void* values) {
  const std::vector<hsize_t> sizes(array.shape.begin(), array.shape.end());
  const Handle space(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
  const Handle links(H5Pcreate(H5P_LINK_CREATE));
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_create_intermediate_group(links, 1);
  H5Pset_obj_track_times(creation, false);
  const hid_t created = H5Dcreate2(file, array.name.c_str(), type, space, links, creation, H5P_DEFAULT);
  require(created >= 0, "{:?} cannot be the name of an HDF5 data set", array.name);
  require<FileError>(H5Dwrite(Handle(created), type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0,
                     "the disk refused it");
}

void write_values(hid_t file, const NamedArray& array, std::span<const std::string> texts) {
  std::vector<const char*> pointers;
  for (const std::string& text : texts) pointers.push_back(text.c_str());
  const Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  write_data_set(file, array, type, static_cast<const void*>(pointers.data()));
}

template <class T>
void write_values(hid_t file, const NamedArray& array, std::span<const T> numbers) {
  write_data_set(file, array, memory_type<T>(), numbers.data());
}

}  // namespace

Handle open_file(const Path& path) {
  start_library();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_cache(access, 0, 10007, size_t{32} << 20, 1);
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
  require(file >= 0, "it is not an HDF5 file, or it is cut short, or another program has it open for writing");
  return Handle(file);
}

Handle create_file(const Path& path) {
  start_library();
  return Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
}

std::vector<std::string> link_names(hid_t group, bool recursive) {
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* found) -> herr_t {
    static_cast<std::vector<std::string>*>(found)->emplace_back(name);
    return 0;
  };
  checked(recursive ? H5Lvisit(group, H5_INDEX_NAME, H5_ITER_INC, collect, &names)
                    : H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names));
  return names;
}

Handle open_object(hid_t group, const std::string& name) {
  const Handle access(H5Pcreate(H5P_LINK_ACCESS));
  checked(H5Pset_elink_cb(
      access, [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void*) -> herr_t { return -1; },
      nullptr));
  const hid_t object = H5Oopen(group, name.c_str(), access);
  require(object >= 0, "it is a link to another file or to nothing; save the data in this file");
  return Handle(object);
}

bool is_soft_link(hid_t group, const std::string& name) {
  H5L_info_t link;
  checked(H5Lget_info(group, name.c_str(), &link, H5P_DEFAULT));
  return link.type == H5L_TYPE_SOFT;
}

std::vector<std::string> attribute_names(hid_t object) {
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5A_info_t*, void* found) -> herr_t {
    static_cast<std::vector<std::string>*>(found)->emplace_back(name);
    return 0;
  };
  checked(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names));
  return names;
}

Variable describe_data_set(const std::string& name, hid_t data_set, size_t file_bytes) {
  const Handle creation(H5Dget_create_plist(data_set));
  if (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0) {
    return unreadable(name, "stored in other files; save it in this one");
  }
  Variable variable = describe_object(name, Handle(H5Dget_type(data_set)), Handle(H5Dget_space(data_set)), file_bytes);
  if (const std::string filter = missing_filter(creation); !filter.empty()) {
    return unreadable(name, fmt::format("compressed with {}, which this HDF5 library lacks; save it with gzip", filter),
                      variable.shape);
  }
  if (element_count(variable.shape) > 0 && H5Dget_storage_size(data_set) == 0)
    return unreadable(name, "declared, but was never written");
  variable.streams = true;
  return variable;
}

Variable describe_attribute(const std::string& name, hid_t attribute, size_t file_bytes) {
  return describe_object(name, Handle(H5Aget_type(attribute)), Handle(H5Aget_space(attribute)), file_bytes);
}

Array read_attribute(hid_t attribute) {
  return fetch_array(Handle(H5Aget_type(attribute)), shape_of(Handle(H5Aget_space(attribute))),
                     [&](hid_t type, void* target) { return H5Aread(attribute, type, target); });
}

Array read_rows(hid_t data_set, std::optional<std::pair<size_t, size_t>> rows) {
  const Handle stored(H5Dget_space(data_set));
  Shape shape = shape_of(stored);
  std::vector<hsize_t> start(shape.size());
  if (rows && !shape.empty()) std::tie(start[0], shape[0]) = std::pair(rows->first, rows->second - rows->first);
  require_memory(static_cast<double>(element_count(shape)) * sizeof(float));
  const std::vector<hsize_t> sizes(shape.begin(), shape.end());
  const Handle wanted(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
  if (!shape.empty() && element_count(shape) > 0)
    checked(H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, sizes.data(), nullptr));
  return fetch_array(Handle(H5Dget_type(data_set)), shape, [&](hid_t type, void* target) {
    return element_count(shape) == 0 ? 0 : H5Dread(data_set, type, wanted, stored, H5P_DEFAULT, target);
  });
}

void write_array(hid_t file, const NamedArray& array) {
  std::visit([&](auto values) { write_values(file, array, values); }, array.values);
}

}  // namespace hrrp::hdf5
