#pragma once

#include "core/matrix.h"

namespace hrrp {

/// van der Maaten and Hinton's t-SNE at perplexity 30, started from the principal axes. Returns rows x 2.
/// The repulsion is exact, and so quadratic: it suits a few thousand rows.
Matrix tsne(ConstView rows);

}  // namespace hrrp
