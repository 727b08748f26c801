// Guards against a forgotten `was`. A rename without one looks like a removal and an addition, and would lose
// the old name's state. So a load or a reload is refused if it would drop cells, or drop a value or a cell's
// name while a new one that could take it over appears beside it, unless the script says `removed`.
#pragma once

#include <cstdlib>
#include <optional>
#include <string_view>

#include "runtime/snapshot/matching.h"
#include "runtime/snapshot/rejection.h"
#include "runtime/snapshot/report.h"

namespace gai::runtime {

struct SuspectedRename {
  const char* dropped;
  const char* added;
  bool is_widened = false;
};

// Whether `removed` has the name, or the module that it begins with.
bool is_removed(abi::Array<const char*> removed, std::string_view name);

// `could_replace(was, now)` tells whether a new declaration is of the kind and the type of a dropped one. Of
// several such, the one at the nearest place in the script is suggested.
template <typename Declaration, typename CouldReplace>
std::optional<SuspectedRename> find_suspected_rename(abi::Array<Declaration> old_items,
                                                     abi::Array<Declaration> new_items,
                                                     const Matching& matching,
                                                     abi::Array<const char*> removed,
                                                     CouldReplace could_replace) {
  for (int64_t old_index = 0; old_index < std::ssize(matching.new_of); ++old_index) {
    const Declaration& was = old_items[old_index];
    if (matching.new_of[old_index] != kNoMatch || is_removed(removed, was.name)) continue;
    std::optional<int64_t> best;
    for (int64_t index = 0; index < std::ssize(matching.old_of); ++index) {
      if (matching.old_of[index] != kNoMatch || !could_replace(was, new_items[index])) continue;
      if (!best || std::abs(index - old_index) < std::abs(*best - old_index)) best = index;
    }
    if (best) return SuspectedRename{was.name, new_items[*best].name};
  }
  return std::nullopt;
}

// Reports each module that the old script has and the new one lacks.
void report_missing_modules(Report& report, const abi::Module& old, const abi::Module& module);
// Puts a missing module, as the likely cause, in front of a refusal.
[[noreturn]] void reject_with_missing_module(const Rejection& rejection, const abi::Module& old,
                                             const abi::Module& module);

// These throw a Rejection that says what to write. `owner` is null at the top level.
[[noreturn]] void reject_lost_value(const SuspectedRename& rename, const char* owner);
[[noreturn]] void reject_lost_name(const SuspectedRename& rename);
[[noreturn]] void reject_lost_cells(const abi::CellType& was, int32_t cells, const abi::Module& module,
                                    const Matching& cell_types);

}  // namespace gai::runtime
