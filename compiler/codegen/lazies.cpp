// Lazy vals, consts and globals. A lazy val is pure and has its own random stream and budgets, so a memo is
// only ever a saving: whoever computes it, and however often, it comes out the same.
#include <utility>

#include "compiler/codegen/emit.h"

namespace gai::codegen {

using lower::Memo;

namespace {

// A cell's lazy val or a top-level one.
struct Lazy {
  const std::string& name;
  TypeRef type;
  const Expr& value;
  std::optional<Location> cell;
};

Lazy lazy_of(const Body& body, check::MemberId id, Location cell) {
  const check::Member& member = body.program.members[id];
  return {member.name, member.type, *member.value, cell};
}

Lazy lazy_of(const Body& body, check::GlobalId id) {
  const check::Global& global = body.program.globals[id];
  return {global.name, global.type, *global.value, std::nullopt};
}

// FNV-1a
uint64_t stream_named(const std::string& name) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : name) hash = (hash ^ static_cast<uint8_t>(letter)) * 0x100000001b3;
  return hash;
}

Value compute(Body& body, const Lazy& lazy) {
  Scope scope = lazy.cell ? scope_of(body, *lazy.cell) : Scope{.asker = body.ir.i64(0)};
  const Val frame = scope.frame = lazy_frame(body, lazy.name, lazy.value, lazy.cell);
  const auto run = [&] {
    return body.expand(std::move(scope), lazy.type, [&] {
      if (!body.in_lanes()) guard_stack(body, lazy.value, lazy.value.span);
      remember_lazies(body, {&lazy.value});
      return emit(body, lazy.value);
    });
  };
  const lower::Traits traits = body.plan.analysis.of(lazy.value);
  if (!traits.does_work && traits.own_size < lower::Traits::kEndless) return run();
  if (body.in_lanes()) {
    Value value = run();
    end_frame(body, frame);
    return value;
  }
  const Variable value = body.variable(body.zero(lazy.type));
  const Val fault = body.attempt([&] { body.set(value, run()); });
  end_frame(body, frame);
  body.raise_if_any(fault);
  return body.get(value);
}

Val value_in(Val memo) { return memo.ir->offset(memo, sizeof(abi::MemoHeader)); }

void return_memo(Body& body, TypeRef type, Val memo, Val out) {
  body.store(body.load(type, value_in(memo), region::kMemos), out);
  body.ir.ret(load_field(memo, &abi::MemoHeader::fault, region::kMemos));
}

// Computes into `out`, and gives the Fault.
Val attempt_into(Body& body, const Lazy& lazy, Val out, bool outlives_turn) {
  body.store(body.zero(lazy.type), out);
  return body.attempt([&] {
    // A read of a top-level one has no size, as it is nearly always found in its memo.
    if (!lazy.cell) require_stack(body, lazy.value.span);
    body.store(compute(body, lazy), out);
    if (!outlives_turn || !body.plan.layout(lazy.type).holds_lists) return;
    body.request(lazy.value.span, &abi::Services::keep, body.generator.descriptor(lazy.type), out,
                 body.ir.i32(static_cast<int64_t>(abi::Lifetime::Epoch)));
  });
}

void fill_memo(Body& body, TypeRef type, Val memo, Val out, Val fault) {
  body.store(body.load(type, out), value_in(memo), region::kMemos);
  store_field(memo, &abi::MemoHeader::fault, fault, region::kMemos);
}

void write_with_turn_memo(Body& body, const Lazy& lazy, uint32_t offset, Val row, Val out) {
  Ir& ir = body.ir;
  const Val memo = ir.offset(load_field(body.context, &abi::Context::turn_memos, body.fixed()), offset);
  const Val turn = load_field(body.context, &abi::Context::turn, region::kTurn);
  const Val holds = (load_field(memo, &abi::MemoHeader::stamp, region::kMemos) == turn) &
                    (load_field(memo, &abi::MemoHeader::row, region::kMemos) == row);
  ir.when(holds, [&] { return_memo(body, lazy.type, memo, out); });
  const Val fault = attempt_into(body, lazy, out, false);
  fill_memo(body, lazy.type, memo, out, fault);
  store_field(memo, &abi::MemoHeader::stamp, turn, region::kMemos);
  store_field(memo, &abi::MemoHeader::row, row, region::kMemos);
  ir.ret(fault);
}

