#pragma once

#include <optional>

#include "reading/layout.h"

namespace hrrp {

/// Reads runs of rows from one array of profiles, with all that goes with them. Its arguments must outlive it.
class PartReader {
 public:
  /// With a `target`, the rows are brought to that format, or the constructor throws.
  PartReader(Archive& archive, const Path& path, const FilePart& part, const Layout& layout, const ReadOptions& options,
             const std::optional<DataFormat>& target);

  DataFormat format() const;
  Dataset read(size_t begin, size_t end);

 private:
  Array values_of(const std::string& name, size_t begin, size_t end);
  Column column_of(const std::string& name, size_t begin, size_t end);
  Labels names_of(const std::string& name, const std::string& for_all, size_t begin, size_t end);
  Labels margin_labels(const Array& values, size_t begin) const;
  Matrix complex_cells(Array values) const;
  void read_monopulse(Array values, size_t begin, size_t end, Dataset& piece);
  void add_columns(size_t begin, size_t end, Dataset& piece);
  double cell_m();
  Decoder make_decoder(const std::optional<DataFormat>& target);

  Archive& archive_;
  const Path& path_;
  const FilePart& part_;
  const Layout& layout_;
  const ReadOptions& options_;
  Arrangement arrangement_;
  Encoding encoding_;
  Decoder decoder_;
  std::map<std::string, std::optional<Array>> whole_;  // Variables that cannot be read in pieces.
  std::vector<TrueTarget> true_targets_;
};

}  // namespace hrrp
