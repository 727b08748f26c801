#include "tests/unit/codegen/compiled.h"

#include <stdexcept>

#include "compiler/check/check.h"

namespace gai::codegen {

Compiled::Compiled(const std::string& script, lower::CodeOptions options, DataModel model) {
  source::Diagnostics diagnostics;
  const source::Loader no_files = [](const std::string& /*path*/) {
    return source::LoadResult{.error = "no such file"};
  };
  program_ = check::check(sources_, no_files, {.root = sources_.add("a.gai", script)}, diagnostics);
  if (program_ == nullptr) throw std::invalid_argument(source::render(diagnostics, sources_));
  lower::rewrite_program(*program_);
  plan_ = std::make_unique<lower::Plan>(lower::plan_storage(*program_, model));
  code_ = std::make_unique<lower::Code>(lower::specialise(*plan_, options));
}

const ir::Function& Compiled::function(const std::string& name) const {
  for (const ir::Function& function : code_->module.functions) {
    if (function.name == name) return function;
  }
  throw std::out_of_range("no function is named " + name);
}

Unit Compiled::generate() const {
  return codegen::generate(*code_, sources_,
                           {.symbol = "table", .lane_count = code_->options.uses_lanes ? 8U : 1U});
}

}  // namespace gai::codegen
