#include "runtime/values/memory.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "runtime/values/arena.h"
#include "runtime/values/pool.h"
#include "runtime/values/symbols.h"

namespace gai::runtime {
namespace {

TEST(Memory, CountsAndRefusesAtItsLimit) {
  Memory memory({}, 100);
  void* block = memory.allocate(100);
  EXPECT_EQ(memory.bytes_in_use(), 100U);
  EXPECT_THROW(static_cast<void>(memory.allocate(1)), std::bad_alloc);
  memory.deallocate(block, 100);
  EXPECT_EQ(memory.bytes_in_use(), 0U);
  EXPECT_EQ(memory.allocations(), 1U);
}

TEST(Memory, ThrowsWhenTheHostRefuses) {
  Memory memory({.allocate = [](void*, size_t, size_t) -> void* { return nullptr; }});
  EXPECT_THROW(static_cast<void>(memory.allocate(8)), std::bad_alloc);
  EXPECT_EQ(memory.bytes_in_use(), 0U);
}

TEST(Arena, ReleasesToAMarkAndKeepsWhatCameBefore) {
  Memory memory;
  Arena arena(memory);
  const std::string_view kept = arena.copy_text("kept");
  const uint64_t mark = arena.mark();
  void* first = arena.take(24);
  std::memset(arena.take(100'000), 1, 100'000);
  arena.release(mark);
  EXPECT_EQ(arena.take(24), first);
  EXPECT_EQ(kept, "kept");
}

TEST(Arena, RepeatedWorkAllocatesNothing) {
  Memory memory;
  Arena arena(memory);
  const auto work = [&] {
    arena.reset();
    for (size_t size = 1; size < 1'000'000; size *= 3) std::memset(arena.take(size), 0, size);
  };
  work();
  const uint64_t allocations = memory.allocations();
  work();
  EXPECT_EQ(memory.allocations(), allocations);
}

TEST(Pool, BlocksDoNotOverlapAndAreReused) {
  Memory memory;
  Pool pool(memory);
  uint64_t allocations = 0;
  for (int round = 0; round < 2; ++round) {
    allocations = memory.allocations();
    std::vector<std::span<char>> blocks;
    for (size_t i = 0; i < 100; ++i) {
      const size_t size = 1 + (i * i * 37 % 20'000);
      std::ranges::fill(blocks.emplace_back(static_cast<char*>(pool.allocate(size)), size),
                        static_cast<char>(i));
    }
    for (size_t i = 0; i < blocks.size(); ++i) {
      EXPECT_EQ(std::ranges::count(blocks[i], static_cast<char>(i)), std::ssize(blocks[i]));
      pool.deallocate(blocks[i].data(), blocks[i].size());
    }
  }
  EXPECT_EQ(memory.allocations(), allocations);
}

TEST(Symbols, ThreadsAgreeAndTextsStayPut) {
  Memory memory;
  Symbols symbols(memory);
  EXPECT_EQ(symbols.intern(""), 0U);
  const char* early = symbols.text_of(symbols.intern("early")).data();
  const auto intern_many = [&] {
    for (int i = 0; i < 2000; ++i)
      EXPECT_EQ(symbols.text_of(symbols.intern(std::to_string(i))), std::to_string(i));
  };
  std::thread other(intern_many);
  intern_many();
  other.join();
  EXPECT_EQ(symbols.size(), 2002U);
  EXPECT_EQ(symbols.text_of(symbols.intern("early")).data(), early);
}

TEST(Symbols, ATagMatchesItsAncestors) {
  Memory memory;
  Symbols symbols(memory);
  const auto matches = [&](const char* tag, const char* wanted) {
    return symbols.matches(symbols.intern(tag), symbols.intern(wanted));
  };
  EXPECT_TRUE(matches("a.b.c", "a"));
  EXPECT_TRUE(matches("a.b", "a.b"));
  EXPECT_FALSE(matches("a", "a.b"));
  EXPECT_FALSE(matches("ab.c", "a"));
}

}  // namespace
}  // namespace gai::runtime
