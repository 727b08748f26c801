#include "compiler/codegen/generator.h"

#include <utility>

#include "compiler/codegen/emit.h"

namespace gai::codegen {

Generator::Generator(Unit& unit, const lower::Code& lowered, const source::Sources& files, Options chosen)
    : llvm(unit, chosen.lane_count, lowered.plan.layouts->model()),
      code(lowered),
      plan(lowered.plan),
      program(plan.program),
      sources(files),
      options(std::move(chosen)),
      shapes(plan),
      numbering(llvm),
      size(lowered.planning_size) {}

Function Generator::function(check::InstanceId id, Heat heat) {
  const ir::Function& function = code.module.functions[id];
  // Where nothing is optimised, one copy serves all.
  const bool is_cold =
      (heat == Heat::Cold || function.is_rarely_run) && function.mode == Mode::Cell && options.lane_count > 1;
  const std::string name = is_cold ? function.name + ".cold" : function.name;
  if (const auto known = functions_.find(name); known != functions_.end()) return known->second;
  const Optimise optimise = is_cold || function.mode == Mode::Host ? Optimise::Never : Optimise::Normally;
  return define({name, parameters_of(*this, function), optimise}, function, is_cold ? Heat::Cold : Heat::Hot,
                write_function);
}

Val Generator::address(std::optional<check::InstanceId> id) {
  return id ? llvm.address(function(*id)) : llvm.zero(Scalar::Pointer);
}

Function Generator::helper(const Signature& signature, const ir::Function& served,
                           std::function<void(Body&)> write) {
  const auto known = functions_.find(signature.name);
  return known != functions_.end() ? known->second : define(signature, served, Heat::Hot, std::move(write));
}

Function Generator::define(const Signature& signature, const ir::Function& function, Heat heat,
                           std::function<void(Body&)> write) {
  constexpr size_t kOperationsPerFunction = 16;
  size.add(kOperationsPerFunction, function.span);
  std::vector<Scalar> parameters{Scalar::Pointer};
  parameters.insert(parameters.end(), signature.parameters.begin(), signature.parameters.end());
  const Function declared = llvm.declare(signature.name, parameters, signature.optimise);
  unwritten_.emplace_back([this, declared, &function, heat, write = std::move(write)] {
    llvm.begin(declared);
    Body body(*this, function, heat);
    write(body);
    llvm.ret(llvm.i32(0));
    llvm.finish();
  });
  return functions_[signature.name] = declared;
}

void Generator::write_functions() {
  for (; !unwritten_.empty(); unwritten_.pop_front()) unwritten_.front()();
}

Val Generator::shared_data(const std::string& name, const std::function<Val()>& make) {
  const auto [found, is_new] = data_.try_emplace(name);
  if (is_new) found->second = make();
  return found->second;
}

Val Generator::zeros(uint32_t bytes) {
  const uint32_t rounded = lower::align_up(bytes + 1, 64);
  return shared_data("zeros." + std::to_string(rounded),
                     [&] { return constant_bytes(llvm, "zeros", {}, rounded); });
}

}  // namespace gai::codegen
