// Converts the compiler's diagnostics to the gai_diagnostic structs that the C API returns.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/source/sources.h"
#include "gai/jit.h"

namespace gai::driver {

// Points into the diagnostics and the sources, which must outlive it unchanged.
class PublicDiagnostics {
 public:
  PublicDiagnostics() = default;
  PublicDiagnostics(const source::Diagnostics& diagnostics, const source::Sources& sources);

  const std::vector<gai_diagnostic>& items() const { return items_; }

 private:
  struct Parts {
    std::string name;
    std::vector<gai_label> labels;
    std::vector<const char*> hints;
  };

  std::deque<Parts> parts_;
  std::vector<gai_diagnostic> items_;
};

}  // namespace gai::driver
