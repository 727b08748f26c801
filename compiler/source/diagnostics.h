// Errors and warnings as plain data. Each stage lists its kinds in a `diagnostics.def`:
//
//   GAI_DIAGNOSTIC(UnknownName, Error, "there is no `{}` here")
//
// and turns that list into constants in a header of its own:
//
//   #define GAI_DIAGNOSTIC GAI_DEFINE_DIAGNOSTIC
//   #include "compiler/check/diagnostics.def"
//   #undef GAI_DIAGNOSTIC
//
// Then: `diagnostics.report(diag::UnknownName, span, name).label(other, "...").hint("...")`.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/span.h"

#define GAI_DEFINE_DIAGNOSTIC(Name, Level, Format) \
  inline constexpr ::gai::source::DiagnosticKind Name{#Name, ::gai::source::Severity::Level, Format};

namespace gai::source {

class Sources;

enum class Severity : std::uint8_t { Error, Warning };

struct DiagnosticKind {
  std::string_view name;
  Severity severity;
  /// In fmt's syntax. Every argument arrives as a string; write `{{` and `}}` for braces.
  std::string_view format;
};

/// Related code, such as the earlier declaration or the bracket that was opened.
struct Label {
  Span span;
  std::string text;
};

struct Diagnostic {
  std::string_view name;
  Severity severity = Severity::Error;
  Span span;
  std::string message;
  std::vector<Label> labels;
  std::vector<std::string> hints;
};

/// Collects diagnostics in the order they are reported. An exact repeat is dropped.
class Diagnostics {
 public:
  /// Adds to the diagnostic that was just reported.
  class Builder {
   public:
    Builder& label(Span span, std::string text);
    Builder& hint(std::string text);
    /// Hints "did you mean `x`?" if one of `candidates` is near `name`.
    Builder& suggest(std::string_view name, std::span<const std::string> candidates);

   private:
    friend class Diagnostics;
    Builder(Diagnostics* owner, std::size_t index) : owner_(owner), index_(index) {}

    Diagnostics* owner_;  // Null if the diagnostic was dropped.
    std::size_t index_;
  };

  /// So many are kept; later errors are only counted.
  static constexpr std::size_t kMaxKept = 100;

  /// Arguments are strings or integers.
  template <typename... Args>
  Builder report(const DiagnosticKind& kind, Span span, const Args&... args) {
    return add(kind, span, {to_text(args)...});
  }

  [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }
  [[nodiscard]] std::size_t error_count() const { return error_count_; }
  [[nodiscard]] bool has_errors() const { return error_count_ > 0; }
  /// Orders by file, then by position.
  void sort();

 private:
  static std::string to_text(std::string_view text) { return std::string(text); }
  static std::string to_text(std::integral auto number) { return std::to_string(number); }
  Builder add(const DiagnosticKind& kind, Span span, std::initializer_list<std::string> args);

  std::vector<Diagnostic> all_;
  std::size_t error_count_ = 0;
};

/// The candidate that `name` is most likely a misspelling of. The first wins a tie.
std::optional<std::string> nearest_name(std::string_view name, std::span<const std::string> candidates);

enum class Colour : std::uint8_t { Off, On };

/// `file:line:column: error: ...`, the marked source line, labels and hints. Ends in a line end.
std::string render(const Diagnostic& diagnostic, const Sources& sources, Colour colour = Colour::Off);
/// All of them, and how many more errors were not kept.
std::string render(const Diagnostics& diagnostics, const Sources& sources, Colour colour = Colour::Off);

}  // namespace gai::source
