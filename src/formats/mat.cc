#include "formats/mat.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "archive/byte_source.h"
#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "formats/hdf5.h"
#include "formats/mat_handles.h"

namespace hrrp {
namespace {

constexpr std::string_view kObject =
    "a MATLAB object such as a string, categorical or table, which only MATLAB can read; save labels with cellstr, "
    "and numbers with table2array";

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
Array::Values copy_numbers(const matvar_t& variable, size_t count) {
  using Real =
      std::conditional_t<std::is_integral_v<Stored>, std::conditional_t<(sizeof(Stored) <= 2), float, double>, Stored>;
  if (variable.isComplex == 0) {
    const auto* values = static_cast<const Stored*>(variable.data);
    return Buffer<std::conditional_t<std::is_integral_v<Stored> && sizeof(Stored) == 8, std::int64_t, Real>>(
        values, values + count);
  }
  const auto& parts = *static_cast<const mat_complex_split_t*>(variable.data);
  Buffer<std::complex<Real>> values(count);
  for (size_t i = 0; i < count; ++i) {
    values[i] = {static_cast<Real>(static_cast<const Stored*>(parts.Re)[i]),
                 static_cast<Real>(static_cast<const Stored*>(parts.Im)[i])};
  }
  return values;
}

Array numbers_of(const matvar_t& variable) {
  const Shape shape = shape_of(variable);
  const size_t count = element_count(shape);
  if (count == 0) return {shape, Buffer<float>()};
  require(variable.data != nullptr, "it is damaged or cut short");
  // In the order of matio's classes, from MAT_C_DOUBLE.
  constexpr std::array kCopiers{copy_numbers<double>,       copy_numbers<float>,         copy_numbers<std::int8_t>,
                                copy_numbers<std::uint8_t>, copy_numbers<std::int16_t>,  copy_numbers<std::uint16_t>,
                                copy_numbers<std::int32_t>, copy_numbers<std::uint32_t>, copy_numbers<std::int64_t>,
                                copy_numbers<std::uint64_t>};
  return Array::from_column_major({shape, kCopiers[variable.class_type - MAT_C_DOUBLE](variable, count)});
}

// MATLAB's characters are UTF-16 units.
std::u16string characters_of(const matvar_t& variable) {
  if (variable.data == nullptr) return {};
  if (Mat_SizeOf(variable.data_type) == 2) return {static_cast<const char16_t*>(variable.data), variable.nbytes / 2};
  if (variable.data_type == MAT_T_UTF8) return to_utf16({static_cast<const char*>(variable.data), variable.nbytes});
  const auto* bytes = static_cast<const unsigned char*>(variable.data);
  return {bytes, bytes + variable.nbytes};
}

// One text for each row of a char matrix, less its padding.
Array texts_of(const matvar_t& variable) {
  const size_t rows = std::max<size_t>(shape_of(variable)[0], 1);
  const std::u16string characters = characters_of(variable);
  require(rows <= std::max<size_t>(characters.size(), 1) || element_count(shape_of(variable)) == 0,
          "it is damaged or cut short");
  std::vector<std::string> texts;
  for (size_t row = 0; row < std::min(rows, std::max<size_t>(characters.size(), 1)); ++row) {
    std::u16string text;
    for (size_t i = row; i < characters.size(); i += rows) text += characters[i];
    text.erase(text.find_last_not_of(std::u16string_view(u" \0", 2)) + 1);
    texts.push_back(to_utf8(text));
  }
  return {{texts.size()}, std::move(texts)};
}

std::optional<Array> leaf_of(const matvar_t* variable) {
  if (variable != nullptr && is_numeric(*variable)) return numbers_of(*variable);
  if (variable != nullptr && variable->class_type == MAT_C_CHAR) return texts_of(*variable);
  return std::nullopt;
}

// One row for each item, if all are one text (or empty), or all are vectors of one length and type.
std::optional<Array> stacked(std::span<matvar_t* const> items) {
  std::vector<Array> parts;
  for (const matvar_t* item : items) {
    if (item == nullptr || std::ranges::count_if(shape_of(*item), [](size_t size) { return size > 1; }) > 1)
      return std::nullopt;
    std::optional<Array> part = leaf_of(item);
    if (!part) return std::nullopt;
    parts.push_back(std::move(*part));
  }
  const bool has_text = std::ranges::count(parts, Kind::text, &Array::kind) > 0;
  for (Array& part : parts) {
    if (has_text && element_count(part.shape) == 0) part = {{1}, std::vector<std::string>(1)};
  }
  const size_t width = element_count(parts[0].shape);
  Array result{width == 1 ? Shape{parts.size()} : Shape{parts.size(), width}, parts[0].values};
  for (const Array& part : std::span(parts).subspan(1)) {
    if (part.values.index() != result.values.index() || element_count(part.shape) != width) return std::nullopt;
    std::visit([&]<class Held>(Held& all) { std::ranges::copy(std::get<Held>(part.values), std::back_inserter(all)); },
               result.values);
  }
  return result;
}

class MatArchive final : public Archive {
 public:
  explicit MatArchive(const Path& path) : file_bytes_(std::filesystem::file_size(path)) {
    Mat_LogInitFunc("hrrp", [](int level, char* message) {
      if (level <= MATIO_LOG_LEVEL_WARNING && latest_complaint.empty()) latest_complaint = message;
    });
    file_.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
    latest_complaint.clear();
    require(file_ != nullptr, "it is not a MAT file of version 4 to 7.3; in Octave, save with -v7");
    if (Mat_GetVersion(file_.get()) == MAT_FT_MAT5) require_whole(*open_bytes(path));
    if (Mat_GetVersion(file_.get()) == MAT_FT_MAT73) objects_ = hdf5_objects_with(path, "MATLAB_object_decode");
    std::vector<MatVariable> found;
    while (matvar_t* next = Mat_VarReadNextInfo(file_.get())) found.emplace_back(next);
    if (!objects_.empty()) latest_complaint.clear();
    require_no_complaint();
    for (MatVariable& variable : found) add_top_level(std::move(variable));
  }

