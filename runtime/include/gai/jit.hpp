// <gai/jit.h> for C++17, in the manner of <gai/gai.hpp>.
#pragma once

#include <string_view>

#include "gai/gai.hpp"
#include "gai/jit.h"
#include "gai/watch.h"

// Qt defines `emit` as a macro.
#pragma push_macro("emit")
#undef emit

namespace gai {

inline Module compile_file(const char* path) {
  return Module(detail::checked<gai_module*>(gai_compile_file, path));
}

class Program {
 public:
  // Errors in the script do not throw: see `has_errors`.
  explicit Program(const gai_program_def& def) {
    gai_program* program = nullptr;
    gai_error_info error;
    if (gai_program_create(&def, &program, &error) != GAI_OK && program == nullptr) {
      throw Error(error.status, error.message);
    }
    program_.reset(program);
  }

  gai_program* get() const { return program_.get(); }

  bool has_errors() const { return gai_program_diagnostics(get()).error_count > 0; }
  Items<gai_diagnostic> diagnostics() const {
    const gai_diagnostics all = gai_program_diagnostics(get());
    return {all.items, all.count};
  }
  std::string report(bool colour = false) { return copied(gai_program_report(get(), colour)); }
  std::string render(const gai_diagnostic& diagnostic, bool colour = false) {
    return copied(gai_program_render(get(), &diagnostic, colour));
  }

  Module jit(gai_tier tier = GAI_TIER_OPTIMISED) {
    return Module(detail::checked<gai_module*>(gai_program_jit, get(), tier));
  }
  // Valid until the next call.
  std::string_view emit(const gai_emit_def& def) {
    const auto bytes = detail::checked<gai_bytes>(gai_program_emit, get(), &def);
    return {bytes.data, bytes.size};
  }

 private:
  static std::string copied(const char* text) {
    if (text == nullptr) throw Error(GAI_ERROR_MEMORY, "out of memory");
    return text;
  }

  std::unique_ptr<gai_program, detail::Deleter<gai_program_destroy>> program_;
};

class Watcher {
 public:
  explicit Watcher(const gai_watcher_def& def)
      : watcher_(detail::checked<gai_watcher*>(gai_watcher_create, &def)) {}

  gai_watcher* get() const { return watcher_.get(); }

  // The world must outlive the watcher, or be replaced with null.
  void prepare_for(const World* world) {
    gai_watcher_prepare_for(get(), world != nullptr ? world->get() : nullptr);
  }
  const gai_update* poll(uint32_t wait_ms = 0) { return gai_watcher_poll(get(), wait_ms); }

 private:
  std::unique_ptr<gai_watcher, detail::Deleter<gai_watcher_destroy>> watcher_;
};

// It must outlive the worlds that use it.
class Jobs {
 public:
  explicit Jobs(uint32_t threads = 0) : jobs_(detail::checked<gai_jobs>(gai_jobs_create, threads)) {}
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;
  ~Jobs() { gai_jobs_destroy(&jobs_); }

  const gai_jobs& get() const { return jobs_; }

 private:
  gai_jobs jobs_;
};

}  // namespace gai

#pragma pop_macro("emit")
