#include "compiler/lower/lowering.h"

#include <algorithm>
#include <utility>

#include "compiler/lower/passes/passes.h"

namespace gai::lower {

using namespace check;

Lowering::Lowering(Code& code)
    : plan(code.plan),
      program(plan.program),
      options(code.options),
      module(code.module),
      analysis(plan.analysis),
      accesses(plan),
      planning_size(code.planning_size),
      // As on a 64-bit target, so that the same functions check the stack on every target.
      largest_value_(16) {
  for (const StructId id : program.structs.ids())
    largest_value_ = std::max<uint64_t>(largest_value_, plan.layout(program.types.of(id)).size);
}

InstanceId Lowering::add(ir::Function function, const ImaginedState* imagined) {
  // Tests may share a name, and a type may have several handlers of one signal. They are added in source
  // order.
  if (const int count = ++name_counts_[function.name]; count > 1)
    function.name += "." + std::to_string(count);
  const InstanceId id = module.functions.add(std::move(function));
  jobs_.push_back({id, imagined});
  return id;
}

InstanceId Lowering::add_once(const InstanceKey& key, const std::function<ir::Function()>& make) {
  const auto [known, is_new] = instances_.try_emplace(key);
  if (is_new) known->second = add(make(), key.imagined);
  return known->second;
}

InstanceId Lowering::add_vectorised(ir::Function function) {
  const InstanceId id = add(std::move(function));
  jobs_.back().is_vectorised = true;
  return id;
}

void Lowering::run_passes() {
  for (; !jobs_.empty(); jobs_.pop_front()) {
    const Job job = jobs_.front();
    ir::Function& function = module.functions[job.function];
    if (!job.is_vectorised) run_early_passes(*this, function, job.imagined);
    run_last_pass(*this, function, job.imagined);
  }
}

bool Lowering::needs_stack_check(const Expr& code) const {
  constexpr uint64_t kMostUncheckedBytes = 8192;
  return analysis.of(code).size * largest_value_ > kMostUncheckedBytes;
}

}  // namespace gai::lower
