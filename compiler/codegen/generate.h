// The stage's entry point: the IR becomes an LLVM module that exports one abi::Module. This is a plain
// translation. Every choice was made in lowering, and stands in the IR or in the plan.
#pragma once

#include <string>

#include "compiler/codegen/llvm/builder.h"
#include "compiler/lower/code.h"
#include "compiler/source/sources.h"

namespace gai::codegen {

struct Options {
  std::string symbol;  // of the table
  // How many cells the functions in lanes run side by side. 1 for code that will not be optimised, which has
  // none.
  unsigned lane_count = 1;
  bool has_versions = false;  // see versions.h
  bool has_hints = true;      // names for people to read, and metadata for the optimiser
};

// Throws lower::TooLarge.
Unit generate(const lower::Code& code, const source::Sources& sources, const Options& options);

}  // namespace gai::codegen
