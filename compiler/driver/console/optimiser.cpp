#include "compiler/driver/console/optimiser.h"

namespace gai::driver {

void Optimiser::offer(const Draft& draft, std::chrono::nanoseconds stepped) {
  constexpr std::chrono::milliseconds kPatience(100);
  stepping_time_ += stepped;
  if (job_.valid() || started_edit_ == edit_ || stepping_time_ < kPatience) return;
  started_edit_ = edit_;
  job_ = std::async(std::launch::async, [program = Draft(draft).check()] {
    // If this fails, the unoptimised code gives the same results.
    gai_module* module = nullptr;
    gai_program_jit(program.get(), GAI_TIER_OPTIMISED, &module, nullptr);
    return api::SharedModule(module);
  });
}

api::SharedModule Optimiser::take() {
  if (!job_.valid() || job_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return nullptr;
  api::SharedModule module = job_.get();
  return started_edit_ == edit_ ? std::move(module) : nullptr;
}

}  // namespace gai::driver
