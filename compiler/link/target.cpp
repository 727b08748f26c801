// LLVM ends the process on some triples and CPUs that it cannot serve, and its C API cannot be asked which.
// So names from outside are checked against lists here first.
#include "compiler/link/target.h"

#include <algorithm>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include <llvm-c/Target.h>

#include "compiler/link/error.h"

namespace gai::link {
namespace {

using Names = std::span<const std::string_view>;

// The first CPU of each list is the default. x86-64-v2 is the oldest that rounds floats without libm.
constexpr std::string_view kX86Cpus[] = {
    "x86-64-v2", "x86-64",  "x86-64-v3",      "x86-64-v4",      "nehalem",   "sandybridge",
    "haswell",   "skylake", "skylake-avx512", "icelake-client", "alderlake", "sapphirerapids",
    "btver2",    "znver1",  "znver2",         "znver3",         "znver4"};
constexpr std::string_view kArmCpus[] = {"generic",     "cortex-a53",  "cortex-a55",  "cortex-a57",
                                         "cortex-a72",  "cortex-a76",  "cortex-a78",  "cortex-x1",
                                         "neoverse-n1", "neoverse-v1", "neoverse-v2", "apple-a12",
                                         "apple-a14",   "apple-m1",    "apple-m2",    "apple-m3"};
constexpr std::string_view kArchitectures[] = {"x86_64", "aarch64", "arm64"};
constexpr std::string_view kSystems[] = {"linux", "windows", "macos", "macosx", "darwin", "ios", "freebsd"};
constexpr std::string_view kEnvironments[] = {"gnu", "musl", "android", "msvc", "simulator"};

void require_one_of(Names names, std::string_view name, std::string_view kind) {
  if (std::find(names.begin(), names.end(), name) != names.end()) return;
  std::string message = "unknown " + std::string(kind) + " '" + std::string(name) + "'; the choices are";
  for (const std::string_view choice : names) {
    message += (choice == names.front() ? " " : ", ") + std::string(choice);
  }
  throw Error(message);
}

std::string_view without_version(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789.") + 1);
}

std::vector<std::string_view> triple_parts(std::string_view triple) {
  std::vector<std::string_view> parts;
  for (size_t dash = 0; dash != std::string_view::npos; triple.remove_prefix(dash + 1)) {
    dash = triple.find('-');
    parts.push_back(triple.substr(0, dash));
  }
  return parts;
}

std::string checked_triple(std::string_view given) {
  std::string triple = take_message(LLVMNormalizeTargetTriple(std::string(given).c_str()));
  const std::vector<std::string_view> parts = triple_parts(triple);
  if (parts.size() < 3 || parts.size() > 4) {
    throw Error(
        "'" + std::string(given) +
        "' is not a target; write one like x86_64-linux-gnu, x86_64-windows-msvc or arm64-apple-macos");
  }
  require_one_of(kArchitectures, parts[0], "architecture");
  require_one_of(kSystems, without_version(parts[2]), "system");
  if (parts.size() == 4) require_one_of(kEnvironments, without_version(parts[3]), "environment");
  return triple;
}

std::string host_triple() { return take_message(LLVMGetDefaultTargetTriple()); }

bool is_x86(std::string_view triple) { return triple.starts_with("x86_64"); }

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
  std::string full_triple = triple.empty() ? host_triple() : checked_triple(triple);
  if (cpu == "native") {
    if (is_x86(full_triple) != is_x86(host_triple())) {
      throw Error("the CPU 'native' is this machine's, which cannot run code for " + full_triple);
    }
    return {std::move(full_triple), take_message(LLVMGetHostCPUName()),
            take_message(LLVMGetHostCPUFeatures()), tier};
  }
  const Names cpus = is_x86(full_triple) ? Names(kX86Cpus) : Names(kArmCpus);
  if (cpu.empty()) cpu = cpus.front();
  require_one_of(cpus, cpu, "CPU");
  return {std::move(full_triple), std::string(cpu), "", tier};
}

Target::Target(std::string triple, const std::string& cpu, std::string features, Tier tier)
    : triple_(std::move(triple)), features_(std::move(features)), tier_(tier) {
  initialise_llvm();
  LLVMTargetRef back_end = nullptr;
  if (LLVMGetTargetFromTriple(triple_.c_str(), &back_end, /*ErrorMessage=*/nullptr)) {
    throw Error("this build of GAI cannot make code for " + triple_);
  }
  // Without optimisation LLVM also picks its fast instruction selector and register allocator.
  const LLVMCodeGenOptLevel level = tier == Tier::Optimised ? LLVMCodeGenLevelLess : LLVMCodeGenLevelNone;
  machine_.reset(LLVMCreateTargetMachine(back_end, triple_.c_str(), cpu.c_str(), features_.c_str(), level,
                                         LLVMRelocPIC, LLVMCodeModelSmall));
}

bool Target::is_windows() const { return triple_parts(triple_)[2].starts_with("windows"); }

unsigned Target::pointer_size() const {
  const Owned<LLVMTargetDataRef, LLVMDisposeTargetData> layout(LLVMCreateTargetDataLayout(machine()));
  return LLVMPointerSize(layout.get());
}

// The first CPUs with 512-bit vectors lowered their clock to use them. Those lack VBMI2.
unsigned Target::lane_count() const {
  if (tier_ == Tier::Unoptimised) return 1;
  return has_feature("avx512vbmi2") ? 16 : 8;
}

bool Target::has_feature(std::string_view name) const {
  return (features_ + ",").find("+" + std::string(name) + ",") != std::string::npos;
}

}  // namespace gai::link
