// The lazy vals of a block of rows that are not flat. Each is a function that computes it for the lanes that
// ask for the first time, and keeps it in a cache on the kernel's stack. There each has the bits of the lanes
// that know it, and then an array for each of its parts.
#include "compiler/codegen/emit.h"

namespace gai::codegen {
namespace {

const std::map<check::MemberId, check::InstanceId>& lane_lazies(const Body& body) {
  return body.generator.code.cell_types[body.lanes.rows.type->index].lane_lazies;
}

uint32_t array_size(const Body& body) { return body.llvm.lane_count() * sizeof(uint64_t); }

// With no function, the size of the whole cache.
uint32_t cache_offset(const Body& body, const ir::Function* wanted) {
  uint32_t offset = 0;
  for (const auto& [member, id] : lane_lazies(body)) {
    const ir::Function& lazy = body.generator.code.module.functions[id];
    if (&lazy == wanted) break;
    offset += LlvmBuilder::kLineSize + (body.generator.shapes.of(lazy.result).size() * array_size(body));
  }
  return offset;
}

Val cache_entry(Body& body, const ir::Function& lazy) {
  return body.llvm.offset(body.lanes.lazy_cache, cache_offset(body, &lazy));
}

Variable cached_value(Body& body, const ir::Function& lazy) {
  Variable value{lazy.result, {}, true};
  for (size_t i = 0; i < body.generator.shapes.of(value.type).size(); ++i) {
    value.places.push_back(body.llvm.offset(
        cache_entry(body, lazy), static_cast<int64_t>(LlvmBuilder::kLineSize + (i * array_size(body)))));
  }
  return value;
}

}  // namespace

void begin_lane_lazies(Body& body) {
  body.lanes.lazy_cache = body.llvm.stack_lines(cache_offset(body, nullptr));
  for (const auto& [member, id] : lane_lazies(body)) {
    const ir::Function& lazy = body.generator.code.module.functions[id];
    body.llvm.store(body.llvm.i32(0), cache_entry(body, lazy));
    body.set(cached_value(body, lazy), body.zero(lazy.result));
  }
}

// It takes the first row, the cache and the bits of the lanes that ask.
void write_lane_lazy(Body& body) {
  body.lanes.rows = {
      .type = &body.plan.cell_type(*body.function.self), .row = body.parameter(0), .is_block = true};
  body.lanes.lazy_cache = body.parameter(1);
  body.scope = scope_of(body, body.lanes.rows);
  body.set_active(body.llvm.lane_mask(body.parameter(2)));
  const Value value = emit(body, *body.function.body);
  body.set(cached_value(body, body.function), value);
  body.llvm.ret(body.llvm.lane_bits(body.gave_up()));
}

Value read_lane_lazy(Body& body, check::MemberId member) {
  LlvmBuilder& llvm = body.llvm;
  const check::InstanceId id = lane_lazies(body).at(member);
  const ir::Function& lazy = body.generator.code.module.functions[id];
  const Val known = llvm.load(Scalar::I32, cache_entry(body, lazy));
  const Val asking = llvm.lane_bits(body.active() & !body.gave_up()) & !known;
  llvm.when(asking != llvm.i32(0), [&] {
    const Val gave_up = body.call(id, {body.lanes.rows.row, body.lanes.lazy_cache, asking});
    llvm.store(known | (asking & !gave_up), cache_entry(body, lazy));
    body.give_up_if(llvm.lane_mask(gave_up));
  });
  return body.get(cached_value(body, lazy));
}

}  // namespace gai::codegen
