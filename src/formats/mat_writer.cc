#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "formats/mat.h"
#include "formats/mat_handles.h"

namespace hrrp {
namespace {

// MATLAB's names are a letter, then up to 62 letters, digits and underscores.
std::string matlab_name(std::string name) {
  std::ranges::replace_if(name, [](char letter) { return std::isalnum(static_cast<unsigned char>(letter)) == 0; }, '_');
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0) name.insert(0, "x");
  return name.substr(0, 63);
}

MatVariable create(const char* name, matio_classes kind, matio_types type, Shape shape, void* values, int flags = 0) {
  MatVariable variable(Mat_VarCreate(name, kind, type, static_cast<int>(shape.size()), shape.data(), values, flags));
  require(variable != nullptr, "there is not enough memory");
  return variable;
}

MatVariable variable_of(const std::string& name, const Shape& shape, std::vector<std::string>& texts) {
  MatVariable cells = create(name.c_str(), MAT_C_CELL, MAT_T_CELL, shape, nullptr);
  for (size_t i = 0; i < texts.size(); ++i) {
    std::u16string text = to_utf16(texts[i]);
    // In UTF-16, readers disagree on the length of a letter that takes two units.
    const size_t letters = to_utf32(texts[i]).size();
    MatVariable cell = letters == text.size()
                           ? create(nullptr, MAT_C_CHAR, MAT_T_UTF16, {text.empty() ? 0U : 1U, letters}, text.data())
                           : create(nullptr, MAT_C_CHAR, MAT_T_UTF8, {1, letters}, texts[i].data());
    Mat_VarSetCell(cells.get(), static_cast<int>(i), cell.release());
  }
  return cells;
}

template <class T>
MatVariable numeric_variable(const std::string& name, const Shape& shape, void* values, int flags) {
  if (std::is_integral_v<T>) return create(name.c_str(), MAT_C_INT64, MAT_T_INT64, shape, values, flags);
  if (sizeof(T) == sizeof(float)) return create(name.c_str(), MAT_C_SINGLE, MAT_T_SINGLE, shape, values, flags);
  return create(name.c_str(), MAT_C_DOUBLE, MAT_T_DOUBLE, shape, values, flags);
}

template <class T>
MatVariable variable_of(const std::string& name, const Shape& shape, Buffer<T>& values) {
  return numeric_variable<T>(name, shape, values.data(), MAT_F_DONT_COPY_DATA);
}

template <class T>
MatVariable variable_of(const std::string& name, const Shape& shape, Buffer<std::complex<T>>& values) {
  Buffer<T> real(values.size());
  Buffer<T> imaginary(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    real[i] = values[i].real();
    imaginary[i] = values[i].imag();
  }
  mat_complex_split_t parts{real.data(), imaginary.data()};
  return numeric_variable<T>(name, shape, &parts, MAT_F_COMPLEX);
}

bool needs_hdf5(const NamedArray& array) {
  return std::visit([](auto values) { return values.size_bytes() > 2'000'000'000; }, array.values);
}

}  // namespace

void write_mat(const Path& path, std::span<const NamedArray> arrays) {
  OutputFile output(path);
  const bool large = std::ranges::any_of(arrays, needs_hdf5);
  MatFile file(Mat_CreateVer(output.temporary().c_str(), large ? "MATLAB 7.3 MAT-file" : "MATLAB 5.0 MAT-file",
                             large ? MAT_FT_MAT73 : MAT_FT_MAT5));
  require<FileError>(file != nullptr, "cannot write {}", path.string());
  std::set<std::string> names;
  for (const NamedArray& array : arrays) {
    const std::string name = matlab_name(array.name);
    require(names.insert(name).second, "cannot write {}: two variables would both be named {}", path.string(), name);
    Shape shape = array.shape;
    shape.resize(std::max<size_t>(shape.size(), 2), 1);
    std::vector<size_t> reversed = all_rows(array.shape.size());
    std::ranges::reverse(reversed);
    Array by_column = permuted(array, reversed);
    const MatVariable variable =
        std::visit([&](auto& values) { return variable_of(name, shape, values); }, by_column.values);
    require<FileError>(Mat_VarWrite(file.get(), variable.get(), MAT_COMPRESSION_NONE) == 0, "cannot write {}",
                       path.string());
  }
  file.reset();
  // matio does not notice a full disk, so the file must open again with every variable.
  require<FileError>(within(fmt::format("cannot write {}", path.string()), [&] { return open_mat(output.temporary()); })
                             ->variables()
                             .size() == arrays.size(),
                     "cannot write {}: the disk is full", path.string());
  output.commit();
}

}  // namespace hrrp
