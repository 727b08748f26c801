// A module's catalogue is what the API derives from its compiled tables when the module is created: the
// public schema, and hash tables from each handle to its column, global or function. It never changes
// afterwards, so any thread may read it.
#pragma once

#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "gai/module.h"
#include "runtime/abi/module.h"
#include "runtime/api/types.h"

namespace gai::api {

// Where the value of a member or a global is stored or computed.
struct Place {
  const char* name;
  const gai_type* type;
  gai_role role;
  uint32_t index;  // of a lazy val, in the module's; otherwise its column, or its global
};

// The cell types that one name stands for: a cell type itself, all that include a behaviour, or all for
// `Cell`.
struct CellTypeGroup {
  const char* name;
  std::pmr::vector<uint32_t> cell_types;
};

class Catalogue {
 public:
  Catalogue(const abi::Module& table, std::pmr::memory_resource& memory);

  const abi::Module& table() const { return table_; }
  const gai_schema& schema() const { return schema_; }
  const Types& types() const { return types_; }

  // Each `find` returns null for a handle that matches nothing.
  const CellTypeGroup* find(gai_cell_type handle) const;
  const Place* find(uint32_t cell_type, gai_member handle) const;
  const Place* find(gai_global handle) const;
  const gai_signal_info* find(gai_signal handle) const;

  const CellTypeGroup* group_named(std::string_view name) const;
  // The handle of a member that every type in the group has, with the same type. Otherwise 0.
  gai_member member_named(const CellTypeGroup& family, std::string_view name) const;

  const abi::Entry& test(uint32_t index) const { return *tests_[index]; }
  const abi::Entry& snippet(uint32_t index) const { return *snippets_[index]; }
  gai_location location_of(uint32_t site) const;

 private:
  void add_cell_types();
  void add_members(uint32_t cell_type, gai_cell_type_info& info);
  void add_to_group(const char* name, uint32_t cell_type);
  void add_globals();
  void add_signals();
  void add_externs();
  void add_actions();
  const char* signature_text(const abi::Type& type);
  const char* signature_text(const abi::Type& parameters, const abi::Type* result);
  const char* keep(std::string_view text);
  void add_graphs();
  void add_named_cells();
  void add_entries();
  uint64_t shape(const gai_type* type) const;

  template <typename T>
  using ByHandle = std::pmr::unordered_map<uint64_t, T>;

  const abi::Module& table_;
  std::pmr::monotonic_buffer_resource arena_;
  Types types_;
  gai_schema schema_{};
  ByHandle<CellTypeGroup> groups_;
  std::pmr::vector<ByHandle<Place>> members_;  // by cell type
  ByHandle<Place> globals_;
  ByHandle<const gai_signal_info*> signals_;
  std::pmr::vector<const abi::Entry*> tests_;
  std::pmr::vector<const abi::Entry*> snippets_;
};

}  // namespace gai::api
