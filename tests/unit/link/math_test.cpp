// Compares the generated functions with libm's, which work in double precision here.
#include "compiler/codegen/math.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include <gtest/gtest.h>

#include "compiler/link/emit.h"
#include "compiler/link/optimise.h"
#include "tests/unit/link/kernel.h"

namespace gai::codegen {
namespace {

using Floats = std::vector<float>;
using Limits = std::numeric_limits<float>;

struct Arguments {
  Floats a;
  Floats b;

  void add(float first, float second) {
    a.push_back(first);
    b.push_back(second);
  }
};

// Every pair of special values, then floats of all sizes, then floats of the sizes that games use.
Arguments sample_arguments() {
  Floats specials = {0,
                     0.25F,
                     0.5F,
                     1,
                     1.5F,
                     2,
                     3,
                     10,
                     88.7F,
                     88.8F,
                     103.9F,
                     104,
                     127,
                     128,
                     149,
                     0x1.fffffep23F,
                     0x1p24F,
                     1e10F,
                     Limits::denorm_min(),
                     Limits::min(),
                     Limits::max(),
                     Limits::infinity(),
                     Limits::quiet_NaN(),
                     0x1.fffffep-1F,
                     0x1.000002p0F};
  for (const float special : Floats(specials)) specials.push_back(-special);
  Arguments arguments;
  for (const float a : specials) {
    for (const float b : specials) arguments.add(a, b);
  }
  std::mt19937 random(1);
  const auto any = [&] { return std::bit_cast<float>(static_cast<uint32_t>(random())); };
  std::uniform_real_distribution<float> usual(-30, 30);
  for (int i = 0; i < 50'000; ++i) {
    arguments.add(any(), any());
    arguments.add(usual(random), usual(random));
    arguments.add(usual(random), std::round(usual(random)));
    arguments.add(1 + usual(random) / 1000, usual(random) * 100);
    arguments.add(static_cast<float>(i * std::numbers::pi / 2), any());
  }
  return arguments;
}

bool has_same_bits(float a, float b) {
  return (std::isnan(a) && std::isnan(b)) || std::bit_cast<uint32_t>(a) == std::bit_cast<uint32_t>(b);
}

// The bound is so near a half that a result which a float can hold must come out exactly.
bool is_accurate(float actual, double exact) {
  const auto rounded = static_cast<float>(exact);
  if (has_same_bits(actual, rounded)) return true;
  if (!std::isfinite(rounded) || std::signbit(actual) != std::signbit(rounded)) return false;
  const double unit = std::nextafter(std::abs(rounded), Limits::infinity()) - std::abs(rounded);
  return std::abs(actual - exact) <= 0.52 * unit;
}

using Reference = double (*)(double, double);

void expect_like_libm(const BinaryBody& body, Reference reference, float largest = Limits::max()) {
  const Arguments in = sample_arguments();
  const Floats plain = run_kernel<float>(body, in.a, in.b, link::Tier::Unoptimised);
  const Floats optimised = run_kernel<float>(body, in.a, in.b, link::Tier::Optimised);
  for (size_t i = 0; i < plain.size(); ++i) {
    ASSERT_TRUE(has_same_bits(plain[i], optimised[i])) << "at " << in.a[i] << ", " << in.b[i];
    if (std::isfinite(in.a[i]) && std::abs(in.a[i]) > largest) {
      ASSERT_LE(std::abs(plain[i]), 1) << "at " << in.a[i];
    } else {
      const double exact = reference(in.a[i], in.b[i]);
      ASSERT_TRUE(is_accurate(plain[i], exact))
          << "at " << in.a[i] << ", " << in.b[i] << ": " << plain[i] << " for " << exact;
    }
  }
}

Val sin_of_first(Val a, Val) { return emit_sin(a); }
Val cos_of_first(Val a, Val) { return emit_cos(a); }
Val exp_of_first(Val a, Val) { return emit_exp(a); }
Val log_of_first(Val a, Val) { return emit_log(a); }

constexpr float kLargestExactAngle = 0x1p30F;

TEST(Math, Sin) {
  expect_like_libm(sin_of_first, [](double a, double) { return std::sin(a); }, kLargestExactAngle);
}
TEST(Math, Cos) {
  expect_like_libm(cos_of_first, [](double a, double) { return std::cos(a); }, kLargestExactAngle);
}
TEST(Math, Exp) {
  expect_like_libm(exp_of_first, [](double a, double) { return std::exp(a); });
}
TEST(Math, Log) {
  expect_like_libm(log_of_first, [](double a, double) { return std::log(a); });
}
TEST(Math, Pow) {
  expect_like_libm(emit_pow, [](double a, double b) { return std::pow(a, b); });
}
TEST(Math, Atan2) {
  expect_like_libm(emit_atan2, [](double a, double b) { return std::atan2(a, b); });
}

TEST(Math, RoundsToWholeNumbers) {
  expect_like_libm([](Val a, Val) { return a.llvm->floor(a); },
                   [](double a, double) { return std::floor(a); });
  expect_like_libm([](Val a, Val) { return a.llvm->ceil(a); }, [](double a, double) { return std::ceil(a); });
  expect_like_libm([](Val a, Val) { return a.llvm->round(a); },
                   [](double a, double) { return std::round(a); });
}

TEST(Math, WholePowersAreExact) {
  EXPECT_EQ(run_kernel<float>(emit_pow, Floats{2, 10, -3, 7, 2, 27}, Floats{10, 6, 3, 8, -149, 0},
                              link::Tier::Optimised),
            (Floats{1024, 1e6F, -27, 5764801, Limits::denorm_min(), 1}));
}

std::string optimised_ir(const BinaryBody& body, const char* triple, const char* cpu) {
  const Unit unit = build_kernel(Scalar::F32, body);
  link::optimise(unit.module(), link::Target::named(triple, cpu, link::Tier::Optimised), "entry");
  return link::emit_ir(unit.module());
}

TEST(Math, CommonConstantExponentsFold) {
  for (const float exponent : {0.0F, 0.5F, 1.0F, 2.0F}) {
    const std::string text =
        optimised_ir([&](Val a, Val) { return emit_pow(a, a.llvm->f32(exponent)); }, "", "");
    EXPECT_EQ(text.find("double"), std::string::npos) << text;
  }
}

TEST(Math, LanesGetTheBitsThatOneRowDoes) {
  constexpr unsigned kLanes = 8;
  Arguments in = sample_arguments();
  in.a.resize(in.a.size() / kLanes * kLanes);
  in.b.resize(in.a.size());
  const auto same = [](float x, float y) {
    return std::bit_cast<uint32_t>(x) == std::bit_cast<uint32_t>(y) || (std::isnan(x) && std::isnan(y));
  };
  for (const auto body : {sin_of_first, cos_of_first, exp_of_first, log_of_first, emit_pow, emit_atan2}) {
    EXPECT_TRUE(std::ranges::equal(run_kernel<float>(body, in.a, in.b, link::Tier::Optimised, kLanes),
                                   run_kernel<float>(body, in.a, in.b, link::Tier::Unoptimised), same));
  }
}

}  // namespace
}  // namespace gai::codegen
