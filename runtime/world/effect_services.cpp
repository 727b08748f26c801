// The services that change the world. Each describes its effect, which then lands at once or is logged.
#include <algorithm>
#include <bit>

#include "runtime/values/ownership.h"
#include "runtime/values/weight.h"
#include "runtime/world/early_check.h"
#include "runtime/world/guard.h"
#include "runtime/world/services.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

// What effects cost in loop steps, so that code which makes them without end is stopped within seconds.
constexpr int64_t kStepsPerEffect = 8;
constexpr int64_t kStepsPerHostInnerWrite = 32;  // which may add to a large map
constexpr int64_t kStepsPerHostSpawn = 20;
constexpr int64_t kStepsPerHostPrint = 200;
// Printing an element takes many times as long as copying it.
constexpr int64_t kPrintedWeight = 8;

// Whether the effect writes a field, an element or a key, and not a whole var or global.
[[gnu::always_inline]] inline bool is_inner_write(const Effect& effect) {
  const bool is_write = effect.kind == Effect::Kind::WriteCell || effect.kind == Effect::Kind::WriteGlobal;
  return is_write && effect.write != nullptr && effect.write->path.size != 0;
}

// How deep in a var the payload lands. A step into a map is two levels: the map and its entry.
int depth_of(const Effect& effect) {
  return is_inner_write(effect) ? 2 * static_cast<int>(effect.write->path.size) : 0;
}

abi::Problem land_for_host(Worker& host, const Effect& effect, const abi::Type* payload) {
  abi::Problem problem = host.charge(is_inner_write(effect) ? kStepsPerHostInnerWrite : kStepsPerEffect);
  if (problem == abi::Problem::None && payload != nullptr)
    problem = host.charge_copy(*payload, effect.payload, depth_of(effect));
  if (problem != abi::Problem::None) return problem;
  problem = land(host.state, effect);
  host.state.begin_epoch();
  return problem;
}

// Adds a value to what the turn stores, sends and prints. Together those may be as large as one value may be.
bool add_turn_weight(Worker& worker, const abi::Type& type, const void* value, bool is_printed, int depth) {
  const int64_t factor = is_printed ? kPrintedWeight : 1;
  const std::optional<int64_t> weight =
      weigh(type, value, (kHeaviestValue - worker.turn_weight) / factor, depth);
  worker.turn_weight += weight.value_or(0) * factor;
  worker.steps_allowed -= weight.value_or(kHeaviestValue) / kCopiedPerStep;
  return weight.has_value();
}

abi::Problem count_effect(Worker& worker) {
  if (worker.is_out_of_memory()) return abi::Problem::OutOfMemory;
  worker.steps_allowed -= kStepsPerEffect;
  return ++worker.turn_effects <= worker.state.limits.effects ? abi::Problem::None
                                                              : abi::Problem::TooManyEffects;
}

uint64_t rank_of(uint64_t serial, Phase phase) { return (serial * 2) + static_cast<uint64_t>(phase); }

uint64_t rank_of_turn(const Worker& worker) {
  return rank_of(worker.state.cells.serials(worker.cell_type)[worker.row], worker.phase);
}

// Logs the effect with copies of all that it points to. Inlined, it builds the effect in the log; otherwise
// the CPU stalls on copying one whose fields it has only just stored.
[[gnu::always_inline]] inline abi::Problem log_effect(Worker& worker, std::pmr::vector<Effect>& log,
                                                      Effect effect, const abi::Type* payload) {
  const bool sends = effect.kind == Effect::Kind::Send;
  if (const abi::Problem problem = count_effect(worker); problem != abi::Problem::None) return problem;
  const Cells& cells = worker.state.cells;
  effect.writer = cells.refs(worker.cell_type).data()[worker.row];  // the row may be a spare row
  effect.rank = rank_of_turn(worker);
  const bool is_own = &log == &worker.log.own;
  if (is_own) effect.target = effect.writer;
  if (is_inner_write(effect) && is_out_of_range_already(worker, Effect(effect), is_own)) {
    return abi::Problem::IndexOutOfRange;
  }
  try {
    Arena& payloads = worker.log.payloads;
    if (payload != nullptr) {
      void* copy = payloads.copy(effect.payload, payload->size);
      if (holds_lists(*payload)) {
        if (!add_turn_weight(worker, *payload, copy, effect.kind == Effect::Kind::Print, depth_of(effect)))
          return abi::Problem::ValueTooLarge;
        own_lists(*payload, copy, payloads);
      }
      effect.payload = copy;
      const bool is_write =
          effect.kind == Effect::Kind::WriteCell || effect.kind == Effect::Kind::WriteGlobal;
      effect.has_living_operands =
          is_write && !(holds_cells(*payload) && refers_to_gone(*payload, copy, worker.view->slots));
    }
    if (sends) {
      worker.steps_allowed -= effect.a;
      effect.receivers = static_cast<abi::Ref*>(payloads.copy(effect.receivers, effect.a * sizeof(abi::Ref)));
    }
    log.emplace_back() = effect;
    return abi::Problem::None;
  } catch (const std::bad_alloc&) {
    return abi::Problem::OutOfMemory;
  }
}

