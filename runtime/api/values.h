// Validation of what the host passes in. Compiled code indexes tables with the strings, enum cases and cells
// that it holds and checks none of them, so each value from the host is checked before it enters a world.
#pragma once

#include <cstddef>

#include "runtime/api/world.h"

namespace gai::api {

// Refuses unless the host's variable for `name` has the type's kind and size.
void expect_layout(const char* name, const gai_type& type, gai_kind kind, size_t size);

// Refuses a value that is not valid. Otherwise brings it to the form that compiled code relies on, such as
// zeros in an absent optional. It changes nothing that the value points at, and any thread may call it.
void validate_host_value(gai_world& world, const abi::Type& type, void* value);

void expect_cell(const gai_world& world, gai_cell cell);
void expect_writable(const Place& place);

// Refuses unless the type has that member.
const Place& member_of(const Catalogue& catalogue, uint32_t cell_type, gai_member member);
// For a handle that matches nothing in the script.
[[noreturn]] void refuse_handle(const char* what);

}  // namespace gai::api
