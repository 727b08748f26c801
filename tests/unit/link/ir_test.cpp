#include "compiler/codegen/ir.h"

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
  static int32_t call_built(const std::function<void(Ir&, Val data, Val n)>& body, void* data, int32_t n) {
    Unit unit;
    Ir ir(unit);
    const Function function =
        ir.declare("memcpy", std::vector{Scalar::Pointer, Scalar::I32}, Optimise::Normally);
    ir.begin(function);
    body(ir, ir.parameter(0), ir.parameter(1));
    ir.finish();
    export_entry(ir, function);
    const link::LoadedModule module = link::jit(unit.module(), "entry", GetParam());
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
  const auto to_int = [](Val a, Val) { return a.ir->convert(a, Scalar::I32); };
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
  const auto body = [](Ir& ir, Val, Val n) {
    const Val sum = ir.stack(Scalar::I32);
    ir.store(ir.i32(0), sum);
    ir.count(ir.i32(0), n, [&](Val i, Block next) {
      ir.when(i == ir.i32(100), [&] { ir.ret(ir.i32(-1)); }, {}, Likely::False);
      ir.when(
          i % ir.i32(2) == ir.i32(0), [&] { ir.jump(next); },
          [&] { ir.store(ir.load(Scalar::I32, sum) + i, sum); });
    });
    ir.ret(ir.load(Scalar::I32, sum));
    ir.count(ir.i32(0), n, [&](Val i, Block) { ir.store(i, sum); });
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
  const auto body = [](Ir& ir, Val data, Val n) {
    ir.set_readable(0, 8);
    const Val function = ir.load(Scalar::Pointer, data, {.invariant = true});
    ir.ret(ir.call(function, Scalar::I32, std::vector{n > ir.i32(0), ir.f32(20), ir.text("abc")}));
  };
  EXPECT_EQ(call_built(body, &callback, 1), 123);
}

TEST_P(Builder, CopiesAndClears) {
  std::string text = "........";
  const auto body = [](Ir& ir, Val data, Val n) {
    ir.copy(data, ir.text("abcdef"), ir.widen_unsigned(n));
    ir.clear(ir.offset(data, 6), 1);
    ir.ret(n);
  };
  call_built(body, text.data(), 4);
  EXPECT_STREQ(text.c_str(), "abcd..");
}

TEST_P(Builder, SwapsOnlyWhatItExpects) {
  uint64_t word = 0;
  const auto body = [](Ir& ir, Val data, Val n) {
    ir.store_release(ir.load_acquire(data) + ir.i64(1), data);
    ir.ret(ir.convert(ir.compare_and_swap(data, ir.widen_unsigned(n), ir.i64(9)), Scalar::I32));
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
  Ir ir(unit);
  const Val data = ir.reserve_data("table");
  ir.define_data(
      data, std::vector{ir.boolean(true), ir.i64(1ULL << 40), ir.f32(1.5F), data, ir.text("gai"), ir.i8(7)});
  ir.export_data(data);
  const link::LoadedModule module = link::jit(unit.module(), "table", GetParam());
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
    Ir ir(unit);
    const Function function =
        ir.declare("f", std::vector{Scalar::Pointer, Scalar::Pointer}, Optimise::Normally);
    ir.begin(function);
    ir.store(ir.i32(41), ir.parameter(0), {.region = 1});
    ir.store(ir.i32(0), ir.load_pointer(ir.parameter(1), 4), {.region = second_region});
    ir.ret(ir.load(Scalar::I32, ir.parameter(0), {.region = 1}));
    ir.finish();
    export_entry(ir, function);
    link::optimise(unit.module(), link::Target::host(link::Tier::Optimised), "entry");
    return link::emit_ir(unit.module()).find("ret i32 41") != std::string::npos;
  };
  EXPECT_TRUE(folds(2));
  EXPECT_FALSE(folds(1));
  EXPECT_FALSE(folds(0));
}

}  // namespace
}  // namespace gai::codegen
