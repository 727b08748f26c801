// A script on its way through the compiler's stages, with all that the C API lends out about it.
#pragma once

#include <memory>
#include <string>

#include "compiler/check/program.h"
#include "compiler/driver/report.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/sources.h"
#include "gai/jit.h"

namespace gai::lower {
struct Plan;
}

struct gai_program {
  gai::source::Sources sources;
  gai::source::Diagnostics diagnostics;
  gai::driver::PublicDiagnostics shown;
  std::unique_ptr<gai::check::Program> checked;  // null if there are errors
  std::shared_ptr<const gai::lower::Plan> plan;  // made when code is first asked for
  std::string rendered;
  std::string emitted;
};

namespace gai::driver {

source::Loader loader_of(const gai_loader& loader);

// Refuses a program that has errors, with their report as the message.
void expect_no_errors(const gai_program& program);

}  // namespace gai::driver
