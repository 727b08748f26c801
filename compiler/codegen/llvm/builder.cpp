// The builder's module, functions, calls and constants.
#include "compiler/codegen/llvm/builder.h"

#include <algorithm>
#include <utility>

#include <llvm-c/Core.h>

namespace gai::codegen {
namespace {

LLVMAttributeRef enum_attribute(LLVMContextRef context, std::string_view name, uint64_t value = 0) {
  return LLVMCreateEnumAttribute(context, LLVMGetEnumAttributeKindForName(name.data(), name.size()), value);
}

}  // namespace

bool Val::is_varying() const { return LLVMGetTypeKind(LLVMTypeOf(raw)) == LLVMVectorTypeKind; }

Scalar Val::type() const {
  LLVMTypeRef type = is_varying() ? LLVMGetElementType(LLVMTypeOf(raw)) : LLVMTypeOf(raw);
  switch (LLVMGetTypeKind(type)) {
    case LLVMFloatTypeKind: return Scalar::F32;
    case LLVMDoubleTypeKind: return Scalar::F64;
    case LLVMPointerTypeKind: return Scalar::Pointer;
    default: break;
  }
  switch (LLVMGetIntTypeWidth(type)) {
    case 1: return Scalar::Bool;
    case 8: return Scalar::I8;
    case 32: return Scalar::I32;
    default: return Scalar::I64;
  }
}

Unit::Unit() : context_(LLVMContextCreate()), module_(LLVMModuleCreateWithNameInContext("gai", context_)) {}

// A context frees the modules in it.
Unit::~Unit() {
  if (context_ != nullptr) LLVMContextDispose(context_);
}

Unit::Unit(Unit&& other) noexcept
    : context_(std::exchange(other.context_, nullptr)), module_(std::exchange(other.module_, nullptr)) {}

Unit& Unit::operator=(Unit&& other) noexcept {
  std::swap(context_, other.context_);
  std::swap(module_, other.module_);
  return *this;
}

LLVMContextRef Unit::context() const { return context_; }
LLVMModuleRef Unit::module() const { return module_; }

LlvmBuilder::LlvmBuilder(Unit& unit, unsigned lane_count, DataModel model)
    : unit_(unit), model_(model), builder_(LLVMCreateBuilderInContext(unit.context())) {
  set_lanes(lane_count, false);
}

LlvmBuilder::~LlvmBuilder() {
  LLVMDisposeBuilder(builder_);
  LLVMDisposeBuilder(placeholders_);
}

void LlvmBuilder::omit_hints() {
  has_hints_ = false;
  LLVMContextSetDiscardValueNames(unit_.context(), 1);
}

LLVMTypeRef LlvmBuilder::llvm_type(Scalar type, bool is_varying) const {
  if (is_varying) return LLVMVectorType(llvm_type(type), lane_count_);
  LLVMContextRef context = unit_.context();
  switch (type) {
    case Scalar::Bool: return LLVMInt1TypeInContext(context);
    case Scalar::F32: return LLVMFloatTypeInContext(context);
    case Scalar::F64: return LLVMDoubleTypeInContext(context);
    case Scalar::Pointer: return LLVMPointerTypeInContext(context, 0);
    default: return LLVMIntTypeInContext(context, 8 * size_of(type));
  }
}

void LlvmBuilder::add_attribute(LLVMValueRef function, unsigned index, std::string_view name,
                                uint64_t value) {
  LLVMAddAttributeAtIndex(function, index, enum_attribute(unit_.context(), name, value));
}

Function LlvmBuilder::declare(const std::string& name, std::span<const Scalar> parameters,
                              Optimise optimise) {
  std::vector<LLVMTypeRef> types;
  for (const Scalar parameter : parameters) types.push_back(llvm_type(parameter));
  LLVMTypeRef type = LLVMFunctionType(llvm_type(Scalar::I32), types.data(), types.size(), false);
  // The prefix keeps a script's own `memcpy` from being taken for the C function.
  LLVMValueRef function = LLVMAddFunction(unit_.module(), ("gai." + name).c_str(), type);
  LLVMSetLinkage(function, LLVMInternalLinkage);

  const auto mark = [&](std::string_view flag) { add_attribute(function, LLVMAttributeFunctionIndex, flag); };
  mark("nounwind");
  if (optimise == Optimise::NoInline || optimise == Optimise::Never) mark("noinline");
  if (optimise == Optimise::Never) mark("optnone");
  return {function};
}

void LlvmBuilder::set_cpu(Function function, const char* cpu, const char* features) {
  LLVMAddTargetDependentFunctionAttr(function.raw, "target-cpu", cpu);
  LLVMAddTargetDependentFunctionAttr(function.raw, "target-features", features);
}

void LlvmBuilder::forbid_inlining(Function function) {
  add_attribute(function.raw, LLVMAttributeFunctionIndex, "noinline");
}

Val LlvmBuilder::parameter(unsigned index) { return {this, LLVMGetParam(function_, index)}; }

Val LlvmBuilder::address(Function function) { return {this, function.raw}; }

Val LlvmBuilder::build_call(LLVMTypeRef result, LLVMValueRef callee, std::span<const Val> arguments) {
  std::vector<LLVMValueRef> values;
  std::vector<LLVMTypeRef> types;
  for (const Val argument : arguments) {
    values.push_back(argument.raw);
    types.push_back(LLVMTypeOf(argument.raw));
  }
  // A known callee gives the type, so that the verifier checks the arguments against it.
  LLVMTypeRef type = LLVMIsAFunction(callee) != nullptr
                         ? LLVMGlobalGetValueType(callee)
                         : LLVMFunctionType(result, types.data(), types.size(), false);
  LLVMValueRef call = LLVMBuildCall2(builder_, type, callee, values.data(), values.size(), "");
  if (LLVMIsAFunction(callee) != nullptr) return {this, call};

  LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, enum_attribute(unit_.context(), "nounwind"));
  // C compilers count on the caller to widen a bool or a byte.
  for (unsigned i = 0; i < arguments.size(); ++i) {
    if (size_of(arguments[i].type()) == 1) {
      LLVMAddCallSiteAttribute(call, i + 1, enum_attribute(unit_.context(), "zeroext"));
    }
  }
  return {this, call};
}

