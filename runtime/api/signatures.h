// A host lays out its own copy of every value that it shares with a script, and a size cannot tell whether
// the two layouts agree. So the host states the signature that it was written against, and the API compares
// texts.
//
// A signature is a type as a script writes it, followed by each struct and enum that the type holds:
//   ([Hit]) -> bool; struct Hit { at: point, side: Side }; enum Side { left, right }
#pragma once

#include <memory_resource>
#include <string>
#include <string_view>

#include "runtime/abi/values.h"

namespace gai::api {

struct Signature {
  std::pmr::string text;
  // "Hit #3fa9...", with a hash in place of the declarations. It stands for a text too long for a message.
  std::pmr::string abbreviation;
  bool is_compound =
      false;  // otherwise the kind and the size of an access say all, and a host may state nothing

  // What a host should state.
  const std::pmr::string& recommended() const;
  // Spaces do not count. The script's enums may have more cases at their ends than the host knows.
  bool accepts(std::string_view stated) const;
};

Signature signature_of_value(const abi::Type& type, std::pmr::memory_resource& memory);
// Of a signal, an extern fn or an action. `result` may be null.
Signature signature_of_call(const abi::Type& parameters, const abi::Type* result,
                            std::pmr::memory_resource& memory);

// Refuses, with the text to use, unless the signature accepts `stated`, which may be null.
void expect_signature(const char* name, const Signature& declared, const char* stated);
[[noreturn]] void refuse_signature(const char* name, const char* recommended, const char* stated);

}  // namespace gai::api
