#include "compiler/link/modules.h"

#include <algorithm>
#include <thread>

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>

#include "compiler/link/error.h"
#include "compiler/link/llvm_errors.h"
#include "compiler/link/owned.h"

namespace gai::link {
namespace {

using OwnedBuffer = Owned<LLVMMemoryBufferRef, LLVMDisposeMemoryBuffer>;

}  // namespace

std::string name_of(LLVMValueRef value) {
  size_t length = 0;
  const char* name = LLVMGetValueName2(value, &length);
  return {name, length};
}

std::vector<LLVMValueRef> functions_of(LLVMModuleRef module) {
  std::vector<LLVMValueRef> functions;
  for (LLVMValueRef f = LLVMGetFirstFunction(module); f != nullptr; f = LLVMGetNextFunction(f))
    functions.push_back(f);
  return functions;
}

LLVMValueRef declare_in(LLVMModuleRef module, LLVMValueRef function) {
  const std::string name = name_of(function);
  LLVMValueRef known = LLVMGetNamedFunction(module, name.c_str());
  return known != nullptr ? known : LLVMAddFunction(module, name.c_str(), LLVMGlobalGetValueType(function));
}

std::string to_bitcode(LLVMModuleRef module) {
  const OwnedBuffer written(LLVMWriteBitcodeToMemoryBuffer(module));
  return {LLVMGetBufferStart(written.get()), LLVMGetBufferSize(written.get())};
}

LLVMModuleRef read_bitcode(const std::string& bitcode, LLVMContextRef context, BitcodeBodies bodies) {
  const ErrorCapture errors(context);
  LLVMContextSetDiscardValueNames(context, 1);
  OwnedBuffer buffer(LLVMCreateMemoryBufferWithMemoryRange(bitcode.data(), bitcode.size(), "piece", 0));
  LLVMModuleRef module = nullptr;
  // A module that reads its functions on demand takes over its buffer.
  const LLVMBool has_failed = bodies == BitcodeBodies::OnDemand
                                  ? LLVMGetBitcodeModuleInContext2(context, buffer.release(), &module)
                                  : LLVMParseBitcodeInContext2(context, buffer.get(), &module);
  if (has_failed != 0)
    throw Error("internal error: the compiler cannot read its own code: " + errors.first_error());
  return module;
}

size_t compiler_threads() {
  constexpr unsigned kMostThreads = 4;  // a game may be running
  return std::clamp(std::thread::hardware_concurrency(), 1U, kMostThreads);
}

}  // namespace gai::link
