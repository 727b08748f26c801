// The stage's entry point: a lowered program becomes an LLVM module that exports one abi::Module.
#pragma once

#include <stdexcept>
#include <string>

#include "compiler/codegen/ir.h"
#include "compiler/lower/lower.h"
#include "compiler/source/sources.h"

namespace gai::codegen {

enum class Contents : uint8_t {
  Everything,
  // Only the snippets and what they reach, without a schema. They run on a world of the same script, with
  // abi::SnippetServices, and must not be optimised.
  SnippetsOnly,
};

struct Options {
  std::string symbol;  // of the table
  Contents contents = Contents::Everything;
  // How many cells a kernel runs side by side. 1 for code that will not be optimised, which gains nothing
  // from that.
  unsigned lane_count = 1;
};

// Operations on numbers, in all the versions that code is written in. LLVM needs some KB of memory for each.
inline constexpr size_t kMostCode = 1'000'000;

class TooLarge : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

Unit generate(const lower::Plan& plan, const source::Sources& sources, const Options& options);

}  // namespace gai::codegen
