#include <cmath>

#include "tests/unit/values/value_fixture.h"

namespace gai::runtime {
namespace {

class Text : public ValueFixture {
 protected:
  template <typename T>
  std::string json(const abi::Type* type, const T& value) const {
    std::pmr::string out;
    append_json(out, *type, &value, *this);
    return std::string(out);
  }
};

TEST_F(Text, FloatsAreShort) {
  EXPECT_EQ(text(types.real, 1.5F), "1.5");
  EXPECT_EQ(text(types.real, 0.1F), "0.1");
  EXPECT_EQ(text(types.real, 1e6F), "1000000");
  EXPECT_EQ(text(types.real, 1e20F), "1e+20");
  EXPECT_EQ(text(types.real, -0.0F), "0");
  EXPECT_EQ(text(types.real, -NAN), "nan");
  EXPECT_EQ(text(types.real, -INFINITY), "-inf");
}

TEST_F(Text, ScalarsAreAsInAScript) {
  EXPECT_EQ(text(types.integer, -42), "-42");
  EXPECT_EQ(text(types.boolean, true), "true");
  EXPECT_EQ(text(types.instant, int64_t{-1'050'000}), "instant(-1.05)");
  EXPECT_EQ(text(types.point, std::array{1.0F, 2.5F}), "point(1, 2.5)");
  EXPECT_EQ(text(types.mood, 1), "Mood.angry");
  EXPECT_EQ(text(types.tag, symbols.intern("a.b")), "#a.b");
  EXPECT_EQ(text(types.optional(types.integer), std::array{0, 0}), "none");
  EXPECT_EQ(text(types.record("Crop", {{"stages", types.integer}}), 4), "Crop { stages: 4 }");
}

TEST_F(Text, AStringIsQuotedOnlyInsideAnotherValue) {
  const abi::Symbol word = symbols.intern("a\"b");
  EXPECT_EQ(text(types.string, word), "a\"b");
  EXPECT_EQ(text(types.optional(types.string), std::array{word, 1U}), "a\"b");
  const abi::Type* map = types.map(types.string, types.integer);
  EXPECT_EQ(text(map, test::list_view(std::vector{std::array{word, 1U}})), R"(["a\"b": 1])");
  EXPECT_EQ(text(map, abi::List{}), "[:]");
}

TEST_F(Text, CellsGoByNameOrSerial) {
  const std::vector cells{kGate, kGuard, kGone};
  EXPECT_EQ(text(types.list(types.cell), test::list_view(cells)), "[gate, Guard#12, <gone>]");
  EXPECT_EQ(json(types.list(types.cell), test::list_view(cells)), R"(["gate","Guard#12",null])");
}

TEST_F(Text, JsonIsAlwaysValid) {
  EXPECT_EQ(json(types.point, std::array{1.5F, NAN}), "[1.5,null]");
  EXPECT_EQ(json(types.string, symbols.intern("\"\t\n")), R"("\"\u0009\n")");
  EXPECT_EQ(json(types.string, symbols.intern("é€😀 caf\xe9 \xc0\x80 \xed\xa0\x80")),
            R"("é€😀 caf\ufffd \ufffd\ufffd \ufffd\ufffd\ufffd")");
  EXPECT_EQ(json(types.map(types.integer, types.mood), test::list_view(std::vector{std::array{7, 0}})),
            R"({"7":"calm"})");
  EXPECT_EQ(json(types.record("R", {{"at", types.instant}}), int64_t{2'000'000}), R"({"at":2})");
}

}  // namespace
}  // namespace gai::runtime
