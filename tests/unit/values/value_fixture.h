// What the tests of values share: types, and a stand-in for a world with three cells.
#pragma once

#include <array>
#include <string>

#include <gtest/gtest.h>

#include "runtime/values/memory.h"
#include "runtime/values/pool.h"
#include "runtime/values/scrub.h"
#include "runtime/values/symbols.h"
#include "runtime/values/text.h"
#include "runtime/values/write.h"
#include "tests/unit/values/sample_types.h"

namespace gai::runtime {

class ValueFixture : public testing::Test, public Names {
 protected:
  static constexpr abi::Ref kGate = abi::Ref{1} << 32 | 1;
  static constexpr abi::Ref kGuard = abi::Ref{1} << 32 | 2;
  static constexpr abi::Ref kGone = abi::Ref{1} << 32 | 3;

  std::string_view text_of(abi::Symbol symbol) const override { return symbols.text_of(symbol); }
  CellIdentity identify(abi::Ref cell) const override {
    if (!is_alive(cell, slots.data())) return {};
    return {10 + slot_of(cell), "Guard", cell == kGate ? "gate" : ""};
  }

  template <typename T>
  std::string text(const abi::Type* type, const T& value) const {
    std::pmr::string out;
    append_text(out, *type, &value, *this);
    return std::string(out);
  }

  test::SampleTypes types;
  Memory memory;
  Symbols symbols{memory};
  Pool pool{memory};
  std::array<abi::Slot, 4> slots{{{1}, {1}, {1}, {2}}};
  Store in_pool{pool, slots.data(), 1000};
};

}  // namespace gai::runtime
