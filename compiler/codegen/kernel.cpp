// The body of a kernel: the `update` blocks and the results of one row, or in lanes of a block of rows.
// Nothing is stored until the end, so a row that faults or gives up is left as it was.
#include <algorithm>
#include <span>

#include "compiler/codegen/emit.h"
#include "runtime/abi/random.h"

namespace gai::codegen {
namespace {

const Location& running_rows(const Body& body) { return body.scope.self.location.value(); }

class Transaction {
 public:
  Transaction(Body& body, const Expr& expr)
      : body_(body), llvm_(body.llvm), expr_(expr), cell_(running_rows(body)) {
    for (const Expr* given : std::span(expr.operands).subspan(1)) {
      const auto id = given->as<check::MemberId>();
      if (body.program.members[id].kind == check::MemberKind::Result) {
        results_.push_back(given);
      } else {
        vars_.push_back({given, read_stored(body, body.scope.self, id, {})});
      }
    }
  }

  // Gives the first Fault. Results are published even after a fault in the updates.
  Val run_row() {
    const Val fault = body_.attempt([&] { emit(body_, expr_[0]); });
    const Val faulted = fault != llvm_.i32(0);
    if (cell_.type->kernel.has_effects)
      llvm_.when(faulted, [&] { body_.service(&abi::Services::drop_effects); }, {}, Likely::False);
    const Val result_fault = body_.attempt([&] { store_results(compute_results()); });
    store_vars(faulted);
    end_frame(body_, body_.scope.frame);
    return llvm_.select(faulted, fault, result_fault);
  }

  // Gives the bits of the lanes that gave up.
  Val run_lanes() {
    emit(body_, expr_[0]);
    const std::vector<Value> results = compute_results();
    log_lane_effects(body_);
    store_results(results, body_.gave_up());
    store_vars(body_.gave_up());
    end_frame(body_, body_.scope.frame);
    return llvm_.lane_bits(body_.gave_up());
  }

 private:
  struct GatheredVar {
    const Expr* given;
    Value before;
  };

  std::vector<Value> compute_results() {
    std::vector<Value> values;
    values.reserve(results_.size());
    for (const Expr* given : results_) values.push_back(emit(body_, (*given)[0]));
    return values;
  }

  // Unless `kept` holds; only lanes, which cannot skip a store, give it.
  void store_results(const std::vector<Value>& values, Val kept = {}) {
    for (size_t i = 0; i < values.size(); ++i) {
      const auto id = results_[i]->as<check::MemberId>();
      const uint32_t column = cell_.type->value_columns.at(id);
      if (body_.plan.layout(values[i].type).holds_lists) {
        body_.request(body_.program.members[id].span, &abi::Services::publish, llvm_.i32(column),
                      body_.spill(values[i]));
        continue;
      }
      Value value = scrubbed(body_, values[i]);
      if (kept.raw != nullptr)
        value =
            select(kept, load_column(body_, llvm_.i32(column), cell_, value.type, region::column(id)), value);
      store(value, &abi::View::columns, column, region::column(id));
    }
  }

  void store_vars(Val dropped) {
    for (const auto& [given, before] : vars_) {
      const auto id = given->as<check::MemberId>();
      const uint32_t column = cell_.type->value_columns.at(id);
      const Value value = select(dropped, before, scrubbed(body_, emit(body_, (*given)[0])));
      if ((cell_.type->column(column).flags & abi::Column::kBuffered) != 0) {
        store(value, &abi::View::next_columns, column, region::next_column(id));
      } else {
        store(value, &abi::View::columns, column, region::column(id));
      }
    }
  }

  void store(const Value& value, void* const* abi::View::* columns, uint32_t column, Access access) {
    const uint32_t size = cell_.type->column(column).size;
    const Val start =
        llvm_.load(Scalar::Pointer, body_.view_entry(columns, llvm_.i32(column)), body_.fixed());
    const Val entry = llvm_.element(start, cell_.row, size);
    if (!body_.in_lanes()) return body_.store(value, entry, access);
    const std::vector<Part>& parts = body_.generator.shapes.of(value.type);
    std::map<uint32_t, Val> fields;
    for (size_t i = 0; i < parts.size(); ++i) fields[parts[i].offset] = value.parts[i];
    llvm_.store_block(fields, entry, size, access);
  }

