// The back half of the compiler: from a checked program to a loaded module or to a file's bytes.
#include <algorithm>
#include <memory>
#include <string_view>

#include "compiler/codegen/generate.h"
#include "compiler/driver/code_cache.h"
#include "compiler/driver/deep_stack.h"
#include "compiler/driver/program.h"
#include "compiler/ir/print.h"
#include "compiler/link/emit.h"
#include "compiler/link/error.h"
#include "compiler/link/jit.h"
#include "compiler/link/optimise.h"
#include "compiler/lower/lower.h"
#include "runtime/abi/module.h"
#include "runtime/api/errors.h"
#include "runtime/api/module.h"
#include "runtime/values/hash.h"

namespace gai::driver {
namespace {

link::Tier tier_of(gai_tier tier) {
  return tier == GAI_TIER_UNOPTIMISED ? link::Tier::Unoptimised : link::Tier::Optimised;
}

lower::Code specialise(const lower::Plan& plan, const link::Target& target, lower::Contents contents) {
  return lower::specialise(plan, {.contents = contents, .uses_lanes = target.lane_count() > 1});
}

// Runs a stage that may find the script too large, and refuses it then.
template <typename Stage>
auto within_size_limit(const gai_program& program, const Stage& stage) {
  try {
    return stage();
  } catch (const lower::TooLarge& error) {
    const source::Position position = program.sources.position(error.span);
    api::refuse(GAI_ERROR_SCRIPT, "%s:%u:%u: %s", std::string(program.sources.path(error.span.file)).c_str(),
                position.line, position.column, error.what());
  }
}

codegen::Unit generate_code(const gai_program& program, const lower::Plan& plan, const std::string& symbol,
                            const link::Target& target,
                            lower::Contents contents = lower::Contents::Everything, bool has_hints = true) {
  return within_size_limit(program, [&] {
    return codegen::generate(specialise(plan, target, contents), program.sources,
                             {.symbol = symbol,
                              .lane_count = target.lane_count(),
                              .has_versions = target.has_versions(),
                              .has_hints = has_hints});
  });
}

// A hash of every script and map that the compiler has read, by which a reload recognises another tier of the
// same script.
uint64_t digest_of(const gai_program& program) {
  runtime::Hasher hasher;
  for (uint32_t file = 0; file < program.sources.size(); ++file) {
    hasher.add_text(program.sources.text(source::FileId{file}));
  }
  for (const check::Graph& graph : program.checked->graphs) {
    hasher.add(graph.map.width);
    hasher.add_text(graph.map.open);
  }
  return hasher.digest();
}

// Null for a console's script with declarations of its own, which no files can give again.
std::shared_ptr<const api::Script> files_of(const Origin& origin) {
  if (origin.path.empty()) return nullptr;
  auto script = std::make_shared<api::Script>();
  script->push_back({origin.path, origin.text ? std::make_shared<const std::string>(*origin.text)
                                              : origin.files.at(origin.path)});
  for (const auto& [path, bytes] : origin.files) {
    if (path != origin.path) script->push_back({path, bytes});
  }
  return script;
}

link::MachineCode compile_code(gai_program& program, gai_tier tier, lower::Contents contents) {
  codegen::Unit unit =
      generate_code(program, plan_of(program), abi::kModuleSymbol, link::Target::host(tier_of(tier)),
                    contents, tier != GAI_TIER_UNOPTIMISED);
  link::MachineCode code = link::jit(unit.module(), abi::kModuleSymbol, tier_of(tier));
  program.cleanup = std::async(std::launch::async, [unit = std::move(unit)]() mutable {
    const codegen::Unit freed = std::move(unit);
  });
  return code;
}

gai_module* load_code(const gai_program& program, const link::MachineCode& compiled) {
  auto code = std::make_unique<link::LoadedModule>(compiled);
  std::shared_ptr<const api::Script> script = files_of(program.origin);
  gai_module_def def = gai_default_module_def();
  def.table = static_cast<const gai_table*>(code->symbol());
  def.release = [](void* user) { delete static_cast<link::LoadedModule*>(user); };
  def.user = code.release();
  gai_module* module = nullptr;
  api::Refusal refusal{};
  if (gai_module_create(&def, &module, &refusal.error) != GAI_OK) throw api::Refusal(refusal);
  module->source_digest = digest_of(program);
  module->largest_frame = compiled.largest_frame;
  module->script = std::move(script);
  return module;
}

gai_module* load_whole_script(gai_program& program, gai_tier tier, const link::MachineCode& code) {
  gai_module* module = load_code(program, code);
  program.jitted = module;
  program.jitted_tier = tier;
  program.largest_called_frame = code.largest_called_frame;
  return module;
}

std::string symbol_of(const gai_emit_def& def) {
  if (def.symbol == nullptr) return abi::kModuleSymbol;
  const std::string_view symbol = def.symbol;
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto is_allowed = [&](char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  if (symbol.empty() || is_digit(symbol.front()) || !std::ranges::all_of(symbol, is_allowed)) {
    api::refuse(GAI_ERROR_ARGUMENT, "the symbol `%s` is not a C identifier", def.symbol);
  }
  return def.symbol;
}

link::Target target_of(const gai_emit_def& def) {
  try {
    return link::Target::named(def.target != nullptr ? def.target : "", def.cpu != nullptr ? def.cpu : "",
                               tier_of(def.tier));
  } catch (const link::Error& error) {
    api::refuse(GAI_ERROR_ARGUMENT, "%s", error.what());
  }
}

std::string emit_code(gai_program& program, const gai_emit_def& def) {
  const link::Target target = target_of(def);
  const lower::Plan plan = lower::plan_storage(plan_of(program).program, {target.pointer_size()});
  if (def.artifact == GAI_ARTIFACT_IR) {
    return within_size_limit(
        program, [&] { return ir::print(specialise(plan, target, lower::Contents::Everything).module); });
  }
  const std::string symbol = symbol_of(def);
  const codegen::Unit unit = generate_code(program, plan, symbol, target);
  link::optimise(unit.module(), target, symbol);
  const auto emit = [&](link::Artifact artifact) {
    return link::emit_measured(unit.module(), target, symbol, artifact);
  };
  switch (def.artifact) {
    case GAI_ARTIFACT_OBJECT: return emit(link::Artifact::Object);
    case GAI_ARTIFACT_ASSEMBLY: return emit(link::Artifact::Assembly);
    case GAI_ARTIFACT_LLVM: return emit(link::Artifact::Ir);
    case GAI_ARTIFACT_IR: break;
  }
  api::refuse(GAI_ERROR_ARGUMENT, "there is no artifact %d", def.artifact);
}

}  // namespace

const lower::Plan& plan_of(gai_program& program) {
  expect_no_errors(program);
  if (program.plan != nullptr) return *program.plan;
  on_deep_stack([&] {
    lower::rewrite_program(*program.checked);
    program.plan =
        std::make_shared<const lower::Plan>(lower::plan_storage(*program.checked, {sizeof(void*)}));
  });
  return *program.plan;
}

gai_module* load_module(gai_program& program, gai_tier tier) {
  gai_module* module = load_cached_module(program, tier);
  if (module != nullptr) return module;
  on_deep_stack([&] {
    const link::MachineCode code = compile_code(program, tier, lower::Contents::Everything);
    cache_code(program, tier, code);
    module = load_whole_script(program, tier, code);
  });
  return module;
}

gai_module* load_cached_module(gai_program& program, gai_tier tier) {
  expect_no_errors(program);
  gai_module* module = nullptr;
  if (program.cache.folder.empty()) return nullptr;
  on_deep_stack([&] {
    if (const auto code = find_cached_code(program, tier)) module = load_whole_script(program, tier, *code);
  });
  return module;
}

gai_module* load_snippets(gai_program& program) {
  gai_module* module = nullptr;
  on_deep_stack([&] {
    module = load_code(program, compile_code(program, GAI_TIER_UNOPTIMISED, lower::Contents::SnippetsOnly));
  });
  return module;
}

}  // namespace gai::driver

gai_status gai_program_jit(gai_program* program, gai_tier tier, gai_module** module, gai_error_info* error) {
  return gai::api::at_api_boundary(error, [&] {
    *gai::api::required(module, "module") = nullptr;
    gai::api::required(program, "program");
    *module = gai::driver::load_module(*program, tier);
  });
}

gai_emit_def gai_default_emit_def() { return {.internal = gai::api::kDefMark<gai_emit_def>}; }

gai_status gai_program_emit(gai_program* program, const gai_emit_def* def, gai_bytes* bytes,
                            gai_error_info* error) {
  return gai::api::at_api_boundary(error, [&] {
    *gai::api::required(bytes, "bytes") = {};
    gai::api::required(program, "program");
    gai::api::checked_def(def, "gai_default_emit_def");
    gai::driver::on_deep_stack([&] { program->emitted = gai::driver::emit_code(*program, *def); });
    *bytes = {program->emitted.data(), program->emitted.size()};
  });
}
