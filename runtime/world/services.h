// The table through which compiled code calls the runtime. Each group of services is a file of its own.
#pragma once

#include "runtime/abi/services.h"

namespace gai::runtime {

// Gives all services except those that ask about brains, which the BrainSystem adds.
abi::Services world_services();

void add_value_services(abi::Services& services);
void add_lane_query_services(abi::Services& services);
void add_query_services(abi::Services& services);
void add_graph_services(abi::Services& services);
void add_effect_services(abi::Services& services);
void add_host_services(abi::Services& services);

}  // namespace gai::runtime
