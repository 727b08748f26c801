// Gives a world a new State, and carries over all that the host has lent to the old one.
#include <limits>
#include <tuple>

#include "runtime/api/host_memory.h"
#include "runtime/api/tier_change.h"
#include "runtime/api/world.h"
#include "runtime/snapshot/migration.h"
#include "runtime/world/state.h"
#include "runtime/world/validation.h"

namespace gai::api {
namespace {

static_assert(static_cast<int>(runtime::Change::Kind::Retuned) == GAI_CHANGE_RETUNED);

// Puts a new State in the world's place for the length of a migration, and swaps the old one back unless
// `keep` is called. The new State has to be in place from the start, because its defaults may call the host's
// extern fns, which see the world.
class StateSwap {
 public:
  StateSwap(gai_world& world, gai_module& module)
      : world_(world), module_(share(module)), externs_(&world.memory) {
    externs_.resize(module.catalogue.schema().extern_count);
    state_ = runtime::make_owned<runtime::State>(world.memory, module.catalogue.table(), world.memory,
                                                 world.core.persistent(), to_settings(world.def, module));
    swap_states();
  }
  StateSwap(const StateSwap&) = delete;
  StateSwap& operator=(const StateSwap&) = delete;
  ~StateSwap() {
    if (!is_kept_) swap_states();
    state_.reset();
    if (is_kept_) world_.other_tier.reset();
  }

  runtime::State& old() { return *state_; }
  void keep() { is_kept_ = true; }

 private:
  void swap_states() noexcept {
    world_.module.swap(module_);
    world_.core.swap_state(state_);
    world_.externs.swap(externs_);
  }

