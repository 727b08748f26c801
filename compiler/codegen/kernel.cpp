// A cell type's kernel runs the `update` blocks and the results of a range of rows.
//
// `run_row` does that for one row. Where lowering finds it worth while, `run_lanes` goes first and does it
// for a block of rows at once, in vectors; only the rows that it gives up on then run by themselves.
#include "compiler/codegen/emit.h"
#include "runtime/abi/random.h"

namespace gai::codegen {

namespace {

std::string kernel_name(const Generator& generator, const char* part, const lower::CellType& type) {
  return part + generator.program.classes[type.id].name + "." + std::to_string(type.index);
}

bool uses_lanes(const Generator& generator, const lower::CellType& type) {
  return type.kernel.has_lanes && generator.options.lane_count > 1;
}

class Row {
 public:
  Row(Body& body, const lower::CellType& type, Val row)
      : body_(body),
        type_(type),
        declared_(body.program.classes[type.id]),
        cell_{.type = &type, .row = row, .is_running = true, .is_block = body.in_lanes()} {
    const bool draws = std::ranges::any_of(declared_.updates, [&](const check::Update& update) {
      return body.plan.analysis.of(*update.body).draws ||
             (update.every != nullptr && body.plan.analysis.of(*update.every).draws);
    });
    body.in_kernel = true;
    body.scope = scope_of(body, cell_);
    body.scope.frame = new_frame(body, abi::kUpdateStream, cell_, draws);
    std::vector<const Expr*> code;
    for (const check::Update& update : declared_.updates) {
      if (update.every == nullptr || !body.in_lanes()) code.push_back(update.body);
      if (update.longest != nullptr) code.push_back(update.longest);
    }
    if (body.in_lanes()) {
      body.lanes.rows = cell_;
      body.lanes.effects_reached = body.variable(body.zero(body.generator.type(TypeKind::Int)));
      begin_lane_lazies(body, code, type.results);
    } else {
      remember_lazies(body, code, type.results);
    }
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
      Value value = scrubbed(body_, values[i]);
      if (kept.raw != nullptr) {
        value = select(kept, load_column(body_, body_.ir.i32(column), cell_, value.type, region::column(id)),
                       value);
      }
      store(value, &abi::View::columns, column, region::column(id));
    }
  }

  void store_vars(Val dropped) {
    for (const auto& [id, variable] : body_.gathered) {
      const uint32_t column = type_.value_columns.at(id);
      const Value value = select(dropped, before_.at(id), scrubbed(body_, body_.get(variable)));
      if ((type_.column(column).flags & abi::Column::kBuffered) != 0) {
        store(value, &abi::View::next_columns, column, region::next_column(id));
      } else {
        store(value, &abi::View::columns, column, region::column(id));
      }
    }
  }

 private:
  void store(const Value& value, void* const* abi::View::* columns, uint32_t column, Access access) {
    Ir& ir = body_.ir;
    const uint32_t size = type_.column(column).size;
    const Val start = ir.load(Scalar::Pointer, body_.view_entry(columns, ir.i32(column)), body_.fixed());
    const Val entry = ir.element(start, cell_.row, size);
    if (!body_.in_lanes()) {
      body_.store(value, entry, access);
      return;
    }
    const std::vector<Part>& parts = body_.generator.shapes.of(value.type);
    std::map<uint32_t, Val> fields;
    for (size_t i = 0; i < parts.size(); ++i) fields[parts[i].offset] = value.parts[i];
    ir.store_block(fields, entry, size, access);
  }

