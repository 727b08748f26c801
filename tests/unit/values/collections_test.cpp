#include <cmath>
#include <numeric>

#include "runtime/values/equal.h"
#include "runtime/values/hash.h"
#include "runtime/values/map.h"
#include "runtime/values/ownership.h"
#include "runtime/values/sort.h"
#include "tests/unit/values/value_fixture.h"

namespace gai::runtime {
namespace {

using Collections = ValueFixture;

TEST_F(Collections, AMapFindsItsKeysAtEverySize) {
  const abi::Type& type = *types.map(types.integer, types.integer);
  abi::List map{};
  for (int32_t key = 0; key < 100; ++key) {
    EXPECT_EQ(find_value(type, map, &key), nullptr);
    store(add_entry(type, map, &key, pool), key * key);
    for (int32_t known = 0; known <= key; ++known) ASSERT_EQ(find_entry(type, map, &known), known);
  }
  const abi::List shorter = shallow_map_copy(type, map, 3, pool);
  const std::array keys{3, 99};
  EXPECT_EQ(find_value(type, shorter, keys.data()), nullptr);
  EXPECT_EQ(load<int32_t>(find_value(type, shorter, &keys[1])), 99 * 99);
}

TEST_F(Collections, FloatKeysMatchAsNumbers) {
  const abi::Type& type = *types.map(types.real, types.integer);
  const float nan = NAN;
  const float zero = 0;
  const float negative_zero = -0.0F;
  abi::List map{};
  add_entry(type, map, &zero, pool);
  for (int i = 0; i < 20; ++i) {
    add_entry(type, map, &nan, pool);
    EXPECT_EQ(find_entry(type, map, &nan), -1);
    EXPECT_EQ(find_entry(type, map, &negative_zero), 0);
  }
}

TEST_F(Collections, OrderCountsForListsAndNotForMaps) {
  const std::vector forward{std::array{1, 10}, std::array{2, 20}};
  const std::vector backward{forward[1], forward[0]};
  const abi::List a = test::list_view(forward);
  const abi::List b = test::list_view(backward);
  const abi::Type& map = *types.map(types.integer, types.integer);
  EXPECT_TRUE(equal(map, &a, &b));
  EXPECT_EQ(hash_key(map, &a), hash_key(map, &b));
  EXPECT_FALSE(equal(*types.list(map.element), &a, &b));
}

TEST_F(Collections, TheHashIgnoresPaddingAndTheKindOfNan) {
  const abi::Type& type = *types.record("R", {{"flag", types.boolean}, {"x", types.real}});
  const auto hash = [&](std::array<uint32_t, 2> value) {
    Hasher hasher;
    hasher.add_value(type, &value, *this);
    return hasher.digest();
  };
  EXPECT_EQ(hash({1, 0x7fc00000}), hash({0xabcd01, 0xffc00001}));
  EXPECT_NE(hash({1, 0}), hash({0, 0}));
}

TEST_F(Collections, SortingIsStableWithNansLast) {
  const std::vector<float> keys{2, NAN, -0.0F, 2, -1, 0, -INFINITY};
  std::vector<int32_t> items(keys.size());
  std::iota(items.begin(), items.end(), 0);
  Arena scratch(memory);
  sort_by_keys(test::list_view(items), sizeof(int32_t), keys.data(), abi::Kind::Float, scratch);
  EXPECT_EQ(items, (std::vector{6, 4, 2, 5, 0, 3, 1}));
}

TEST_F(Collections, AFailedCopyLeavesNothingBehind) {
  const abi::Type& type = *types.list(types.list(types.integer));
  const std::vector inner{1, 2, 3};
  const std::vector<abi::List> outer(5, test::list_view(inner));
  const size_t needed = 5 * (sizeof(abi::List) + (3 * sizeof(int32_t)));
  for (size_t limit = 0; limit < needed; ++limit) {
    Memory small({}, limit);
    abi::List value = test::list_view(outer);
    EXPECT_THROW(own_lists(type, &value, small), std::bad_alloc);
    EXPECT_EQ(small.bytes_in_use(), 0U);
  }
  Memory enough({}, needed);
  abi::List value = test::list_view(outer);
  own_lists(type, &value, enough);
  EXPECT_EQ(text(&type, value).substr(0, 12), "[[1, 2, 3], ");
  free_lists(type, &value, enough);
  EXPECT_EQ(enough.bytes_in_use(), 0U);
}

TEST_F(Collections, AppendingIsAmortised) {
  const abi::Type& type = *types.list(types.integer);
  Memory counted;
  abi::List list{};
  for (int32_t i = 0; i < 1024; ++i) append(type, list, {&i, 1, 0}, counted);
  EXPECT_EQ(counted.allocations(), 11U);
  append(type, list, list, counted);
  EXPECT_EQ(test::elements_of<int32_t>(list).back(), 1023);
  free_lists(type, &list, counted);
  EXPECT_EQ(counted.bytes_in_use(), 0U);
}

}  // namespace
}  // namespace gai::runtime
