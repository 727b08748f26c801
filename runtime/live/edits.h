// A viewer's changes to the world. They go through the C API, so they are checked and enter a replay as the
// game's own do. Each refuses with a message for the viewer.
#pragma once

#include <string_view>

#include "runtime/api/world.h"

namespace gai::live {

// Runs code that uses the world's insides, as the body of one call of the C API.
template <typename Body>
void within_call(gai_world& world, const Body& body) {
  if (api::with_started_world(&world, body) != GAI_OK) throw api::Refusal{world.error};
}

// Without a cell, `name` is a global.
void set_variable(gai_world& world, std::string_view cell, std::string_view name, std::string_view value);
// `arguments` has no parentheses round it.
void send_signal(gai_world& world, std::string_view cell, std::string_view name, std::string_view arguments);

}  // namespace gai::live