// Threads that race both compute it and neither waits. The one that turns the stamp odd fills the memo.
void write_with_shared_memo(Body& body, const Lazy& lazy, Val memo, Val out) {
  Ir& ir = body.ir;
  const Val epoch = body.view(&abi::View::epoch);
  const Val being_filled = epoch + ir.i64(1);
  const Val stamp = ir.load_acquire(memo);
  ir.when(stamp == epoch, [&] { return_memo(body, lazy.type, memo, out); });
  const Val fault = attempt_into(body, lazy, out, true);
  ir.when(stamp != being_filled, [&] {
    ir.when(ir.compare_and_swap(memo, stamp, being_filled), [&] {
      fill_memo(body, lazy.type, memo, out, fault);
      ir.store_release(epoch, memo);
    });
  });
  ir.ret(fault);
}

Val global_memo(Body& body, check::GlobalId id) {
  return body.ir.offset(body.view(&abi::View::memos), body.plan.global_memos.at(id).offset);
}

LaneValue peek_lazy(Body& body, check::GlobalId id) {
  Ir& ir = body.ir;
  const TypeRef type = body.program.globals[id].type;
  const Val memo = global_memo(body, id);
  const Val is_filled = ir.load_acquire(memo) == body.view(&abi::View::epoch);
  const Val source =
      ir.select(is_filled, memo, body.generator.zeros(sizeof(abi::MemoHeader) + body.plan.layout(type).size));
  const Val faulted = load_field(source, &abi::MemoHeader::fault, region::kMemos) != ir.i32(0);
  return {body.load(type, value_in(source), region::kMemos), (!is_filled) | faulted};
}

Value call_lazy(Body& body, Function function, TypeRef type, Val row) {
  const Val out = body.room_for(type);
  body.raise_if_any(body.call(function, {row, out}));
  return body.load(type, out);
}

Value read_global_lazy(Body& body, check::GlobalId id) {
  const Lazy lazy = lazy_of(body, id);
  if (body.in_lanes()) {
    if (body.plan.global_memos.at(id).kind == Memo::Kind::None) return compute(body, lazy);
    // The first row that needs it, running by itself, fills the memo.
    const LaneValue peeked = peek_lazy(body, id);
    body.give_up_if(peeked.gave_up);
    return peeked.value;
  }
  body.settle();
  const auto call = [&] {
    return call_lazy(body, lazy_function(body.generator, id), lazy.type, body.ir.i32(0));
  };
  if (body.in_host() || body.plan.global_memos.at(id).kind == Memo::Kind::None) return call();
  // All cells but the first find it there, so that case is kept free of a call.
  const LaneValue peeked = peek_lazy(body, id);
  return body.choose(peeked.gave_up, lazy.type, call, [&] { return peeked.value; });
}

Value recall(Body& body, const Expr* definition, const std::function<Value()>& read) {
  const auto found = body.scope.remembered.find(definition);
  if (found == body.scope.remembered.end()) return read();
  const Remembered remembered = found->second;
  body.ir.when(!body.ir.load(Scalar::Bool, remembered.is_known), [&] {
    body.set(remembered.value, read());
    body.ir.store(body.ir.boolean(true), remembered.is_known);
  });
  return body.get(remembered.value);
}

struct LazyReads {
  TypeRef type = nullptr;
  int count = 0;
};

void count_reads(const Body& body, const Expr& expr, bool in_loop,
                 std::vector<std::pair<const Expr*, LazyReads>>& reads) {
  const bool is_lazy = (expr.op == Op::Member && lower::is_self(expr[0])) ||
                       (expr.op == Op::Global && body.plan.global_memos.contains(expr.as<check::GlobalId>()));
  if (const Expr* definition = is_lazy ? body.plan.analysis.definition(expr) : nullptr) {
    auto found = std::ranges::find(reads, definition, &std::pair<const Expr*, LazyReads>::first);
    if (found == reads.end()) found = reads.insert(found, {definition, {expr.type}});
    found->second.count += in_loop ? 2 : 1;
  }
  in_loop |= expr.op == Op::Lambda || expr.op == Op::For || expr.op == Op::While;
  for (const Expr* operand : expr.operands) count_reads(body, *operand, in_loop, reads);
}

}  // namespace

