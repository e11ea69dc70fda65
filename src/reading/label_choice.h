// Where the labels come from, when no variable has been named for them.
#pragma once

#include "reading/layout.h"

namespace hrrp {

/// Labels the parts by the names of their files or folders. `source` is filename, folder or folder:2. Returns the words
/// for it.
std::string label_by_path(std::string_view source, OpenSource& sources, const ReadOptions& options, Layout& layout);

/// Takes the paths or a variable for the labels, if only one of those could be them. If several could, it throws where
/// labels are needed, and else warns. Returns the words for labels from paths.
std::string infer_labels(OpenSource& sources, const ReadOptions& options, Monitor& monitor, Layout& layout);

}  // namespace hrrp
