// Guards against a forgotten `was`. A rename without one looks like a removal and an addition, and would lose
// the old name's state. So a load or a reload is refused if it would drop cells, or drop a value or a cell's
// name while a new one of the same type appears beside it, unless the script says `removed`.
#pragma once

#include <cstdlib>
#include <optional>

#include "runtime/snapshot/matching.h"
#include "runtime/snapshot/report.h"

namespace gai::runtime {

struct SuspectedRename {
  const char* dropped;
  const char* added;
};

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
    if (matching.new_of[old_index] != kNoMatch || has_name(removed, was.name)) continue;
    std::optional<int64_t> best;
    for (int64_t index = 0; index < std::ssize(matching.old_of); ++index) {
      if (matching.old_of[index] != kNoMatch || !could_replace(was, new_items[index])) continue;
      if (!best || std::abs(index - old_index) < std::abs(*best - old_index)) best = index;
    }
    if (best) return SuspectedRename{was.name, new_items[*best].name};
  }
  return std::nullopt;
}

// Among the fields of a struct, or the vars in a cell type's record.
std::optional<SuspectedRename> find_suspected_rename(const abi::Type& was, const abi::Type& now,
                                                     const Matching& fields);

// These throw a Rejection that says what to write. `owner` is null at the top level.
[[noreturn]] void reject_lost_value(const SuspectedRename& rename, const char* owner);
[[noreturn]] void reject_lost_name(const SuspectedRename& rename);
[[noreturn]] void reject_lost_cells(const abi::CellType& was, int32_t cells, const abi::Module& module,
                                    const Matching& cell_types);

}  // namespace gai::runtime
