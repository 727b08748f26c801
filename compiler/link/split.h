// Cuts a module into pieces that are compiled side by side and linked together again.
//
// A root is an optimised function that data or unoptimised code refers to, or that is never inlined. Each
// piece defines some of the roots, with private copies of all that they reach, so that nothing is lost to
// inlining. What is left of the module itself holds the tables and the code that is not worth optimising.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <llvm-c/Types.h>

namespace gai::link {

// Whether it has a body, and that is worth optimising.
bool is_optimised_function(LLVMValueRef function);

class Split {
 public:
  // Makes at most `most_pieces`, and none of a small module. If it makes any, it leaves the rest in `module`.
  Split(LLVMModuleRef module, size_t most_pieces);

  size_t piece_count() const { return roots_.size(); }
  // The piece as a module of `context`, which owns it. Threads may ask at once, each with a context of its
  // own.
  LLVMModuleRef piece(size_t index, LLVMContextRef context) const;

 private:
  std::string bitcode_;
  std::vector<std::vector<std::string>> roots_;  // by piece
};

}  // namespace gai::link
