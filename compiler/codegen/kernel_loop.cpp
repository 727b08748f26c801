// The function that runs a cell type's kernel over a range of rows. Where the type has a kernel in lanes,
// that goes first, a block of rows at a time, and only the rows that it gives up on run by themselves.
#include "compiler/codegen/emit.h"

namespace gai::codegen {
namespace {

// Takes the first row of a block, the bits of those to run, and room for a Fault for each lane. Returns the
// bits of the rows that faulted. It is never inlined, since it would take registers from the loop over
// blocks.
Function left_over_function(Generator& generator, check::InstanceId run_row) {
  const ir::Function& kernel = generator.code.module.functions[run_row];
  const Signature signature{
      kernel.name + ".left_over", {Scalar::I32, Scalar::I32, Scalar::Pointer}, Optimise::NoInline};
  return generator.helper(signature, kernel, [run_row](Body& body) {
    LlvmBuilder& llvm = body.llvm;
    const Val faulted = llvm.stack(Scalar::I32);
    llvm.store(llvm.i32(0), faulted);
    if (body.plan.cell_type(*body.function.self).kernel.needs_turn)
      body.service(&abi::Services::begin_turn, body.parameter(0));
    for_each_bit(llvm, body.parameter(1), [&](Val lane) {
      const Val fault = body.call(run_row, {body.parameter(0) + lane});
      const auto note = [&] {
        llvm.store(fault, llvm.element(body.parameter(2), lane, sizeof(abi::Fault)));
        llvm.store(llvm.load(Scalar::I32, faulted) | llvm.shift_left(llvm.i32(1), lane), faulted);
      };
      llvm.when(fault != llvm.i32(0), note, {}, Likely::False);
    });
    llvm.ret(llvm.load(Scalar::I32, faulted));
  });
}

// Rows that the lanes give up on run by themselves. While that is over three quarters of the rows so far,
// blocks skip the lanes.
void run_in_blocks(Body& body, const lower::CellCode& code, Val begin, Val end,
                   const std::function<void(Val row, Val fault)>& note_fault) {
  LlvmBuilder& llvm = body.llvm;
  const Val width = llvm.i32(llvm.lane_count());
  const Val next = llvm.stack(Scalar::I32);
  const Val left_over = llvm.stack(Scalar::I32);
  const Val alone = llvm.stack(Scalar::I32);
  llvm.store(begin, next);
  llvm.store(llvm.i32(0), alone);
  const auto read = [&](Val place) { return llvm.load(Scalar::I32, place); };
  // A loop of its own, out of which the optimiser can lift all that is the same for every block.
  const auto together = [&] {
    const Exit stopped = body.new_exit("stopped");
    body.repeat([&] {
      llvm.store(body.call(code.lane_kernel.value(), {read(next)}), left_over);
      llvm.store(read(next) + width, next);
      llvm.when((read(left_over) != llvm.i32(0)) | (end - read(next) < width), [&] { body.leave(stopped); },
                {}, Likely::False);
    });
    body.arrive(stopped);
  };
  const auto apart = [&] {
    llvm.store(llvm.shift_right(llvm.i32(-1), llvm.i32(32) - smaller(width, end - read(next))), left_over);
    llvm.store(read(next) + width, next);
  };
  const Exit done = body.new_exit("done");
  body.repeat([&] {
    llvm.when(read(next) >= end, [&] { body.leave(done); });
    const Val pays = read(alone) * llvm.i32(4) <= (read(next) - begin + width) * llvm.i32(3);
    llvm.when(pays & (end - read(next) >= width), together, apart);
    llvm.when(read(left_over) != llvm.i32(0), [&] {
      const Val first = read(next) - width;
      const Val faults = llvm.stack_bytes(llvm.lane_count() * sizeof(abi::Fault));
      llvm.store(read(alone) + llvm.count_bits(read(left_over)), alone);
      const Val faulted = body.call(left_over_function(body.generator, code.kernel.value()),
                                    {first, read(left_over), faults});
      for_each_bit(llvm, faulted, [&](Val lane) {
        note_fault(first + lane, read(llvm.element(faults, lane, sizeof(abi::Fault))));
      });
    });
  });
  body.arrive(done);
}

}  // namespace

Function kernel_loop(Generator& generator, const lower::CellCode& code) {
  const ir::Function& kernel = generator.code.module.functions[code.kernel.value()];
  const Signature signature{"kernel." + generator.program.classes[kernel.self.value()].name,
                            {Scalar::I32, Scalar::I32, Scalar::Pointer}};
  const auto write = [&code](Body& body) {
    LlvmBuilder& llvm = body.llvm;
    const Val begin = body.parameter(0);
    const Val end = body.parameter(1);
    const auto fault_of = [&](Val row) {
      return llvm.element(body.parameter(2), row - begin, sizeof(abi::Fault));
    };
    const Val any_fault = llvm.stack(Scalar::I32);
    llvm.store(llvm.i32(0), any_fault);
    const auto note_fault = [&](Val row, Val fault) {
      llvm.when(llvm.load(Scalar::I32, any_fault) == llvm.i32(0), [&] {
        llvm.clear(body.parameter(2), llvm.convert(end - begin, Scalar::I64) * llvm.i64(sizeof(abi::Fault)));
      });
      llvm.store(fault, fault_of(row));
      llvm.store(fault, any_fault);
    };
    if (code.lane_kernel) {
      run_in_blocks(body, code, begin, end, note_fault);
    } else {
      llvm.count(begin, end, [&](Val row, Block /*next*/) {
        const Val fault = body.call(*code.kernel, {row});
        llvm.when(fault != llvm.i32(0), [&] { note_fault(row, fault); }, {}, Likely::False);
      });
    }
    llvm.ret(llvm.load(Scalar::I32, any_fault));
  };
  return code.lane_kernel ? generator.in_versions(signature, kernel, write)
                          : generator.helper(signature, kernel, write);
}

}  // namespace gai::codegen
