// What AddressSanitizer is told about pools and arenas. Other builds have nothing to test.
#include "runtime/values/poison.h"

#include <gtest/gtest.h>

#include "runtime/values/arena.h"
#include "runtime/values/layout.h"
#include "runtime/values/pool.h"

#ifdef GAI_ADDRESS_SANITIZER

namespace gai::runtime {
namespace {

bool is_poisoned(const void* block, size_t offset = 0) {
  return __asan_address_is_poisoned(offset_by(block, offset)) != 0;
}

TEST(Poison, APoolShowsOnlyWhatWasAskedFor) {
  Pool pool(*std::pmr::new_delete_resource());
  void* block = pool.allocate(20);
  EXPECT_FALSE(is_poisoned(block, 19));
  EXPECT_TRUE(is_poisoned(block, 20));
  EXPECT_TRUE(is_poisoned(block, 32));
  pool.deallocate(block, 20);
  EXPECT_TRUE(is_poisoned(block));
  EXPECT_EQ(pool.allocate(30), block);
  EXPECT_FALSE(is_poisoned(block, 29));
}

TEST(Poison, FollowsAPoolThroughASnapshot) {
  Pool pool(*std::pmr::new_delete_resource());
  void* kept = pool.allocate(16);
  void* freed = pool.allocate(16);
  pool.deallocate(freed, 16);
  Pool::Bookkeeping bookkeeping;
  std::pmr::vector<std::byte> bytes;
  pool.copy_to(bookkeeping, bytes);
  EXPECT_TRUE(is_poisoned(freed));

  EXPECT_EQ(pool.allocate(16), freed);
  pool.deallocate(kept, 16);
  void* later = pool.allocate(100'000);
  pool.restore_from(bookkeeping, bytes);
  EXPECT_FALSE(is_poisoned(kept));
  EXPECT_TRUE(is_poisoned(freed));
  EXPECT_TRUE(is_poisoned(later));
}

TEST(Poison, AnArenaHidesWhatIsReleasedInEveryChunk) {
  Arena arena(*std::pmr::new_delete_resource());
  void* kept = arena.take(8);
  EXPECT_TRUE(is_poisoned(kept, 8));
  const uint64_t mark = arena.mark();
  void* small = arena.take(8);
  void* large = arena.take(100'000);
  EXPECT_FALSE(is_poisoned(small) || is_poisoned(large, 99'999));
  arena.release(mark);
  EXPECT_FALSE(is_poisoned(kept));
  EXPECT_TRUE(is_poisoned(small) && is_poisoned(large));
  arena.reset();
  EXPECT_TRUE(is_poisoned(kept));
}

TEST(Poison, NoneIsLeftInMemoryThatGoesBack) {
  alignas(Buffer::kAlignment) std::array<std::byte, 8192> storage{};
  std::pmr::monotonic_buffer_resource host(storage.data(), storage.size());
  Arena(host).take(8);
  EXPECT_EQ(__asan_region_is_poisoned(storage.data(), storage.size()), nullptr);
}

}  // namespace
}  // namespace gai::runtime

#endif
