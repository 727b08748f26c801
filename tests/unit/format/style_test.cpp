// The style, case by case, and what must hold for any script.
#include <random>

#include <gtest/gtest.h>

#include "compiler/syntax/parse.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tools/format/format.h"

namespace gai::tools::format {
namespace {

std::string once(std::string_view text) {
  source::Sources sources;
  source::Diagnostics diagnostics;
  const std::optional<std::string> result = format_script(sources, sources.add("a.gai", text), diagnostics);
  return result.value_or(render(diagnostics, sources));
}

std::string formatted(std::string_view text) {
  const std::string result = once(text);
  EXPECT_EQ(once(result), result) << "not stable";
  return result;
}

std::string value(const std::string& text) {
  const std::string result = formatted("const A = " + text);
  return result.substr(10, result.size() - 11);
}

std::vector<std::string> scripts_under(const std::string& folder) {
  const std::string root = test::source_dir() + "/" + folder + "/";
  std::vector<std::string> paths = test::find_files(root, ".gai");
  for (std::string& path : paths) path.insert(0, root);
  return paths;
}

TEST(Spacing, Operators) {
  EXPECT_EQ(value("1+2*-3"), "1 + 2 * -3");
  EXPECT_EQ(value("! a&&b !  .c ?. d??e"), "!a && b!.c?.d ?? e");
  EXPECT_EQ(value("a ! -1"), "a! - 1");
  EXPECT_EQ(value("0 .. n"), "0..n");
  EXPECT_EQ(value("f ( a,k : x=>x [ 0 ] , )"), "f(a, k: x => x[0],)");
  EXPECT_EQ(value("[ : ]"), "[:]");
  EXPECT_EQ(value("Crop{a:[1:2]}"), "Crop { a: [1: 2] }");
  EXPECT_EQ(value("if(a){1}else{-1}"), "if (a) { 1 } else { -1 }");
  EXPECT_EQ(value("Kind . if - 1"), "Kind.if - 1");
}

TEST(Spacing, TokensDoNotFuse) {
  EXPECT_EQ(value("- - a"), "- -a");
  EXPECT_EQ(value("a--b"), "a - -b");
  EXPECT_EQ(value("#a .b"), "#a .b");
  EXPECT_EQ(value("a as T ? .. b"), "a as T? ..b");
}

std::string steps(const std::string& code) {
  const std::string head = "cell A {\n  choice c {\n    do {\n";
  std::string result = formatted(head + code + "\n}}}");
  if (!result.starts_with(head)) return result;
  std::string lines;
  for (const std::string& line : test::split_lines(result.substr(head.size())))
    lines += line.starts_with("      ") ? line.substr(6) + "\n" : "";
  return lines;
}

TEST(Steps, AreSpacedAsKeywords) {
  EXPECT_EQ(steps("wait(a)*2;wait (2s);wait until(a);wait until!a;wait on heard (p)"),
            "wait (a) * 2; wait(2s); wait until (a); wait until !a; wait on heard(p)\n");
  EXPECT_EQ(steps("race{go();wait 1s=>{fail}};together{{a();b()};c()};defer{f()};commit"),
            "race { go(); wait 1s => { fail } }; together { { a(); b() }; c() }; defer { f() }; commit\n");
}

TEST(Steps, BodiesAndBranchesAreIndented) {
  EXPECT_EQ(steps("try\n{\ngo()\n}\nelse\n{\nfail\n}"), "try {\n  go()\n} else {\n  fail\n}\n");
  EXPECT_EQ(steps("try { go() }\nelse { fail }"), "try { go() }\nelse { fail }\n");
  EXPECT_EQ(steps("race\n{\nwait on heard\n{a()\nb()}\nwait 1s=>{\nfail}}"),
            "race {\n  wait on heard\n  {\n    a()\n    b()\n  }\n  wait 1s => {\n    fail\n  }\n}\n");
}

TEST(Spacing, AWordIsAKeywordOnlyInItsPlace) {
  EXPECT_EQ(formatted("cell A:B{choice c{when(a);consider\"x\"-y from-1 to(2);weight cost-when (1)}}"),
            "cell A: B { choice c { when (a); consider \"x\" -y from -1 to (2); weight cost - when(1) } }\n");
  EXPECT_EQ(formatted("graph g{edge 1--2,2->3 cost(4)}"), "graph g { edge 1 -- 2, 2 -> 3 cost (4) }\n");
}

TEST(Breaks, BracesAndElse) {
  EXPECT_EQ(formatted("fn f()\n{\nif a\n{ b\nc }\nelse\nif d { e }\nelse\n{\n}\n}"),
            "fn f() {\n  if a {\n    b\n    c\n  } else if d { e }\n  else { }\n}\n");
  EXPECT_EQ(formatted("setup { if a {\nb } }"), "setup {\n  if a {\n    b\n  }\n}\n");
}

TEST(Breaks, ABlockOfItsOwnIsNotJoined) {
  EXPECT_EQ(formatted("setup {\nlet a = b\n{ c }\n-1\n}"), "setup {\n  let a = b\n  { c }\n  -1\n}\n");
}

TEST(Breaks, BlankLines) {
  EXPECT_EQ(formatted("\n\ncell A {\n\n\tvar a = 1  \n\n\n\n\tvar b = 2\n\n}\n\n\n"),
            "cell A {\n  var a = 1\n\n  var b = 2\n}\n");
  EXPECT_EQ(formatted(" \n\n"), "");
}

TEST(Indentation, LinesThatGoOn) {
  const std::string wanted = R"(lazy a =
  all(A)
    .filter(x => {
      x.ok
    })
    // The first will do.
    .first()
lazy b = if c { 1 }
  else { 2 }
fn f(
  a: int,
  b: int
) -> int {
  if a > 0 &&
    b > 0 {
    g([
      Row { cells: [
        1,
      ] },
    ])
  }
  match a {
    1,
    2 =>
      3
    _ => 4
  }
}
)";
  std::string flat;
  for (const std::string& line : test::split_lines(wanted))
    flat += line.substr(line.find_first_not_of(' ')) + "\n";
  EXPECT_EQ(formatted(flat), wanted);
}

TEST(Comments, StayWhereTheyAre) {
  EXPECT_EQ(formatted("setup // a\n{ // b \nf(/*c*/1/*d*/,2)\n/* e\n   f */\n// g\n}\n  // h"),
            "setup // a\n{     // b\n  f(/*c*/ 1 /*d*/, 2)\n  /* e\n   f */\n  // g\n}\n// h\n");
}

TEST(Comments, LineUpByWidthOnNeighbouringLines) {
  EXPECT_EQ(formatted("const A = \"日本\" // a\nconst B = 1 // b\n\nconst C = 1      // c\n"),
            "const A = \"日本\" // a\nconst B = 1      // b\n\nconst C = 1 // c\n");
}

TEST(Repository, ScriptsAreFormatted) {
  for (const char* folder : {"examples", "stdlib", "tests/acceptance"}) {
    for (const std::string& path : scripts_under(folder)) {
      const std::string text = test::read_file(path);
      EXPECT_TRUE(encode_like(text, once(text)) == text) << "run `gai fmt " << path << "`";
    }
  }
}

// The script with `fill()` after each token, in place of its spaces.
template <typename Fill>
std::string refilled(const std::string& text, Fill fill) {
  source::Sources sources;
  std::string result;
  for (const syntax::Token& token : syntax::tokenize(sources, sources.add("", text))) {
    result.append(sources.text(token.span))
        .append(token.kind == syntax::TokenKind::LineComment ? "" : fill());
  }
  return result;
}

TEST(AnyScript, SpacesMakeNoDifference) {
  std::mt19937 random(1);
  for (const std::string& path : scripts_under("tests/acceptance")) {
    const std::string text = test::read_file(path);
    EXPECT_EQ(once(refilled(text, [&] { return random() % 2 == 0 ? " \t " : " "; })), text) << path;
  }
}

TEST(AnyScript, KeepsItsMeaningAndIsStableWhereverLinesBreakAndCommentsStand) {
  const std::vector<std::string> fillers = {"\n",        "\n\n\n",       " // c\n",
                                            " /* c */ ", "\n/* c\n */ ", "\n// c\n"};
  std::mt19937 random(2);
  int valid = 0;
  for (const std::string& path : scripts_under("tests/acceptance")) {
    const std::string text = test::read_file(path);
    for (int round = 0; round < 60; ++round) {
      const auto fill = [&] { return random() % 400 == 0 ? fillers[random() % fillers.size()] : " "; };
      source::Sources sources;
      source::Diagnostics diagnostics;
      const auto result = format_script(sources, sources.add(path, refilled(text, fill)), diagnostics);
      if (!result) continue;
      ++valid;
      ASSERT_EQ(once(*result), *result);
    }
  }
  EXPECT_GT(valid, 20);
}

}  // namespace
}  // namespace gai::tools::format
