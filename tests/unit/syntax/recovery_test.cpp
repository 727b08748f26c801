// Broken and outsized input: one error for each mistake, and a tree for all the rest.
#include <array>
#include <thread>

#include <gtest/gtest.h>

#include "tests/unit/syntax/support.h"

namespace gai::syntax::testing {
namespace {

std::string repeat(std::string_view piece, std::size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

TEST(Recovery, GivesUpOnlyTheInnermostItem) {
  const Parsed parsed = read_entry_text("a\nif b { let c = * 2; d }\nlet e =\nlet f = 1");
  EXPECT_EQ(parsed.errors(), "UnexpectedToken@2:16 UnexpectedToken@3:8");
  EXPECT_EQ(show(parsed.entry.body), "a; (if b {error; d}); error; (let f 1)");
}

TEST(Recovery, KeepsTheNameOfABrokenDeclaration) {
  const Parsed parsed = read_file_text("extern fn f(1)\nconst A = 1");
  EXPECT_EQ(parsed.declaration<ast::Error>().name.value_or(ast::Name{}).text, "f");
  EXPECT_EQ(parsed.declaration<ast::Const>(1).name.text, "A");
}

TEST(Recovery, KeepsTheObjectOfAHalfTypedMember) {
  const Parsed parsed = read_entry_text("guard.\nprint(gate.\nlet a = 1");
  EXPECT_EQ(show(parsed.entry.body), "(. guard); (call print (. gate)); (let a 1)");
}

TEST(Recovery, FindsAnUnclosedBracketByIndentation) {
  const Parsed parsed = read_file_text(
      "cell A {\n  update {\n    if a &&\n        b {\n      c\n    }\n  var d = 1\n}\nconst E = 1");
  EXPECT_EQ(parsed.errors(), "UnclosedBracket@2:10");
  EXPECT_EQ(parsed.member<ast::Var>(1).name.text, "d");
  EXPECT_EQ(parsed.declaration<ast::Const>(1).name.text, "E");
}

TEST(Recovery, ReportsNothingThatFollowsFromAnotherError) {
  EXPECT_EQ(tree_of("f(\"a)\ng()"), "UnclosedString@1:3");
  EXPECT_EQ(tree_of("f(\"a)"), "UnclosedString@1:3");
  EXPECT_EQ(tree_of("f(“a b”)"), "TypographicQuote@1:3");
  EXPECT_EQ(tree_of("if a {\n/* }"), "UnclosedComment@2:1");
  EXPECT_EQ(tree_of("if a {\n  f(1 +\n}"), "UnclosedBracket@2:4");
  EXPECT_EQ(tree_of("if a {\n  b\n  }\n  c\n}"), "StrayBracket@3:3");
}

TEST(Recovery, FindsAMissingOpeningBraceByIndentation) {
  const Parsed parsed = read_file_text("cell A\n  var a = 1\n  var b = 2\n}");
  EXPECT_EQ(parsed.errors(), "UnexpectedToken@1:7");
  EXPECT_EQ(parsed.member<ast::Var>(1).name.text, "b");
  EXPECT_EQ(read_file_text("test \"a {\n  b\n  c\n}").errors(), "UnclosedString@1:6");
  EXPECT_EQ(read_file_text("cell A {\n  update b }\n  var c = 1\n}").errors(), "StrayBracket@2:12");
}

TEST(Recovery, SurvivesEveryCutAndGap) {
  const std::string script =
      "enum E { a, b }\ngraph g { node 1 at p; edge 1 -- 2 }\ncell A: B {\n  var v: [int: E]? = none\n"
      "  goal o { for x in [1, 2]; consider \"c\" x from 0 to 1; tick { next v = S { a: 1.5s } } }\n"
      "  fn f(a: int) = match a { 1 => if !b! { -c } else { d?.e(y => y) }, _ => #t } /* é */\n}\n";
  ASSERT_EQ(read_file_text(script).errors(), "");
  for (std::size_t at = 0; at < script.size(); ++at) {
    for (const std::string& text :
         {script.substr(0, at), script.substr(at), std::string(script).erase(at, 1)}) {
      const Parsed parsed = read_entry_text(text);
      for (const source::Diagnostic& each : parsed.diagnostics.all()) {
        EXPECT_LE(each.span.begin, each.span.end) << text;
        EXPECT_LE(each.span.end, text.size()) << text;
        EXPECT_FALSE(each.message.starts_with("expected ,")) << text;
      }
    }
  }
}

TEST(Limits, Nesting) {
  const auto nested = [](std::size_t depth) { return repeat("(", depth) + "a" + repeat(")", depth); };
  EXPECT_EQ(tree_of(nested(kMaxNesting)), "a");
  EXPECT_EQ(tree_of(nested(kMaxNesting + 1)), "NestedTooDeep@1:257");
  EXPECT_EQ(tree_of(nested(100'000)), "NestedTooDeep@1:257");
  EXPECT_EQ(tree_of(repeat("if ", 100'000)), "NestedTooDeep@1:769");
}

TEST(Limits, Depth) {
  EXPECT_EQ(read_entry_text("a" + repeat("+a", kMaxDepth)).errors(), "");
  for (const char* piece : {"+a", "??a", ".a", "!", " as A"}) {
    EXPECT_EQ(tree_of("a" + repeat(piece, kMaxDepth + 1)), "ExpressionTooDeep@1:1") << piece;
  }
  EXPECT_EQ(tree_of(repeat("!", kMaxDepth + 1) + "a"), "ExpressionTooDeep@1:1");
  EXPECT_EQ(tree_of(repeat("if a { } else ", kMaxDepth + 1) + "{ }"), "ExpressionTooDeep@1:1");
  EXPECT_EQ(tree_of("1" + repeat("+1", 300'000)), "ExpressionTooDeep@1:1");
}

TEST(Limits, Size) {
  EXPECT_EQ(tree_of(std::string(source::kMaxSourceBytes, ' ')), "");
  EXPECT_EQ(tree_of(std::string(source::kMaxSourceBytes + 1, ' ')), "SourceTooLarge@1:1");
  EXPECT_EQ(tree_of(std::string(kMaxTokens, ';')), "");
  EXPECT_EQ(tree_of(std::string(kMaxTokens + 1, ';')), "SourceTooLarge@1:1");
}

TEST(Limits, Errors) {
  EXPECT_EQ(read_file_text(repeat("a\n", 50'000)).diagnostics.all().size(), source::Diagnostics::kMaxKept);
}

TEST(Threads, ParseAtOnce) {
  std::array<std::string, 4> trees;
  {
    std::vector<std::jthread> threads;
    threads.reserve(trees.size());
    for (std::string& tree : trees) {
      threads.emplace_back([&tree] {
        for (int round = 0; round < 50; ++round) tree += tree_of("f(a: 1)");
      });
    }
  }
  for (const std::string& tree : trees) EXPECT_EQ(tree, repeat("(call f a:1)", 50));
}

}  // namespace
}  // namespace gai::syntax::testing
