// Snippets that were compiled alone run with a longer table of services, at `Context::services`.
#pragma once

#include "runtime/abi/services.h"

namespace gai::abi {

struct SnippetServices {
  Services common;
  const void* interrupted;  // a bool that every loop step reads; while it is set, that is a fault
};

}  // namespace gai::abi
