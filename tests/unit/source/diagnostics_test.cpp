// Collecting diagnostics, showing them, and suggesting names.
#include "compiler/source/diagnostics.h"

#include <gtest/gtest.h>

#include "compiler/source/sources.h"

namespace gai::source {
namespace {

GAI_DEFINE_DIAGNOSTIC(Unknown, Error, "no `{}` here")
GAI_DEFINE_DIAGNOSTIC(Unused, Warning, "{} is unused")

/// The rendering of an error at the first `word` in `text`.
std::string shown_at(const std::string& text, const std::string& word, Colour colour = Colour::Off) {
  Sources sources;
  Diagnostics diagnostics;
  const auto begin = static_cast<std::uint32_t>(text.find(word));
  diagnostics.report(
      Unknown, {sources.add("a.gai", text), begin, begin + static_cast<std::uint32_t>(word.size())}, "x");
  return render(diagnostics, sources, colour);
}

TEST(Render, ShowsLabelsAndHints) {
  Sources sources;
  Diagnostics diagnostics;
  const FileId file = sources.add("a.gai", "var health\nhelth");
  diagnostics.report(Unknown, {file, 11, 16}, "helth")
      .label({file, 4, 10}, "declared here")
      .suggest("helth", std::vector<std::string>{"health"});
  EXPECT_EQ(render(diagnostics, sources),
            "a.gai:2:1: error: no `helth` here\n"
            "    2 | helth\n"
            "      | ^~~~~\n"
            "a.gai:1:5: note: declared here\n"
            "    1 | var health\n"
            "      |     ^~~~~~\n"
            "  hint: did you mean `health`?\n");
}

TEST(Render, MarksTheSpanAfterTabsAndWideCharacters) {
  EXPECT_EQ(shown_at("\t\"森林\" oak", "oak"),
            "a.gai:1:7: error: no `x` here\n"
            "    1 |     \"森林\" oak\n"
            "      |            ^~~\n");
}

TEST(Render, ShowsOnlyAWindowOfALongLine) {
  const std::string shown = shown_at(std::string(5000, 'a') + "oak" + std::string(5000, 'b'), "oak");
  EXPECT_LT(shown.size(), 400U);
  EXPECT_TRUE(shown.ends_with("b...\n      | " + std::string(63, ' ') + "^~~\n"));
}

TEST(Render, EmitsEscapeCodesOnlyForColour) {
  EXPECT_EQ(shown_at("\x1b[2J oak", "oak").find('\x1b'), std::string::npos);
  EXPECT_NE(shown_at("oak", "oak", Colour::On).find("\x1b[1;31merror:"), std::string::npos);
}

TEST(Diagnostics, DropRepeatsAndSortByPlace) {
  Diagnostics diagnostics;
  diagnostics.report(Unknown, {{}, 5, 6}, "a");
  diagnostics.report(Unknown, {{}, 5, 6}, "a").hint("dropped with it");
  diagnostics.report(Unused, {{}, 1, 2}, 7);
  diagnostics.sort();
  ASSERT_EQ(diagnostics.all().size(), 2U);
  EXPECT_EQ(diagnostics.all()[0].message, "7 is unused");
  EXPECT_TRUE(diagnostics.all()[1].hints.empty());
  EXPECT_EQ(diagnostics.error_count(), 1U);
}

TEST(Diagnostics, CountTheErrorsThatAreNotKept) {
  Sources sources;
  Diagnostics diagnostics;
  const FileId file = sources.add("a.gai", "");
  for (std::size_t index = 0; index < Diagnostics::kMaxKept + 3; ++index)
    diagnostics.report(Unknown, {file}, index);
  EXPECT_EQ(diagnostics.all().size(), Diagnostics::kMaxKept);
  EXPECT_TRUE(render(diagnostics, sources).ends_with("... and 3 more\n"));
}

TEST(Suggestions, AllowOneSlipInThreeLetters) {
  const std::vector<std::string> names{"wealth", "health", "pos", "SPEED", "x"};
  EXPECT_EQ(nearest_name("helth", names), "health");
  EXPECT_EQ(nearest_name("pso", names), "pos");
  EXPECT_EQ(nearest_name("speed", names), "SPEED");
  EXPECT_EQ(nearest_name("y", names), std::nullopt);
  EXPECT_EQ(nearest_name("stamina", names), std::nullopt);
}

}  // namespace
}  // namespace gai::source
