// A cell type's kernel runs the `update` blocks and the results of a range of rows.
//
// `run_row` does all of that for one row. Most rows of most types need nothing but arithmetic, so where
// lowering finds it worth while `run_lanes` goes first: one loop without a branch or a call, which LLVM
// vectorises. It leaves alone, and marks, each row that would fault, loop or have an effect, and only those
// run by themselves.
#include "compiler/codegen/emit.h"
#include "runtime/abi/random.h"

namespace gai::codegen {

namespace {

std::string kernel_name(const Generator& generator, const char* part, const lower::CellType& type) {
  return part + generator.program.classes[type.id].name + "." + std::to_string(type.index);
}

class Row {
 public:
  Row(Body& body, const lower::CellType& type, Val row)
      : body_(body),
        type_(type),
        declared_(body.program.classes[type.id]),
        cell_{.type = &type, .row = row, .is_running = true} {
    const bool draws = std::ranges::any_of(declared_.updates, [&](const check::Update& update) {
      return body.plan.analysis.of(*update.body).draws ||
             (update.every != nullptr && body.plan.analysis.of(*update.every).draws);
    });
    body.in_kernel = true;
    body.scope = scope_of(body, cell_);
    body.scope.frame = new_frame(body, abi::kUpdateStream, cell_, draws);
    std::vector<const Expr*> code;
    for (const check::Update& update : declared_.updates) {
      code.push_back(update.body);
      if (update.every != nullptr) code.push_back(update.every);
    }
    remember_lazies(body, code, type.results);
    for (const check::MemberId var : type.kernel.gathered) {
      before_[var] = read_stored(body, body.scope.self, var, {});
      body.gathered[var] = body.variable(before_[var]);
    }
  }

  void run_updates() {
    for (size_t i = 0; i < declared_.updates.size(); ++i) {
      const check::Update& update = declared_.updates[i];
      if (update.every == nullptr) {
        emit_returnable(body_, *update.body, body_.unit().type);
      } else {
        run_timed(update, column_entry(body_, type_.timer_columns.at(i), cell_, sizeof(abi::Timer)));
      }
    }
  }

  std::vector<Value> compute_results() {
    std::vector<Value> values;
    values.reserve(type_.results.size());
    for (const check::MemberId result : type_.results) values.push_back(read_own_lazy(body_, result));
    return values;
  }

  // Unless `kept` holds; only lanes, which cannot skip a store, give it.
  void store_results(const std::vector<Value>& values, Val kept = {}) {
    for (size_t i = 0; i < values.size(); ++i) {
      const check::MemberId id = type_.results[i];
      const uint32_t column = type_.value_columns.at(id);
      if (body_.plan.layout(values[i].type).holds_lists) {
        body_.request(body_.program.members[id].span, &abi::Services::publish, body_.ir.i32(column),
                      body_.spill(values[i]));
        continue;
      }
      const Val entry = column_entry(body_, column, cell_, type_.column(column).size);
      Value value = scrubbed(body_, values[i]);
      if (kept.raw != nullptr) value = select(kept, body_.load(value.type, entry, region::column(id)), value);
      body_.store(value, entry, region::column(id));
    }
  }

  void store_vars(Val dropped) {
    Ir& ir = body_.ir;
    for (const auto& [id, variable] : body_.gathered) {
      const uint32_t column = type_.value_columns.at(id);
      const bool is_buffered = type_.column(column).flags == abi::Column::kBuffered;
      const Val table =
          body_.view_entry(is_buffered ? &abi::View::next_columns : &abi::View::columns, ir.i32(column));
      const Val entry =
          ir.element(ir.load(Scalar::Pointer, table, body_.fixed()), cell_.row, type_.column(column).size);
      body_.store(select(dropped, before_.at(id), scrubbed(body_, body_.get(variable))), entry,
                  is_buffered ? region::next_column(id) : region::column(id));
    }
  }

 private:
  void run_timed(const check::Update& update, Val timer) {
    Ir& ir = body_.ir;
    const Val end_of_iteration = body_.view(&abi::View::time) + body_.view(&abi::View::dt_microseconds);
    const Val may_be_due = load_field(timer, &abi::Timer::due, region::kTimers) < end_of_iteration;
    if (body_.in_lanes()) {
      body_.give_up_if(may_be_due);
      return;
    }
    ir.when(may_be_due, [&] {
      const Val interval = *emit(body_, *update.every);
      const Val serial =
          ir.load(Scalar::I64, column_entry(body_, type_.serial_column(), cell_, 8), body_.fixed());
      const Val dt = ir.stack(Scalar::F32);
      ir.when(body_.service(&abi::Services::timer_due, timer, serial, interval, dt) != ir.i32(0), [&] {
        store_field(body_.scope.frame, &abi::Frame::dt, ir.load(Scalar::F32, dt), region::kFrame);
        emit_returnable(body_, *update.body, body_.unit().type);
        store_field(body_.scope.frame, &abi::Frame::dt, body_.view(&abi::View::dt), region::kFrame);
      });
    });
  }

