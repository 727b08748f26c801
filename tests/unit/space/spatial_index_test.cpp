// Compares the spatial index with a test of every point, over layouts that strain a grid.
#include "runtime/space/spatial_index.h"

#include <algorithm>
#include <cfloat>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include "runtime/abi/squares.h"
#include "runtime/space/neighbourhoods.h"
#include "runtime/space/range_batch.h"
#include "tests/support/metered_memory.h"

namespace gai::runtime {
namespace {

using Items = std::vector<int32_t>;

enum class Layout : uint8_t { Even, Whole, Clusters, Outliers, OnePlace, Line, AllScales, Odd, Count };

class Cloud {
 public:
  Cloud(Layout layout, size_t count, bool flat, uint32_t seed) : random_(seed), layout_(layout), flat_(flat) {
    for (size_t i = 0; i < count; ++i) {
      points_.push_back(draw());
      for (size_t axis = 0; axis < 3; ++axis) columns_[axis].push_back(points_.back()[axis]);
    }
  }

  [[nodiscard]] PointColumns columns() const {
    return {columns_[0].data(), columns_[1].data(), flat_ ? nullptr : columns_[2].data(), points_.size()};
  }
  [[nodiscard]] float distance(int32_t item, const Position& centre) const {
    return distance_between(points_[item], centre);
  }
  [[nodiscard]] const Position& point(int32_t item) const { return points_[item]; }
  [[nodiscard]] int32_t size() const { return static_cast<int32_t>(points_.size()); }
  int32_t any_item() { return points_.empty() ? kNoItem : static_cast<int32_t>(random_() % points_.size()); }

  Position any_centre() {
    if (points_.empty() || random_() % 3 == 0) return draw();
    if (random_() % 4 == 0) return {between(-5000, 5000), between(-5000, 5000), 0};
    return points_[any_item()];
  }

  float any_radius(const Position& centre) {
    constexpr std::array kOdd = {0.0F, -0.0F, -1.0F, NAN, INFINITY, FLT_MAX, 1e19F, 1e-30F};
    if (points_.empty() || random_() % 4 == 0) return kOdd[random_() % kOdd.size()];
    return random_() % 2 == 0 ? distance(any_item(), centre) : between(0, 8);
  }

  [[nodiscard]] Items within(const Position& centre, float radius, int32_t skip) const {
    Items items;
    for (int32_t item = 0; item < size(); ++item) {
      if (item != skip && distance(item, centre) <= radius) items.push_back(item);
    }
    return items;
  }

  [[nodiscard]] int32_t nearest(const Position& centre, int32_t skip) const {
    int32_t best = kNoItem;
    for (const int32_t item : within(centre, INFINITY, skip)) {
      if (best == kNoItem || distance(item, centre) < distance(best, centre)) best = item;
    }
    return best;
  }

 private:
  float between(float low, float high) { return std::uniform_real_distribution(low, high)(random_); }

  Position draw() {
    const auto cluster = static_cast<float>(random_() % 3);
    return {coordinate(0, cluster), coordinate(1, cluster), flat_ ? 0 : coordinate(2, cluster)};
  }

  float coordinate(int axis, float cluster) {
    constexpr std::array kOdd = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 2e18F, 9e17F, 1e-40F};
    switch (layout_) {
      case Layout::Whole: return std::floor(between(-6, 6));
      case Layout::Clusters: return cluster * 3000 + between(0, 1 + cluster * 4);
      case Layout::Outliers: return random_() % 200 == 0 ? between(-1e9F, 1e9F) : between(0, 30);
      case Layout::OnePlace: return 7;
      case Layout::Line: return axis == 1 ? between(0, 100) : 3;
      case Layout::AllScales: return std::ldexp(between(-1, 1), static_cast<int>(random_() % 200) - 135);
      case Layout::Odd: return random_() % 10 == 0 ? kOdd[random_() % kOdd.size()] : between(0, 30);
      default: return between(-20, 20);
    }
  }

