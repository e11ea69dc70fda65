#include "archive/bundle.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <map>
#include <nlohmann/json.hpp>

#include "archive/npy.h"
#include "core/error.h"
#include "core/limits.h"
#include "kernels/vector.h"

namespace hrrp {
namespace {

using Json = nlohmann::json;

constexpr const char* kManifest = "manifest.json";

std::string path_of(const std::string& prefix, std::string_view key) { return prefix + std::string(key); }
Json::json_pointer pointer_to(const std::string& prefix, std::string_view key) {
  return Json::json_pointer(fmt::format("/{}{}", prefix, key));
}

// An entry that owns its values.
template <class T>
ZipEntry copied_entry(std::string name, const std::vector<T>& values) {
  ZipEntry entry = npy_entry(named(std::move(name), values));
  entry.head.append(reinterpret_cast<const char*>(entry.body.data()), entry.body.size());
  entry.body = {};
  return entry;
}

template <class T>
T value_at(const Json& manifest, const std::string& prefix, std::string_view key) try {
  const Json& value = manifest.at(pointer_to(prefix, key));
  require(!std::is_same_v<T, std::uint64_t> || value.is_number_unsigned(), "{}{} is not a count", prefix, key);
  return value.get<T>();
} catch (const Json::exception&) {
  fail("{}{} is missing or of the wrong type", prefix, key);
}

}  // namespace

struct BundleWriter::Contents {
  Json manifest = Json::object();
  std::vector<ZipEntry> entries{{.name = kManifest}};

  std::span<const ZipEntry> finished() {
    entries.front().head = manifest.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
    return entries;
  }
};

BundleWriter::BundleWriter() : contents_(std::make_shared<Contents>()) {}

BundleWriter BundleWriter::section(std::string_view name) const {
  BundleWriter inner = *this;
  inner.prefix_ = path_of(prefix_, name) + '/';
  return inner;
}

void BundleWriter::number(std::string_view key, double value) const {
  contents_->manifest[pointer_to(prefix_, key)] = value;
}

void BundleWriter::count(std::string_view key, std::uint64_t value) const {
  contents_->manifest[pointer_to(prefix_, key)] = value;
}

void BundleWriter::flag(std::string_view key, bool value) const {
  contents_->manifest[pointer_to(prefix_, key)] = value;
}

void BundleWriter::text(std::string_view key, std::string_view value) const {
  contents_->manifest[pointer_to(prefix_, key)] = value;
}

void BundleWriter::texts(std::string_view key, const std::vector<std::string>& values) const {
  contents_->manifest[pointer_to(prefix_, key)] = values;
}

void BundleWriter::options(std::span<const Option> options) const {
  for (const Option& option : options) {
    if (option.text().empty()) continue;
    Json& stored = contents_->manifest[pointer_to(prefix_, option.name)];
    std::visit(
        [&](const auto& value) {
          if constexpr (requires { value.text(); }) {
            stored = value.text();
          } else if constexpr (requires { value->has_value(); }) {
            stored = value->value_or(0);
          } else {
            stored = *value;
          }
        },
        option.member);
  }
}

void BundleWriter::matrix(std::string_view key, ConstView values) const {
  contents_->entries.push_back(npy_entry(named(path_of(prefix_, key), values)));
}

void BundleWriter::numbers(std::string_view key, std::span<const double> values) const {
  contents_->entries.push_back(copied_entry(path_of(prefix_, key), std::vector(values.begin(), values.end())));
}

void BundleWriter::indices(std::string_view key, std::span<const size_t> values) const {
  const std::vector<std::int64_t> whole(values.begin(), values.end());
  contents_->entries.push_back(copied_entry(path_of(prefix_, key), whole));
}

void BundleWriter::write(const Path& path) const { write_zip(path, contents_->finished()); }

std::string BundleWriter::bytes() const { return zip_to_bytes(contents_->finished()); }

struct BundleReader::Contents {
  void add_arrays(const ZipReader& zip) {
    Archive& archive = *archives.emplace_back(open_npz(zip));
    for (const Variable& variable : archive.variables()) arrays[variable.name] = {&archive, &variable};
  }

  Json manifest;
  std::list<std::string> merged;  // The bytes of the later archives.
  std::vector<std::unique_ptr<Archive>> archives;
  std::map<std::string, std::pair<Archive*, const Variable*>> arrays;
};

BundleReader::BundleReader(const ZipReader& zip) : contents_(std::make_shared<Contents>()) {
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    require(static_cast<size_t>(depth) <= kMaxNesting, "{} is nested too deeply", kManifest);
    return true;
  };
  contents_->manifest = Json::parse(zip.open(kManifest)->read_all(), shallow, false);
  require(contents_->manifest.is_object(), "{} is not a JSON object", kManifest);
  contents_->add_arrays(zip);
}

bool BundleReader::is_bundle(const ZipReader& zip) { return zip.contains(kManifest); }

