// The machine that code is made for, and how hard the compiler works on it.
#pragma once

#include <string>
#include <string_view>

#include <llvm-c/TargetMachine.h>

#include "compiler/link/owned.h"
#include "compiler/link/triple.h"

namespace gai::link {

// Both tiers compute the same bits.
enum class Tier { Unoptimised, Optimised };

// One thread at a time may use a Target. They are cheap, so make one for each compilation.
class Target {
 public:
  // This very CPU, with all its features.
  static Target host(Tier tier);

  // An empty `triple` is this system. An empty `cpu` is one that runs on any machine a game is likely to
  // meet, and "native" is this CPU. Throws Error, with the valid choices, for what it does not know.
  static Target named(std::string_view triple, std::string_view cpu, Tier tier);

  Tier tier() const { return tier_; }
  const std::string& triple() const { return triple_.text; }
  System system() const { return triple_.system; }
  unsigned pointer_size() const;  // in bytes
  bool has_feature(std::string_view name) const;
  // How many floats it pays to compute at once; 1 on the unoptimised tier.
  unsigned lane_count() const;
  // Whether no x86-64 CPU was named, so that hot loops also get versions for wider vectors than the target's.
  bool has_versions() const { return has_versions_; }
  LLVMTargetMachineRef machine() const { return machine_.get(); }

 private:
  Target(Triple triple, const std::string& cpu, std::string features, Tier tier);

  Triple triple_;
  std::string features_;
  Tier tier_;
  bool has_avx512_ = false;
  bool has_versions_ = false;
  Owned<LLVMTargetMachineRef, LLVMDisposeTargetMachine> machine_;
};

// Registers LLVM's back ends. Any thread may call it, any number of times.
void initialise_llvm();

}  // namespace gai::link
