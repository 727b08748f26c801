#include "tools/code.h"

#include "runtime/api/errors.h"
#include "tools/script.h"

namespace gai::tools {

ScriptCode::ScriptCode(const std::shared_ptr<Program>& program, const WorldOptions& options) {
  if (options.is_tier_chosen) {
    module_ = program->jit(options.tier);
    return;
  }
  gai_error_info error;
  const auto compile = [&] {
    tiers_.emplace(std::shared_ptr<gai_program>(program, program->get()), world_limits(options));
  };
  if (api::at_api_boundary(&error, compile) != GAI_OK) throw Error(error.status, error.message);
}

void ScriptCode::follow(const World& world) {
  if (tiers_) tiers_->follow(*world.get());
}

}  // namespace gai::tools
