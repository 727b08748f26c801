#include "compiler/driver/deep_stack.h"

#include <cfenv>
#include <cstddef>
#include <cstring>
#include <exception>

#include <pthread.h>

#include "runtime/api/errors.h"

namespace gai::driver {
namespace {

// Only the pages that are touched take memory.
constexpr size_t kCompilerStackBytes = size_t{256} << 20;

struct DeepCall {
  const std::function<void()>& work;
  std::exception_ptr thrown;
};

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): it describes the thread
thread_local bool is_on_deep_stack = false;

void* make_deep_call(void* argument) {
  is_on_deep_stack = true;
  std::fesetenv(FE_DFL_ENV);  // A thread inherits the game's mode, and the compiler computes with floats.
  DeepCall& call = *static_cast<DeepCall*>(argument);
  try {
    call.work();
  } catch (...) {
    call.thrown = std::current_exception();
  }
  return nullptr;
}

}  // namespace

void on_deep_stack(const std::function<void()>& work) {
  if (is_on_deep_stack) return work();
  DeepCall call{work, nullptr};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kCompilerStackBytes);
  pthread_t thread{};
  const int failure = pthread_create(&thread, &attributes, make_deep_call, &call);
  pthread_attr_destroy(&attributes);
  if (failure != 0)
    api::refuse(GAI_ERROR_MEMORY, "cannot start the compiler's thread: %s", std::strerror(failure));
  pthread_join(thread, nullptr);
  if (call.thrown) std::rethrow_exception(call.thrown);
}

}  // namespace gai::driver
