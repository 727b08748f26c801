// The records in which the brains report to the host: the events of extern actions, and the lines of the log.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/abi/brain.h"

namespace gai::runtime {

// An extern action that the host has taken over starts, or ends without the host's answer.
struct ActionEvent {
  const abi::Action* action;
  const void* arguments;  // as `action->parameters` says; null for a cancel
  abi::Ref cell;
  uint64_t token;
  int32_t iteration;
  const void* bindings = nullptr;  // of a start, as `action->bindings` says
};

enum class LogChannel : uint32_t { Brain = 1, Planner = 2 };

struct LogLine {
  std::string_view text;  // followed by a NUL
  LogChannel channel;
  abi::Ref cell;
  int32_t iteration;
};

// Takes the lines of each iteration in spawn order, on the stepping thread.
struct LogHandler {
  uint32_t channels = 0;
  void (*log)(void* user, const LogLine& line) = nullptr;
  void* user = nullptr;
};

}  // namespace gai::runtime
