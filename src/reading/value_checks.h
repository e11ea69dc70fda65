// Arrays whose values could mean two things. These throw, and name the option that decides.
#pragma once

#include "reading/layout.h"

namespace hrrp {

/// For whole numbers beside a scale_factor or an add_offset.
void require_unpacked(OpenSource& sources, const FilePart& part, const ReadOptions& options);

/// For columns that may be the parts of complex values, or their frequencies.
void require_whole_values(OpenSource& sources, const FilePart& part, const ReadOptions& options);

}  // namespace hrrp
