#pragma once

#include <hdf5.h>

#include <optional>
#include <utility>

#include "archive/archive.h"
#include "core/error.h"
#include "core/output_file.h"

// HDF5's data sets and attributes as arrays.

namespace hrrp::hdf5 {

template <class Status>
Status checked(Status status) {
  require(status >= 0, "the HDF5 library refused it: it is damaged or cut short");
  return status;
}

class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

Handle open_file(const Path& path);
Handle create_file(const Path& path);

std::vector<std::string> link_names(hid_t group, bool recursive);
/// Follows links within the file, and throws for one that leads out of it or nowhere.
Handle open_object(hid_t group, const std::string& name);
bool is_soft_link(hid_t group, const std::string& name);
std::vector<std::string> attribute_names(hid_t object);

/// These throw if the file is too small for what it declares.
Variable describe_data_set(const std::string& name, hid_t data_set, size_t file_bytes);
Variable describe_attribute(const std::string& name, hid_t attribute, size_t file_bytes);

/// All the rows, unless some are named. An enumeration gives its names.
Array read_rows(hid_t data_set, std::optional<std::pair<size_t, size_t>> rows = {});
Array read_attribute(hid_t attribute);

void write_array(hid_t file, const NamedArray& array);

}  // namespace hrrp::hdf5
