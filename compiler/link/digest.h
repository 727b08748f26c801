// A hash that stands for its input: 128 bits of BLAKE3.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <llvm-c/blake3.h>

namespace gai::link {

using Digest = std::array<uint8_t, 16>;

class Digester {
 public:
  Digester() { llvm_blake3_hasher_init(&state_); }

  Digester& add(uint64_t number) {
    llvm_blake3_hasher_update(&state_, &number, sizeof number);
    return *this;
  }
  // With its length, so that no other list of texts gives the same bytes.
  Digester& add(std::string_view text) {
    add(uint64_t{text.size()});
    llvm_blake3_hasher_update(&state_, text.data(), text.size());
    return *this;
  }

  Digest finish() const {
    Digest digest{};
    llvm_blake3_hasher_finalize(&state_, digest.data(), digest.size());
    return digest;
  }

 private:
  llvm_blake3_hasher state_{};
};

}  // namespace gai::link
