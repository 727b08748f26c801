// Each function works in F64, where a short Taylor series after a range reduction is some hundred times more
// precise than an F32 can show. The one rounding at the end then gives an error of about half a unit in the
// last place, results that an F32 can hold exactly, and overflow and underflow as IEEE 754 has them.
#include "compiler/codegen/math.h"

#include <limits>
#include <numbers>
#include <vector>

namespace gai::codegen {
namespace {

constexpr double kF64Infinity = std::numeric_limits<double>::infinity();
constexpr double kF64NotANumber = std::numeric_limits<double>::quiet_NaN();
constexpr int kF64FractionBits = 52;

Val operator+(Val a, double b) { return a + a.llvm->f64(b); }
Val operator-(Val a, double b) { return a - a.llvm->f64(b); }
Val operator*(Val a, double b) { return a * a.llvm->f64(b); }

Val to_double(Val x) { return x.llvm->convert(x, Scalar::F64); }
Val to_single(Val x) { return x.llvm->convert(x, Scalar::F32); }
Val double_bits(Val x) { return x.llvm->reinterpret(x, Scalar::I64); }
Val double_from_bits(Val bits) { return bits.llvm->reinterpret(bits, Scalar::F64); }
Val has_sign_bit(Val x) { return double_bits(x) < x.llvm->i64(0); }

// The sum of coefficients[i] * x^i. Even and odd terms form two chains, which a CPU works on at once.
Val polynomial(Val x, const std::vector<double>& coefficients) {
  const Val square = x * x;
  const auto chain = [&](size_t last) {
    Val sum = x.llvm->f64(coefficients[last]);
    for (size_t i = last; i >= 2; i -= 2) sum = sum * square + coefficients[i - 2];
    return sum;
  };
  const size_t last = coefficients.size() - 1;
  const Val even = chain(last - last % 2);
  const Val odd = chain(last - (last + 1) % 2);
  return even + odd * x;
}

// 1 + z/3 + z²/5 + ...; this is atanh(t)/t for z = t², and atan(t)/t for z = -t².
Val odd_reciprocal_series(Val z, int terms) {
  std::vector<double> coefficients(terms);
  for (int i = 0; i < terms; ++i) coefficients[i] = 1.0 / (2 * i + 1);
  return polynomial(z, coefficients);
}

struct NearestInteger {
  Val value;     // an F64
  Val low_bits;  // an I64 whose low bits are those of the integer
};

// For |x| < 2^51. The sum has no room for a fraction, so the addition does the rounding.
NearestInteger nearest_integer(Val x) {
  constexpr double kNoFraction = 0x1.8p52;
  const Val sum = x + kNoFraction;
  return {sum - kNoFraction, double_bits(sum)};
}

Val two_to_the(Val power) {
  LlvmBuilder& llvm = *power.llvm;
  // Far outside the range of an F32, and far inside that of an F64. A NaN passes.
  const Val limit = llvm.f64(200);
  const Val capped = llvm.select(power > limit, limit, power);
  const Val clamped = llvm.select(capped < -limit, -limit, capped);
  const NearestInteger whole = nearest_integer(clamped);

  std::vector<double> coefficients{1};
  for (int n = 1; n <= 8; ++n) coefficients.push_back(coefficients.back() * std::numbers::ln2 / n);
  const Val scale = double_from_bits((whole.low_bits << kF64FractionBits) + double_bits(llvm.f64(1)));
  return polynomial(clamped - whole.value, coefficients) * scale;
}

// Exact for powers of two.
Val log_base_two(Val x) {
  LlvmBuilder& llvm = *x.llvm;
  // x = 2^exponent * m, with m between sqrt(1/2) and sqrt(2). No F32 is subnormal as an F64.
  const Val one = double_bits(llvm.f64(1));
  const Val biased =
      (double_bits(x) + (one - double_bits(llvm.f64(std::numbers::sqrt2 / 2)))) >> kF64FractionBits;
  const Val m = double_from_bits(double_bits(x) - (biased << kF64FractionBits) + one);
  const Val exponent = to_double(llvm.convert(biased, Scalar::I32)) - 1023.0;

  // ln m = 2 atanh((m - 1) / (m + 1))
  const Val t = (m - 1.0) / (m + 1.0);
  const Val ordinary = exponent + t * (2 * std::numbers::log2e) * odd_reciprocal_series(t * t, 7);

  const Val not_positive = llvm.select(x == llvm.f64(0), llvm.f64(-kF64Infinity), llvm.f64(kF64NotANumber));
  return llvm.select(x > llvm.f64(0), llvm.select(x == llvm.f64(kF64Infinity), x, ordinary), not_positive);
}

// sin(x + half_turns * pi), where `half_turns` is 0 or 1/2.
Val shifted_sine(Val x, double half_turns) {
  LlvmBuilder& llvm = *x.llvm;
  // Up here neighbouring floats lie millions of turns apart. They count as 0, and an infinity becomes a NaN.
  const Val angle = to_double(llvm.select(llvm.abs(x) < llvm.f32(0x1p46F), x, x - x));

  // Pi comes in three parts, so that the first two products are exact for angles up to 2^30.
  const NearestInteger k = nearest_integer(angle * std::numbers::inv_pi + half_turns);
  const Val multiple = k.value - half_turns;
  const Val rest =
      angle - multiple * 0x3.243F68p0 - multiple * 0x2.8885Ap-24 - multiple * 0x3.08D313198A2Ep-48;

  std::vector<double> coefficients{1};
  for (int n = 3; n <= 13; n += 2) coefficients.push_back(-coefficients.back() / (n * (n - 1)));
  const Val sine = rest * polynomial(rest * rest, coefficients);
  // Each half turn flips the sign.
  return to_single(double_from_bits(double_bits(sine) ^ (k.low_bits << 63)));
}

Val general_power(Val x, Val y) {
  LlvmBuilder& llvm = *x.llvm;
  const Val infinity = llvm.f64(kF64Infinity);
  const Val one = llvm.f64(1);
  const Val size = llvm.abs(x);
  const Val magnitude = llvm.select(size == one, one, two_to_the(y * log_base_two(size)));

  // Every F32 from 2^24 on is an even number.
  const Val even = llvm.f64(0x1p24);
  const Val small_y = llvm.select(llvm.abs(y) > even, even, y);
  const NearestInteger nearest = nearest_integer(small_y);
  const Val is_whole = nearest.value == small_y;
  const Val sign = double_bits(x) & (nearest.low_bits << 63);
  const Val for_whole = double_from_bits(double_bits(magnitude) | sign);

  const Val has_no_root = (x < llvm.f64(0)) & (size < infinity);
  return llvm.select(is_whole, for_whole, llvm.select(has_no_root, llvm.f64(kF64NotANumber), magnitude));
}

}  // namespace

Val emit_sin(Val x) { return shifted_sine(x, 0); }
Val emit_cos(Val x) { return shifted_sine(x, 0.5); }
Val emit_exp(Val x) { return to_single(two_to_the(to_double(x) * std::numbers::log2e)); }
Val emit_log(Val x) { return to_single(log_base_two(to_double(x)) * std::numbers::ln2); }

// The common exponents are chosen last, so that for a constant one the optimiser drops all the rest.
Val emit_pow(Val base, Val exponent) {
  LlvmBuilder& llvm = *base.llvm;
  Val result = to_single(general_power(to_double(base), to_double(exponent)));

  // Unlike sqrt, pow takes -0 to 0 and -infinity to infinity.
  const Val infinity = llvm.f32(std::numeric_limits<float>::infinity());
  const Val root = llvm.select(base == -infinity, infinity, llvm.abs(llvm.sqrt(base)));
  result = llvm.select(exponent == llvm.f32(0.5F), root, result);
  result = llvm.select(exponent == llvm.f32(2), base * base, result);
  result = llvm.select(exponent == llvm.f32(1), base, result);
  return llvm.select(exponent == llvm.f32(0), llvm.f32(1), result);
}

Val emit_atan2(Val y, Val x) {
  LlvmBuilder& llvm = *x.llvm;
  const Val one = llvm.f64(1);
  const Val wide_x = to_double(x);
  const Val rise = llvm.abs(to_double(y));
  const Val run = llvm.abs(wide_x);

  // Mirror the angle into the first eighth of the circle.
  const Val is_steep = rise > run;
  const Val both_infinite = (rise == llvm.f64(kF64Infinity)) & (run == rise);
  const Val low = llvm.select(both_infinite, one, llvm.select(is_steep, run, rise));
  const Val longer = llvm.select(is_steep, rise, run);
  const Val high = llvm.select(both_infinite | (longer == llvm.f64(0)), one, longer);

  // In its upper half, measure from the diagonal, where the series converges as fast as from the axis.
  const Val is_upper = low > high * (std::numbers::sqrt2 - 1);
  const Val t = llvm.select(is_upper, low - high, low) / llvm.select(is_upper, low + high, high);
  Val angle = t * odd_reciprocal_series(-(t * t), 11);

  angle = llvm.select(is_upper, angle + std::numbers::pi / 4, angle);
  angle = llvm.select(is_steep, llvm.f64(std::numbers::pi / 2) - angle, angle);
  angle = llvm.select(has_sign_bit(wide_x), llvm.f64(std::numbers::pi) - angle, angle);
  return llvm.copy_sign(to_single(angle), y);
}

}  // namespace gai::codegen