  Body& body_;
  const lower::CellType& type_;
  const check::Class& declared_;
  Location cell_;
  std::map<check::MemberId, Value> before_;
};

// Without effects a new turn only gives back scratch memory, which can wait for a few rows.
void begin_turn(Body& body, const lower::CellType& type, Val row) {
  constexpr int kRowsInTurn = 16;
  if (!type.kernel.needs_turn) return;
  Ir& ir = body.ir;
  const auto is_logged = [&](check::MemberId id) {
    return body.plan.layout(body.program.members[id].type).holds_lists;
  };
  const bool every_row =
      type.kernel.has_effects || type.kernel.has_lanes || std::ranges::any_of(type.results, is_logged);
  ir.when(every_row ? ir.boolean(true) : (row & ir.i32(kRowsInTurn - 1)) == ir.i32(0),
          [&] { body.service(&abi::Services::begin_turn, row); });
}

// Takes a row, and returns its first Fault.
Function row_function(Generator& generator, const lower::CellType& type) {
  return generator.function({kernel_name(generator, "run_row.", type), {Scalar::I32}}, [&type](Body& body) {
    Ir& ir = body.ir;
    begin_turn(body, type, body.parameter(0));
    Row row(body, type, body.parameter(0));
    const Val fault = body.attempt([&] { row.run_updates(); });
    const Val faulted = fault != ir.i32(0);
    if (type.kernel.has_effects)
      ir.when(faulted, [&] { body.service(&abi::Services::drop_effects); }, {}, Likely::False);
    const Val result_fault = body.attempt([&] { row.store_results(row.compute_results()); });
    row.store_vars(faulted);
    ir.ret(ir.select(faulted, fault, result_fault));
  });
}

// Calls `run` for each row, notes what it gives in `marks`, and gives the union of those.
Val mark_rows(Body& body, Val begin, Val end, Val marks, const std::function<Val(Val row, Val mark)>& run) {
  Ir& ir = body.ir;
  const Val any = ir.stack(Scalar::I32);
  ir.store(ir.i32(0), any);
  ir.count(begin, end, [&](Val row, Block /*next*/) {
    const Val mark =
        ir.element(marks, ir.convert(row, Scalar::I64) - ir.convert(begin, Scalar::I64), sizeof(abi::Fault));
    const Val outcome = run(row, mark);
    ir.store(outcome, mark, region::kFaults);
    ir.store(ir.load(Scalar::I32, any) | outcome, any);
  });
  return ir.load(Scalar::I32, any);
}

const std::vector<Scalar> kRangeParameters{Scalar::I32, Scalar::I32, Scalar::Pointer};

// Takes a range like a kernel, and marks the rows that it gave up on.
Function lanes_function(Generator& generator, const lower::CellType& type) {
  const Signature signature{kernel_name(generator, "run_lanes.", type), kRangeParameters, Mode::Lanes};
  return generator.function(signature, [&type](Body& body) {
    body.lanes.kernel = &type.kernel;
    for (const check::GlobalId id : type.kernel.peeked) body.lanes.peeked.emplace(id, peek_lazy(body, id));
    body.ir.ret(mark_rows(body, body.parameter(0), body.parameter(1), body.parameter(2),
                          [&](Val index, Val /*mark*/) {
                            Row row(body, type, index);
                            row.run_updates();
                            const std::vector<Value> results = row.compute_results();
                            row.store_results(results, body.lanes.gave_up);
                            row.store_vars(body.lanes.gave_up);
                            return body.ir.convert(body.lanes.gave_up, Scalar::I32);
                          }));
  });
}

Val run_with_lanes(Body& body, const lower::CellType& type, Val begin, Val end, Val faults) {
  Ir& ir = body.ir;
  const TypeRef whole = body.generator.type(TypeKind::Int);
  const auto run_marked = [&] {
    return Value{whole, {mark_rows(body, begin, end, faults, [&](Val row, Val mark) {
                   return *body.choose(
                       ir.load(Scalar::I32, mark, region::kFaults) != ir.i32(0), whole,
                       [&] { return Value{whole, {body.call(row_function(body.generator, type), {row})}}; },
                       [&] { return body.zero(whole); });
                 })}};
  };
  const Val gave_up = body.call(lanes_function(body.generator, type), {begin, end, faults});
  return *body.choose(gave_up != ir.i32(0), whole, run_marked, [&] { return body.zero(whole); });
}

}  // namespace

Function kernel_function(Generator& generator, const lower::CellType& type) {
  return generator.function({kernel_name(generator, "kernel.", type), kRangeParameters}, [&type](Body& body) {
    Ir& ir = body.ir;
    const Val begin = body.parameter(0);
    const Val end = body.parameter(1);
    const Val faults = body.parameter(2);
    if (!type.kernel.has_lanes || !body.generator.options.lanes) {
      ir.ret(mark_rows(body, begin, end, faults, [&](Val row, Val /*mark*/) {
        return body.call(row_function(body.generator, type), {row});
      }));
      return;
    }
    // A top-level lazy val is computed by the first row that needs it, so few rows go before the lanes look
    // again.
    constexpr int kScouts = 64;
    const Val middle = type.kernel.peeked.empty() ? end : smaller(end, begin + ir.i32(kScouts));
    const Val early = run_with_lanes(body, type, begin, middle, faults);
    if (type.kernel.peeked.empty()) {
      ir.ret(early);
    } else {
      ir.ret(early |
             run_with_lanes(body, type, middle, end, ir.element(faults, middle - begin, sizeof(abi::Fault))));
    }
  });
}

}  // namespace gai::codegen
