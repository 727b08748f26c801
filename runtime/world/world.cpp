#include "runtime/world/world.h"

#include <algorithm>

#include "runtime/world/guard.h"
#include "runtime/world/host_call.h"
#include "runtime/world/iteration.h"
#include "runtime/world/loading.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

abi::Problem land_from_host(State& state, const Effect& effect) {
  state.begin_epoch();
  state.renew_steps();
  return land(state, effect);
}

abi::Fault run_entry(State& state, const abi::Module& owner, const abi::Entry& entry, void* variables,
                     void* result) {
  abi::Fault fault = 0;
  const abi::Problem problem = guarded([&] {
    const HostCall call(state, owner);
    fault = entry.run(&state.host, variables, result);
  });
  return problem == abi::Problem::None ? fault : abi::fault_at(entry.site, problem);
}

abi::Problem extend_graph(State& state, uint32_t graph, const abi::GraphStep& step) {
  if (state.module.graphs[graph].build != nullptr) return abi::Problem::BadGraph;
  state.begin_epoch();
  return guarded([&] { return state.graphs.build(graph, step); });
}

}  // namespace

World::World(const abi::Module& module, Memory& memory, const Settings& settings)
    : persistent_(make_owned<PersistentState>(memory, memory)),
      state_(make_owned<State>(memory, module, memory, *persistent_, settings)) {}

World::~World() = default;

const abi::Module& World::module() const { return *state_->table; }
const Names& World::names() const { return *state_; }

void World::swap_state(Owned<State>& other) noexcept {
  state_.swap(other);
  if (Probe* probe = persistent_->first_probe()) probe->state_replaced();
}

void World::bind_extern(uint32_t index, const ExternBinding& binding) {
  state_->externs.bind(index, binding);
  state_->begin_epoch();
}

void World::set_print_handler(const PrintHandler& handler) { state_->output.set_print_handler(handler); }
void World::set_limits(const Limits& limits) { state_->set_limits(limits); }

abi::Problem World::set_jobs(const Jobs& jobs) {
  return guarded([&] { state_->workers.set_jobs(jobs); });
}

abi::Fault World::load() {
  return guarded([&] { return load_module(*state_); });
}

abi::Fault World::run_setup() {
  for (const abi::Entry& entry : module().entries) {
    if (entry.kind != abi::EntryKind::Setup) continue;
    if (const abi::Fault fault = run_entry(*state_, module(), entry, nullptr, nullptr)) return fault;
  }
  return 0;
}

abi::Problem World::step(int32_t count, float dt) {
  state_->output.clear();
  if (state_->brains != nullptr) state_->brains->clear_events();
  state_->renew_steps();
  return guarded([&] {
    const HostCall call(*state_);
    abi::Problem problem = prepare_step(*state_, count, dt);
    for (int32_t done = 0; done < count && problem == abi::Problem::None; ++done)
      problem = run_iteration(*state_);
    return problem;
  });
}

abi::Fault World::run(const abi::Module& owner, const abi::Entry& entry, void* variables, void* result) {
  state_->output.clear();
  if (state_->brains != nullptr) state_->brains->clear_events();
  state_->renew_steps();
  return run_entry(*state_, owner, entry, variables, result);
}

std::span<const NotedValue> World::noted_values() const { return state_->output.notes(); }
void World::interrupt(bool wanted) { persistent_->interrupted.store(wanted); }

int32_t World::iteration() const { return state_->view.iteration; }
int64_t World::time() const { return state_->view.time; }
uint64_t World::hash() { return hash_state(*state_); }

std::optional<abi::Symbol> World::intern(std::string_view text) {
  std::optional<abi::Symbol> symbol;
  guarded([&] { symbol = state_->symbols.intern(text); });
  return symbol;
}

std::string_view World::text_of(abi::Symbol symbol) const { return state_->symbols.text_of(symbol); }
bool World::is_symbol(abi::Symbol symbol) const { return symbol < state_->symbols.size(); }

abi::Fault World::fill_defaults(const abi::Type& record_type, void* record, const uint8_t* given) {
  if (record_type.fill_defaults == nullptr) return 0;
  state_->renew_steps();
  return guarded([&] {
    const HostCall call(*state_);
    return record_type.fill_defaults(&state_->host, record, given);
  });
}

abi::Problem World::spawn(uint32_t cell_type, const void* record, abi::Ref* spawned) {
  state_->begin_epoch();
  return guarded([&] { return state_->spawn(cell_type, record, spawned); });
}

abi::Problem World::despawn(abi::Ref cell) {
  if (!exists(cell)) return abi::Problem::CellGone;
  return land_from_host(*state_, {.kind = Effect::Kind::Despawn, .target = cell});
}

