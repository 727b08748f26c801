#include "compiler/link/sharing.h"

#include <algorithm>
#include <future>
#include <map>
#include <mutex>

#include <llvm-c/Core.h>

#include "compiler/link/emit.h"
#include "compiler/link/frames.h"
#include "compiler/link/modules.h"
#include "compiler/link/shapes.h"

namespace gai::link {
namespace {

// In instructions. Fewer are not worth the trip through bitcode to another thread.
constexpr size_t kSmallestBatch = 10'000;

// The shared functions that are loaded in this process.
class LoadedShapes {
 public:
  // It is never destroyed, as a game's threads may compile while the process ends.
  static LoadedShapes& instance() {
    static auto& shapes = *new LoadedShapes;
    return shapes;
  }

  void add(const SharedLibrary& library) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(places_, [](const auto& entry) { return entry.second.first.expired(); });
    uint32_t index = 0;
    for (const Library::SharedFunction& function : library->contents().shared)
      places_[function.digest] = {library, index++};
  }

  // The library is null if there is none.
  std::pair<SharedLibrary, uint32_t> find(const Digest& digest) {
    const std::scoped_lock lock(mutex_);
    const auto found = places_.find(digest);
    if (found == places_.end()) return {};
    return {found->second.first.lock(), found->second.second};
  }

 private:
  std::mutex mutex_;
  std::map<Digest, std::pair<std::weak_ptr<const Library>, uint32_t>> places_;
};

// New shapes that are compiled together.
struct Batch {
  uint32_t library = 0;
  size_t instruction_count = 0;
  std::vector<const Shape*> shapes{};
  std::vector<std::string> names{};
};

SharedLibrary compile_batch(LLVMModuleRef module, const Batch& batch) {
  const Target target = Target::host(Tier::Unoptimised);
  give_each_function_a_section(module, target);
  std::vector<std::string> warnings;
  Library::Contents contents{{emit_object_with_warnings(module, target, warnings)}};
  for (size_t i = 0; i < batch.shapes.size(); ++i)
    contents.shared.push_back({batch.shapes[i]->digest, frame_of(batch.names[i], warnings)});
  return load_for_sharing(std::move(contents));
}

bool is_called(LLVMValueRef function) {
  for (LLVMUseRef use = LLVMGetFirstUse(function); use != nullptr; use = LLVMGetNextUse(use)) {
    if (LLVMIsAInstruction(LLVMGetUser(use)) != nullptr) return true;
  }
  return false;
}

class SharedCompiler {
 public:
  SharedCompiler(LLVMValueRef exported, std::span<const LLVMValueRef> shared)
      : exported_(exported), shared_(shared), shapes_(group_by_shape(shared)), places_(shapes_.size()) {}

  MachineCode compile(std::span<const LLVMValueRef> imported) {
    if (!imported.empty()) code_.libraries.emplace_back();
    assign_batches(find_loaded_shapes());
    write_image(imported);
    // Moving the bodies removes the calls.
    std::vector<bool> called;
    for (const Shape& shape : shapes_)
      called.push_back(std::ranges::any_of(shape.members, is_called, &Shape::Member::function));
    compile_batches();
    for (size_t i = 0; i < shapes_.size(); ++i) {
      const uint64_t frame = code_.libraries[places_[i].library]->contents().shared[places_[i].index].frame;
      code_.largest_frame = std::max(code_.largest_frame, frame);
      if (called[i]) code_.largest_called_frame = std::max(code_.largest_called_frame, frame);
    }
    return std::move(code_);
  }

 private:
  // Gives the numbers of the other shapes.
  std::vector<size_t> find_loaded_shapes() {
    std::vector<size_t> missing;
    for (size_t i = 0; i < shapes_.size(); ++i) {
      const auto [library, index] = LoadedShapes::instance().find(shapes_[i].digest);
      if (library == nullptr) {
        missing.push_back(i);
        continue;
      }
      const auto number =
          static_cast<size_t>(std::ranges::find(code_.libraries, library) - code_.libraries.begin());
      if (number == code_.libraries.size()) code_.libraries.push_back(library);
      places_[i] = {static_cast<uint32_t>(number), index};
    }
    return missing;
  }

  void assign_batches(const std::vector<size_t>& missing) {
    size_t total = 0;
    for (const size_t i : missing) total += shapes_[i].instruction_count;
    const size_t count = std::min({1 + (total / kSmallestBatch), compiler_threads(), missing.size()});
    while (batches_.size() < count) {
      batches_.push_back({static_cast<uint32_t>(code_.libraries.size())});
      code_.libraries.emplace_back();
    }
    for (const size_t i : missing) {
      Batch& batch = *std::ranges::min_element(batches_, {}, &Batch::instruction_count);
      places_[i] = {batch.library, static_cast<uint32_t>(batch.shapes.size())};
      batch.shapes.push_back(&shapes_[i]);
      batch.instruction_count += shapes_[i].instruction_count;
    }
  }

  void write_image(std::span<const LLVMValueRef> imported) {
    const Owned<LLVMTargetDataRef, LLVMDisposeTargetData> layout(
        LLVMCreateTargetDataLayout(target_.machine()));
    ImageWriter writer(layout.get(), shared_);
    for (uint32_t i = 0; i < imported.size(); ++i) writer.import_function(imported[i], {0, i});
    for (size_t i = 0; i < shapes_.size(); ++i) {
      for (const auto& [function, constants] : shapes_[i].members)
        writer.write_thunk(function, places_[i], constants);
    }
    code_.image = writer.finish(exported_);
  }

  // The context owns the result.
  LLVMModuleRef module_of(Batch& batch) {
    LLVMModuleRef module =
        LLVMModuleCreateWithNameInContext("shapes", LLVMGetTypeContext(LLVMTypeOf(exported_)));
    std::vector<LLVMValueRef> functions;
    for (const Shape* shape : batch.shapes) {
      functions.push_back(move_shape_to(module, *shape));
      batch.names.push_back(name_of(functions.back()));
    }
    export_functions(module, target_, functions);
    return module;
  }

  void compile_batches() {
    if (batches_.empty()) return;
    std::vector<std::future<void>> others;
    for (Batch& batch : std::span(batches_).subspan(1)) {
      others.push_back(std::async(std::launch::async, [this, &batch, bitcode = to_bitcode(module_of(batch))] {
        const Owned<LLVMContextRef, LLVMContextDispose> context(LLVMContextCreate());
        code_.libraries[batch.library] =
            compile_batch(read_bitcode(bitcode, context.get(), BitcodeBodies::AtOnce), batch);
      }));
    }
    code_.libraries[batches_.front().library] = compile_batch(module_of(batches_.front()), batches_.front());
    for (std::future<void>& other : others) other.get();
  }

  const Target target_ = Target::host(Tier::Unoptimised);
  LLVMValueRef exported_;
  std::span<const LLVMValueRef> shared_;
  std::vector<Shape> shapes_;
  std::vector<Address> places_;  // of each shape's code
  std::vector<Batch> batches_;
  MachineCode code_;
};

}  // namespace

MachineCode compile_shared(LLVMValueRef exported, std::span<const LLVMValueRef> shared,
                           std::span<const LLVMValueRef> imported) {
  return SharedCompiler(exported, shared).compile(imported);
}

SharedLibrary load_for_sharing(Library::Contents contents) {
  auto library = std::make_shared<const Library>(std::move(contents));
  LoadedShapes::instance().add(library);
  return library;
}

}  // namespace gai::link
