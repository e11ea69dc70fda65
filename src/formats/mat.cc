#include "formats/mat.h"

#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include "archive/byte_source.h"
#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "formats/mat_elements.h"
#include "formats/mat_handles.h"
#include "formats/mat_value.h"

namespace hrrp {
namespace {

// matio tells of a damaged file only through its log.
thread_local std::string latest_complaint;

void require_no_complaint() {
  const std::string complaint = std::exchange(latest_complaint, "");
  require(complaint.empty(), "it is damaged or cut short ({})", trim(complaint));
}

Shape shape_of(const matvar_t& variable) {
  return variable.dims == nullptr ? Shape{0} : Shape(variable.dims, variable.dims + variable.rank);
}

bool is_numeric(const matvar_t& variable) {
  return variable.class_type >= MAT_C_DOUBLE && variable.class_type <= MAT_C_UINT64;
}
bool is_container(const matvar_t& variable) {
  return variable.class_type == MAT_C_CELL || variable.class_type == MAT_C_STRUCT;
}

// A struct's children are its elements' fields, element by element.
std::span<matvar_t* const> children_of(const matvar_t& variable) {
  if (!is_container(variable) || variable.data == nullptr) return {};
  return {static_cast<matvar_t* const*>(variable.data), variable.nbytes / sizeof(matvar_t*)};
}

template <class Stored>
Array copy_numbers(const matvar_t& variable, const Shape& shape) {
  const size_t count = element_count(shape);
  using Real =
      std::conditional_t<std::is_integral_v<Stored>, std::conditional_t<(sizeof(Stored) <= 2), float, double>, Stored>;
  if (variable.isComplex == 0) {
    const auto* values = static_cast<const Stored*>(variable.data);
    if constexpr (std::is_floating_point_v<Stored>) {
      return from_column_major({"", shape, std::span(values, count)});
    } else if constexpr (std::is_same_v<Stored, std::uint64_t>) {
      return Array::from_column_major({shape, from_unsigned({values, count})});
    } else {
      return Array::from_column_major(
          {shape, Buffer<std::conditional_t<sizeof(Stored) == 8, std::int64_t, Real>>(values, values + count)});
    }
  }
  const auto& parts = *static_cast<const mat_complex_split_t*>(variable.data);
  Buffer<std::complex<Real>> values(count);
  for (size_t i = 0; i < count; ++i) {
    values[i] = {static_cast<Real>(static_cast<const Stored*>(parts.Re)[i]),
                 static_cast<Real>(static_cast<const Stored*>(parts.Im)[i])};
  }
  return Array::from_column_major({shape, std::move(values)});
}

Array numbers_of(const matvar_t& variable) {
  const Shape shape = shape_of(variable);
  if (element_count(shape) == 0) return {shape, Buffer<float>()};
  require(variable.data != nullptr, "it is damaged or cut short");
  // In the order of matio's classes, from MAT_C_DOUBLE.
  constexpr std::array kCopiers{copy_numbers<double>,       copy_numbers<float>,         copy_numbers<std::int8_t>,
                                copy_numbers<std::uint8_t>, copy_numbers<std::int16_t>,  copy_numbers<std::uint16_t>,
                                copy_numbers<std::int32_t>, copy_numbers<std::uint32_t>, copy_numbers<std::int64_t>,
                                copy_numbers<std::uint64_t>};
  return kCopiers[variable.class_type - MAT_C_DOUBLE](variable, shape);
}

// MATLAB's characters are UTF-16 units.
std::u16string characters_of(const matvar_t& variable) {
  if (variable.data == nullptr) return {};
  if (Mat_SizeOf(variable.data_type) == 2) return {static_cast<const char16_t*>(variable.data), variable.nbytes / 2};
  if (variable.data_type == MAT_T_UTF8) return to_utf16({static_cast<const char*>(variable.data), variable.nbytes});
  const auto* bytes = static_cast<const unsigned char*>(variable.data);
  return {bytes, bytes + variable.nbytes};
}

MatValue value_of(const matvar_t* variable) {
  if (variable == nullptr || variable->class_type == MAT_C_EMPTY) return {Array{{0}, Buffer<float>()}};
  if (is_numeric(*variable)) return {numbers_of(*variable)};
  if (variable->class_type == MAT_C_CHAR) return MatValue::text(shape_of(*variable), characters_of(*variable));
  if (!is_container(*variable)) return variable->class_type == MAT_C_SPARSE ? MatValue::sparse() : MatValue::object();
  MatValue value;
  const std::span<matvar_t* const> children = children_of(*variable);
  if (variable->class_type == MAT_C_STRUCT && !children.empty()) {
    char* const* names = Mat_VarGetStructFieldnames(variable);
    value.field_names.assign(names, names + Mat_VarGetNumberOfFields(const_cast<matvar_t*>(variable)));
    value.items.resize(value.field_names.size());
  }
  for (size_t i = 0; i < children.size(); ++i) {
    (value.field_names.empty() ? value : value.items[i % value.items.size()]).items.push_back(value_of(children[i]));
  }
  return value;
}

class MatioArchive final : public MatArchive {
 public:
  explicit MatioArchive(const Path& path) : file_bytes_(std::filesystem::file_size(path)) {
    Mat_LogInitFunc("hrrp", [](int level, auto* message) {
      if (level <= MATIO_LOG_LEVEL_WARNING && latest_complaint.empty()) latest_complaint = message;
    });
    file_.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
    latest_complaint.clear();
    require(file_ != nullptr, "it is not a MAT file of version 4 to 7.3; in Octave, save with -v7");
    if (Mat_GetVersion(file_.get()) == MAT_FT_MAT5) {
      add_elements(*open_bytes(path));
      return;
    }
    while (matvar_t* next = Mat_VarReadNextInfo(file_.get())) heads_.emplace_back(next);
    require_no_complaint();
    for (const MatVariable& variable : heads_) {
      const std::string name = variable->name == nullptr ? "" : variable->name;
      try_to_add(name, [&] { add_top_level(name, *variable); });
    }
  }