Val lazy_frame(Body& body, const std::string& name, const Expr& value, const std::optional<Location>& cell) {
  return new_frame(body, stream_named(name), cell, body.plan.analysis.of(value).draws);
}

void remember_lazies(Body& body, const std::vector<const Expr*>& code,
                     const std::vector<check::MemberId>& read_later) {
  if (body.mode != Mode::Cell) return;
  std::vector<std::pair<const Expr*, LazyReads>> reads;
  for (const check::MemberId id : read_later) {
    reads.push_back({body.program.members[id].value, {body.program.members[id].type, 1}});
  }
  for (const Expr* part : code) count_reads(body, *part, false, reads);
  for (const auto& [definition, read] : reads) {
    if (read.count < 2 || body.plan.is_cheap(*definition)) continue;
    const Val is_known = body.ir.stack(Scalar::Bool);
    body.ir.store(body.ir.boolean(false), is_known);
    body.scope.remembered[definition] = {is_known, body.variable(body.zero(read.type))};
  }
}

Value read_own_lazy(Body& body, check::MemberId id) {
  const check::Member& member = body.program.members[id];
  return recall(body, member.value, [&] {
    return with_location(body, body.scope.self, member.type, member.span,
                         [&](const Location& location) { return read_lazy(body, location, id); });
  });
}

Function lazy_function(Generator& generator, const lower::CellType& type, check::MemberId id) {
  const std::string name = "lazy." + generator.program.classes[type.id].name + "." +
                           std::to_string(type.index) + "." + generator.program.members[id].name;
  return generator.function({name, {Scalar::I32, Scalar::Pointer}}, [&type, id](Body& body) {
    const Location cell{&type, body.parameter(0)};
    const Lazy lazy = lazy_of(body, id, cell);
    const Val out = body.parameter(1);
    const Memo& memo = body.plan.member_memos.at(id);
    if (memo.kind == Memo::Kind::None) {
      body.store(compute(body, lazy), out);
    } else if (memo.kind == Memo::Kind::Turn) {
      write_with_turn_memo(body, lazy, memo.offset, cell.row, out);
    } else {
      const uint32_t column = type.memo_columns.at(id);
      write_with_shared_memo(body, lazy, column_entry(body, column, cell, type.column(column).size), out);
    }
  });
}

Function lazy_function(Generator& generator, check::GlobalId id) {
  const std::string name = "lazy." + generator.program.globals[id].name + "." + std::to_string(index_of(id));
  return generator.function({name, {Scalar::I32, Scalar::Pointer}}, [id](Body& body) {
    if (body.plan.global_memos.at(id).kind == Memo::Kind::None) {
      body.store(compute(body, lazy_of(body, id)), body.parameter(1));
    } else {
      write_with_shared_memo(body, lazy_of(body, id), global_memo(body, id), body.parameter(1));
    }
  });
}

Value read_lazy(Body& body, const Location& cell, check::MemberId id) {
  const Lazy lazy = lazy_of(body, id, cell);
  if (!body.in_lanes())
    return call_lazy(body, lazy_function(body.generator, *cell.type, id), lazy.type, cell.row);
  const bool is_own = cell.is_block && cell.row.raw == body.lanes.rows.row.raw;
  return is_own ? read_lane_lazy(body, id) : compute(body, lazy);
}

Value compute_lazy(Body& body, const Location& cell, check::MemberId id) {
  return compute(body, lazy_of(body, id, cell));
}

Value emit_global(Body& body, const Expr& expr) {
  const auto id = expr.as<check::GlobalId>();
  const check::Global& global = body.program.globals[id];
  if (global.kind == check::GlobalKind::Lazy)
    return recall(body, global.value, [&] { return read_global_lazy(body, id); });
  if (body.plan.folded_consts.contains(id)) return emit_returnable(body, *global.value, global.type);
  if (body.plan.layouts->holds_cells(global.type)) body.settle();
  const uint32_t offset = body.plan.global_offsets[body.plan.global_indices.at(id)];
  return body.load(global.type, body.ir.offset(body.view(&abi::View::globals), offset), body.fixed());
}

}  // namespace gai::codegen
