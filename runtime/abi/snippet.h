// A snippet is host code, such as a line of the REPL, that is compiled apart from the script whose world it
// runs in. Its `Context::services` points to this longer table, which lets the user interrupt it.
#pragma once

#include "runtime/abi/services.h"

namespace gai::abi {

struct SnippetServices {
  Services common;
  const void* interrupted;  // a bool that every loop step reads; while it is set, that is a fault
};

}  // namespace gai::abi
