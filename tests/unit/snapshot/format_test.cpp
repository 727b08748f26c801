// Saves that are made by hand, byte by byte as docs/saves.md says, to reach what no world would write.
#include <functional>

#include <gmock/gmock.h>

#include "runtime/snapshot/envelope.h"
#include "runtime/snapshot/save.h"
#include "runtime/values/memory.h"

namespace gai::runtime {
namespace {

using testing::HasSubstr;
using Part = std::function<void(ByteWriter&)>;

enum KindNumber : uint8_t { kInt = 1, kStruct = 12, kOptional = 13, kList = 14, kMap = 15, kCell = 16 };

void write_kind(ByteWriter& out, KindNumber kind, std::initializer_list<uint32_t> parts = {}) {
  out.u8(kind);
  out.text("T");
  if (kind == kStruct || kind == kCell) out.count(parts.size());
  for (const uint32_t part : parts) {
    if (kind == kStruct) {
      out.text("field");
      out.text("");
    }
    out.u32(part);
  }
}

// With one free slot of generation 5, and one global, of type 0.
Bytes save_with(const Part& types, const Part& value) {
  Bytes bytes;
  begin_envelope(bytes);
  ByteWriter out(bytes);
  types(out);
  out.count(0);  // cell types
  out.count(1);
  out.text("g");
  out.text("");
  for (int zero = 0; zero < 5; ++zero) out.u32(0);  // its type; signals, named cells, graphs and modules
  for (int zero = 0; zero < 9; ++zero) out.u32(0);  // counters
  for (const uint32_t word : {1, 5, 1, 1}) out.u32(word);
  value(out);
  out.u32(0);                                       // it is not at a default
  out.count(0);                                     // signals on their way
  for (int lane = 0; lane < 3; ++lane) out.u64(0);  // no search is under way
  seal(bytes);
  return bytes;
}

// Its memory is in proportion to the save, or it throws.
std::string outcome_of(const Part& types, const Part& value) {
  const Bytes bytes = save_with(types, value);
  Memory memory({}, (1 << 16) + (100 * bytes.size()));
  Symbols symbols(memory);
  Arena arena(memory);
  try {
    read_save(bytes, symbols, arena);
    return "read";
  } catch (const Rejection& rejection) {
    return rejection.message.data();
  }
}

Part one_type(KindNumber kind, std::initializer_list<uint32_t> parts = {}) {
  Bytes bytes;
  ByteWriter table(bytes);
  table.count(1);
  write_kind(table, kind, parts);
  return [bytes](ByteWriter& out) {
    for (const uint8_t byte : bytes) out.u8(byte);
  };
}

Part words(uint32_t word, int count) {
  return [=](ByteWriter& out) {
    for (int done = 0; done < count; ++done) out.u32(word);
  };
}

TEST(SaveFormat, TheChecksumIsTheUsualCrc32) {
  Bytes bytes;
  begin_envelope(bytes);
  seal(bytes);
  EXPECT_EQ(ByteReader(std::span(bytes).last(4)).u32(), 0xb08a44ceU);
}

TEST(SaveFormat, ASaveMadeByHandIsRead) { EXPECT_EQ(outcome_of(one_type(kInt), words(7, 1)), "read"); }

TEST(SaveFormat, ATypeCannotHoldItselfButInAList) {
  EXPECT_THAT(outcome_of(one_type(kStruct, {0}), words(0, 9)), HasSubstr("nested too deeply"));
  EXPECT_THAT(outcome_of(one_type(kOptional, {0}), words(0, 9)), HasSubstr("nested too deeply"));
  EXPECT_EQ(outcome_of(one_type(kList, {0}), words(0, 1)), "read");
}

TEST(SaveFormat, AFewTypesCannotDescribeAHugeValue) {
  const auto doubling = [](ByteWriter& out) {
    out.count(60);
    for (uint32_t next = 1; next < 60; ++next) write_kind(out, kStruct, {next, next});
    write_kind(out, kStruct);
  };
  EXPECT_THAT(outcome_of(doubling, words(0, 9)), HasSubstr("too large"));
}

TEST(SaveFormat, ListsCannotClaimMoreThanThereIs) {
  EXPECT_THAT(outcome_of(one_type(kList, {0}), words(2'000'000'000, 1)),
              HasSubstr("more items than it holds"));
  // Each of these lists alone would fit.
  EXPECT_THAT(outcome_of(one_type(kList, {0}), words(10'000, 20'000)), HasSubstr("nested too deeply"));
}

TEST(SaveFormat, AMapCannotHoldAKeyTwice) {
  const auto types = [](ByteWriter& out) {
    out.count(3);
    write_kind(out, kMap, {1});
    write_kind(out, kStruct, {2, 2});
    write_kind(out, kInt);
  };
  for (const uint32_t length : {3, 3000}) {
    for (const uint32_t different_keys : {length, length - 1}) {
      const auto entries = [&](ByteWriter& out) {
        out.count(length);
        for (uint32_t index = 0; index < length; ++index) {
          out.u8(0);
          out.u64(index % different_keys);
        }
      };
      EXPECT_THAT(outcome_of(types, entries), HasSubstr(different_keys == length ? "read" : "keys clash"));
    }
  }
}

TEST(SaveFormat, AReferenceCannotBeToACellThatIsStillToCome) {
  const auto outcome_for = [](uint64_t slot, uint64_t generation) {
    return outcome_of(one_type(kCell), [=](ByteWriter& out) { out.u64(generation << 32 | slot); });
  };
  EXPECT_EQ(outcome_for(1, 4), "read");
  EXPECT_THAT(outcome_for(1, 5), HasSubstr("future cell"));
  EXPECT_THAT(outcome_for(1, 6), HasSubstr("future cell"));
  EXPECT_THAT(outcome_for(2, 1), HasSubstr("unknown slot"));
}

}  // namespace
}  // namespace gai::runtime
