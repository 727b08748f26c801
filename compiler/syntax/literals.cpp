#include "compiler/syntax/literals.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>

#include "compiler/source/unicode.h"
#include "compiler/syntax/diagnostics.h"

namespace gai::syntax {
namespace {

enum class Unit : std::uint8_t { None, Seconds, Milliseconds, Degrees };

std::size_t skip_digits(std::string_view text, std::size_t from) {
  return std::min(text.find_first_not_of("0123456789", from), text.size());
}

/// The length of the digits, fraction and exponent that `text` begins with.
std::size_t decimal_length(std::string_view text) {
  std::size_t end = skip_digits(text, 0);
  if (text.substr(end).starts_with('.')) end = skip_digits(text, end + 1);
  if (text.substr(end).find_first_of("eE") != 0) return end;
  const std::size_t digits = end + (text.substr(end + 1).find_first_of("+-") == 0 ? 2 : 1);
  const std::size_t past_exponent = skip_digits(text, digits);
  return past_exponent > digits ? past_exponent : end;
}

/// Moves the point three places left. Dividing instead would round twice.
std::string thousandth_of(const std::string& decimal) {
  std::string shifted = "000" + decimal;
  const std::size_t point = skip_digits(shifted, 0);
  if (point < shifted.size() && shifted[point] == '.') shifted.erase(point, 1);
  return shifted.insert(point - 3, ".");
}

template <typename Float>
std::optional<Float> to_float(const std::string& decimal) {
  Float value = 0;
  const std::from_chars_result result =
      std::from_chars(decimal.data(), decimal.data() + decimal.size(), value);
  return result.ec == std::errc{} ? std::optional(value) : std::nullopt;
}

std::optional<float> value_of(const std::string& decimal, Unit unit) {
  if (unit == Unit::Milliseconds) return to_float<float>(thousandth_of(decimal));
  if (unit != Unit::Degrees) return to_float<float>(decimal);
  const std::optional<double> degrees = to_float<double>(decimal);
  if (!degrees || *degrees > std::numeric_limits<float>::max()) return std::nullopt;
  return static_cast<float>(*degrees / 180 * std::numbers::pi);
}

std::optional<Unit> unit_named(std::string_view name) {
  if (name.empty()) return Unit::None;
  if (name == "s") return Unit::Seconds;
  if (name == "ms") return Unit::Milliseconds;
  if (name == "deg") return Unit::Degrees;
  return std::nullopt;
}

/// Nothing if the digits are not all of the base; the largest value if they are too many.
std::optional<std::uint64_t> to_magnitude(const std::string& digits, int base) {
  std::uint64_t magnitude = std::numeric_limits<std::uint64_t>::max();
  const char* end = digits.data() + digits.size();
  const bool is_whole = std::from_chars(digits.data(), end, magnitude, base).ptr == end;
  return is_whole && !digits.empty() ? std::optional(magnitude) : std::nullopt;
}

ast::Expr make_int(std::uint64_t magnitude, bool negated, source::Span span,
                   source::Diagnostics& diagnostics) {
  constexpr std::uint64_t kLargest = std::numeric_limits<std::int32_t>::max();
  if (magnitude > kLargest + (negated ? 1 : 0)) {
    diagnostics.report(diag::NumberOutOfRange, span, "an `int`")
        .hint("an `int` lies in -2147483648 to 2147483647; add `.0` for a `float`");
    return {span, ast::Error{}};
  }
  const auto value = static_cast<std::int64_t>(magnitude);
  return {span, ast::IntLiteral{static_cast<std::int32_t>(negated ? -value : value)}};
}

}  // namespace

ast::Expr read_number(std::string_view spelling, bool negated, source::Span span,
                      source::Diagnostics& diagnostics) {
  std::string text(spelling);
  std::erase(text, '_');

  if (text.starts_with("0x") || text.starts_with("0b")) {
    const std::optional<std::uint64_t> magnitude = to_magnitude(text.substr(2), text[1] == 'x' ? 16 : 2);
    if (magnitude) return make_int(*magnitude, negated, span, diagnostics);
    diagnostics.report(diag::MalformedNumber, span, spelling)
        .hint("`0x` takes the digits 0 to 9 and A to F, and `0b` takes 0 and 1");
    return {span, ast::Error{}};
  }
  if (const std::optional<std::uint64_t> magnitude = to_magnitude(text, 10)) {
    return make_int(*magnitude, negated, span, diagnostics);
  }

  const std::string decimal = text.substr(0, decimal_length(text));
  const std::string suffix = text.substr(decimal.size());
  const std::optional<Unit> unit = unit_named(suffix);
  if (!unit) {
    diagnostics.report(diag::UnknownUnit, span, suffix)
        .hint(suffix == "f" ? "a number with a dot is a `float` already"
                            : "the units are `s`, `ms` and `deg`");
    return {span, ast::Error{}};
  }
  const std::optional<float> value = value_of(decimal, *unit);
  if (!value) {
    diagnostics.report(diag::NumberOutOfRange, span, "a `float`")
        .hint("a `float` lies between about 1e-45 and 3.4e38");
    return {span, ast::Error{}};
  }
  return {span, ast::FloatLiteral{*value}};
}

std::string read_string(std::string_view spelling, source::Span span, source::Diagnostics& diagnostics) {
  constexpr std::string_view kEscapes = "\"\\nt";
  constexpr std::string_view kMeanings = "\"\\\n\t";
  std::string value;
  for (std::uint32_t at = 1; at + 1 < spelling.size(); ++at) {
    if (spelling[at] != '\\') {
      value += spelling[at];
    } else if (const std::size_t escape = kEscapes.find(spelling[at + 1]); escape != std::string_view::npos) {
      value += kMeanings[escape];
      ++at;
    } else {
      const auto size = static_cast<std::uint32_t>(1 + source::decode_utf8(spelling.substr(at + 1)).size);
      diagnostics
          .report(diag::UnknownEscape, {span.file, span.begin + at, span.begin + at + size},
                  spelling.substr(at, size))
          .hint(R"(the escapes are `\"`, `\\`, `\n` and `\t`)");
    }
  }
  return value;
}

}  // namespace gai::syntax
