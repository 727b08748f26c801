// The records in which a world reports prints, events and faults to its host. In each of them, a cell of 0
// stands for the host itself.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/abi/values.h"
#include "runtime/values/names.h"

namespace gai::runtime {

struct Print {
  std::string_view text;  // followed by a NUL
  abi::Ref cell;
  int32_t iteration;
};

// Takes each print as it lands, on the stepping thread.
struct PrintHandler {
  void (*print)(void* user, const Print& print) = nullptr;
  void* user = nullptr;
};

struct Event {
  uint32_t signal;
  const void* arguments;  // as abi::Signal says
  abi::Ref cell;
  int32_t iteration;
};

struct FaultReport {
  abi::Fault fault;  // its site is one of the world's module
  abi::Ref cell;
  CellIdentity identity;  // as the cell was then
  int32_t iteration;
};

// A part of a failed `expect`.
struct NotedValue {
  std::string_view source;
  std::string_view value;
};

// A phrase in lower case, such as "division by zero".
const char* describe(abi::Problem problem);

}  // namespace gai::runtime
