#include "compiler/codegen/llvm/builder.h"

#include <cmath>
#include <cstring>
#include <limits>

#include <gtest/gtest.h>

#include "compiler/link/emit.h"
#include "compiler/link/optimise.h"
#include "tests/unit/link/kernel.h"

namespace gai::codegen {
namespace {

using Ints = std::vector<int32_t>;
constexpr int32_t kLowestInt = std::numeric_limits<int32_t>::min();
constexpr int32_t kHighestInt = std::numeric_limits<int32_t>::max();

class Builder : public testing::TestWithParam<link::Tier> {
 protected:
  // Builds `int32_t f(void* data, int32_t n)` and calls it.
  static int32_t call_built(const std::function<void(LlvmBuilder&, Val data, Val n)>& body, void* data,
                            int32_t n) {
    Unit unit;
    LlvmBuilder llvm(unit);
    const Function function =
        llvm.declare("memcpy", std::vector{Scalar::Pointer, Scalar::I32}, Optimise::Normally);
    llvm.begin(function);
    body(llvm, llvm.parameter(0), llvm.parameter(1));
    llvm.finish();
    export_entry(llvm, function);
    const link::LoadedModule module(link::jit(unit.module(), "entry", GetParam()));
    return (*static_cast<int32_t (*const*)(void*, int32_t)>(module.symbol()))(data, n);
  }
};
INSTANTIATE_TEST_SUITE_P(BothTiers, Builder, testing::Values(link::Tier::Unoptimised, link::Tier::Optimised));

TEST_P(Builder, DividesWithoutTrapping) {
  const Ints a = {7, -7, 7, kLowestInt, 5};
  const Ints b = {2, 2, -1, -1, 0};
  EXPECT_EQ(run_kernel<int32_t>(std::divides(), a, b, GetParam()), (Ints{3, -3, -7, kLowestInt, 5}));
  EXPECT_EQ(run_kernel<int32_t>(std::modulus(), a, b, GetParam()), (Ints{1, -1, 0, 0, 0}));
}

TEST_P(Builder, SaturatesFloatsToIntegers) {
  const std::vector<float> values = {1.9F,           -1.9F,     0x1p31F,  -0x1p31F,
                                     0x1.fffffep30F, -INFINITY, INFINITY, NAN};
  const auto to_int = [](Val a, Val) { return a.llvm->convert(a, Scalar::I32); };
  EXPECT_EQ(run_kernel<int32_t>(to_int, values, values, GetParam()),
            (Ints{1, -1, kHighestInt, kLowestInt, 2147483520, kLowestInt, kHighestInt, 0}));
}

TEST_P(Builder, StoresComparisonsAsBytes) {
  const std::vector<float> a = {1, 1, NAN};
  const std::vector<float> b = {1, 2, NAN};
  using Bytes = std::vector<uint8_t>;
  EXPECT_EQ(run_kernel<uint8_t>([](Val x, Val y) { return x != y; }, a, b, GetParam()), (Bytes{0, 1, 1}));
  EXPECT_EQ(run_kernel<uint8_t>([](Val x, Val y) { return x <= y; }, a, b, GetParam()), (Bytes{1, 1, 0}));
}

TEST_P(Builder, LeavesLoopsEarly) {
  // Sums the odd numbers below n, and gives up with -1 on reaching 100.
  const auto body = [](LlvmBuilder& llvm, Val, Val n) {
    const Val sum = llvm.stack(Scalar::I32);
    llvm.store(llvm.i32(0), sum);
    llvm.count(llvm.i32(0), n, [&](Val i, Block next) {
      llvm.when(i == llvm.i32(100), [&] { llvm.ret(llvm.i32(-1)); }, {}, Likely::False);
      llvm.when(
          i % llvm.i32(2) == llvm.i32(0), [&] { llvm.jump(next); },
          [&] { llvm.store(llvm.load(Scalar::I32, sum) + i, sum); });
    });
    llvm.ret(llvm.load(Scalar::I32, sum));
    llvm.count(llvm.i32(0), n, [&](Val i, Block) { llvm.store(i, sum); });
  };
  EXPECT_EQ(call_built(body, nullptr, -3), 0);
  EXPECT_EQ(call_built(body, nullptr, 10), 25);
  EXPECT_EQ(call_built(body, nullptr, 200), -1);
}

TEST_P(Builder, CallsCFunctions) {
  using Callback = int32_t (*)(bool, float, const char*);
  Callback callback = [](bool flag, float x, const char* text) {
    return (flag ? 100 : 0) + static_cast<int32_t>(x) + static_cast<int32_t>(std::strlen(text));
  };
  const auto body = [](LlvmBuilder& llvm, Val data, Val n) {
    llvm.set_readable(0, 8);
    const Val function = llvm.load(Scalar::Pointer, data, {.invariant = true});
    llvm.ret(llvm.call(function, Scalar::I32, std::vector{n > llvm.i32(0), llvm.f32(20), llvm.text("abc")}));
  };
  EXPECT_EQ(call_built(body, &callback, 1), 123);
}

TEST_P(Builder, CopiesAndClears) {
  std::string text = "........";
  const auto body = [](LlvmBuilder& llvm, Val data, Val n) {
    llvm.copy(data, llvm.text("abcdef"), llvm.widen_unsigned(n));
    llvm.clear(llvm.offset(data, 6), 1);
    llvm.ret(n);
  };
  call_built(body, text.data(), 4);
  EXPECT_STREQ(text.c_str(), "abcd..");
}

TEST_P(Builder, SwapsOnlyWhatItExpects) {
  uint64_t word = 0;
  const auto body = [](LlvmBuilder& llvm, Val data, Val n) {
    llvm.store_release(llvm.load_acquire(data) + llvm.i64(1), data);
    llvm.ret(llvm.convert(llvm.compare_and_swap(data, llvm.widen_unsigned(n), llvm.i64(9)), Scalar::I32));
  };
  EXPECT_EQ(call_built(body, &word, 2), 0);
  EXPECT_EQ(call_built(body, &word, 2), 1);
  EXPECT_EQ(word, 9U);
}

TEST_P(Builder, LaysDataOutAsCDoes) {
  struct Table {
    bool flag;
    int64_t wide;
    float number;
    const Table* self;
    const char* name;
    uint8_t last;
  };
  Unit unit;
  LlvmBuilder llvm(unit);
  const Val data = llvm.reserve_data("table");
  llvm.define_data(data, std::vector{llvm.boolean(true), llvm.i64(1ULL << 40), llvm.f32(1.5F), data,
                                     llvm.text("gai"), llvm.i8(7)});
  llvm.export_data(data);
  const link::LoadedModule module(link::jit(unit.module(), "table", GetParam()));
  const auto* table = static_cast<const Table*>(module.symbol());
  EXPECT_TRUE(table->flag);
  EXPECT_EQ(table->wide, 1LL << 40);
  EXPECT_EQ(table->number, 1.5F);
  EXPECT_EQ(table->self, table);
  EXPECT_STREQ(table->name, "gai");
  EXPECT_EQ(table->last, 7);
}

TEST(Regions, LetALoadSeePastAStore) {
  const auto folds = [](uint32_t second_region) {
    Unit unit;
    LlvmBuilder llvm(unit);
    const Function function =
        llvm.declare("f", std::vector{Scalar::Pointer, Scalar::Pointer}, Optimise::Normally);
    llvm.begin(function);
    llvm.store(llvm.i32(41), llvm.parameter(0), {.region = 1});
    llvm.store(llvm.i32(0), llvm.load_pointer(llvm.parameter(1), 4), {.region = second_region});
    llvm.ret(llvm.load(Scalar::I32, llvm.parameter(0), {.region = 1}));
    llvm.finish();
    export_entry(llvm, function);
    link::optimise(unit.module(), link::Target::host(link::Tier::Optimised), "entry");
    return link::emit_ir(unit.module()).find("ret i32 41") != std::string::npos;
  };
  EXPECT_TRUE(folds(2));
  EXPECT_FALSE(folds(1));
  EXPECT_FALSE(folds(0));
}

}  // namespace
}  // namespace gai::codegen
