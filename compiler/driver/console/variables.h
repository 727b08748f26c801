// The `let` and `var` names that outlive their line. Each owns a deep copy of its value outside the world,
// and follows the world through reloads and loads for as long as its type and its cells do.
#pragma once

#include <memory>
#include <memory_resource>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/check/check.h"
#include "runtime/api/module.h"

namespace gai::driver {

struct Dropped {
  std::string name;
  std::string reason;
};

class Variables {
 public:
  struct Variable {
    std::string name;
    bool is_mutable = false;
    api::SharedModule module;  // that `type` lies in
    const abi::Type* type = nullptr;
    std::unique_ptr<std::pmr::monotonic_buffer_resource> blocks;
    void* value = nullptr;

    void set(gai_module& owner, const abi::Type& new_type, const void* new_value);
  };

  const std::vector<Variable>& all() const { return all_; }
  std::vector<check::Variable> described() const;
  // The variables whose names occur in the text. A line is compiled with only those, to keep it quick.
  std::vector<check::Variable> described_for(std::string_view text) const;

  // `record` is a snippet's, laid out as `type`. Its first `given` fields are variables that exist.
  void copy_to(void* record, const abi::Type& type, size_t given) const;
  void take_from(const void* record, const abi::Type& type, const std::vector<bool>& mutables,
                 gai_module& owner, gai_world& world);

  bool erase(std::string_view name);

  // After a reload from `old` to `module`, in which the fields of `record` are the variables' new types.
  void convert(const abi::Module& old, gai_module& module, const abi::Type& record, gai_world& world,
               std::vector<Dropped>& dropped);

  // The living cells that the variables refer to. Call this before the world's state is replaced, and
  // `find_again` afterwards.
  std::set<abi::Ref> living_cells(gai_world& world) const;
  void find_again(const std::set<abi::Ref>& lived, gai_world& world, std::vector<Dropped>& dropped);

 private:
  // What identifies a cell after a load or a reload, when its Ref may have changed.
  struct Identity {
    uint64_t serial = 0;
    std::string type;
    std::string name;
  };

  static abi::Ref find(const Identity& identity, gai_world& world);
  void note_identities(gai_world& world);

  std::vector<Variable> all_;
  std::unordered_map<abi::Ref, Identity> identities_;  // also of held cells that are gone, and may come back
};

}  // namespace gai::driver
