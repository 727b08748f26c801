// Finds which code reads which members while an iteration runs. The storage plan uses this to choose second
// buffers and memos. Host code is left out, so that a snippet changes no layout.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "compiler/lower/traits.h"

namespace gai::lower {

struct Usage {
  // Vars and lazy vals that some code reads of a cell other than the running one.
  std::set<check::MemberId> shared;
  std::set<check::MemberId> read_by_reference;  // those of them that it reads as `other.name`
  // Lazy vals that one turn may ask for more than once. A piece of code asks once, however often it reads.
  std::set<check::MemberId> asked_again;
  std::map<check::MemberId, uint32_t> read_sites;  // those that may run many times count as two
  std::set<std::pair<check::GraphId, std::optional<check::ClassId>>> arounds;
};

Usage find_usage(const check::Program& program, const Analysis& analysis);

}  // namespace gai::lower
