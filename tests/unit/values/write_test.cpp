#include <climits>
#include <cmath>

#include "tests/unit/values/value_fixture.h"

namespace gai::runtime {
namespace {

using abi::Operation;
using abi::Problem;

class Writes : public ValueFixture {
 protected:
  template <typename Place, typename Operands>
  Problem apply(const abi::Type* type, Place& place, const abi::Write& write, const Operands& operands) {
    return apply_write(*type, &place, write, &operands, in_pool);
  }

  // The text of `value` after one operation on the whole of it.
  template <typename Place, typename Operand>
  std::string after(const abi::Type* type, Place value, Operation operation, const abi::Type* operand_type,
                    Operand operand) {
    EXPECT_EQ(apply(type, value, types.write(operation, {}, {operand_type}), operand), Problem::None);
    return text(type, value);
  }

  template <typename T>
  std::string stored(const abi::Type* type, const T& value) {
    T place{};
    store_value(*type, &place, &value, in_pool);
    return text(type, place);
  }
};

TEST_F(Writes, IntsWrap) {
  EXPECT_EQ(after(types.integer, INT_MAX, Operation::Add, types.integer, 1), "-2147483648");
  EXPECT_EQ(after(types.integer, INT_MIN, Operation::Divide, types.integer, -1), "-2147483648");
  EXPECT_EQ(after(types.integer, -7, Operation::Divide, types.integer, 2), "-3");
}

TEST_F(Writes, PercentsAreClampedWhereverTheyLie) {
  EXPECT_EQ(after(types.percent, 90.0F, Operation::Add, types.real, 25.0F), "100");
  EXPECT_EQ(after(types.percent, 90.0F, Operation::Set, types.real, NAN), "0");
  EXPECT_EQ(stored(types.list(types.percent), test::list_view(std::vector{-1.0F, 150.0F})), "[0, 100]");
}

TEST_F(Writes, PointsAndInstantsMove) {
  const std::array point{1.0F, 2.0F};
  EXPECT_EQ(after(types.point, point, Operation::Add, types.point, point), "point(2, 4)");
  EXPECT_EQ(after(types.point, point, Operation::Divide, types.real, 2.0F), "point(0.5, 1)");
  EXPECT_EQ(after(types.instant, int64_t{0}, Operation::Add, types.real, 16.2F), "instant(16.2)");
}

TEST_F(Writes, AnIndexMustBeInRange) {
  const abi::Type* type = types.list(types.integer);
  abi::List list{};
  apply(type, list, types.write(Operation::Add, {}, {type}), test::list_view(std::vector{1, 2}));
  const abi::Write& set = types.write(Operation::Set, {{0}}, {types.integer, types.integer});
  EXPECT_EQ(apply(type, list, set, std::array{1, 9}), Problem::None);
  EXPECT_EQ(apply(type, list, set, std::array{2, 9}), Problem::IndexOutOfRange);
  EXPECT_EQ(apply(type, list, set, std::array{-1, 9}), Problem::IndexOutOfRange);
  EXPECT_EQ(text(type, list), "[1, 9]");
}

TEST_F(Writes, AListStopsAtItsLimit) {
  const abi::Type* type = types.list(types.integer);
  const abi::Write& add = types.write(Operation::Add, {}, {type});
  abi::List list{};
  EXPECT_EQ(apply(type, list, add, test::list_view(std::vector<int32_t>(in_pool.longest_list))),
            Problem::None);
  EXPECT_EQ(apply(type, list, add, test::list_view(std::vector{1})), Problem::ListTooLong);
}

TEST_F(Writes, AMissingKeyStartsFromZeroUnlessAPartOfItIsSet) {
  const abi::Type* type = types.map(types.integer, types.point);
  const auto to_y = [&](Operation operation) {
    return types.write(operation, {{0}, {1}}, {types.integer, types.real});
  };
  abi::List map{};
  EXPECT_EQ(apply(type, map, to_y(Operation::Set), std::pair{5, 1.5F}), Problem::MissingKey);
  EXPECT_EQ(apply(type, map, to_y(Operation::Add), std::pair{5, 1.5F}), Problem::None);
  EXPECT_EQ(text(type, map), "[5: point(0, 1.5)]");
}

TEST_F(Writes, AFailedWriteAddsNoKey) {
  const abi::Type* type = types.map(types.integer, types.list(types.integer));
  const abi::Write& add =
      types.write(Operation::Add, {{0}, {1}}, {types.integer, types.integer, types.integer});
  abi::List map{};
  EXPECT_EQ(apply(type, map, add, std::array{1, 0, 1}), Problem::IndexOutOfRange);
  EXPECT_EQ(map.length, 0);
}

TEST_F(Writes, GoneCellsAreScrubbedAsTheyLand) {
  const std::vector cells{kGone, kGate, kGone};
  EXPECT_EQ(stored(types.list(types.cell), test::list_view(cells)), "[gate]");
  EXPECT_EQ(stored(types.list(types.optional(types.cell)), test::list_view(cells)), "[none, gate, none]");
  EXPECT_EQ(stored(types.record("R", {{"plain", types.cell}}), kGone), "R { plain: <gone> }");

  const abi::Type* type = types.map(types.cell, types.cell);
  const abi::Write& set = types.write(Operation::Set, {{0}}, {types.cell, types.cell});
  abi::List map{};
  apply(type, map, set, std::array{kGone, kGate});
  apply(type, map, set, std::array{kGate, kGone});
  EXPECT_EQ(text(type, map), "[gate: <gone>]");
}

}  // namespace
}  // namespace gai::runtime
