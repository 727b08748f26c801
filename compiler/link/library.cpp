#include "compiler/link/library.h"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <future>
#include <vector>

#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Orc.h>

#include "compiler/link/error.h"
#include "compiler/link/modules.h"
#include "compiler/link/optimise.h"

namespace gai::link {
namespace {

struct SupportFunction {
  template <typename Signature>
  static SupportFunction of(const char* name, Signature* function) {
    return {name, reinterpret_cast<std::uintptr_t>(function)};
  }

  const char* name;
  LLVMOrcExecutorAddress address;
};

// The C functions that the back end calls where the CPU has no instruction. IEEE 754 fixes the result of each
// function on floats here, so none brings in a difference between platforms.
std::vector<SupportFunction> support_functions() {
  using S = SupportFunction;
  return {S::of("memcpy", std::memcpy),
          S::of("memmove", std::memmove),
          S::of("memset", std::memset),
          S::of("memcmp", std::memcmp),
          S::of("bcmp", std::memcmp),
          S::of<float(float, float)>("fmodf", std::fmod),
          S::of<float(float)>("floorf", std::floor),
          S::of<double(double)>("floor", std::floor),
          S::of<float(float)>("ceilf", std::ceil),
          S::of<double(double)>("ceil", std::ceil),
          S::of<float(float)>("truncf", std::trunc),
          S::of<double(double)>("trunc", std::trunc),
          S::of<float(float)>("roundf", std::round),
          S::of<double(double)>("round", std::round)};
}

}  // namespace

class Library::Session {
 public:
  Session() {
    initialise_llvm();
    LLVMOrcLLJITRef jit = nullptr;
    require(LLVMOrcCreateLLJIT(&jit, nullptr));
    jit_.reset(jit);
    // By default ORC prints its errors.
    LLVMOrcExecutionSessionSetErrorReporter(
        session(), [](void* self, LLVMErrorRef error) { static_cast<Session*>(self)->note(error); }, this);
    // Unlike the main library, a bare one does not fall back on the symbols of the process.
    library_ = LLVMOrcExecutionSessionCreateBareJITDylib(session(), "script");
    define_support_functions();
  }

  void add(std::string_view object) {
    // ORC owns the copy from here on, also if it refuses it.
    LLVMMemoryBufferRef copy =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data(), object.size(), "script");
    require(LLVMOrcLLJITAddObjectFile(jit_.get(), library_, copy));
  }

  // The first lookup is what links the object.
  const void* look_up(const std::string& name) {
    struct Answer {
      LLVMErrorRef error;
      LLVMOrcExecutorAddress address;
    };
    std::promise<Answer> promise;
    std::future<Answer> future = promise.get_future();
    LLVMOrcCJITDylibSearchOrderElement order{library_, LLVMOrcJITDylibLookupFlagsMatchAllSymbols};
    LLVMOrcCLookupSetElement wanted{intern(name.c_str()), LLVMOrcSymbolLookupFlagsRequiredSymbol};
    LLVMOrcExecutionSessionLookup(
        session(), LLVMOrcLookupKindStatic, &order, 1, &wanted, 1,
        [](LLVMErrorRef error, LLVMOrcCSymbolMapPairs found, size_t count, void* context) {
          static_cast<std::promise<Answer>*>(context)->set_value({error, count > 0 ? found->Sym.Address : 0});
        },
        &promise);
    const Answer answer = future.get();
    require(answer.error);
    return reinterpret_cast<const void*>(answer.address);
  }

 private:
  static void dispose(LLVMOrcLLJITRef jit) { LLVMConsumeError(LLVMOrcDisposeLLJIT(jit)); }

  LLVMOrcExecutionSessionRef session() const { return LLVMOrcLLJITGetExecutionSession(jit_.get()); }

  // The calls that take such a name also release it.
  LLVMOrcSymbolStringPoolEntryRef intern(const char* name) const {
    return LLVMOrcLLJITMangleAndIntern(jit_.get(), name);
  }

  void define_support_functions() {
    const LLVMJITSymbolFlags flags{LLVMJITSymbolGenericFlagsExported | LLVMJITSymbolGenericFlagsCallable, 0};
    std::vector<LLVMOrcCSymbolMapPair> symbols;
    for (const auto& [name, address] : support_functions())
      symbols.push_back({intern(name), {address, flags}});
    LLVMOrcMaterializationUnitRef unit = LLVMOrcAbsoluteSymbols(symbols.data(), symbols.size());
    LLVMErrorRef error = LLVMOrcJITDylibDefine(library_, unit);
    if (error != nullptr) LLVMOrcDisposeMaterializationUnit(unit);
    require(error);
  }

  // The first error is the cause, and later ones follow from it.
  void note(LLVMErrorRef error) {
    std::string message = take_message(error);
    if (cause_.empty()) cause_ = std::move(message);
  }

  void require(LLVMErrorRef error) {
    if (error == nullptr) return;
    note(error);
    throw Error("cannot load the compiled code: " + cause_);
  }

  std::string cause_;
  Owned<LLVMOrcLLJITRef, dispose> jit_;
  LLVMOrcJITDylibRef library_ = nullptr;
};

Library::Library(Contents contents) : contents_(std::move(contents)), session_(std::make_unique<Session>()) {
  for (const std::string& object : contents_.objects) session_->add(object);
  symbol_ = session_->look_up(contents_.exported);
}

Library::~Library() = default;

void give_each_function_a_section(LLVMModuleRef module, const Target& target) {
  if (target.system() != System::Linux) return;
  size_t count = 0;
  for (LLVMValueRef function : functions_of(module)) {
    if (LLVMIsDeclaration(function) == 0)
      LLVMSetSection(function, (".text." + std::to_string(++count)).c_str());
  }
}

void export_functions(LLVMModuleRef module, const Target& target, std::span<LLVMValueRef> functions) {
  LLVMTypeRef pointer = LLVMPointerTypeInContext(LLVMGetModuleContext(module), 0);
  LLVMValueRef addresses = LLVMConstArray2(pointer, functions.data(), functions.size());
  LLVMValueRef table = LLVMAddGlobal(module, LLVMTypeOf(addresses), kFunctionTable);
  LLVMSetInitializer(table, addresses);
  LLVMSetGlobalConstant(table, 1);
  prepare(module, target, kFunctionTable);
}

}  // namespace gai::link
