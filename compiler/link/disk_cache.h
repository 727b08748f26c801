// A bounded folder of entries, each named by a digest of all that it was made from.
//
// Nothing here fails: an entry that is damaged or cannot be read is missing, and one that cannot be written
// is dropped. An entry appears by a rename, so processes may share the folder without a lock.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/link/digest.h"

namespace gai::link {

class DiskCache {
 public:
  DiskCache(std::string folder, uint64_t most_bytes) : folder_(std::move(folder)), most_bytes_(most_bytes) {}

  std::optional<std::string> find(const Digest& key) const;
  // Makes the folder if need be, and then removes the entries that have gone unused for longest.
  void store(const Digest& key, std::string_view contents) const;

 private:
  std::string path_of(const Digest& key) const;
  bool is_private() const;
  void evict() const;

  std::string folder_;
  uint64_t most_bytes_;
};

// Starts a key with what machine code depends on besides its source: the builds of GAI and LLVM, and the CPU.
// Nothing if the system cannot tell which builds those are.
std::optional<Digester> key_of_this_compiler();

}  // namespace gai::link
