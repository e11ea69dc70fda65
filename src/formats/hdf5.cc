#include "formats/hdf5.h"

#include "formats/hdf5_objects.h"

namespace hrrp {
namespace {

class Hdf5Archive final : public Archive {
 public:
  explicit Hdf5Archive(const Path& path) : file_(hdf5::open_file(path)) {
    const size_t file_bytes = std::filesystem::file_size(path);
    for (const std::string& name : hdf5::link_names(file_, true)) {
      hdf5::Handle object(H5Oopen(file_, name.c_str(), H5P_DEFAULT));
      if (H5Iget_type(object) != H5I_DATASET) continue;
      declare(within(name, [&] { return hdf5::describe_data_set(name, object, file_bytes); }));
      objects_.push_back(std::move(object));
    }
    for (const std::string& name : hdf5::attribute_names(file_)) {
      if (find(name) == nullptr)
        declare(hdf5::describe_attribute(name, objects_.emplace_back(H5Aopen(file_, name.c_str(), H5P_DEFAULT)),
                                         file_bytes));
    }
  }

 private:
  Array load(size_t index, size_t begin, size_t end) override {
    const hid_t object = objects_[index];
    return H5Iget_type(object) == H5I_ATTR ? hdf5::read_attribute(object)
                                           : hdf5::read_rows(object, std::pair(begin, end));
  }

  hdf5::Handle file_;
  std::vector<hdf5::Handle> objects_;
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
