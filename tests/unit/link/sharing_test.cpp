// Functions of one shape share their machine code, within a module and between modules.
#include <gtest/gtest.h>

#include "compiler/link/jit.h"
#include "tests/unit/link/parsed_module.h"

namespace gai::link {
namespace {

// The module's functions are `f` and `g`, with these bodies.
MachineCode compile_pair(const std::string& f, const std::string& g, const std::string& rest = "") {
  const std::string text = "@entry = constant [2 x ptr] [ptr @f, ptr @g]\n" + rest +
                           "\ndefine i32 @f(i32 %x) {\n" + f + "\n ret i32 %y }\ndefine i32 @g(i32 %x) {\n" +
                           g + "\n ret i32 %y }";
  return jit(ParsedModule(text).get(), "entry", Tier::Unoptimised);
}

std::pair<int, int> results_of(const MachineCode& code, int argument) {
  const LoadedModule module(code);
  const auto* functions = static_cast<int (*const*)(int)>(module.symbol());
  return {functions[0](argument), functions[1](argument)};
}

class Sharing : public testing::Test {
  void SetUp() override {
    if (!kHasThunks) GTEST_SKIP();
  }
};

TEST_F(Sharing, CompilesOnceWhatDiffersOnlyInConstants) {
  const MachineCode code = compile_pair("%y = add i32 %x, 1", "%y = add i32 %x, -5");
  EXPECT_EQ(code.libraries.at(0)->contents().shared.size(), 1U);
  EXPECT_EQ(results_of(code, 10), std::pair(11, 5));
}

TEST_F(Sharing, KeepsOtherDifferencesApart) {
  EXPECT_EQ(results_of(compile_pair("%y = sub i32 %x, 3", "%y = sub i32 3, %x"), 10), std::pair(7, -7));
  const auto compare = [](const std::string& how) {
    return "%c = icmp " + how + " i32 %x, 3\n %y = zext i1 %c to i32";
  };
  EXPECT_EQ(results_of(compile_pair(compare("slt"), compare("ult")), -1), std::pair(1, 0));
  const auto call = [](const std::string& name) {
    return "%y = call i32 @llvm." + name + ".i32(i32 %x, i32 3)";
  };
  EXPECT_EQ(results_of(compile_pair(call("smin"), call("smax")), 10), std::pair(3, 10));
}

TEST_F(Sharing, GivesEachFunctionItsOwnDataAndCallees) {
  const std::string rest = R"(
    @a = constant { i8, i32 } { i8 1, i32 20 }
    @b = constant [2 x i32] [i32 1, i32 300]
    define i32 @twice(i32 %x) { %y = mul i32 %x, 2
                                ret i32 %y }
    define i32 @square(i32 %x) { %y = mul i32 %x, %x
                                 ret i32 %y })";
  const auto body = [](const std::string& data, const std::string& callee) {
    return "%v = load i32, ptr getelementptr (i8, ptr @" + data + ", i64 4)\n %y = call i32 @" + callee +
           "(i32 %v)";
  };
  const MachineCode code = compile_pair(body("a", "twice"), body("b", "square"), rest);
  EXPECT_EQ(code.libraries.at(0)->contents().shared.size(), 3U);
  EXPECT_EQ(results_of(code, 0), std::pair(40, 90'000));
}

TEST_F(Sharing, CompilesOnlyWhatAnEditHasChanged) {
  std::optional<MachineCode> first = compile_pair("%y = add i32 %x, 4", "%y = mul i32 %x, 5");
  const MachineCode second = compile_pair("%y = add i32 %x, 6", "%y = xor i32 %x, 7");
  ASSERT_EQ(second.libraries.size(), 2U);
  EXPECT_EQ(second.libraries[0], first->libraries.at(0));
  EXPECT_EQ(second.libraries[1]->contents().shared.size(), 1U);
  first.reset();
  EXPECT_EQ(results_of(second, 8), std::pair(14, 15));
  EXPECT_EQ(results_of(from_bytes(to_bytes(second)), 8), std::pair(14, 15));
}

TEST_F(Sharing, ForgetsTheFrameOfAFunctionThatIsGone) {
  const std::string large = "%p = alloca [90000 x i8]\n store i32 %x, ptr %p\n %y = load i32, ptr %p";
  const MachineCode first = compile_pair("%y = add i32 %x, 4", large);
  EXPECT_GE(first.largest_frame, 89'000U);
  EXPECT_EQ(compile_pair("%y = add i32 %x, 4", "%y = add i32 %x, 5").largest_frame, 0U);
  EXPECT_EQ(compile_pair(large, large).largest_frame, first.largest_frame);
}

TEST_F(Sharing, LeavesConstantsThatAnImageCannotHoldToLlvm) {
  const MachineCode code = compile_pair("%y = and i32 ptrtoint (ptr @a to i32), 3", "%y = add i32 %x, 2",
                                        "@a = constant i32 0, align 4");
  EXPECT_EQ(results_of(code, 1), std::pair(0, 3));
}

}  // namespace
}  // namespace gai::link