  Body& body_;
  LlvmBuilder& llvm_;
  const Expr& expr_;
  const Location cell_;
  std::vector<const Expr*> results_;
  std::vector<GatheredVar> vars_;
};

Val timer_of(Body& body, const Expr& update) {
  const Location& cell = running_rows(body);
  return column_entry(body, cell.type->timer_columns.at(update.as<int32_t>()), cell,
                      body.llvm.size_of<abi::Timer>());
}

Val end_of_iteration(Body& body) {
  return body.view(&abi::View::time) + body.view(&abi::View::dt_microseconds);
}

// Whether the wait may be longer than the interval. The runtime decides exactly.
Val may_have_shrunk(Body& body, Val due, Val longest) {
  return body.llvm.convert(due - body.view(&abi::View::time), Scalar::F32) >=
         longest * body.llvm.f32(999'990);
}

void give_up_if_due(Body& body, const Expr& expr) {
  const Val due =
      body.llvm.load_block(Scalar::I64, timer_of(body, expr), offset_of(body.llvm.model(), &abi::Timer::due),
                           body.llvm.size_of<abi::Timer>(), region::kTimers);
  body.give_up_if(due < end_of_iteration(body));
  if (!expr.operands.empty()) body.give_up_if(may_have_shrunk(body, due, *emit(body, expr[0])));
}

void run_if_due(Body& body, const Expr& expr) {
  LlvmBuilder& llvm = body.llvm;
  const Val timer = timer_of(body, expr);
  const auto due = [&] { return load_field(timer, &abi::Timer::due, region::kTimers); };
  const auto serial = [&] { return serial_at(body, running_rows(body)); };
  if (expr.operands.size() > 2) {
    // An interval that faults is reported when the block is due.
    body.attempt([&] {
      const Val longest = *emit(body, expr[2]);
      llvm.when(
          may_have_shrunk(body, due(), longest),
          [&] { body.service(&abi::Services::shorten_timer, timer, serial(), longest); }, {}, Likely::False);
    });
  }
  llvm.when(due() < end_of_iteration(body), [&] {
    const Val interval = *emit(body, expr[0]);
    const Val dt = llvm.stack(Scalar::F32);
    llvm.when(body.service(&abi::Services::timer_due, timer, serial(), interval, dt) != llvm.i32(0), [&] {
      store_field(body.scope.frame, &abi::Frame::dt, llvm.load(Scalar::F32, dt), region::kFrame);
      emit(body, expr[1]);
      store_field(body.scope.frame, &abi::Frame::dt, body.view(&abi::View::dt), region::kFrame);
    });
  });
}

// Among lanes only scalar code takes scratch memory, and effects begin turns of their own.
bool lanes_need_turn(const Body& body, const lower::CellType& type) {
  const auto has_scalar_code = [](const ir::Function& function) {
    return lower::any_node(*function.body, [](const Expr& node) { return node.op == Op::PerLane; });
  };
  const lower::Code& code = body.generator.code;
  return has_scalar_code(body.function) ||
         std::ranges::any_of(code.cell_types[type.index].lane_lazies, [&](const auto& lazy) {
           return has_scalar_code(code.module.functions[lazy.second]);
         });
}

// Without effects a new turn only gives back scratch memory, which can wait for a few rows.
void begin_turn(Body& body, const lower::CellType& type, Val row) {
  constexpr int kRowsInTurn = 16;
  const bool draws = type.kernel.draws_shapes && !body.in_lanes();  // Lanes give up before they draw.
  if (!type.kernel.needs_turn && !draws) return;
  if (body.in_lanes() && !lanes_need_turn(body, type)) return;
  LlvmBuilder& llvm = body.llvm;
  const auto is_logged = [&](check::MemberId id) {
    return body.plan.layout(body.program.members[id].type).holds_lists;
  };
  const auto begin = [&] { body.service(&abi::Services::begin_turn, row); };
  if (body.in_lanes() || type.kernel.has_effects || std::ranges::any_of(type.results, is_logged))
    return begin();
  Val is_due =
      type.kernel.needs_turn ? (row & llvm.i32(kRowsInTurn - 1)) == llvm.i32(0) : llvm.boolean(false);
  if (draws) is_due = is_due | (body.view(&abi::View::is_watched) != llvm.i32(0));
  llvm.when(is_due, begin);
}

}  // namespace

// It takes the row, or the first of the block.
void enter_kernel(Body& body) {
  const Location cell{.type = &body.plan.cell_type(*body.function.self),
                      .row = body.parameter(0),
                      .is_block = body.in_lanes()};
  begin_turn(body, *cell.type, cell.row);
  body.scope = scope_of(body, cell);
  body.scope.frame = new_frame(body, abi::kUpdateStream, cell, body.function.draws);
  if (!body.in_lanes()) return;
  body.lanes.rows = cell;
  body.lanes.effects_reached = body.variable(body.zero(body.generator.type(TypeKind::Int)));
  begin_lane_lazies(body);
}

Value emit_kernel_part(Body& body, const Expr& expr) {
  switch (expr.op) {
    case Op::Transaction: {
      Transaction transaction(body, expr);
      body.llvm.ret(body.in_lanes() ? transaction.run_lanes() : transaction.run_row());
      break;
    }
    case Op::Every: run_if_due(body, expr); break;
    case Op::GiveUpIfDue: give_up_if_due(body, expr); break;
    default: untranslatable(expr);
  }
  return body.unit();
}

}  // namespace gai::codegen
