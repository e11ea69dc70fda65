#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/monitor.h"
#include "reading/arrangement.h"
#include "reading/margins.h"
#include "reading/read_options.h"

namespace hrrp {

/// Opens sources on demand, and keeps the latest one open.
class OpenSource {
 public:
  explicit OpenSource(std::span<const Source> sources) : sources_(sources) {}

  const Path& path(size_t source) const { return sources_[source].path; }
  size_t count() const { return sources_.size(); }
  std::vector<Path> paths() const;
  Archive& operator[](size_t source);

 private:
  std::span<const Source> sources_;
  size_t open_ = 0;
  std::unique_ptr<Archive> archive_;
};

/// One array of profiles in one file, and what goes with it. Variables are given by name, and are empty if absent.
struct FilePart {
  size_t source = 0;
  std::vector<Variable> variables;
  Variable profiles;
  std::string axes;
  bool has_named_axes = false;  ///< By --axes or by a model, and not inferred.
  size_t first_row = 0;         ///< 1 where the first row is the range axis.
  std::string diff;
  std::string angle;
  std::string labels;
  std::string groups;
  std::string label;                    ///< Of all its rows.
  std::vector<std::string> row_labels;  ///< From a file of labels.
  std::string group;
  std::string decoded_with;                    ///< The text of the encoding that its values have been through, if any.
  std::map<std::string, std::string> columns;  ///< From a column's name to its variable, of one value or one a row.

  Arrangement arrangement() const { return {profiles.shape, axes}; }
  bool has_angles() const { return !diff.empty() || !angle.empty(); }
  size_t rows() const { return arrangement().rows() - first_row; }
};

/// How a list of files is read as one data set. Where one reading is plain it is taken, and where several are
/// possible the constructor throws, naming them and the option that decides.
struct Layout {
  Layout(OpenSource& sources, const ReadOptions& options, Monitor& monitor);

  std::vector<FilePart> parts;
  Margins margins;
  bool labels_in_margin = false;
  LabelType label_type = LabelType::inferred;
  std::string description;  ///< In a sentence.
  bool is_usual = false;    ///< Whether only the standard names were used, so that nothing was inferred.

  size_t rows() const;
};

}  // namespace hrrp
