#include "runtime/snapshot/constant_defaults.h"

#include <memory>

#include "runtime/snapshot/image.h"
#include "runtime/world/host_call.h"

namespace gai::runtime {
namespace {

// An assignment would keep the arena's memory resource.
void replace_arena(Arena& arena, Arena other) noexcept {
  std::destroy_at(&arena);
  std::construct_at(&arena, std::move(other));
}

}  // namespace

ConstantDefaults::ConstantDefaults(State& state, std::pmr::memory_resource& memory)
    : state_(state),
      source_(memory),
      memory_({.allocate = [](void* user, size_t size, size_t alignment) -> void* {
                 auto& self = *static_cast<ConstantDefaults*>(user);
                 try {
                   return self.source_.allocate(size, alignment);
                 } catch (const std::bad_alloc&) {
                   self.has_source_failed_ = true;
                   return nullptr;
                 }
               },
               .deallocate =
                   [](void* user, void* block, size_t size, size_t alignment) {
                     static_cast<ConstantDefaults*>(user)->source_.deallocate(block, size, alignment);
                   },
               .user = this},
              state.memory.limit()),
      own_scratch_(std::move(state.host.scratch)),
      own_context_(state.host),
      own_linkage_(state.host.linkage) {
  state.host.link(state.linkage, state.host.own_turn_memos);
  state.renew_steps();
  replace_arena(state.host.scratch, Arena(memory_));
}

ConstantDefaults::~ConstantDefaults() {
  replace_arena(state_.host.scratch, std::move(own_scratch_));
  own_context_.turn = state_.host.turn;
  static_cast<abi::Context&>(state_.host) = own_context_;
  state_.host.linkage = own_linkage_;
}

// `code` fills a value of `type` that starts as zeros.
template <typename Code>
const void* ConstantDefaults::compute(const abi::Type& type, Code code) {
  const HostCall call(state_);
  void* value = take_zeros(state_.host.scratch, type.size);
  const abi::Fault fault = code(value);
  if (has_source_failed_) throw std::bad_alloc();
  return fault == 0 ? value : nullptr;
}

const void* ConstantDefaults::of_var(uint32_t cell_type, uint32_t column) {
  const abi::Column& var = state_.cells.schema(column);
  if (var.tuning != abi::Tuning::Constant) return nullptr;
  const abi::Type& record_type = *state_.module.cell_types[cell_type].record;
  const void* record = compute(record_type, [&](void* out) {
    auto* given = state_.host.scratch.take_array<uint8_t>(record_type.fields.size);
    std::fill_n(given, record_type.fields.size, 1);
    given[var.field] = 0;
    return record_type.fill_defaults(&state_.host, out, given);
  });
  return record != nullptr ? offset_by(record, record_type.fields[var.field].offset) : nullptr;
}

const void* ConstantDefaults::of_global(uint32_t index) {
  const abi::Global& global = state_.module.globals[index];
  if (global.tuning != abi::Tuning::Constant) return nullptr;
  return compute(*global.type, [&](void* out) { return global.initial(&state_.host, out); });
}

}  // namespace gai::runtime
