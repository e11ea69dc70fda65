#pragma once

#include <functional>
#include <vector>

#include "reading/layout.h"

namespace hrrp {

/// Reads files as one data set, whole or in pieces.
class DatasetReader {
 public:
  /// Works out the layout, and says so unless it is the usual one.
  DatasetReader(std::vector<Source> sources, ReadOptions options, Monitor& monitor);
  DatasetReader(const DatasetReader&) = delete;
  DatasetReader& operator=(const DatasetReader&) = delete;

  const Layout& layout() const { return layout_; }

  /// Gives the rows in order, a few megabytes at a time. Throws if there are none.
  void for_each_piece(std::string_view task, const std::function<void(Dataset&)>& consume);
  Dataset read_all();

 private:
  Encoding wanted_encoding();

  std::vector<Source> sources_;
  ReadOptions options_;
  Monitor& monitor_;
  OpenSource open_;
  Layout layout_;
};

}  // namespace hrrp