 private:
  // All heads are read before any values, since matio finds each head from where it stopped.
  void add_elements(ByteSource& bytes) {
    const std::vector<size_t> elements = mat_elements(bytes);
    std::vector<std::string> complaints;
    while (heads_.size() < elements.size()) {
      heads_.emplace_back(Mat_VarReadNextInfo(file_.get()));
      complaints.push_back(std::exchange(latest_complaint, ""));
    }
    for (size_t i = 0; i < elements.size(); ++i) {
      matvar_t* variable = heads_[i].get();
      const bool is_named = variable != nullptr && variable->name != nullptr && variable->class_type != MAT_C_OPAQUE;
      const MatHead head = is_named ? MatHead{variable->name} : mat_head(bytes, elements[i]);
      if (head.name.empty()) continue;
      try_to_add(head.name, [&] {
        if (!head.object_class.empty()) return add(head.name, MatValue::object(head.object_class));
        require(is_named && complaints[i].empty(), "it is damaged ({})", trim(complaints[i]));
        add_top_level(head.name, *variable);
      });
    }
  }

  void require_plausible(const matvar_t* variable, size_t depth) const {
    if (variable == nullptr) return;
    require(depth <= kMaxNesting, "its cells or structs are nested more than {} deep", kMaxNesting);
    if (variable->class_type != MAT_C_SPARSE) require_plausible_size(shape_of(*variable), 1, file_bytes_);
    for (const matvar_t* child : children_of(*variable)) require_plausible(child, depth + 1);
  }

  // Reading uses up the head's place in a compressed stream, so it is done on a copy.
  MatVariable read_whole(const matvar_t& head) {
    MatVariable variable(Mat_VarDuplicate(&head, 1));
    const bool was_read = variable != nullptr && Mat_VarReadDataAll(file_.get(), variable.get()) == 0;
    require_no_complaint();
    require(was_read, "it is damaged");
    return variable;
  }

  // Into our own memory, which is quicker to fault in than matio's.
  template <class Real>
  Array read_reals(matvar_t& head, const Shape& shape) {
    Buffer<Real> values(element_count(shape));
    const int status = Mat_VarReadDataLinear(file_.get(), &head, values.data(), 0, 1, static_cast<int>(values.size()));
    require_no_complaint();
    require(status == 0, "it is damaged");
    return Array::from_column_major({shape, std::move(values)});
  }

  void add_top_level(const std::string& name, matvar_t& head) {
    require_plausible(&head, 0);
    const bool has_values = is_container(head) || head.class_type == MAT_C_CHAR;
    if (!is_numeric(head)) return add(name, value_of(has_values ? read_whole(head).get() : &head));
    const Shape shape = shape_of(head);
    const bool is_plain = Mat_GetVersion(file_.get()) == MAT_FT_MAT5 && head.isComplex == 0 &&
                          element_count(shape) > 0 && element_count(shape) <= INT_MAX;
    add_later({name, shape, head.isComplex != 0 ? Kind::complex : Kind::real}, [this, &head, shape, is_plain] {
      if (is_plain && head.class_type == MAT_C_SINGLE) return read_reals<float>(head, shape);
      if (is_plain && head.class_type == MAT_C_DOUBLE) return read_reals<double>(head, shape);
      return numbers_of(*read_whole(head));
    });
  }

  size_t file_bytes_;
  MatFile file_;
  std::vector<MatVariable> heads_;  // With these, no variable is searched for by its name.
};

}  // namespace

std::unique_ptr<Archive> open_mat(const Path& path) {
  constexpr size_t kHeaderBytes = 512;
  const std::unique_ptr<ByteSource> bytes = open_bytes(path);
  if (bytes->size() > kHeaderBytes + 4 && bytes->read_text(kHeaderBytes, 4) == "\x89HDF") return open_mat73(path);
  return std::make_unique<MatioArchive>(path);
}

}  // namespace hrrp
