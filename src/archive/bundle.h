// A zip of manifest.json and .npy arrays. A key such as "network/steps" is a path in the manifest or an array's name.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "archive/array.h"
#include "archive/zip.h"
#include "core/options.h"

namespace hrrp {

/// Copies write to the same bundle.
class BundleWriter {
 public:
  BundleWriter();

  /// A writer whose keys go under `name`.
  BundleWriter section(std::string_view name) const;

  void number(std::string_view key, double value) const;
  void count(std::string_view key, std::uint64_t value) const;
  void flag(std::string_view key, bool value) const;
  void text(std::string_view key, std::string_view value) const;
  void texts(std::string_view key, const std::vector<std::string>& values) const;
  /// Those that are set, each under its name.
  void options(std::span<const Option> options) const;
  /// Not copied: the values must live until the bundle is written.
  void matrix(std::string_view key, ConstView values) const;
  void numbers(std::string_view key, std::span<const double> values) const;
  void indices(std::string_view key, std::span<const size_t> values) const;

  void write(const Path& path) const;
  std::string bytes() const;

 private:
  struct Contents;
  std::shared_ptr<Contents> contents_;
  std::string prefix_;
};

/// Every getter throws if the key is missing, or its value has the wrong type or size or is not finite.
class BundleReader {
 public:
  static constexpr size_t kAny = static_cast<size_t>(-1);

  explicit BundleReader(const ZipReader& zip);
  static bool is_bundle(const ZipReader& zip);

  BundleReader section(std::string_view name) const;

  bool has(std::string_view key) const;
  double number(std::string_view key) const;
  std::uint64_t count(std::string_view key, std::uint64_t least = 0, std::uint64_t most = kAny) const;
  bool flag(std::string_view key) const;
  std::string text(std::string_view key) const;
  std::vector<std::string> texts(std::string_view key) const;
  /// Sets those that are there.
  void options(std::span<const Option> options) const;
  /// The names in a section of the manifest.
  std::vector<std::string> keys() const;
  Matrix matrix(std::string_view key, size_t rows, size_t columns) const;
  std::vector<double> numbers(std::string_view key, size_t size = kAny) const;
  /// Each is below `bound`.
  std::vector<size_t> indices(std::string_view key, size_t size, size_t bound) const;

  /// These change the bundle in memory, for all its readers. The first renames a value, an array or a section, if it is
  /// there. The second adds keys, which count from the top.
  void move(std::string_view from, std::string_view to) const;
  void merge(const BundleWriter& added) const;

 private:
  struct Contents;
  Array array(std::string_view key, const Shape& shape) const;

  std::shared_ptr<Contents> contents_;
  std::string prefix_;
};

}  // namespace hrrp
