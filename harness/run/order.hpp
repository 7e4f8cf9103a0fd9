// The order in which a run starts its cases. It reports them in the selection's order all the same.
#pragma once

#include <vector>

#include "model/corpus.hpp"

namespace misfire {

// Indices into `selection`. Cases that fault take turns, so several in a row would leave the other jobs idle.
std::vector<size_t> with_faults_spread(const Selection& selection);

}  // namespace misfire
