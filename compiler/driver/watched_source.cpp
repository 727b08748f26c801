#include "compiler/driver/watched_source.h"

#include <span>

#include "runtime/api/errors.h"

namespace gai::driver {

WatchedSource::WatchedSource(const gai_watcher_def& def)
    : is_library_(def.library != nullptr),
      wants_optimising_(def.optimise && !is_library_),
      has_tests_(def.program.tests),
      symbol_(def.symbol != nullptr ? def.symbol : GAI_DEFAULT_SYMBOL),
      loader_(loader_of(is_library_ ? gai_default_program_def() : def.program)),
      cache_(cache_of(def.program)) {
  if (is_library_ == (def.program.path != nullptr) || def.program.text != nullptr) {
    api::refuse(GAI_ERROR_ARGUMENT, "a watcher needs either a program's `path` or a `library`");
  }
  path_ = is_library_ ? def.library : def.program.path;
  if (def.program.snippet_count > 0) api::required(def.program.snippets, "snippets");
  for (const gai_snippet& snippet : std::span(def.program.snippets, def.program.snippet_count)) {
    snippets_.emplace_back(snippet.name != nullptr ? snippet.name : "<snippet>",
                           api::required(snippet.text, "text"));
  }
}

Update WatchedSource::build(WatchedFiles& files, gai_tier tier, Caching caching) const {
  return is_library_ ? load_library(files) : compile(files, tier, caching);
}

Update WatchedSource::load_library(WatchedFiles& files) const {
  files.read(path_);
  gai_module_def def = gai_default_module_def();
  def.library = path_.c_str();
  def.symbol = symbol_.c_str();
  def.copy_library = true;
  gai_module* module = nullptr;
  gai_error_info error;
  if (gai_module_create(&def, &module, &error) != GAI_OK) return {.message = error.message};
  return {.kind = GAI_UPDATE_EDIT, .module = api::SharedModule(module)};
}

Update WatchedSource::compile(WatchedFiles& files, gai_tier tier, Caching caching) const {
  std::vector<gai_snippet> snippets;
  snippets.reserve(snippets_.size());
  for (const auto& [name, text] : snippets_) snippets.push_back({name.c_str(), text.c_str()});
  gai_program_def def = gai_default_program_def();
  def.path = path_.c_str();
  def.loader = files.as_loader();
  def.snippets = snippets.data();
  def.snippet_count = static_cast<uint32_t>(snippets.size());
  def.tests = has_tests_;
  if (caching == Caching::AsAsked) def.cache_folder = cache_.folder.c_str();
  def.cache_bytes = cache_.bytes;

  Update update;
  gai_program* program = nullptr;
  gai_module* module = nullptr;
  gai_error_info error;
  gai_status status = gai_program_create(&def, &program, &error);
  update.program.reset(program);
  if (status == GAI_OK) status = gai_program_jit(program, tier, &module, &error);
  update.module.reset(module);
  if (status == GAI_OK) {
    update.kind = tier == GAI_TIER_OPTIMISED ? GAI_UPDATE_OPTIMISED : GAI_UPDATE_EDIT;
  } else {
    update.message =
        status == GAI_ERROR_SCRIPT ? source::render(program->diagnostics, program->sources) : error.message;
  }
  return update;
}

}  // namespace gai::driver
