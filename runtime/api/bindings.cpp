// Extern functions.
#include "runtime/api/values.h"
#include "runtime/brain/brains.h"
#include "runtime/world/state.h"

namespace gai::api {
namespace {

abi::Problem ask_host(const BoundExtern& bound, const void* arguments, void* result) noexcept {
  try {
    bound.function(bound.world, bound.user, arguments, result);
    if (const abi::Type* type = bound.declared->result) validate_host_value(*bound.world, *type, result);
    return abi::Problem::None;
  } catch (const NoRecordedResult&) {
    return abi::Problem::NotInReplay;
  } catch (...) {
    return abi::Problem::BadExternResult;
  }
}

abi::Problem call_host(void* user, const void* arguments, void* result) noexcept {
  const BoundExtern& bound = *static_cast<const BoundExtern*>(user);
  const abi::Problem problem = ask_host(bound, arguments, result);
  if (InputHooks* inputs = bound.world->inputs)
    inputs->extern_returned(*bound.declared, arguments, result, problem == abi::Problem::None);
  return problem;
}

}  // namespace

void attach_bindings(gai_world& world) {
  const abi::Array<abi::Extern> externs = world.catalogue().table().externs;
  for (uint32_t index = 0; index < externs.size; ++index) {
    if (const ExternBinding* binding = world.bindings.find(externs[index])) {
      world.externs[index] = {&world, binding->function, binding->user, &externs[index]};
      world.core.bind_extern(index, {call_host, &world.externs[index], binding->stepping_thread_only});
    } else {
      world.core.bind_extern(index, {});
    }
  }
  for (const ActionBinding& action : world.bindings.actions())
    brains_of(world.core.state()).host().bind(action.name, true);
}

}  // namespace gai::api

using namespace gai::api;

gai_status gai_bind_extern(gai_world* world, const gai_extern* binding) {
  return with_world(world, [&] {
    world->bindings.set_extern(world->catalogue(), *required(binding, "binding"));
    attach_bindings(*world);
    if (world->inputs != nullptr) world->inputs->bindings_changed();
  });
}
