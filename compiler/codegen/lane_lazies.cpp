// The lazy vals of a block of rows. Flat ones are computed for all lanes before they are needed, which takes
// no branch. Any other is a function that computes it for those lanes that ask for the first time.
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

bool is_flat(const Body& body, check::MemberId id) {
  return body.plan.analysis.of(*body.program.members[id].value).is_flat;
}

// In the cache, each lazy val has the bits of the lanes that know it, and then an array for each of its
// parts.
uint32_t array_size(const Body& body) { return body.ir.lane_count() * sizeof(uint64_t); }

// With no member, the size of the whole cache.
uint32_t cache_offset(const Body& body, std::optional<check::MemberId> wanted) {
  uint32_t offset = 0;
  for (const check::MemberId id : body.lanes.rows.type->kernel.lane_lazies) {
    if (id == wanted) break;
    offset +=
        Ir::kLineSize + (body.generator.shapes.of(body.program.members[id].type).size() * array_size(body));
  }
  return offset;
}

Val cache_entry(Body& body, check::MemberId id) {
  return body.ir.offset(body.lanes.lazy_cache, cache_offset(body, id));
}

Variable cached_value(Body& body, check::MemberId id) {
  Variable value{body.program.members[id].type, {}, true};
  for (size_t i = 0; i < body.generator.shapes.of(value.type).size(); ++i) {
    value.places.push_back(
        body.ir.offset(cache_entry(body, id), static_cast<int64_t>(Ir::kLineSize + (i * array_size(body)))));
  }
  return value;
}

void compute_flat_reads(Body& body, const Expr& expr);

void compute_if_flat(Body& body, check::MemberId id) {
  if (!is_flat(body, id) || body.lanes.flat_lazies.contains(id)) return;
  compute_flat_reads(body, *body.program.members[id].value);
  Ir& ir = body.ir;
  const Val before = body.gave_up();
  ir.store_lanes(ir.boolean(false), body.lanes.gave_up);
  const Value value = compute_lazy(body, body.lanes.rows, id);
  body.lanes.flat_lazies.emplace(id, LaneValue{value, body.gave_up()});
  ir.store_lanes(before, body.lanes.gave_up);
}

void compute_flat_reads(Body& body, const Expr& expr) {
  for (const Expr* operand : expr.operands) compute_flat_reads(body, *operand);
  const Expr* definition = body.plan.analysis.definition(expr);
  if (definition == nullptr || expr.operands.empty() || !lower::is_self(expr[0])) return;
  if (expr.op == Op::Member) {
    compute_if_flat(body, expr.as<check::MemberId>());
  } else if (body.program.functions[expr.as<check::FunctionId>()].owner &&
             body.plan.lane_fit(expr, body.lanes.rows.type->kernel, false) == lower::LaneFit::Together) {
    compute_flat_reads(body, *definition);
  }
}

// Takes the first row, the cache and the bits of the lanes that ask. Returns those of the lanes that gave up.
Function lane_lazy_function(Generator& generator, const lower::CellType& type, check::MemberId id) {
  const std::string name = "lanes." + generator.program.members[id].name + "." + std::to_string(type.index);
  return generator.function({name, {Scalar::I32, Scalar::Pointer, Scalar::I32}, Mode::Lanes},
                            [&type, id](Body& body) {
                              body.lanes.rows = {.type = &type, .row = body.parameter(0), .is_block = true};
                              body.lanes.lazy_cache = body.parameter(1);
                              compute_flat_reads(body, *body.program.members[id].value);
                              body.set_active(body.ir.lane_mask(body.parameter(2)));
                              const Value value = compute_lazy(body, body.lanes.rows, id);
                              body.set(cached_value(body, id), value);
                              body.ir.ret(body.ir.lane_bits(body.gave_up()));
                            });
}

}  // namespace

void begin_lane_lazies(Body& body, const std::vector<const Expr*>& code,
                       const std::vector<check::MemberId>& read_later) {
  body.lanes.lazy_cache = body.ir.stack_lines(cache_offset(body, std::nullopt));
  for (const check::MemberId id : body.lanes.rows.type->kernel.lane_lazies) {
    body.ir.store(body.ir.i32(0), cache_entry(body, id));
    body.set(cached_value(body, id), body.zero(body.program.members[id].type));
  }
  for (const Expr* part : code) compute_flat_reads(body, *part);
  for (const check::MemberId id : read_later) compute_if_flat(body, id);
}

Value read_lane_lazy(Body& body, check::MemberId id) {
  Ir& ir = body.ir;
  if (const auto flat = body.lanes.flat_lazies.find(id); flat != body.lanes.flat_lazies.end()) {
    body.give_up_if(flat->second.gave_up);
    return flat->second.value;
  }
  const Location& rows = body.lanes.rows;
  if (!rows.type->kernel.lane_lazies.contains(id)) {
    body.give_up_if(ir.boolean(true));
    return body.zero(body.program.members[id].type);
  }
  const Val known = ir.load(Scalar::I32, cache_entry(body, id));
  const Val asking = ir.lane_bits(body.active() & !body.gave_up()) & !known;
  ir.when(asking != ir.i32(0), [&] {
    const Function function = lane_lazy_function(body.generator, *rows.type, id);
    const Val gave_up = body.call(function, {rows.row, body.lanes.lazy_cache, asking});
    ir.store(known | (asking & !gave_up), cache_entry(body, id));
    body.give_up_if(ir.lane_mask(gave_up));
  });
  return body.get(cached_value(body, id));
}

}  // namespace gai::codegen