  // Whether the wait may be longer than the interval. The runtime decides exactly.
  Val may_have_shrunk(Val due, Val longest) {
    Ir& ir = body_.ir;
    return ir.convert(due - body_.view(&abi::View::time), Scalar::F32) >= longest * ir.f32(999'990);
  }

  void run_timed(const check::Update& update, Val timer) {
    Ir& ir = body_.ir;
    const Val end_of_iteration = body_.view(&abi::View::time) + body_.view(&abi::View::dt_microseconds);
    if (body_.in_lanes()) {
      const Val due =
          ir.load_block(Scalar::I64, timer, offset_of(&abi::Timer::due), sizeof(abi::Timer), region::kTimers);
      body_.give_up_if(due < end_of_iteration);
      if (update.longest != nullptr) body_.give_up_if(may_have_shrunk(due, *emit(body_, *update.longest)));
      return;
    }
    if (update.longest != nullptr) {
      // An interval that faults is reported when the block is due.
      body_.attempt([&] {
        const Val longest = *emit(body_, *update.longest);
        ir.when(
            may_have_shrunk(load_field(timer, &abi::Timer::due, region::kTimers), longest),
            [&] { body_.service(&abi::Services::shorten_timer, timer, serial_at(body_, cell_), longest); },
            {}, Likely::False);
      });
    }
    ir.when(load_field(timer, &abi::Timer::due, region::kTimers) < end_of_iteration, [&] {
      const Val interval = *emit(body_, *update.every);
      const Val serial = serial_at(body_, cell_);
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
  const bool every_row = type.kernel.has_effects || std::ranges::any_of(type.results, is_logged);
  ir.when(every_row ? ir.boolean(true) : (row & ir.i32(kRowsInTurn - 1)) == ir.i32(0),
          [&] { body.service(&abi::Services::begin_turn, row); });
}

// Takes a row, and returns its first Fault.
Function row_function(Generator& generator, const lower::CellType& type) {
  const Signature signature{kernel_name(generator, "run_row.", type), {Scalar::I32}};
  return generator.function(signature, [&type](Body& body) {
    Ir& ir = body.ir;
    begin_turn(body, type, body.parameter(0));
    Row row(body, type, body.parameter(0));
    const Val fault = body.attempt([&] { row.run_updates(); });
    const Val faulted = fault != ir.i32(0);
    if (type.kernel.has_effects)
      ir.when(faulted, [&] { body.service(&abi::Services::drop_effects); }, {}, Likely::False);
    const Val result_fault = body.attempt([&] { row.store_results(row.compute_results()); });
    row.store_vars(faulted);
    end_frame(body, body.scope.frame);
    ir.ret(ir.select(faulted, fault, result_fault));
  });
}

// Takes the first row of a block, the bits of those to run, and room for a Fault for each lane. Returns the
// bits of the rows that faulted. It stays apart from the lanes, whose registers it would crowd.
Function left_over_function(Generator& generator, const lower::CellType& type) {
  const Signature signature{kernel_name(generator, "run_left_over.", type),
                            {Scalar::I32, Scalar::I32, Scalar::Pointer},
                            Mode::Cell,
                            Optimise::NoInline};
  return generator.function(signature, [&type](Body& body) {
    Ir& ir = body.ir;
    const Val faulted = ir.stack(Scalar::I32);
    ir.store(ir.i32(0), faulted);
    for_each_bit(ir, body.parameter(1), [&](Val lane) {
      const Val fault = body.call(row_function(body.generator, type), {body.parameter(0) + lane});
      const auto note = [&] {
        ir.store(fault, ir.element(body.parameter(2), lane, sizeof(abi::Fault)));
        ir.store(ir.load(Scalar::I32, faulted) | ir.shift_left(ir.i32(1), lane), faulted);
      };
      ir.when(fault != ir.i32(0), note, {}, Likely::False);
    });
    ir.ret(ir.load(Scalar::I32, faulted));
  });
}

// Takes the first row of a block, and returns the bits of the lanes that gave up.
Function lanes_function(Generator& generator, const lower::CellType& type) {
  const Signature signature{kernel_name(generator, "run_lanes.", type), {Scalar::I32}, Mode::Lanes};
  return generator.function(signature, [&type](Body& body) {
    if (type.kernel.needs_turn) body.service(&abi::Services::begin_turn, body.parameter(0));
    Row row(body, type, body.parameter(0));
    row.run_updates();
    const std::vector<Value> results = row.compute_results();
    log_lane_effects(body);
    row.store_results(results, body.gave_up());
    row.store_vars(body.gave_up());
    end_frame(body, body.scope.frame);
    body.ir.ret(body.ir.lane_bits(body.gave_up()));
  });
}

// Rows that the lanes leave over run by themselves. While they leave nearly all, they are seldom asked.
void run_in_blocks(Body& body, const lower::CellType& type, Val begin, Val end,
                   const std::function<void(Val row, Val fault)>& note_fault) {
  Ir& ir = body.ir;
  const Val width = ir.i32(ir.lane_count());
  const Val next = ir.stack(Scalar::I32);
  const Val left_over = ir.stack(Scalar::I32);
  const Val alone = ir.stack(Scalar::I32);
  ir.store(begin, next);
  ir.store(ir.i32(0), alone);
  const auto read = [&](Val place) { return ir.load(Scalar::I32, place); };
  // A loop of its own, out of which the optimiser can lift all that is the same for every block.
  const auto together = [&] {
    const Exit stopped = body.new_exit("stopped");
    body.repeat([&] {
      ir.store(body.call(lanes_function(body.generator, type), {read(next)}), left_over);
      ir.store(read(next) + width, next);
      ir.when((read(left_over) != ir.i32(0)) | (end - read(next) < width), [&] { body.leave(stopped); }, {},
              Likely::False);
    });
    body.arrive(stopped);
  };
  const auto apart = [&] {
    ir.store(ir.shift_left(ir.i32(1), smaller(width, end - read(next))) - ir.i32(1), left_over);
    ir.store(read(next) + width, next);
  };
  const Exit done = body.new_exit("done");
  body.repeat([&] {
    ir.when(read(next) >= end, [&] { body.leave(done); });
    const Val pays = read(alone) * ir.i32(4) <= (read(next) - begin + width) * ir.i32(3);
    ir.when(pays & (end - read(next) >= width), together, apart);
    ir.when(read(left_over) != ir.i32(0), [&] {
      const Val first = read(next) - width;
      const Val faults = ir.stack_bytes(ir.lane_count() * sizeof(abi::Fault));
      ir.store(read(alone) + ir.count_bits(read(left_over)), alone);
      const Val faulted =
          body.call(left_over_function(body.generator, type), {first, read(left_over), faults});
      for_each_bit(ir, faulted, [&](Val lane) {
        note_fault(first + lane, read(ir.element(faults, lane, sizeof(abi::Fault))));
      });
    });
  });
  body.arrive(done);
}

}  // namespace

Function kernel_function(Generator& generator, const lower::CellType& type) {
  const Signature signature{kernel_name(generator, "kernel.", type),
                            {Scalar::I32, Scalar::I32, Scalar::Pointer}};
  return generator.function(signature, [&type](Body& body) {
    Ir& ir = body.ir;
    const Val begin = body.parameter(0);
    const Val end = body.parameter(1);
    const auto fault_of = [&](Val row) {
      return ir.element(body.parameter(2), row - begin, sizeof(abi::Fault));
    };
    const Val any_fault = ir.stack(Scalar::I32);
    ir.store(ir.i32(0), any_fault);
    const auto note_fault = [&](Val row, Val fault) {
      ir.when(ir.load(Scalar::I32, any_fault) == ir.i32(0), [&] {
        ir.clear(body.parameter(2), ir.convert(end - begin, Scalar::I64) * ir.i64(sizeof(abi::Fault)));
      });
      ir.store(fault, fault_of(row));
      ir.store(fault, any_fault);
    };
    const Function run_row = row_function(body.generator, type);  // on every tier, and so in the same order
    if (uses_lanes(body.generator, type)) {
      run_in_blocks(body, type, begin, end, note_fault);
    } else {
      ir.count(begin, end, [&](Val row, Block /*next*/) {
        const Val fault = body.call(run_row, {row});
        ir.when(fault != ir.i32(0), [&] { note_fault(row, fault); }, {}, Likely::False);
      });
    }
    ir.ret(ir.load(Scalar::I32, any_fault));
  });
}

}  // namespace gai::codegen
