// A handle is a hash of a name and of its type's whole shape. No table has to outlive a module for a handle
// to stay good, and one whose type has changed simply matches nothing.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory_resource>
#include <string_view>

#include "runtime/abi/values.h"

namespace gai::api {

// Covers the names, the order and the types of all fields and cases that can be reached.
uint64_t shape_of(const abi::Type& type, std::pmr::memory_resource& memory);

// The same for the parameters and the result of a call, without the parameters' names. `result` may be null.
uint64_t shape_of_call(const abi::Type& parameters, const abi::Type* result,
                       std::pmr::memory_resource& memory);

// Never 0.
uint64_t handle_of(std::initializer_list<std::string_view> names, uint64_t shape = 0);

}  // namespace gai::api
