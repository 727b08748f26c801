// Compiles an expression of two values into a loop over arrays, as the code generator would for columns.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "compiler/codegen/llvm/builder.h"
#include "compiler/link/jit.h"

namespace gai::codegen {

using BinaryBody = std::function<Val(Val a, Val b)>;

// Exports `entry`, which points at the function.
inline void export_entry(LlvmBuilder& llvm, Function function) {
  const Val entry = llvm.reserve_data("entry");
  llvm.define_data(entry, std::vector{llvm.address(function)});
  llvm.export_data(entry);
}

inline Unit build_kernel(Scalar input, const BinaryBody& body, unsigned lanes = 1) {
  Unit unit;
  LlvmBuilder llvm(unit, lanes);
  const Scalar parameters[] = {Scalar::Pointer, Scalar::Pointer, Scalar::Pointer, Scalar::I32};
  const Function kernel = llvm.declare("kernel", parameters, Optimise::Normally);
  llvm.begin(kernel);

  llvm.count(llvm.i32(0), llvm.parameter(3) / llvm.i32(lanes), [&](Val i, Block) {
    const auto at = [&](unsigned array, Scalar type) {
      return llvm.element(llvm.parameter(array), i, number_size(type) * lanes);
    };
    const auto load = [&](unsigned array) {
      return lanes == 1 ? llvm.load(input, at(array, input))
                        : llvm.load_block(input, at(array, input), 0, number_size(input));
    };
    const Val result = body(load(0), load(1));
    if (lanes == 1) {
      llvm.store(result, at(2, result.type()));
    } else {
      llvm.store_block({{0, result}}, at(2, result.type()), number_size(result.type()));
    }
  });
  llvm.ret(llvm.i32(0));
  llvm.finish();
  export_entry(llvm, kernel);
  return unit;
}

// `In` is float or int32_t.
template <typename Out, typename In>
std::vector<Out> run_kernel(const BinaryBody& body, const std::vector<In>& a, const std::vector<In>& b,
                            link::Tier tier, unsigned lanes = 1) {
  const Unit unit = build_kernel(std::is_same_v<In, float> ? Scalar::F32 : Scalar::I32, body, lanes);
  const link::LoadedModule module(link::jit(unit.module(), "entry", tier));
  std::vector<Out> results(a.size());
  using Kernel = int32_t(const In*, const In*, Out*, int32_t);
  (*static_cast<Kernel* const*>(module.symbol()))(a.data(), b.data(), results.data(),
                                                  static_cast<int32_t>(a.size()));
  return results;
}

}  // namespace gai::codegen
