// Extern functions.
#include "runtime/api/values.h"
#include "runtime/brain/brains.h"
#include "runtime/world/state.h"

namespace gai::api {
namespace {

abi::Problem call_host(void* user, const void* arguments, void* result) noexcept {
  const BoundExtern& bound = *static_cast<const BoundExtern*>(user);
  try {
    bound.function(bound.world, bound.user, arguments, result);
    if (bound.result != nullptr) validate_host_value(*bound.world, *bound.result, result);
    return abi::Problem::None;
  } catch (...) {
    return abi::Problem::BadExternResult;
  }
}

}  // namespace

void attach_bindings(gai_world& world) {
  const abi::Array<abi::Extern> externs = world.catalogue().table().externs;
  for (uint32_t index = 0; index < externs.size; ++index) {
    if (const ExternBinding* binding = world.bindings.find(externs[index])) {
      world.externs[index] = {&world, binding->function, binding->user, externs[index].result};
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
  });
}
