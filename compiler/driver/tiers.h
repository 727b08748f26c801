// Runs a program's worlds on unoptimised code at once, and on optimised code as soon as that is there. The
// optimiser starts on a thread once worlds have stepped for a moment, and nobody ever waits for it.
#pragma once

#include <memory>

#include "gai/jit.h"
#include "runtime/api/module.h"

namespace gai::driver {

class Tiers {
 public:
  // While this lives, the program may be asked only to render messages. Its worlds have these limits.
  Tiers(std::shared_ptr<gai_program> program, const gai_limits& limits);
  Tiers(const Tiers&) = delete;
  Tiers& operator=(const Tiers&) = delete;
  ~Tiers();

  // The fastest code so far, for a new world. It lives as long as this object.
  gai_module* module() const;
  // Lets a world of that code change tier between two iterations, also within one call such as a test's. This
  // object must outlive the world.
  void follow(gai_world& world);

 private:
  class Job;

  static void before_iteration(void* tiers, gai_world& world) noexcept;

  api::SharedModule first_;
  std::shared_ptr<Job> job_;  // null if the first module is optimised
};

// Destroys an object on another thread, because that may mean waiting for its optimiser, as a watcher's.
void abandon_optimiser(std::shared_ptr<void> owner) noexcept;

// Whether an optimiser has outlived its Tiers or its owner. LLVM cannot be interrupted, and its static
// objects must not be destroyed while it runs, so the process then has to end with std::_Exit.
bool has_abandoned_optimiser();

}  // namespace gai::driver
