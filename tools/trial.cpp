#include "tools/trial.h"

#include <algorithm>
#include <span>

#include "tools/script.h"

namespace gai::tools {
namespace {

gai_world_def trial_def() {
  gai_world_def def = world_def({}, Jobs(1));
  def.skip_setup = true;
  return def;
}

bool is_for_want_of_a_host(const gai_fault& fault, const gai_schema& schema) {
  if (fault.kind == GAI_FAULT_UNBOUND_EXTERN) return true;
  const std::span graphs(schema.graphs, schema.graph_count);
  return std::ranges::any_of(graphs, &gai_graph_info::is_extern) &&
         (fault.kind == GAI_FAULT_UNKNOWN_NODE || fault.kind == GAI_FAULT_NO_POSITION);
}

}  // namespace

TrialStart::TrialStart(gai_program* program)
    : module_(detail::checked<gai_module*>(gai_program_jit, program, GAI_TIER_UNOPTIMISED)),
      world_(module_, trial_def()) {
  const gai_status status = gai_world_start(world_.get());
  if (status != GAI_ERROR_FAULT) {
    world_.check(status);
  } else if (const gai_fault* fault = gai_world_failure(world_.get());
             !is_for_want_of_a_host(*fault, module_.schema())) {
    fault_ = fault;
  }
}

}  // namespace gai::tools