Val LlvmBuilder::call(Function function, std::span<const Val> arguments) {
  return call(address(function), Scalar::I32, arguments);
}

void LlvmBuilder::tail_call(Function function, std::span<const Val> arguments) {
  const Val result = call(function, arguments);
  LLVMSetTailCall(result.raw, 1);
  ret(result);
}

Val LlvmBuilder::call(Val pointer, Scalar result, std::span<const Val> arguments) {
  return build_call(llvm_type(result), pointer.raw, arguments);
}

void LlvmBuilder::call_void(Val pointer, std::span<const Val> arguments) {
  build_call(LLVMVoidTypeInContext(unit_.context()), pointer.raw, arguments);
}

Val LlvmBuilder::boolean(bool value) {
  return {this, LLVMConstInt(llvm_type(Scalar::Bool), value ? 1 : 0, false)};
}
Val LlvmBuilder::i8(uint8_t value) { return {this, LLVMConstInt(llvm_type(Scalar::I8), value, false)}; }
Val LlvmBuilder::i32(int64_t value) {
  return {this, LLVMConstInt(llvm_type(Scalar::I32), static_cast<uint32_t>(value), false)};
}
Val LlvmBuilder::i64(uint64_t value) { return {this, LLVMConstInt(llvm_type(Scalar::I64), value, false)}; }
Val LlvmBuilder::f32(float value) { return {this, LLVMConstReal(llvm_type(Scalar::F32), value)}; }
Val LlvmBuilder::f64(double value) { return {this, LLVMConstReal(llvm_type(Scalar::F64), value)}; }
Val LlvmBuilder::zero(Scalar type) { return {this, LLVMConstNull(llvm_type(type))}; }

Val LlvmBuilder::text(std::string_view bytes, unsigned alignment) {
  LLVMValueRef& global = texts_[std::string(bytes)];
  if (global == nullptr) {
    LLVMValueRef value = LLVMConstStringInContext2(unit_.context(), bytes.data(), bytes.size(), false);
    global = LLVMAddGlobal(unit_.module(), LLVMTypeOf(value), "text");
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
  }
  LLVMSetAlignment(global, std::max(alignment, LLVMGetAlignment(global)));
  return {this, global};
}

// The data's type stays an opaque struct until it is defined, so its address never has to be replaced.
Val LlvmBuilder::reserve_data(const std::string& name) {
  LLVMTypeRef type = LLVMStructCreateNamed(unit_.context(), has_hints_ ? name.c_str() : "");
  LLVMValueRef global = LLVMAddGlobal(unit_.module(), type, name.c_str());
  LLVMSetGlobalConstant(global, true);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetAlignment(global, 8);
  return {this, global};
}

void LlvmBuilder::define_data(Val address, std::span<const Val> scalars) {
  if (std::ranges::any_of(scalars, [](Val scalar) { return LLVMIsConstant(scalar.raw) == 0; })) {
    waiting_data_.emplace_back(address, std::vector(scalars.begin(), scalars.end()));
    return;
  }
  std::vector<LLVMValueRef> values;
  std::vector<LLVMTypeRef> types;
  size_t size = 0;
  const auto append = [&](Val scalar) {
    const size_t width = size_of(scalar.type());
    size = (size + width - 1) / width * width + width;
    values.push_back(scalar.raw);
    types.push_back(LLVMTypeOf(scalar.raw));
  };
  for (const Val scalar : scalars)
    append(scalar.type() == Scalar::Bool ? convert(scalar, Scalar::I8) : scalar);
  while (size % 8 != 0) append(i8(0));

  LLVMTypeRef type = LLVMGlobalGetValueType(address.raw);
  LLVMStructSetBody(type, types.data(), types.size(), false);
  LLVMSetInitializer(address.raw, LLVMConstNamedStruct(type, values.data(), values.size()));
}

Val LlvmBuilder::placeholder() {
  if (placeholders_ == nullptr) {
    placeholders_ = LLVMCreateBuilderInContext(unit_.context());
    const Function holder = declare("placeholders", {}, Optimise::Never);
    LLVMPositionBuilderAtEnd(placeholders_, LLVMAppendBasicBlockInContext(unit_.context(), holder.raw, ""));
  }
  return {this, LLVMBuildFreeze(placeholders_, LLVMGetPoison(llvm_type(Scalar::I32)), "")};
}

void LlvmBuilder::fill_in(Val placeholder, uint32_t value) {
  filled_in_[placeholder.raw] = i32(value);
  LLVMReplaceAllUsesWith(placeholder.raw, i32(value).raw);
}

void LlvmBuilder::finish_module() {
  for (auto& [address, scalars] : std::exchange(waiting_data_, {})) {
    for (Val& scalar : scalars) {
      if (LLVMIsConstant(scalar.raw) == 0) scalar = filled_in_.at(scalar.raw);
    }
    define_data(address, scalars);
  }
  if (placeholders_ != nullptr)
    LLVMDeleteFunction(LLVMGetBasicBlockParent(LLVMGetInsertBlock(placeholders_)));
}

void LlvmBuilder::export_data(Val address) { LLVMSetLinkage(address.raw, LLVMExternalLinkage); }

}  // namespace gai::codegen
