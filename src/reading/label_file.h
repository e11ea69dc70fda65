#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/output_file.h"
#include "data/dataset.h"

namespace hrrp {

/// Labels in a file of their own: a list with one for each row, or a table that names each file and its class.
class LabelFile {
 public:
  explicit LabelFile(const Path& path);

  LabelType type() const { return type_; }
  /// The numbers of rows that it could be for, with a header or without.
  std::vector<size_t> row_counts() const;
  /// The labels of each of these files, which have so many rows. Throws if they do not fit.
  std::vector<std::vector<std::string>> labels_for(std::span<const Path> files, std::span<const size_t> rows) const;

 private:
  using Texts = std::vector<std::string>;

  void read_arrays();
  void read_table();
  std::optional<size_t> column_of_files(std::span<const Path> files) const;
  size_t column_of_labels(std::optional<size_t> of_files) const;

  Path path_;
  LabelType type_ = LabelType::inferred;
  bool is_table_ = false;
  std::vector<Texts> columns_;  // With any header.
};

}  // namespace hrrp