  gai_world& world_;
  SharedModule module_;
  std::pmr::vector<BoundExtern> externs_;
  runtime::Owned<runtime::State> state_;
  bool is_kept_ = false;
};

runtime::Owned<PreparedReload> exchange_prepared(gai_world& world, runtime::Owned<PreparedReload> other) {
  const std::scoped_lock lock(world.continuity.mutex);
  world.continuity.prepared.swap(other);
  return other;
}

runtime::Owned<PreparedReload> take_prepared(gai_world& world, const gai_module& module) {
  const std::scoped_lock lock(world.continuity.mutex);
  runtime::Owned<PreparedReload>& prepared = world.continuity.prepared;
  return prepared != nullptr && prepared->module.get() == &module ? std::move(prepared) : nullptr;
}

// Whether `other` is the same script compiled at another tier, so that the present State can run it as it is.
// A State may point into any module that it has run, and the world keeps only two alive.
bool is_other_tier(const gai_world& world, const gai_module& other) {
  const gai_module& present = *world.module;
  if (&other == &present || &other == world.other_tier.get()) return true;
  if (world.other_tier != nullptr) return false;
  if (present.source_digest == 0 || present.source_digest != other.source_digest) return false;
  const abi::Module& a = present.catalogue.table();
  const abi::Module& b = other.catalogue.table();
  const auto place_of = [](const abi::Site& site) {
    return std::tuple(std::string_view(site.file), site.begin, site.end);
  };
  return a.entries.size == b.entries.size &&
         std::ranges::equal(a.literals, b.literals, runtime::is_same_name) &&
         std::ranges::equal(a.sites, b.sites, {}, place_of, place_of);
}

void switch_code(gai_world& world, gai_module& module) {
  if (world.module.get() != &module) world.other_tier = std::exchange(world.module, share(module));
  world.core.state().change_tier(module.catalogue.table());
}

void change_tier(gai_world& world, gai_module& module) {
  world.core.set_limits(to_settings(world.def, module).limits);
  switch_code(world, module);
  world.output.clear();
  world.output.clear_failure();
}

std::pmr::vector<gai_change> changes_in(const runtime::Report& report, std::pmr::memory_resource& memory) {
  std::pmr::vector<gai_change> changes(&memory);
  for (const runtime::Change& change : report.changes()) {
    changes.push_back(
        {static_cast<gai_change_kind>(change.kind), change.name.c_str(), change.message.c_str()});
  }
  return changes;
}

}  // namespace

Continuity::Continuity(std::pmr::memory_resource& memory, const gai_allocator& allocator)
    : report(memory),
      changes(&memory),
      unlimited(to_allocator(allocator), std::numeric_limits<size_t>::max()),
      saved(&unlimited) {}

void migrate_world(gai_world& world, gai_module& module, const runtime::Image& image, runtime::Arena& arena) {
  Continuity& continuity = world.continuity;
  const runtime::Owned<PreparedReload> prepared = take_prepared(world, module);
  runtime::Report report(world.memory);
  StateSwap swap(world, module);
  install_hooks(world);
  attach_bindings(world);

  runtime::Migration migration(image, swap.old(), world.core.state(), report, arena);
  migration.run(prepared != nullptr ? &prepared->graphs : nullptr);
  continuity.changes = changes_in(report, world.memory);

  migration.keep();
  swap.keep();
  runtime::assert_valid(world.core.state());
  continuity.report = std::move(report);
  continuity.token.reset();
  world.stage = Stage::Started;
  if (world.inputs != nullptr) world.inputs->call_is(image.is_saved() ? Call::Load : Call::Reload);
  world.output.clear();
  world.output.clear_failure();
}

void call_before_iterations(gai_world& world, BeforeIteration* function, void* user) {
  world.core.persistent().before_iteration = {function, user, &world};
}

void change_tier_within_call(gai_world& world, gai_module& module) noexcept {
  if (2 * module.largest_frame > world.def.limits.stack_bytes || !is_other_tier(world, module)) return;
  size_t& stack_bytes = world.core.state().limits.stack_bytes;
  stack_bytes = std::min(stack_bytes, world.def.limits.stack_bytes - module.largest_frame);
  switch_code(world, module);
}

void refuse_for(const runtime::Rejection& rejection, const char* path) {
  gai_status status = GAI_ERROR_FILE;
  switch (rejection.reason) {
    case runtime::Rejection::Reason::Damaged: break;
    case runtime::Rejection::Reason::Newer: status = GAI_ERROR_VERSION; break;
    case runtime::Rejection::Reason::Mismatch: status = GAI_ERROR_MISMATCH; break;
    case runtime::Rejection::Reason::Limit: status = GAI_ERROR_LIMIT; break;
  }
  if (path == nullptr) refuse(status, "%s", rejection.message.data());
  refuse(status, "cannot load `%s`: %s", path, rejection.message.data());
}

}  // namespace gai::api

using namespace gai::api;

gai_status gai_world_reload(gai_world* world, gai_module* module) {
  return with_started_world(world, [&] {
    world->continuity.changes.clear();
    if (is_other_tier(*world, *required(module, "module"))) return change_tier(*world, *module);
    world->bindings.expect_kept_by(world->catalogue(), module->catalogue);
    HandleAliases handles = world->handles.after_reload(world->catalogue(), module->catalogue);
    const gai::runtime::LimitExtension extension(world->memory);
    gai::runtime::Arena arena(world->continuity.unlimited);
    try {
      migrate_world(*world, *module, image_of(world->core.state(), arena), arena);
      world->handles = std::move(handles);
    } catch (const gai::runtime::Rejection& rejection) {
      refuse_for(rejection, nullptr);
    }
  });
}

gai_status gai_world_prepare_reload(gai_world* world, gai_module* module, gai_error_info* error) {
  return at_api_boundary(error, [&] {
    gai::runtime::Memory& memory = required(world, "world")->memory;
    auto prepared = gai::runtime::make_owned<PreparedReload>(memory);
    prepared->module = share(*required(module, "module"));
    prepared->graphs =
        make_graphs_ready(module->catalogue.table(), memory, world->core.persistent(), world->def.seed);
    exchange_prepared(*world, prepared->graphs.holder != nullptr ? std::move(prepared) : nullptr);
  });
}

gai_changes gai_world_changes(const gai_world* world) {
  if (world == nullptr) return {};
  return {world->continuity.changes.data(), world->continuity.changes.size()};
}
