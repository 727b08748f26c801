// The set of cells that a trace records. It holds names and serials rather than slots, so it stays valid
// through a reload.
#pragma once

#include <memory_resource>
#include <string>
#include <vector>

#include "runtime/abi/module.h"
#include "runtime/values/names.h"

namespace gai::runtime::trace {

// An empty selection includes every cell.
class Selection {
 public:
  explicit Selection(std::pmr::memory_resource& memory) : names_(&memory), serials_(&memory) {}

  void add_serial(uint64_t serial);
  // Adds a cell type, a behaviour, a named cell, or a cell as in `Guard#12`. Returns false if the module has
  // no such thing.
  bool add_name(std::string_view name, const abi::Module& module);

  bool is_everything() const { return names_.empty() && serials_.empty(); }
  bool has_all_of(const abi::CellType& type) const;
  bool has(const CellIdentity& cell) const;

 private:
  bool has_name(std::string_view name) const;

  std::pmr::vector<std::pmr::string> names_;
  std::pmr::vector<uint64_t> serials_;  // ascending
};

}  // namespace gai::runtime::trace
