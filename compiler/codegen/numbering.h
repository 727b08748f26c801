// The numbers of sites and literals. Code and tables refer to them through placeholders. When all is written,
// sites are numbered by their position and literals by their text, and the placeholders are filled in. So the
// numbers do not depend on the order in which code is written, and both tiers give a script the same ones,
// which lets a running world change tier without a migration.
#pragma once

#include <map>
#include <string>
#include <tuple>

#include "compiler/codegen/tables.h"
#include "compiler/source/sources.h"
#include "runtime/abi/module.h"

namespace gai::codegen {

class Numbering {
 public:
  explicit Numbering(LlvmBuilder& llvm) : llvm_(llvm) {}

  // Each gives an I32: an index into `Module::sites`, an abi::Fault, and an index into `Module::literals`.
  Val site(source::Span span);
  Val fault(source::Span span, abi::Problem problem);
  Val literal(const std::string& text);

  // Fills in the placeholders, and gives the module its tables of sites and literals.
  void finish(const source::Sources& sources, Record<abi::Module>& module);

 private:
  struct SiteUses {
    Val number{};
    std::map<abi::Problem, Val> faults{};
  };

  SiteUses& uses_of(source::Span span) { return sites_[{span.file, span.begin, span.end}]; }
  Val placeholder_in(Val& slot);

  LlvmBuilder& llvm_;
  std::map<std::tuple<source::FileId, uint32_t, uint32_t>, SiteUses> sites_;
  std::map<std::string, Val> literals_;
};

}  // namespace gai::codegen
