// Takes a script through the checker and lowering, for tests that look at the IR or at what it becomes.
#pragma once

#include <memory>
#include <string>

#include "compiler/codegen/generate.h"

namespace gai::codegen {

class Compiled {
 public:
  explicit Compiled(const std::string& script, lower::CodeOptions options = {}, DataModel model = {});

  lower::Code& code() { return *code_; }
  // Throws if there is none of that name.
  const ir::Function& function(const std::string& name) const;
  // The LLVM module, before any optimisation.
  Unit generate() const;

 private:
  source::Sources sources_;
  std::unique_ptr<check::Program> program_;
  std::unique_ptr<lower::Plan> plan_;
  std::unique_ptr<lower::Code> code_;
};

}  // namespace gai::codegen