bool World::exists(abi::Ref cell) const { return state_->cells.exists(cell); }
uint32_t World::type_of(abi::Ref cell) const { return state_->cells.slot(cell).cell_type; }
abi::Ref World::named_cell(uint32_t index) const { return state_->view.named_cells[index]; }

std::span<const abi::Ref> World::cells(uint32_t cell_type) {
  state_->settle();
  return state_->cells.refs(cell_type);
}

const void* World::column(uint32_t cell_type, uint32_t column) {
  state_->settle();
  return state_->cells.at(state_->cells.first_column(cell_type) + column, 0);
}

const void* World::member(abi::Ref cell, uint32_t column) {
  if (!exists(cell)) return nullptr;
  const Cells& cells = state_->cells;
  column += cells.first_column(type_of(cell));
  // Settling is slow, and a host may despawn and read by turns, so it is done only if the value holds cells.
  if (holds_value(cells.schema(column)) && holds_cells(*cells.schema(column).type)) state_->settle();
  return cells.at(column, cells.slot(cell).row);
}

abi::Problem World::set_member(abi::Ref cell, uint32_t column, const void* value) {
  if (!exists(cell)) return abi::Problem::CellGone;
  column += state_->cells.first_column(type_of(cell));
  return land_from_host(*state_,
                        {.kind = Effect::Kind::WriteCell, .index = column, .target = cell, .payload = value});
}

const void* World::global(uint32_t index) {
  if (holds_cells(*module().globals[index].type)) state_->settle();
  return state_->global(index);
}

abi::Problem World::set_global(uint32_t index, const void* value) {
  return land_from_host(*state_, {.kind = Effect::Kind::WriteGlobal, .index = index, .payload = value});
}

abi::Fault World::read_lazy(uint32_t index, abi::Ref cell, void* value) {
  const abi::Lazy& lazy = module().lazies[index];
  const bool of_cell = lazy.cell_type >= 0;
  if (of_cell && !exists(cell)) return abi::fault_at(lazy.site, abi::Problem::CellGone);
  state_->renew_steps();
  return guarded([&] {
    const HostCall call(*state_);
    return lazy.read(&state_->host, of_cell ? state_->cells.slot(cell).row : 0, value);
  });
}

abi::Problem World::send(uint32_t signal, const void* arguments, std::span<const abi::Ref> cells) {
  if (std::ssize(cells) > state_->limits.signals) return abi::Problem::TooManyEffects;
  return land(*state_, {.kind = Effect::Kind::Send,
                        .index = signal,
                        .a = static_cast<int32_t>(cells.size()),
                        .receivers = cells.data(),
                        .payload = arguments});
}

std::span<const Print> World::prints() const { return state_->output.prints(); }
std::span<const Event> World::events() const { return state_->output.events(); }
std::span<const FaultReport> World::faults() const { return state_->output.faults(); }
int64_t World::fault_count() const { return state_->output.fault_count(); }
std::span<const FaultReport> World::unread_faults() const { return state_->output.unread_faults(); }
int64_t World::take_faults() { return state_->output.take_faults(); }

abi::Problem World::add_node(uint32_t graph, int32_t node, const float* position) {
  abi::GraphStep step{
      .kind = abi::GraphStep::Kind::Node, .a = node, .has_numbers = position != nullptr ? 1U : 0U};
  if (position != nullptr) std::copy_n(position, 3, step.numbers);
  return extend_graph(*state_, graph, step);
}

abi::Problem World::add_edge(uint32_t graph, int32_t from, int32_t to, std::optional<float> cost,
                             bool one_way) {
  const GraphOptions options{
      cost.value_or(0), (cost ? abi::kGivesCost : 0) | (one_way ? abi::kGivesDirection | abi::kOneWay : 0)};
  const bool restores = options.given == 0 && state_->graphs.graph(graph).is_removed(from, to);
  if (module().graphs[graph].build != nullptr || restores)
    return edit_graph(graph, abi::GraphEdit::AddEdge, from, to, options);
  return extend_graph(*state_, graph,
                      {.kind = one_way ? abi::GraphStep::Kind::Arc : abi::GraphStep::Kind::Edge,
                       .a = from,
                       .b = to,
                       .has_numbers = cost ? 1U : 0U,
                       .numbers = {cost.value_or(0)}});
}

abi::Problem World::edit_graph(uint32_t graph, abi::GraphEdit edit, int32_t a, int32_t b,
                               GraphOptions options) {
  Effect effect{.kind = Effect::Kind::EditGraph, .edit = edit, .index = graph, .a = a, .b = b};
  effect.options = options;
  return land_from_host(*state_, effect);
}

}  // namespace gai::runtime
