#pragma once

#include <optional>

#include "reading/stored_rows.h"

namespace hrrp {

/// Reads runs of rows from one array of profiles, with all that goes with them. Its arguments must outlive it.
class PartReader {
 public:
  /// The data tells the chirps of the `encoding`, and may tell its domain. With a `target`, the rows are brought to
  /// that format, or the constructor throws.
  PartReader(Archive& archive, const Path& path, const FilePart& part, const Layout& layout, const ReadOptions& options,
             Encoding encoding, const std::optional<DataFormat>& target);

  const DataFormat& format() const { return format_; }
  Dataset read(size_t begin, size_t end);

 private:
  Array vector_of(const std::string& name, size_t begin, size_t end);
  Labels names_of(const std::string& name, const std::string& for_all, size_t begin, size_t end);
  Labels labels_of(const Array& values, size_t begin, size_t end);
  Labels margin_labels(const Array& values, size_t begin, size_t end);
  void read_scenes(Array values, size_t begin, size_t end, Dataset& piece);
  void read_angles(size_t begin, size_t end, Dataset& piece);
  void add_columns(size_t begin, size_t end, Dataset& piece);
  void add_settings(Dataset& piece) const;
  double cell_m();
  Decoder make_decoder(Encoding encoding, std::optional<DataFormat> target);

  Archive& archive_;
  const Path& path_;
  const FilePart& part_;
  const Layout& layout_;
  const ReadOptions& options_;
  std::map<std::string, std::optional<Array>> whole_;  // Vectors that cannot be read in pieces.
  StoredRows stored_;
  Decoder decoder_;
  DataFormat format_;
  std::vector<TrueTarget> true_targets_;
};

}  // namespace hrrp
