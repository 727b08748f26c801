// A value holds its strings and cells only as numbers. Code that prints or hashes a value looks those up
// through this interface, which the world implements.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/abi/values.h"

namespace gai::runtime {

struct CellIdentity {
  uint64_t serial = 0;    // 0 if the cell is gone
  std::string_view type;  // its cell type's name
  std::string_view name;  // of a named cell
};

class Names {
 public:
  virtual std::string_view text_of(abi::Symbol symbol) const = 0;  // a tag comes without its `#`
  virtual CellIdentity identify(abi::Ref cell) const = 0;

 protected:
  ~Names() = default;
};

}  // namespace gai::runtime