[[gnu::always_inline]] inline abi::Problem submit(abi::Context* context, Effect effect,
                                                  const abi::Type* payload) {
  Worker& worker = Worker::of(context);
  return worker.is_host() ? land_for_host(worker, Effect(effect), payload)
                          : log_effect(worker, worker.log.others, effect, payload);
}

const abi::Module& module_of(abi::Context* context) { return Worker::of(context).state.module; }

Effect write_effect(Effect::Kind kind, const abi::Write* write, uint32_t index, abi::Ref cell,
                    const void* operands) {
  return {
      .kind = kind, .index = index, .site = write->site, .target = cell, .write = write, .payload = operands};
}

[[gnu::noinline]] abi::Problem log_own_write(Worker& worker, const abi::Write* write, uint32_t column,
                                             const void* operands) {
  return log_effect(worker, worker.log.own, write_effect(Effect::Kind::WriteCell, write, column, 0, operands),
                    write->operands);
}

abi::Problem serve_write_own(abi::Context* context, const abi::Write* write, uint32_t column,
                             const void* operands) {
  Worker& worker = Worker::of(context);
  const abi::Column& var = worker.state.cells.schema(column);
  if (!worker.stages_writes || !is_staged(var)) return log_own_write(worker, write, column, operands);
  if (const abi::Problem problem = count_effect(worker); problem != abi::Problem::None) return problem;
  return guarded([&] {
    void* place = worker.state.cells.next_at(column, worker.row);
    worker.undo.keep(place, var.size, column, *write, operands);
    if (apply_plain_write(*var.type, place, *write, operands)) return abi::Problem::None;
    return apply_write(*var.type, place, *write, operands, worker.state.store());
  });
}

abi::Problem serve_write_cell(abi::Context* context, const abi::Write* write, abi::Ref cell, uint32_t column,
                              const void* operands) {
  return submit(context, write_effect(Effect::Kind::WriteCell, write, column, cell, operands),
                write->operands);
}

abi::Problem serve_write_global(abi::Context* context, const abi::Write* write, uint32_t global,
                                const void* operands) {
  return submit(context, write_effect(Effect::Kind::WriteGlobal, write, global, 0, operands),
                write->operands);
}

abi::Problem serve_publish(abi::Context* context, uint32_t column, const void* value) {
  Worker& worker = Worker::of(context);
  const abi::Column& result = worker.state.cells.schema(column);
  return log_effect(worker, worker.log.own,
                    {.kind = Effect::Kind::WriteCell, .index = column, .site = result.site, .payload = value},
                    result.type);
}

abi::Problem serve_spawn(abi::Context* context, uint32_t cell_type, const void* record, uint32_t site,
                         abi::Ref* spawned) {
  Worker& worker = Worker::of(context);
  if (!worker.is_host()) {
    return submit(context, {.kind = Effect::Kind::Spawn, .index = cell_type, .site = site, .payload = record},
                  module_of(context).cell_types[cell_type].record);
  }
  abi::Problem problem = worker.charge(kStepsPerHostSpawn);
  if (problem == abi::Problem::None)
    problem = worker.charge_copy(*module_of(context).cell_types[cell_type].record, record);
  if (problem != abi::Problem::None) return problem;
  worker.state.begin_epoch();
  return guarded([&] { return worker.state.spawn(cell_type, record, spawned); });
}

abi::Problem serve_despawn(abi::Context* context, abi::Ref cell) {
  return submit(context, {.kind = Effect::Kind::Despawn, .target = cell}, nullptr);
}

abi::Problem serve_send(abi::Context* context, uint32_t signal, const void* arguments, const abi::Ref* cells,
                        int32_t count, uint32_t site) {
  if (count == 0) return abi::Problem::None;
  return submit(context,
                {.kind = Effect::Kind::Send,
                 .index = signal,
                 .site = site,
                 .a = count,
                 .receivers = cells,
                 .payload = arguments},
                module_of(context).signals[signal].arguments);
}

abi::Problem serve_emit(abi::Context* context, uint32_t signal, const void* arguments, uint32_t site) {
  return submit(context, {.kind = Effect::Kind::Emit, .index = signal, .site = site, .payload = arguments},
                module_of(context).signals[signal].arguments);
}

