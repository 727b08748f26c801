// Compiles an expression of two values into a loop over arrays, as the code generator would for columns.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "compiler/codegen/ir.h"
#include "compiler/link/jit.h"

namespace gai::codegen {

using BinaryBody = std::function<Val(Val a, Val b)>;

// Exports `entry`, which points at the function.
inline void export_entry(Ir& ir, Function function) {
  const Val entry = ir.reserve_data("entry");
  ir.define_data(entry, std::vector{ir.address(function)});
  ir.export_data(entry);
}

inline Unit build_kernel(Scalar input, const BinaryBody& body, unsigned lanes = 1) {
  Unit unit;
  Ir ir(unit, lanes);
  const Scalar parameters[] = {Scalar::Pointer, Scalar::Pointer, Scalar::Pointer, Scalar::I32};
  const Function kernel = ir.declare("kernel", parameters, Optimise::Normally);
  ir.begin(kernel);

  ir.count(ir.i32(0), ir.parameter(3) / ir.i32(lanes), [&](Val i, Block) {
    const auto at = [&](unsigned array, Scalar type) {
      return ir.element(ir.parameter(array), i, scalar_size(type) * lanes);
    };
    const auto load = [&](unsigned array) {
      return lanes == 1 ? ir.load(input, at(array, input))
                        : ir.load_block(input, at(array, input), 0, scalar_size(input));
    };
    const Val result = body(load(0), load(1));
    if (lanes == 1) {
      ir.store(result, at(2, result.type()));
    } else {
      ir.store_block({{0, result}}, at(2, result.type()), scalar_size(result.type()));
    }
  });
  ir.ret(ir.i32(0));
  ir.finish();
  export_entry(ir, kernel);
  return unit;
}

// `In` is float or int32_t.
template <typename Out, typename In>
std::vector<Out> run_kernel(const BinaryBody& body, const std::vector<In>& a, const std::vector<In>& b,
                            link::Tier tier, unsigned lanes = 1) {
  const Unit unit = build_kernel(std::is_same_v<In, float> ? Scalar::F32 : Scalar::I32, body, lanes);
  const link::LoadedModule module = link::jit(unit.module(), "entry", tier);
  std::vector<Out> results(a.size());
  using Kernel = int32_t(const In*, const In*, Out*, int32_t);
  (*static_cast<Kernel* const*>(module.symbol()))(a.data(), b.data(), results.data(),
                                                  static_cast<int32_t>(a.size()));
  return results;
}

}  // namespace gai::codegen