  std::mt19937 random_;
  Layout layout_;
  bool flat_;
  std::vector<Position> points_;
  std::array<std::vector<float>, 3> columns_;
};

Items found_within(const SpatialIndex& index, const Position& centre, float radius, int32_t skip = kNoItem) {
  Items items(index.buffer_size());
  items.resize(index.within(centre, radius, skip, items.data()));
  return items;
}

Items items_of(const FoundItems& found) { return {found.items, found.items + found.count}; }

// Runs the tasks backwards.
Jobs jobs_of(int32_t workers) {
  const auto run = [](void* /*user*/, int32_t count, Jobs::Task task, void* data) {
    while (count-- > 0) task(data, count, 0);
  };
  return {run, nullptr, workers};
}

Items sorted(Items items) {
  std::ranges::sort(items);
  return items;
}

// One index serves all clouds, so that whatever it kept from earlier ones would show.
template <typename Check>
void for_many_queries(Check check) {
  test::MeteredMemory memory;
  SpatialIndex index(&memory);
  uint32_t seed = 0;
  for (int layout = 0; layout < static_cast<int>(Layout::Count); ++layout) {
    for (const size_t count : {1500, 0, 1, 2, 40, 300}) {
      for (const bool flat : {true, false}) {
        SCOPED_TRACE(testing::Message() << "layout " << layout << ", count " << count << ", flat " << flat);
        Cloud cloud(static_cast<Layout>(layout), count, flat, ++seed);
        index.rebuild(cloud.columns());
        for (int query = 0; query < 40 && !testing::Test::HasFailure(); ++query) {
          check(cloud, index, cloud.any_centre(), cloud.any_item());
        }
      }
    }
  }
}

TEST(SpatialIndex, WithinFindsWhatATestOfEveryPointFinds) {
  for_many_queries([](Cloud& cloud, const SpatialIndex& index, const Position& centre, int32_t skip) {
    const float radius = cloud.any_radius(centre);
    EXPECT_EQ(sorted(found_within(index, centre, radius, skip)), cloud.within(centre, radius, skip));
  });
}

TEST(SpatialIndex, NearestIsTheEarliestAtTheLeastDistance) {
  for_many_queries([](Cloud& cloud, const SpatialIndex& index, const Position& centre, int32_t) {
    const int32_t first = cloud.nearest(centre, kNoItem);
    EXPECT_EQ(index.nearest(centre, kNoItem).item, first);
    EXPECT_EQ(index.nearest(centre, first).item, cloud.nearest(centre, first));
  });
}

TEST(SpatialIndex, RingsBringEachItemWithinTheLimitOnce) {
  for_many_queries([](Cloud& cloud, const SpatialIndex& index, const Position& centre, int32_t skip) {
    const float limit = cloud.any_radius(centre);
    Items buffer(index.buffer_size());
    Items seen;
    for (Rings rings(index, centre, skip, buffer.data()); rings.advance(limit);) {
      seen.insert(seen.end(), rings.items().begin(), rings.items().end());
    }
    EXPECT_EQ(sorted(seen), cloud.within(centre, limit, skip));
  });
}

TEST(SpatialIndex, RingsStopSoonAfterTheLimitShrinks) {
  test::MeteredMemory memory;
  SpatialIndex index(&memory);
  const Cloud cloud(Layout::Even, 20'000, true, 1);
  index.rebuild(cloud.columns());
  Items buffer(index.buffer_size());
  float limit = INFINITY;
  size_t visited = 0;
  for (Rings rings(index, {}, kNoItem, buffer.data()); rings.advance(limit);) {
    visited += rings.items().size();
    for (const int32_t item : rings.items()) {
      if (item % 20 == 0) limit = std::min(limit, 2 * cloud.distance(item, {}));
    }
  }
  EXPECT_GE(visited, cloud.within({}, limit, kNoItem).size());
  EXPECT_LT(visited, 1000U);
}

TEST(SpatialIndex, OrderDependsOnThePointsAlone) {
  for_many_queries([](Cloud& cloud, const SpatialIndex& index, const Position& centre, int32_t) {
    SpatialIndex fresh(std::pmr::new_delete_resource());
    fresh.rebuild(cloud.columns());
    EXPECT_EQ(found_within(index, centre, 6), found_within(fresh, centre, 6));
  });
}

TEST(SpatialIndex, OrderDoesNotDependOnThreads) {
  SpatialIndex alone(std::pmr::new_delete_resource());
  SpatialIndex shared(std::pmr::new_delete_resource());
  for (int layout = 0; layout < static_cast<int>(Layout::Count); ++layout) {
    Cloud cloud(static_cast<Layout>(layout), 26'000, layout % 3 != 0, 1);
    alone.rebuild(cloud.columns());
    shared.rebuild(cloud.columns(), jobs_of(2 + layout));
    EXPECT_EQ(found_within(shared, {}, INFINITY), found_within(alone, {}, INFINITY)) << layout;
    for (int query = 0; query < 20; ++query) {
      const Position centre = cloud.any_centre();
      EXPECT_EQ(found_within(shared, centre, 1), found_within(alone, centre, 1)) << layout;
    }
  }
}

// Scripts add floats and break ties in this order, so saves and replays rely on it.
TEST(SpatialIndex, OrderIsThatOfTheFirstRelease) {
  std::mt19937 random(1);
  std::vector<Position> points(3000);
  for (Position& point : points) {
    const uint32_t width = random() % 2 == 0 ? 100'000 : 3000;
    for (float& coordinate : point) coordinate = static_cast<float>(random() % width);
  }
  SpatialIndex index(std::pmr::new_delete_resource());
  index.rebuild(columns_of(points));
  uint32_t digest = 0;
  for (const int32_t item : found_within(index, {}, 1e6F)) digest = (digest * 31) + item;
  EXPECT_EQ(digest, 1287964818U);
}

TEST(SpatialIndex, MovingPointsNeedNoMoreMemory) {
  test::MeteredMemory memory;
  SpatialIndex index(&memory);
  index.rebuild(Cloud(Layout::Even, 5000, true, 0).columns());
  const size_t warm = memory.allocations();
  for (uint32_t seed = 1; seed < 10; ++seed) index.rebuild(Cloud(Layout::Even, 5000, true, seed).columns());
  EXPECT_EQ(memory.allocations(), warm);
}

TEST(SpatialIndex, IsEmptyAfterRunningOutOfMemory) {
  test::MeteredMemory memory;
  SpatialIndex index(&memory);
  const Cloud cloud(Layout::Clusters, 2000, false, 1);
  const auto expect_empty = [&] {
    EXPECT_EQ(found_within(index, {}, INFINITY), Items{});
    EXPECT_EQ(index.nearest({}, kNoItem).item, kNoItem);
  };
  EXPECT_GT(memory.starve([&] { index.rebuild(cloud.columns()); }, expect_empty), 0U);
  EXPECT_EQ(sorted(found_within(index, {}, 1)), cloud.within({}, 1, kNoItem));
}

TEST(RingScan, ThresholdIsTheLastSquareWhoseRootFits) {
  for (uint32_t bits = 0; bits < std::bit_cast<uint32_t>(INFINITY); bits += 9973) {
    const auto radius = std::bit_cast<float>(bits);
    const float square = abi::greatest_square_within(radius);
    ASSERT_LE(std::sqrt(square), radius);
    ASSERT_GT(std::sqrt(std::nextafter(square, INFINITY)), radius);
  }
}

TEST(RingScan, EachLoopGivesTheSameHitsAndTheirCoordinates) {
  for (const bool flat : {true, false}) {
    const Cloud cloud(Layout::Odd, 400, flat, 3);
    const PointColumns points = cloud.columns();
    Items items(points.count);
    std::iota(items.begin(), items.end(), 0);
    const std::array<ScanCentre, 2> centres = {{{{15, 15, 0}, 20}, {{10, 12, 0}, kNoItem}}};
    std::vector<Segment> segments;
    for (uint16_t i = 0; i < 34; ++i) segments.push_back(Segment::of(i * 11, i % (kScanLanes + 1), i / 20));
    std::array<int32_t*, 2> ends{};
    const RingScan scan = {
        {points.x, points.y, points.z}, items.data(), centres.data(), ends.data(), 9, 300, points.count};

    std::vector<std::array<Items, 2>> answers;
    for (const uint32_t lanes : {16, 8, 4}) {
      Items out(4 * points.count);
      scan.run(segments, out.data(), lanes);
      EXPECT_GT(ends[1] - ends[0], kScanLanes);
      for (const int32_t* hit = out.data(); hit != ends[1]; ++hit) {
        for (size_t axis = 0; axis < (flat ? 2 : 3); ++axis)
          ASSERT_EQ(std::bit_cast<float>(hit[(axis + 1) * points.count]), scan.coordinates[axis][*hit]);
      }
      answers.push_back({Items(out.data(), ends[0]), Items(ends[0], ends[1])});
    }
    EXPECT_EQ(answers[0], answers[1]);
    EXPECT_EQ(answers[0], answers[2]);
  }
}

TEST(RangeBatch, AnswersAsSingleQueriesDo) {
  test::MeteredMemory memory;
  RangeBatch batch(&memory);
  size_t all_answered = 0;
  for_many_queries([&](Cloud& cloud, const SpatialIndex& index, const Position& first, int32_t skip) {
    const float radius = cloud.any_radius(first);
    std::array<ScanCentre, RangeBatch::kSize> centres{{{first, skip}}};
    for (ScanCentre& centre : std::span(centres).subspan(1)) centre = {cloud.any_centre(), cloud.any_item()};
    const size_t count = (static_cast<size_t>(skip) % centres.size()) + 1;
    const size_t answered = batch.answer(index, {centres.data(), count}, radius, skip % 2 == 0);
    EXPECT_LE(answered, count);
    for (size_t i = 0; i < answered; ++i) {
      EXPECT_EQ(items_of(batch.hits(i)), found_within(index, centres[i].place, radius, centres[i].skip));
    }
    all_answered += answered;
  });
  EXPECT_GT(all_answered, 5000U);
}

TEST(RangeBatch, FindsTheNearestWithinItsRadius) {
  test::MeteredMemory memory;
  RangeBatch batch(&memory);
  for_many_queries([&](Cloud& cloud, const SpatialIndex& index, const Position& centre, int32_t skip) {
    const float radius = cloud.any_radius(centre);
    const ScanCentre query = {centre, skip};
    ASSERT_EQ(batch.answer_nearest(index, {&query, 1}, radius), 1U);
    const SpatialIndex::Nearest expected = index.nearest(centre, skip);
    EXPECT_EQ(batch.nearest(0).item, expected.distance <= radius ? expected.item : kNoItem);
  });
}

// Gives how many items have an answer.
int check_neighbourhoods(const Cloud& cloud, const SpatialIndex& index, float radius, const Jobs& jobs) {
  Neighbourhoods near(std::pmr::new_delete_resource());
  Neighbourhoods closest(std::pmr::new_delete_resource());
  near.find_all(index, {Wanted::Items, radius, 12}, jobs);
  closest.find_all(index, {Wanted::Nearest, radius, 5}, jobs);
  int answered = 0;
  for (int32_t item = 0; item < cloud.size() && !testing::Test::HasFailure(); item += 7) {
    if (const int32_t found = closest.nearest_to(item).item; found != kNoItem) {
      EXPECT_EQ(found, index.nearest(cloud.point(item), item).item);
    }
    const FoundItems found = near.of(item);
    if (found.items == nullptr) continue;
    ++answered;
    EXPECT_EQ(items_of(found), found_within(index, cloud.point(item), radius, item));
  }
  return answered;
}

TEST(Neighbourhoods, AnswerAsSingleQueriesDo) {
  SpatialIndex index(std::pmr::new_delete_resource());
  int answered = 0;
  for (int layout = 0; layout < static_cast<int>(Layout::Count); ++layout) {
    for (const bool flat : {true, false}) {
      Cloud cloud(static_cast<Layout>(layout), 4200, flat, layout);
      index.rebuild(cloud.columns());
      for (const float radius : {0.1F, 1.0F, cloud.any_radius({})}) {
        SCOPED_TRACE(testing::Message() << "layout " << layout << ", flat " << flat << ", radius " << radius);
        answered += check_neighbourhoods(cloud, index, radius, jobs_of(flat ? 1 : 3));
      }
    }
  }
  EXPECT_GT(answered, 10'000);
}

}  // namespace
}  // namespace gai::runtime