abi::Problem serve_print(abi::Context* context, const abi::Type* type, const void* values, uint32_t site) {
  Worker& worker = Worker::of(context);
  if (!worker.is_host()) {
    return submit(context, {.kind = Effect::Kind::Print, .site = site, .printed = type, .payload = values},
                  type);
  }
  if (!weigh(*type, values, kHeaviestValue / kPrintedWeight)) return abi::Problem::ValueTooLarge;
  return guarded([&] {
    const size_t length = worker.state.output.print(*type, values, 0, worker.view->iteration);
    return worker.charge(kStepsPerHostPrint + static_cast<int64_t>(length));
  });
}

void serve_draw(abi::Context* context, abi::Shape shape, const abi::Type* type, const void* values) {
  Worker& worker = Worker::of(context);
  if (worker.is_host()) return;
  worker.state.probe->drew(worker.state.cells.refs(worker.cell_type).data()[worker.row],
                           {shape, *type, values});
}

abi::Problem serve_edit_graph(abi::Context* context, uint32_t graph, abi::GraphEdit edit, int32_t a,
                              int32_t b, float cost, uint32_t options, uint32_t site) {
  Effect effect{.kind = Effect::Kind::EditGraph, .edit = edit, .index = graph, .site = site, .a = a, .b = b};
  effect.options = {cost, options};
  return submit(context, effect, nullptr);
}

abi::Problem serve_edit_ref(abi::Context* context, uint32_t graph, abi::GraphEdit edit, abi::Ref cell,
                            int32_t node) {
  Worker& worker = Worker::of(context);
  if (!worker.is_host()) {
    if (const abi::Problem problem = count_effect(worker); problem != abi::Problem::None) return problem;
    return guarded([&] { worker.log.refs.emplace_back() = {rank_of_turn(worker), cell, node, graph, edit}; });
  }
  return submit(context,
                {.kind = Effect::Kind::EditGraph, .edit = edit, .index = graph, .a = node, .target = cell},
                nullptr);
}

// Logs one record for all the lanes, most of which the landing will only glance at.
void log_ref_block(Worker& worker, const abi::BlockRefEdit& edit, const uint64_t* serials) {
  const auto count = static_cast<size_t>(std::bit_width(edit.lanes));
  Arena& payloads = worker.log.payloads;
  auto* const cells = payloads.take_array<abi::Ref>(count);
  auto* const nodes = payloads.take_array<int32_t>(count);
  std::copy_n(edit.cells, count, cells);
  std::copy_n(edit.nodes, count, nodes);
  RefEdit edits{rank_of(serials[std::countr_zero(edit.lanes)], worker.phase), 0, 0, edit.graph, edit.edit};
  edits.block = new (payloads.take(sizeof(RefBlock))) RefBlock{serials, cells, nodes};
  edits.lanes = edit.lanes;
  worker.log.refs.push_back(edits);
}

abi::Problem serve_edit_refs(abi::Context* context, int32_t first_row, const abi::BlockRefEdit* edits,
                             int32_t count) {
  Worker& worker = Worker::of(context);
  if (count > worker.state.limits.effects) return abi::Problem::TooManyEffects;
  std::span<const abi::BlockRefEdit> all(edits, count);
  while (!all.empty() && all.front().lanes == 0) all = all.subspan(1);
  while (!all.empty() && all.back().lanes == 0) all = all.first(all.size() - 1);
  const uint64_t* serials = worker.state.cells.serials(worker.cell_type) + first_row;
  if (all.size() == 1 && !worker.has_nearby_rows())
    return guarded([&] { log_ref_block(worker, all.front(), serials); });
  uint32_t lanes = 0;
  size_t total = 0;
  for (const abi::BlockRefEdit& edit : all) {
    lanes |= edit.lanes;
    total += std::popcount(edit.lanes);
  }
  const Phase phase = worker.phase;
  const auto of_lane = [&](const abi::BlockRefEdit& edit, int lane) {
    return RefEdit{rank_of(serials[lane], phase), edit.cells[lane], edit.nodes[lane], edit.graph, edit.edit};
  };
  return guarded([&] {
    std::pmr::vector<RefEdit>& log = worker.log.refs;
    log.resize(log.size() + total);
    RefEdit* out = log.data() + log.size() - total;
    for (uint32_t left = lanes; left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      for (const abi::BlockRefEdit& edit : all) {
        if ((edit.lanes >> lane & 1) != 0) *out++ = of_lane(edit, lane);
      }
    }
  });
}

}  // namespace

void add_effect_services(abi::Services& services) {
  services.write_own = serve_write_own;
  services.write_cell = serve_write_cell;
  services.write_global = serve_write_global;
  services.publish = serve_publish;
  services.spawn = serve_spawn;
  services.despawn = serve_despawn;
  services.send = serve_send;
  services.emit = serve_emit;
  services.print = serve_print;
  services.draw = serve_draw;
  services.edit_graph = serve_edit_graph;
  services.edit_ref = serve_edit_ref;
  services.edit_refs = serve_edit_refs;
}

}  // namespace gai::runtime