BundleReader BundleReader::section(std::string_view name) const {
  BundleReader inner = *this;
  inner.prefix_ = path_of(prefix_, name) + '/';
  return inner;
}

bool BundleReader::has(std::string_view key) const {
  return contents_->manifest.contains(pointer_to(prefix_, key)) || contents_->arrays.contains(path_of(prefix_, key));
}

double BundleReader::number(std::string_view key) const { return value_at<double>(contents_->manifest, prefix_, key); }

std::uint64_t BundleReader::count(std::string_view key, std::uint64_t least, std::uint64_t most) const {
  const auto value = value_at<std::uint64_t>(contents_->manifest, prefix_, key);
  require(value >= least && value <= most, "{}{} is {}, outside {} to {}", prefix_, key, value, least, most);
  return value;
}

bool BundleReader::flag(std::string_view key) const { return value_at<bool>(contents_->manifest, prefix_, key); }

std::string BundleReader::text(std::string_view key) const {
  return value_at<std::string>(contents_->manifest, prefix_, key);
}

std::vector<std::string> BundleReader::texts(std::string_view key) const {
  return value_at<std::vector<std::string>>(contents_->manifest, prefix_, key);
}

void BundleReader::options(std::span<const Option> options) const {
  for (const Option& option : options) {
    if (!has(option.name)) continue;
    std::visit(
        [&]<class Member>(const Member& value) {
          using T = std::remove_pointer_t<Member>;
          if constexpr (requires { value.text(); }) {
            value.parse(value_at<std::string>(contents_->manifest, prefix_, option.name));
          } else if constexpr (requires { value->has_value(); }) {
            *value = value_at<typename T::value_type>(contents_->manifest, prefix_, option.name);
          } else {
            *value = value_at<T>(contents_->manifest, prefix_, option.name);
          }
        },
        option.member);
  }
}

std::vector<std::string> BundleReader::keys() const {
  const Json::json_pointer own = pointer_to(prefix_, "").parent_pointer();
  std::vector<std::string> names;
  if (!contents_->manifest.contains(own)) return names;
  for (const auto& item : contents_->manifest[own].items()) names.push_back(item.key());
  require(std::ranges::none_of(names, [](const std::string& name) { return name.find('~') != std::string::npos; }),
          "{} has a name that is not plain", prefix_);
  return names;
}

void BundleReader::move(std::string_view from, std::string_view to) const try {
  Json& manifest = contents_->manifest;
  if (const Json::json_pointer source = pointer_to(prefix_, from); manifest.contains(source)) {
    Json value = std::move(manifest[source]);
    manifest[source.parent_pointer()].erase(source.back());
    manifest[pointer_to(prefix_, to)] = std::move(value);
  }
  const std::string old_name = path_of(prefix_, from);
  for (const auto& [name, array] : std::exchange(contents_->arrays, {})) {
    const bool moves = name == old_name || name.starts_with(old_name + '/');
    contents_->arrays[moves ? path_of(prefix_, to) + name.substr(old_name.size()) : name] = array;
  }
} catch (const Json::exception&) {
  fail("{}{} is of the wrong type", prefix_, to);
}

void BundleReader::merge(const BundleWriter& added) const {
  const ZipReader zip(std::as_bytes(std::span(contents_->merged.emplace_back(added.bytes()))));
  contents_->manifest.merge_patch(Json::parse(zip.open(kManifest)->read_all()));
  contents_->add_arrays(zip);
}

Array BundleReader::array(std::string_view key, const Shape& shape) const {
  const auto stored = contents_->arrays.find(path_of(prefix_, key));
  require(stored != contents_->arrays.end(), "the array {}{} is missing", prefix_, key);
  const auto [archive, variable] = stored->second;
  const auto fits = [](size_t wanted, size_t found) { return wanted == kAny || wanted == found; };
  require(std::ranges::equal(shape, variable->shape, fits), "the array {}{} has the wrong shape, {}", prefix_, key,
          describe(variable->shape));
  return archive->read(*variable);
}

Matrix BundleReader::matrix(std::string_view key, size_t rows, size_t columns) const {
  Array stored = array(key, {rows, columns});
  const Shape shape = stored.shape;
  Matrix result(shape[0], shape[1], std::move(stored).floats());
  require(!std::isnan(kernels::finite_maximum(result.values())), "the array {}{} is not finite", prefix_, key);
  return result;
}

std::vector<double> BundleReader::numbers(std::string_view key, size_t size) const {
  std::vector<double> values = array(key, {size}).doubles();
  require(std::ranges::all_of(values, [](double value) { return std::isfinite(value); }),
          "the array {}{} is not finite", prefix_, key);
  return values;
}

std::vector<size_t> BundleReader::indices(std::string_view key, size_t size, size_t bound) const {
  std::vector<size_t> result;
  for (const double value : numbers(key, size)) {
    require(value >= 0 && value < static_cast<double>(bound), "the array {}{} has {}, out of range", prefix_, key,
            value);
    result.push_back(static_cast<size_t>(value));
  }
  return result;
}

}  // namespace hrrp
