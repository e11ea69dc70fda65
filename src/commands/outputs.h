// What a command may replace, and under which names it may write.
#pragma once

#include "core/output_file.h"

namespace hrrp::commands {

/// Unless forced, keeps every file that could be a recording: all but the program's own of this kind, and those that
/// are plainly a model, a page, a figure or a table of predictions.
OutputRule sparing_recordings(OutputKind kind, bool force);

/// Throws if the extension is that of a well-known format other than the `allowed` ones. `content` is "a model" or the
/// like.
void require_extension(const Path& path, std::string_view content, std::initializer_list<std::string_view> allowed);

}  // namespace hrrp::commands