 private:
  // matio reads zeros from beyond the end of a file, so the lengths of its variables are added up here.
  static void require_whole(ByteSource& bytes) {
    const bool swapped = bytes.read_text(126, 2) == "MI";
    for (size_t offset = 128; offset + 8 <= bytes.size();) {
      std::uint32_t length = 0;
      bytes.read(offset + 4, std::as_writable_bytes(std::span(&length, 1)));
      offset += size_t{8} + (swapped ? __builtin_bswap32(length) : length);
      require(offset <= bytes.size(), "it is cut short: a variable ends at byte {} of {}", offset, bytes.size());
    }
  }

  void require_plausible(const matvar_t* variable, size_t depth) const {
    if (variable == nullptr) return;
    require(depth <= kMaxNesting, "its cells or structs are nested more than {} deep", kMaxNesting);
    if (variable->class_type != MAT_C_SPARSE) require_plausible_size(shape_of(*variable), 1, file_bytes_);
    for (const matvar_t* child : children_of(*variable)) require_plausible(child, depth + 1);
  }

  // Numbers are read when they are asked for, and all else at once.
  void add_top_level(MatVariable variable) {
    if (variable->name == nullptr) return add_unreadable("an unnamed variable", kObject);
    const std::string name = variable->name;
    if (name.empty() || name.starts_with('#')) return;  // Where MATLAB keeps the insides of its objects.
    within(name, [&] {
      require_plausible(variable.get(), 0);
      if (is_numeric(*variable) && !objects_.contains(name)) {
        declare({.name = name,
                 .shape = shape_of(*variable),
                 .kind = variable->isComplex != 0 ? Kind::complex : Kind::real});
        held_.emplace_back();
        return;
      }
      if (!objects_.contains(name) && (is_container(*variable) || variable->class_type == MAT_C_CHAR)) {
        variable.reset(Mat_VarRead(file_.get(), name.c_str()));
        if (!objects_.empty()) latest_complaint.clear();
        require_no_complaint();
      }
      add_value(name, variable.get());
    });
  }

  void add_value(const std::string& name, const matvar_t* variable) {
    if (variable == nullptr || objects_.contains(name)) return add_unreadable(name, kObject);
    if (std::optional<Array> leaf = leaf_of(variable)) return add_array(name, std::move(*leaf));
    if (variable->class_type == MAT_C_SPARSE) return add_unreadable(name, "a sparse matrix; save it with full");
    if (!is_container(*variable)) return add_unreadable(name, kObject);
    const std::span<matvar_t* const> children = children_of(*variable);
    if (children.empty()) return add_array(name, {{0}, Buffer<float>()});
    if (variable->class_type == MAT_C_CELL) return add_items(name, children);
    const size_t fields = Mat_VarGetNumberOfFields(const_cast<matvar_t*>(variable));
    for (size_t field = 0; field < fields; ++field) {
      std::vector<matvar_t*> items;
      for (size_t i = field; i < children.size(); i += fields) items.push_back(children[i]);
      add_items(fmt::format("{}.{}", name, Mat_VarGetStructFieldnames(variable)[field]), items);
    }
  }

  void add_items(const std::string& name, std::span<matvar_t* const> items) {
    if (items.size() == 1) return add_value(name, items[0]);
    if (std::optional<Array> rows = stacked(items)) return add_array(name, std::move(*rows));
    for (size_t i = 0; i < items.size(); ++i) add_value(fmt::format("{}{{{}}}", name, i + 1), items[i]);
  }

  void add_array(const std::string& name, Array array) {
    declare({.name = name, .shape = array.shape, .kind = array.kind(), .streams = true});
    held_.push_back(std::move(array));
  }

  void add_unreadable(const std::string& name, std::string_view problem) {
    declare({.name = name, .kind = Kind::unreadable, .problem = std::string(problem)});
    held_.emplace_back();
  }

  Array load(size_t index, size_t begin, size_t end) override {
    if (variables()[index].streams) return held_[index].rows(begin, end);
    const MatVariable variable(Mat_VarRead(file_.get(), variables()[index].name.c_str()));
    require_no_complaint();
    require(variable && is_numeric(*variable) && shape_of(*variable) == variables()[index].shape, "it is damaged");
    return numbers_of(*variable);
  }

  size_t file_bytes_;
  MatFile file_;
  std::set<std::string> objects_;
  std::vector<Array> held_;
};

}  // namespace

std::unique_ptr<Archive> open_mat(const Path& path) { return std::make_unique<MatArchive>(path); }

}  // namespace hrrp
