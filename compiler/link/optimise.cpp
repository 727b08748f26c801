#include "compiler/link/optimise.h"

#include <string_view>

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "compiler/link/error.h"

namespace gai::link {
namespace {

// Release builds of LLVM assume valid IR, and would crash or miscompile rather than say so.
void verify(LLVMModuleRef module) {
  char* message = nullptr;
  const bool broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
  const std::string details = take_message(message);
  if (broken) throw Error("internal error: the compiler generated invalid code\n" + details);
}

void hide(LLVMValueRef global) {
  if (!LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage) {
    LLVMSetLinkage(global, LLVMInternalLinkage);
  }
}

void export_only(LLVMModuleRef module, const Target& target, const std::string& name) {
  LLVMValueRef exported = LLVMGetNamedGlobal(module, name.c_str());
  if (exported == nullptr || LLVMIsDeclaration(exported)) {
    throw Error("internal error: the generated code does not define '" + name + "'");
  }
  for (LLVMValueRef f = LLVMGetFirstFunction(module); f != nullptr; f = LLVMGetNextFunction(f)) hide(f);
  for (LLVMValueRef g = LLVMGetFirstGlobal(module); g != nullptr; g = LLVMGetNextGlobal(g)) hide(g);
  LLVMSetLinkage(exported, LLVMExternalLinkage);
  if (target.system() == System::Windows) LLVMSetDLLStorageClass(exported, LLVMDLLExportStorageClass);
}

void adapt(LLVMModuleRef module, const Target& target) {
  const Owned<LLVMTargetDataRef, LLVMDisposeTargetData> layout(LLVMCreateTargetDataLayout(target.machine()));
  LLVMSetTarget(module, target.triple().c_str());
  LLVMSetModuleDataLayout(module, layout.get());
}

// No exception passes through a script, but crash reporters and profilers walk its frames, from any
// instruction.
void add_unwind_tables(LLVMModuleRef module) {
  constexpr std::string_view kName = "uwtable";
  constexpr uint64_t kAsynchronous = 2;
  LLVMAttributeRef attribute =
      LLVMCreateEnumAttribute(LLVMGetModuleContext(module),
                              LLVMGetEnumAttributeKindForName(kName.data(), kName.size()), kAsynchronous);
  for (LLVMValueRef f = LLVMGetFirstFunction(module); f != nullptr; f = LLVMGetNextFunction(f)) {
    if (!LLVMIsDeclaration(f)) LLVMAddAttributeAtIndex(f, LLVMAttributeFunctionIndex, attribute);
  }
}

// A short pipeline in place of LLVM's -O2. Generated code has only simple redundancies, and kernels are
// vectorised already, so the expensive passes run once, after all inlining. The code is as fast as with -O2,
// and compiles far sooner.
constexpr const char* kOptimisingPasses =
    "globaldce,function(sroa,early-cse,simplifycfg),"
    "cgscc(inline,function-attrs,function(sroa,early-cse,simplifycfg)),elim-avail-extern,globaldce,"
    "function(jump-threading,loop-mssa(loop-rotate,licm),early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "dse,adce,simplifycfg<bonus-inst-threshold=4>,slp-vectorizer,loop-unroll<O2;no-runtime;no-partial>),"
    "globaldce";

}  // namespace

void prepare(LLVMModuleRef module, const Target& target, const std::string& exported) {
  adapt(module, target);
  export_only(module, target, exported);
  add_unwind_tables(module);
  verify(module);
}

void run_passes(LLVMModuleRef module, const Target& target) {
  const Owned<LLVMPassBuilderOptionsRef, LLVMDisposePassBuilderOptions> options(
      LLVMCreatePassBuilderOptions());
  const char* passes = target.tier() == Tier::Optimised ? kOptimisingPasses : "elim-avail-extern,globaldce";
  if (LLVMErrorRef error = LLVMRunPasses(module, passes, target.machine(), options.get())) {
    throw Error("internal error: the optimiser did not run: " + take_message(error));
  }
}

void optimise(LLVMModuleRef module, const Target& target, const std::string& exported) {
  prepare(module, target, exported);
  run_passes(module, target);
}

}  // namespace gai::link
