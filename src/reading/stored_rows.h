#pragma once

#include <map>
#include <optional>

#include "reading/layout.h"

namespace hrrp {

/// One array of profiles as it is stored, before any decoding. Its arguments must outlive it.
class StoredRows {
 public:
  /// `target` says how a flat row divides into chirps and channels.
  StoredRows(Archive& archive, const FilePart& part, const Margins& margins, const ReadOptions& options,
             const std::optional<DataFormat>& target);

  /// With a channel for each chirp, and without the margins.
  Geometry geometry() const { return geometry_; }
  size_t chirps() const { return chirps_; }
  Domain domain() const { return domain_; }
  /// Of a transformed sweep whose frequencies are known, or else 0.
  double sweep_cell_m() const { return sweep_cell_m_; }

  /// Rows of the profiles, or of a variable of their shape. A falling sweep is turned round.
  Array read(const std::string& name, size_t begin, size_t end);

 private:
  void check_frequencies();

  Archive& archive_;
  const FilePart& part_;
  Arrangement arrangement_;
  size_t leading_;
  Domain domain_;
  size_t chirps_;
  Geometry geometry_;
  double sweep_cell_m_ = 0;
  bool falls_ = false;
  std::map<std::string, std::optional<Array>> whole_;  // Variables that cannot be read in pieces.
};

}  // namespace hrrp
