// What the language itself provides, described for hover and completion. The tests hold these tables against
// the compiler.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace gai::tools::lsp {

enum class Family : uint8_t {
  Value,
  Function,
  Type,
  ListMethod,
  TagsMethod,
  MapMethod,
  GraphMethod,
  GraphMaker,  // Only in `graph name = ...`, as is the next.
  GraphChange,
  Step,  // The statements that only a `do` has.
};

struct Term {
  std::string_view signature;  // Begins with the name.
  std::string_view doc;

  std::string_view name() const { return signature.substr(0, signature.find_first_of("(: ")); }
};

std::span<const Term> built_in_terms(Family family);

// `owner` is "action", "offer", "goal", "choice" or "work".
std::vector<Term> clauses_for(std::string_view owner);

}  // namespace gai::tools::lsp
