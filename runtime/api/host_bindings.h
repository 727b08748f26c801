// What a host has taken over from the script: extern fns and extern actions. Each binding keeps the signature
// that the host knows, so that a reload can tell whether the new script still fits the host.
#pragma once

#include <memory_resource>
#include <string>
#include <vector>

#include "gai/bindings.h"
#include "runtime/api/catalogue.h"

namespace gai::api {

struct ExternBinding {
  std::pmr::string name;
  std::pmr::string signature;
  gai_extern_fn* function;
  void* user;
  bool stepping_thread_only;
};

struct ActionBinding {
  std::pmr::string name;
  // Several cell types may each have an action of the name. Their signatures then have `|` between them.
  std::pmr::string signatures;
};

class HostBindings {
 public:
  explicit HostBindings(std::pmr::memory_resource& memory)
      : memory_(memory), externs_(&memory), actions_(&memory) {}

  // These refuse a name that the script lacks, and a signature that is not the script's.
  void set_extern(const Catalogue& script, const gai_extern& binding);
  void add_action(const Catalogue& script, const char* name, const char* signature);
  void remove_action(const Catalogue& script, const char* name);

  // Null if the host has not bound it.
  const ExternBinding* find(const abi::Extern& declared) const;
  const std::pmr::vector<ExternBinding>& externs() const { return externs_; }
  const std::pmr::vector<ActionBinding>& actions() const { return actions_; }

  // Refuses a script in which a binding would be lost, and the script's stand-in would take over unnoticed.
  // Refuses too if parameters have changed places, which a signature does not show where their types are
  // equal.
  void expect_kept_by(const Catalogue& present, const Catalogue& script) const;

 private:
  std::pmr::memory_resource& memory_;
  std::pmr::vector<ExternBinding> externs_;
  std::pmr::vector<ActionBinding> actions_;
};

}  // namespace gai::api
