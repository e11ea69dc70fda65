#pragma once

#include "core/random.h"
#include "separation/scene.h"

namespace hrrp {

/// Adds what is left of clutter once a scene is divided by its floor: a patch or a few spikes that the floor did not
/// follow, and a heavy tail. Its mean power in the patch is up to `loudest_db` over the floor.
void add_clutter(double loudest_db, Random& random, Scene& scene);

}  // namespace hrrp
