// The machine code that `gai run` and `gai test` make worlds of.
#pragma once

#include <memory>
#include <optional>

#include "compiler/driver/tiers.h"
#include "gai/jit.hpp"
#include "tools/options.h"

namespace gai::tools {

// It must outlive its worlds.
class ScriptCode {
 public:
  // Without `-O` the code starts unoptimised, and worlds change tier as they run.
  ScriptCode(const std::shared_ptr<Program>& program, const WorldOptions& options);

  gai_module* module() const { return tiers_ ? tiers_->module() : module_->get(); }
  // Call this with each world of `module`.
  void follow(const World& world);

 private:
  std::optional<Module> module_;
  std::optional<driver::Tiers> tiers_;
};

}  // namespace gai::tools
