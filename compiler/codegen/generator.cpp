#include "compiler/codegen/generator.h"

#include <utility>

#include "compiler/codegen/emit.h"

namespace gai::codegen {
namespace {

bool scores_in_lanes(const ir::Function& function) {
  return function.kind == ir::Kind::Score &&
         lower::any_node(*function.body, [](const Expr& node) { return node.op == Op::ScoreInLanes; });
}

// A kernel with loops takes twice as many rows at once. That halves the scalar work for each row, and the two
// halves hide each other's latency. But twice as many nearby cells would share far more candidates.
bool has_double_lanes(const lower::Code& code, const ir::Function& function) {
  const bool is_lane_lazy = function.kind == ir::Kind::Lazy && function.mode == Mode::Lanes;
  if (!is_lane_lazy && function.kind != ir::Kind::Kernel) return false;
  const lower::CellCode& cell = code.cell_types[code.plan.cell_type(*function.self).index];
  if (cell.row_order == abi::RowOrder::Nearby) return false;
  if (is_lane_lazy) return true;
  const auto in_lanes = cell.lane_kernel;
  const auto loops = [](const Expr& node) {
    return node.has(check::kWalks) || node.op == Op::While || node.op == Op::LaneLazy;
  };
  return in_lanes && lower::any_node(*code.module.functions[*in_lanes].body, loops);
}

}  // namespace

Generator::Generator(Unit& unit, const lower::Code& lowered, const source::Sources& files, Options chosen)
    : llvm(unit, chosen.lane_count, lowered.plan.layouts->model()),
      code(lowered),
      plan(lowered.plan),
      program(plan.program),
      sources(files),
      options(std::move(chosen)),
      shapes(plan),
      numbering(llvm),
      size(lowered.planning_size) {
  if (!options.has_hints) llvm.omit_hints();
}

Function Generator::function(check::InstanceId id, Heat heat) {
  const ir::Function& function = code.module.functions[id];
  // Where nothing is optimised, one copy serves all.
  const bool is_cold =
      (heat == Heat::Cold || function.is_rarely_run) && function.mode == Mode::Cell && options.lane_count > 1;
  const std::string name = is_cold ? function.name + ".cold" : function.name;
  const Optimise optimise = is_cold || function.mode == Mode::Host ? Optimise::Never : Optimise::Normally;
  if (options.has_versions && optimise == Optimise::Normally && scores_in_lanes(function))
    return in_versions({name, parameters_of(*this, function)}, function, write_function);
  if (const auto known = functions_.find(name_in_version(name, optimise)); known != functions_.end())
    return known->second;
  return define({name, parameters_of(*this, function), optimise}, function, is_cold ? Heat::Cold : Heat::Hot,
                write_function);
}

Val Generator::address(std::optional<check::InstanceId> id) {
  return id ? llvm.address(function(*id)) : llvm.zero(Scalar::Pointer);
}

Function Generator::helper(const Signature& signature, const ir::Function& served,
                           std::function<void(Body&)> write) {
  const auto known = functions_.find(name_in_version(signature.name, signature.optimise));
  return known != functions_.end() ? known->second : define(signature, served, Heat::Hot, std::move(write));
}

// All versions share the functions that are never inlined.
const Version* Generator::version_of(Optimise optimise) const {
  return optimise == Optimise::Normally ? version_ : nullptr;
}

std::string Generator::name_in_version(const std::string& name, Optimise optimise) const {
  return version_of(optimise) != nullptr ? name + version_->suffix : name;
}

Function Generator::define(const Signature& signature, const ir::Function& function, Heat heat,
                           std::function<void(Body&)> write) {
  constexpr size_t kOperationsPerFunction = 16;
  const Version* version = version_of(signature.optimise);
  const std::string name = name_in_version(signature.name, signature.optimise);
  if (version == nullptr) size.add(kOperationsPerFunction, function.span);
  std::vector<Scalar> parameters{Scalar::Pointer};
  parameters.insert(parameters.end(), signature.parameters.begin(), signature.parameters.end());
  const Function declared = llvm.declare(name, parameters, signature.optimise);
  if (version != nullptr) llvm.set_cpu(declared, version->cpu, version->features);
  unwritten_.emplace_back([this, declared, &function, heat, version, write = std::move(write)] {
    // Only the target's own version counts towards the limit, so that any script that runs can be built.
    const lower::CodeSize counted = version != nullptr ? std::exchange(size, {}) : size;
    version_ = version;
    llvm.begin(declared);
    llvm.set_lanes(version != nullptr ? version->lane_count : options.lane_count,
                   has_double_lanes(code, function));
    Body body(*this, function, heat);
    write(body);
    llvm.ret(llvm.i32(0));
    llvm.finish();
    version_ = nullptr;
    if (version != nullptr) size = counted;
  });
  return functions_[name] = declared;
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
