// LLVM ends the process on some CPUs that it cannot serve, and its C API cannot be asked which. So names from
// outside are checked against lists here first.
#include "compiler/link/target.h"

#include <algorithm>
#include <mutex>
#include <span>
#include <utility>

#include <llvm-c/Target.h>

#include "compiler/link/error.h"

namespace gai::link {
namespace {

using Names = std::span<const std::string_view>;

// The first CPU of each list is the default. x86-64-v2 is the oldest that rounds floats without libm.
constexpr std::string_view kX86Cpus[] = {
    "x86-64-v2", "x86-64",  "x86-64-v3",      "x86-64-v4",      "nehalem",   "sandybridge",
    "haswell",   "skylake", "skylake-avx512", "icelake-client", "alderlake", "sapphirerapids",
    "btver2",    "znver1",  "znver2",         "znver3",         "znver4",    "znver5"};
// Those with AVX-512 that is worth using. The first CPUs that had it lowered their clock for it, and lack
// VBMI2.
constexpr std::string_view kAvx512Cpus[] = {"x86-64-v4", "icelake-client", "sapphirerapids", "znver4",
                                            "znver5"};
constexpr std::string_view kArmCpus[] = {"generic",     "cortex-a53",  "cortex-a55",  "cortex-a57",
                                         "cortex-a72",  "cortex-a76",  "cortex-a78",  "cortex-x1",
                                         "neoverse-n1", "neoverse-v1", "neoverse-v2", "apple-a12",
                                         "apple-a14",   "apple-m1",    "apple-m2",    "apple-m3"};
constexpr std::string_view kWasmCpus[] = {"generic"};
// Every browser with SIMD has these. Atomics let the object link into a threaded game, and work in any other.
constexpr const char* kWasmFeatures = "+simd128,+nontrapping-fptoint,+bulk-memory,+atomics";

Names cpus_of(Architecture architecture) {
  if (architecture == Architecture::Wasm) return kWasmCpus;
  return architecture == Architecture::X86 ? Names(kX86Cpus) : Names(kArmCpus);
}

}  // namespace

void initialise_llvm() {
  static std::once_flag once;
  std::call_once(once, [] {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
  });
}

Target Target::host(Tier tier) { return named("", "native", tier); }

Target Target::named(std::string_view triple, std::string_view cpu, Tier tier) {
  Triple system = Triple::parse(triple);
  if (cpu == "native") {
    if (system.architecture != Triple::parse("").architecture) {
      throw Error("the CPU 'native' is this machine's, which cannot run code for " + system.text);
    }
    Target target(std::move(system), take_message(LLVMGetHostCPUName()),
                  take_message(LLVMGetHostCPUFeatures()), tier);
    target.has_avx512_ = target.has_feature("avx512vbmi2");
    return target;
  }
  const Names cpus = cpus_of(system.architecture);
  const bool has_versions =
      cpu.empty() && system.architecture == Architecture::X86 && tier == Tier::Optimised;
  if (cpu.empty()) cpu = cpus.front();
  require_one_of(cpus, cpu, "CPU");
  const char* features = system.architecture == Architecture::Wasm ? kWasmFeatures : "";
  Target target(std::move(system), std::string(cpu), features, tier);
  target.has_avx512_ = std::ranges::find(kAvx512Cpus, cpu) != std::end(kAvx512Cpus);
  target.has_versions_ = has_versions;
  return target;
}

Target::Target(Triple triple, const std::string& cpu, std::string features, Tier tier)
    : triple_(std::move(triple)), features_(std::move(features)), tier_(tier) {
  initialise_llvm();
  LLVMTargetRef back_end = nullptr;
  if (LLVMGetTargetFromTriple(triple_.text.c_str(), &back_end, /*ErrorMessage=*/nullptr)) {
    throw Error("this build of GAI cannot make code for " + triple_.text);
  }
  // Without optimisation LLVM also picks its fast instruction selector and register allocator.
  const LLVMCodeGenOptLevel level = tier == Tier::Optimised ? LLVMCodeGenLevelLess : LLVMCodeGenLevelNone;
  machine_.reset(LLVMCreateTargetMachine(back_end, triple_.text.c_str(), cpu.c_str(), features_.c_str(),
                                         level, LLVMRelocPIC, LLVMCodeModelSmall));
}

unsigned Target::pointer_size() const {
  const Owned<LLVMTargetDataRef, LLVMDisposeTargetData> layout(LLVMCreateTargetDataLayout(machine()));
  return LLVMPointerSize(layout.get());
}

unsigned Target::lane_count() const {
  if (tier_ == Tier::Unoptimised) return 1;
  return has_avx512_ ? 16 : 8;
}

bool Target::has_feature(std::string_view name) const {
  return (features_ + ",").find("+" + std::string(name) + ",") != std::string::npos;
}

}  // namespace gai::link
