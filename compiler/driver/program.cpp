// The front half of the compiler: from text to a checked program.
#include "compiler/driver/program.h"

#include <span>

#include "compiler/check/check.h"
#include "compiler/driver/deep_stack.h"
#include "runtime/api/errors.h"

namespace gai::driver {
namespace {

Origin origin_of(const gai_program_def& def) {
  if (def.text == nullptr) return {api::required(def.path, "path"), std::nullopt, loader_of(def)};
  return {def.path != nullptr ? def.path : "<script>", def.text, loader_of(def)};
}

void read_and_check(gai_program& program, const gai_program_def& def) {
  program.origin = origin_of(def);
  program.cache = cache_of(def);
  program.has_tests = def.tests;
  program.snippet_count = def.snippet_count;
  check::Request request{.root = program.origin.add_script(program.sources), .with_tests = def.tests};
  if (def.snippet_count > 0) api::required(def.snippets, "snippets");
  for (const gai_snippet& snippet : std::span(def.snippets, def.snippet_count)) {
    const char* name = snippet.name != nullptr ? snippet.name : "<snippet>";
    request.snippets.push_back({program.sources.add(name, api::required(snippet.text, "text"))});
  }
  check_program(program, program.origin, request);
}

}  // namespace

source::FileId Origin::add_script(source::Sources& sources) {
  if (text) return sources.add(path, *text);
  const source::LoadResult file = read(path);
  if (!file.bytes) api::refuse(GAI_ERROR_FILE, "cannot read `%s`: %s", path.c_str(), file.error.c_str());
  return sources.add(path, *file.bytes);
}

source::LoadResult Origin::read(const std::string& file) {
  if (const auto known = files.find(file); known != files.end()) return {.bytes = *known->second};
  asked_for.insert(file);
  source::LoadResult result = loader(file);
  if (result.bytes) files[file] = std::make_shared<const std::string>(*result.bytes);
  return result;
}

void check_program(gai_program& program, Origin& origin, const check::Request& request) {
  const source::Loader loader = [&origin](const std::string& file) { return origin.read(file); };
  program.checked = check::check(program.sources, loader, request, program.diagnostics);
  program.diagnostics.sort();
  program.shown = PublicDiagnostics(program.diagnostics, program.sources);
}

std::set<std::string> files_named_by(const gai_program& program) {
  if (program.has_tests) return program.origin.asked_for;
  // The scripts have all been read, and of any other file only the path is wanted.
  Origin origin = program.origin;
  origin.loader = [](const std::string&) { return source::LoadResult{}; };
  on_deep_stack([&] {
    gai_program tested;
    check_program(tested, origin, {.root = origin.add_script(tested.sources), .with_tests = true});
  });
  return std::move(origin.asked_for);
}

source::Loader loader_of(const gai_program_def& def) {
  if (def.folder != nullptr) {
    if (def.loader.load != nullptr)
      api::refuse(GAI_ERROR_ARGUMENT, "a program takes a `loader` or a `folder`, not both");
    return [folder = std::string(def.folder)](const std::string& path) {
      return source::read_file_within(folder, path);
    };
  }
  if (def.loader.load == nullptr) {
    // The host may name a pipe, but a script may not.
    return [script = std::string(def.text == nullptr && def.path != nullptr ? def.path : "")](
               const std::string& path) {
      return path == script ? source::read_stream(path) : source::read_file(path);
    };
  }
  return [loader = def.loader](const std::string& path) -> source::LoadResult {
    const gai_file file = loader.load(loader.user, path.c_str());
    if (file.error != nullptr) return {.error = file.error};
    if (file.size > source::kMaxFileBytes) return {.error = "the file is too large"};
    if (file.size == 0) return {.bytes = ""};
    if (file.bytes == nullptr) return {.error = "the loader gave no bytes"};
    return {.bytes = std::string(static_cast<const char*>(file.bytes), file.size)};
  };
}

CacheSettings cache_of(const gai_program_def& def) {
  return {def.cache_folder != nullptr ? def.cache_folder : "", def.cache_bytes};
}

void expect_no_errors(const gai_program& program) {
  if (program.checked != nullptr) return;
  api::refuse(GAI_ERROR_SCRIPT, "%s", source::render(program.diagnostics, program.sources).c_str());
}

}  // namespace gai::driver

gai_program_def gai_default_program_def() {
  return {.cache_bytes = GAI_DEFAULT_CACHE_BYTES, .internal = gai::api::kDefMark<gai_program_def>};
}

gai_status gai_program_create(const gai_program_def* def, gai_program** program, gai_error_info* error) {
  return gai::api::at_api_boundary(error, [&] {
    *gai::api::required(program, "program") = nullptr;
    gai::api::checked_def(def, "gai_default_program_def");
    auto made = std::make_unique<gai_program>();
    gai::driver::on_deep_stack([&] { gai::driver::read_and_check(*made, *def); });
    *program = made.release();
    gai::driver::expect_no_errors(**program);
  });
}

void gai_program_destroy(gai_program* program) { delete program; }

gai_status gai_compile_file(const char* path, gai_module** module, gai_error_info* error) {
  if (module != nullptr) *module = nullptr;
  gai_program_def def = gai_default_program_def();
  def.path = path;
  gai_program* program = nullptr;
  gai_status status = gai_program_create(&def, &program, error);
  if (status == GAI_OK) status = gai_program_jit(program, GAI_TIER_OPTIMISED, module, error);
  gai_program_destroy(program);
  return status;
}
