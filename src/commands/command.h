#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "core/monitor.h"
#include "core/output_file.h"
#include "data/selection.h"
#include "model/model.h"
#include "reading/reader.h"

// What the commands share. Each is a struct of its options, with a `run`.

namespace hrrp::commands {

struct Console {
  Monitor& monitor;
  std::function<void(std::string_view)> print;  ///< For results.
  bool force = false;                           ///< Whether to replace or write what would be refused.
  std::string command;                          ///< The command line that repeats this run, if it came from one.
};

/// Files of data, and how to read them.
struct DataFiles {
  std::vector<Path> paths;
  ReadOptions options;
  ClassChoice classes;
  std::vector<Source> in_memory;  ///< Read after the paths.

  std::unique_ptr<DatasetReader> open(Monitor& monitor) const;
  /// Read as the model's own data was. --known and --unknown must agree with its classes.
  DataFiles for_model(const TrainedModel& model) const;
  /// With labels. The angles are read only if a recipe could use them.
  Dataset read_labelled(Monitor& monitor) const;
  /// Only the rows of the chosen classes.
  Dataset read_chosen(Monitor& monitor) const;
  /// The same, with the ends of the files kept as groups, so that a dwell cannot run across them.
  Dataset read_as_one(Monitor& monitor) const;

  /// Throws if `output` cannot be written, or is one of these files or of `others`.
  void require_apart(const Path& output, const std::vector<Path>& others = {}) const;
};

}  // namespace hrrp::commands
