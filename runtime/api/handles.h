// Handles identify members, globals, signals and cell types in the C API. A handle is a hash of a name and of
// the whole shape of its type, so it stays valid across worlds and reloads without any table, and matches
// nothing once the type has changed.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory_resource>
#include <string_view>

#include "runtime/abi/values.h"

namespace gai::api {

// A hash of the names, the order and the types of all fields and cases that the type holds, at any depth.
uint64_t shape_of(const abi::Type& type, std::pmr::memory_resource& memory);

// The same for the parameters and the result of a call, without the parameters' names. `result` may be null.
uint64_t shape_of_call(const abi::Type& parameters, const abi::Type* result,
                       std::pmr::memory_resource& memory);

// Combines names and a shape into a handle, which is never 0.
uint64_t handle_of(std::initializer_list<std::string_view> names, uint64_t shape = 0);

}  // namespace gai::api
