#include "compiler/link/jit.h"

#include <algorithm>
#include <cstring>
#include <future>
#include <new>
#include <optional>

#include <llvm-c/Core.h>
#include <sys/mman.h>

#include "compiler/link/emit.h"
#include "compiler/link/error.h"
#include "compiler/link/modules.h"
#include "compiler/link/optimise.h"
#include "compiler/link/sharing.h"
#include "compiler/link/split.h"

namespace gai::link {
namespace {

struct CompiledObject {
  std::string bytes;
  size_t largest_frame = 0;
};

CompiledObject compile_object(LLVMModuleRef module, const Target& target) {
  run_passes(module, target);
  give_each_function_a_section(module, target);
  CompiledObject compiled;
  compiled.bytes = emit_object(module, target, &compiled.largest_frame);
  return compiled;
}

// Links the objects as the first library of `code`.
MachineCode with_objects(MachineCode code, std::vector<CompiledObject> objects, const std::string& exported) {
  Library::Contents contents{.exported = exported};
  for (CompiledObject& object : objects) {
    contents.objects.push_back(std::move(object.bytes));
    code.largest_frame = std::max<uint64_t>(code.largest_frame, object.largest_frame);
    code.largest_called_frame = std::max<uint64_t>(code.largest_called_frame, object.largest_frame);
  }
  if (code.libraries.empty()) code.libraries.emplace_back();
  code.libraries.front() = std::make_shared<const Library>(std::move(contents));
  return code;
}

// Nothing if an image cannot hold the module, which is then as it was.
std::optional<MachineCode> try_sharing(LLVMValueRef exported, const std::vector<LLVMValueRef>& shared,
                                       const std::vector<LLVMValueRef>& imported) {
  if (!kHasThunks || exported == nullptr) return std::nullopt;
  try {
    return compile_shared(exported, shared, imported);
  } catch (const UnwritableConstant&) {
    return std::nullopt;
  }
}

MachineCode jit_unoptimised(LLVMModuleRef module, const std::string& exported) {
  std::vector<LLVMValueRef> functions = functions_of(module);
  std::erase_if(functions, LLVMIsDeclaration);
  if (auto code = try_sharing(LLVMGetNamedGlobal(module, exported.c_str()), functions, {}))
    return std::move(*code);
  const Target target = Target::host(Tier::Unoptimised);
  prepare(module, target, exported);
  return with_objects({}, {compile_object(module, target)}, exported);
}

// An object with only the function table of `roots`, which other objects define.
CompiledObject compile_root_table(LLVMContextRef context, std::vector<LLVMValueRef> roots) {
  const Target target = Target::host(Tier::Unoptimised);
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("roots", context);
  for (LLVMValueRef& root : roots) root = declare_in(module, root);
  export_functions(module, target, roots);
  return compile_object(module, target);
}

// The optimised code is in the split's pieces. What is left in the module is data and unoptimised code.
MachineCode jit_pieces(LLVMModuleRef module, const std::string& exported, const Split& split) {
  std::vector<std::future<CompiledObject>> pieces;
  pieces.reserve(split.piece_count());
  for (size_t index = 0; index < split.piece_count(); ++index) {
    pieces.push_back(std::async(std::launch::async, [&split, index] {
      // A context, like a target machine, serves one thread at a time.
      const Owned<LLVMContextRef, LLVMContextDispose> context(LLVMContextCreate());
      return compile_object(split.piece(index, context.get()), Target::host(Tier::Optimised));
    }));
  }
  std::vector<LLVMValueRef> shared;
  std::vector<LLVMValueRef> roots;
  for (LLVMValueRef function : functions_of(module)) {
    if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage) roots.push_back(function);
    if (LLVMIsDeclaration(function) == 0 && !is_optimised_function(function)) shared.push_back(function);
  }
  std::optional<MachineCode> rest = try_sharing(LLVMGetNamedGlobal(module, exported.c_str()), shared, roots);
  std::vector objects{rest ? compile_root_table(LLVMGetModuleContext(module), roots)
                           : compile_object(module, Target::host(Tier::Unoptimised))};
  for (std::future<CompiledObject>& piece : pieces) objects.push_back(piece.get());
  if (!rest) return with_objects({}, std::move(objects), exported);
  return with_objects(std::move(*rest), std::move(objects), kFunctionTable);
}

std::shared_ptr<void> map_pages(size_t size) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return {pages, [size](void* mapped) { munmap(mapped, size); }};
}

}  // namespace

MachineCode jit(LLVMModuleRef module, const std::string& exported, Tier tier) {
  if (tier == Tier::Unoptimised) return jit_unoptimised(module, exported);
  const Target target = Target::host(tier);
  prepare(module, target, exported);
  const Split split(module, compiler_threads());
  if (split.piece_count() > 0) return jit_pieces(module, exported, split);
  return with_objects({}, {compile_object(module, target)}, exported);
}

LoadedModule::LoadedModule(const MachineCode& code) : libraries_(code.libraries) {
  const Image& image = code.image;
  if (image.bytes.empty()) {
    symbol_ = libraries_.front()->symbol();
    return;
  }
  image_ = map_pages(image.bytes.size());
  char* const start = static_cast<char*>(image_.get());
  std::ranges::copy(image.bytes, start);
  for (const auto [offset, target] : image.relocations) {
    const void* address = target.library == Address::kImage
                              ? start + target.index
                              : libraries_[target.library]->function(target.index);
    std::memcpy(start + offset, static_cast<const void*>(&address), sizeof address);
  }
  if (mprotect(start, image.bytes.size(), PROT_READ) != 0 ||
      mprotect(start, image.thunks_size, PROT_READ | PROT_EXEC) != 0)
    throw Error("cannot load the compiled code: the system refuses to let it run");
  symbol_ = start + image.exported;
}

}  // namespace gai::link
