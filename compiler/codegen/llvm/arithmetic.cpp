// The builder's operators and conversions. None of them has undefined cases, so the tiers cannot disagree.
#include <algorithm>
#include <cmath>

#include <llvm-c/Core.h>

#include "compiler/codegen/llvm/builder.h"

namespace gai::codegen {
namespace {

bool is_floating(Scalar type) { return type == Scalar::F32 || type == Scalar::F64; }
bool is_signed_integer(Scalar type) { return type == Scalar::I32 || type == Scalar::I64; }

Val integer_like(Val model, int64_t value) {
  return {model.llvm, LLVMConstInt(model.llvm->llvm_type(model.type()), value, true)};
}
Val float_like(Val model, double value) {
  return {model.llvm, LLVMConstReal(model.llvm->llvm_type(model.type()), value)};
}

void match_lanes(Val& a, Val& b) {
  if (a.is_varying()) b = a.llvm->varying(b);
  if (b.is_varying()) a = a.llvm->varying(a);
}

Val build_binary(LLVMOpcode opcode, Val a, Val b) {
  match_lanes(a, b);
  return {a.llvm, LLVMBuildBinOp(a.llvm->builder(), opcode, a.raw, b.raw, "")};
}

Val build_cast(LLVMOpcode opcode, Val value, Scalar to) {
  return {value.llvm, LLVMBuildCast(value.llvm->builder(), opcode, value.raw,
                                    value.llvm->llvm_type(to, value.is_varying()), "")};
}

Val build_comparison(Val a, Val b, LLVMRealPredicate real, LLVMIntPredicate with_sign,
                     LLVMIntPredicate without) {
  match_lanes(a, b);
  LLVMBuilderRef builder = a.llvm->builder();
  if (is_floating(a.type())) return {a.llvm, LLVMBuildFCmp(builder, real, a.raw, b.raw, "")};
  return {a.llvm,
          LLVMBuildICmp(builder, is_signed_integer(a.type()) ? with_sign : without, a.raw, b.raw, "")};
}

// CPUs trap on a division by 0, and on the lowest integer divided by -1.
Val harmless_divisor(Val b) {
  return b.llvm->select((b == integer_like(b, 0)) | (b == integer_like(b, -1)), integer_like(b, 1), b);
}

Val shift_count(Val value, Val bits) {
  return value.llvm->convert(bits, value.type()) & integer_like(value, 8 * number_size(value.type()) - 1);
}

// On x86 LLVM's saturating intrinsic takes a vector apart, and these selects do not.
Val saturate_to_integer(Val value, Scalar to) {
  LlvmBuilder& llvm = *value.llvm;
  const int bits = 8 * static_cast<int>(number_size(to)) - 1;
  const Val limit = float_like(value, std::ldexp(1.0, bits));
  const Val highest = integer_like(llvm.zero(to), static_cast<int64_t>((uint64_t{1} << bits) - 1));
  const Val number = llvm.select(llvm.abs(value) < limit, value, float_like(value, 0));
  return llvm.select(value >= limit, highest,
                     llvm.select(value <= -limit, !highest, build_cast(LLVMFPToSI, number, to)));
}

// Adding the power of two from which on all floats are whole makes the CPU round to the nearest whole number.
Val nearest_whole(Val value) {
  LlvmBuilder& llvm = *value.llvm;
  const Val all_whole = float_like(value, value.type() == Scalar::F32 ? 0x1p23 : 0x1p52);
  const Val size = llvm.abs(value);
  return llvm.select(size < all_whole, llvm.copy_sign((size + all_whole) - all_whole, value), value);
}

}  // namespace

Val operator+(Val a, Val b) { return build_binary(is_floating(a.type()) ? LLVMFAdd : LLVMAdd, a, b); }
Val operator-(Val a, Val b) { return build_binary(is_floating(a.type()) ? LLVMFSub : LLVMSub, a, b); }
Val operator*(Val a, Val b) { return build_binary(is_floating(a.type()) ? LLVMFMul : LLVMMul, a, b); }

Val operator/(Val a, Val b) {
  if (is_floating(a.type())) return build_binary(LLVMFDiv, a, b);
  return a.llvm->select(b == integer_like(b, -1), -a, build_binary(LLVMSDiv, a, harmless_divisor(b)));
}

Val operator%(Val a, Val b) { return build_binary(LLVMSRem, a, harmless_divisor(b)); }

Val operator-(Val a) {
  if (is_floating(a.type())) return {a.llvm, LLVMBuildFNeg(a.llvm->builder(), a.raw, "")};
  return integer_like(a, 0) - a;
}

Val operator&(Val a, Val b) { return build_binary(LLVMAnd, a, b); }
Val operator|(Val a, Val b) { return build_binary(LLVMOr, a, b); }
Val operator^(Val a, Val b) { return build_binary(LLVMXor, a, b); }
Val operator!(Val a) { return {a.llvm, LLVMBuildNot(a.llvm->builder(), a.raw, "")}; }
Val operator<<(Val a, int bits) { return a.llvm->shift_left(a, a.llvm->i32(bits)); }
Val operator>>(Val a, int bits) { return a.llvm->shift_right(a, a.llvm->i32(bits)); }

Val operator==(Val a, Val b) { return build_comparison(a, b, LLVMRealOEQ, LLVMIntEQ, LLVMIntEQ); }
Val operator!=(Val a, Val b) { return build_comparison(a, b, LLVMRealUNE, LLVMIntNE, LLVMIntNE); }
Val operator<(Val a, Val b) { return build_comparison(a, b, LLVMRealOLT, LLVMIntSLT, LLVMIntULT); }
Val operator<=(Val a, Val b) { return build_comparison(a, b, LLVMRealOLE, LLVMIntSLE, LLVMIntULE); }
Val operator>(Val a, Val b) { return build_comparison(a, b, LLVMRealOGT, LLVMIntSGT, LLVMIntUGT); }
Val operator>=(Val a, Val b) { return build_comparison(a, b, LLVMRealOGE, LLVMIntSGE, LLVMIntUGE); }

Val LlvmBuilder::select(Val condition, Val then, Val otherwise) {
  if (LLVMIsAConstantInt(condition.raw) != nullptr) return LLVMIsNull(condition.raw) ? otherwise : then;
  if (condition.is_varying()) then = varying(then);
  match_lanes(then, otherwise);
  return {this, LLVMBuildSelect(builder_, condition.raw, then.raw, otherwise.raw, "")};
}

Val LlvmBuilder::select_unpredictably(Val condition, Val then, Val otherwise) {
  // Without AVX, x86 chooses between floats by a branch.
  if (then.type() == Scalar::F32) {
    const Val bits =
        select_unpredictably(condition, reinterpret(then, Scalar::I32), reinterpret(otherwise, Scalar::I32));
    return reinterpret(bits, Scalar::F32);
  }
  const Val chosen = select(condition, then, otherwise);
  if (LLVMIsASelectInst(chosen.raw) != nullptr) add_metadata(chosen.raw, "unpredictable", {});
  return chosen;
}

Val LlvmBuilder::below(Val a, Val b) { return build_comparison(a, b, LLVMRealOLT, LLVMIntULT, LLVMIntULT); }

Val LlvmBuilder::convert(Val value, Scalar to) {
  const Scalar from = value.type();
  if (from == to) return value;
  if (to == Scalar::Bool) return value != zero(from);
  if (from == Scalar::Pointer || to == Scalar::Pointer) return reinterpret(value, to);
  if (is_floating(from) && is_floating(to))
    return build_cast(to == Scalar::F64 ? LLVMFPExt : LLVMFPTrunc, value, to);
  if (is_floating(from)) return saturate_to_integer(value, to);
  if (is_floating(to)) return build_cast(is_signed_integer(from) ? LLVMSIToFP : LLVMUIToFP, value, to);
  return {this, LLVMBuildIntCast2(builder_, value.raw, llvm_type(to, value.is_varying()),
                                  is_signed_integer(from), "")};
}

Val LlvmBuilder::widen_unsigned(Val value) {
  return {this, LLVMBuildZExtOrBitCast(builder_, value.raw, llvm_type(Scalar::I64, value.is_varying()), "")};
}

Val LlvmBuilder::reinterpret(Val value, Scalar to) {
  if (value.type() == to) return value;
  if (value.type() == Scalar::Pointer) return build_cast(LLVMPtrToInt, value, to);
  return build_cast(to == Scalar::Pointer ? LLVMIntToPtr : LLVMBitCast, value, to);
}

Val LlvmBuilder::shift_left(Val value, Val bits) {
  return build_binary(LLVMShl, value, shift_count(value, bits));
}
Val LlvmBuilder::shift_right(Val value, Val bits) {
  return build_binary(LLVMLShr, value, shift_count(value, bits));
}

Val LlvmBuilder::intrinsic(std::string_view name, std::span<const Val> arguments) {
  std::vector<Val> matched(arguments.begin(), arguments.end());
  if (std::ranges::any_of(matched, &Val::is_varying)) {
    for (Val& argument : matched) argument = varying(argument);
  }
  LLVMTypeRef type = LLVMTypeOf(matched.front().raw);
  const unsigned id = LLVMLookupIntrinsicID(name.data(), name.size());
  return build_call(
      type, LLVMGetIntrinsicDeclaration(unit_.module(), id, &type, LLVMIntrinsicIsOverloaded(id) ? 1 : 0),
      matched);
}

Val LlvmBuilder::sqrt(Val value) { return intrinsic("llvm.sqrt", {&value, 1}); }
Val LlvmBuilder::abs(Val value) { return intrinsic("llvm.fabs", {&value, 1}); }

Val LlvmBuilder::copy_sign(Val magnitude, Val sign) {
  const Val arguments[] = {magnitude, sign};
  return intrinsic("llvm.copysign", arguments);
}

Val LlvmBuilder::floor(Val value) {
  const Val nearest = nearest_whole(value);
  return select(nearest > value, nearest - float_like(value, 1), nearest);
}

Val LlvmBuilder::ceil(Val value) { return -floor(-value); }

Val LlvmBuilder::round(Val value) {
  const Val size = abs(value);
  const Val whole = floor(size);
  return copy_sign(select(size - whole >= float_like(value, 0.5), whole + float_like(value, 1), whole),
                   value);
}

}  // namespace gai::codegen
