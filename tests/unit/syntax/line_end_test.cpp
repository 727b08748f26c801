// Which line ends count, and what tools are told about them.
#include <gtest/gtest.h>

#include "tests/unit/syntax/support.h"

namespace gai::syntax::testing {
namespace {

TEST(LineEnds, EndAStatement) {
  EXPECT_EQ(tree_of("a\n-b\n(c)\n[d]\n!e"), "a; (- b); c; (list d); (not e)");
  EXPECT_EQ(tree_of("a!\nb"), "(unwrap a); b");
  EXPECT_EQ(tree_of("return\na"), "(return); a");
  EXPECT_EQ(tree_of("a\n{ b }"), "a; {b}");
  EXPECT_EQ(tree_of(";;a;\n\n;b"), "a; b");
  EXPECT_EQ(tree_of("a /* x\n /* y */ */ b"), "a; b");
  EXPECT_EQ(tree_of("a.is\nb"), "(. a is); b");
}

TEST(LineEnds, DoNotCountInsideRoundAndSquareBrackets) {
  EXPECT_EQ(tree_of("f(\na\n+ b,\n[\nc\n]\n)"), "(call f (+ a b) (list c))");
  EXPECT_EQ(tree_of("f(x => {\na\nb\n})"), "(call f (=> x {a; b}))");
}

TEST(LineEnds, DoNotCountAfterAnOperator) {
  EXPECT_EQ(tree_of("let a:\nint =\nb + // why\n\nc"), "(let a int (+ b c))");
  EXPECT_EQ(tree_of("match a { 1,\n2 =>\nreturn\n_ => b }"), "(match a (case 1 2 {(return)}) (case b))");
}

TEST(LineEnds, DoNotCountBeforeAContinuation) {
  EXPECT_EQ(tree_of("a\n.b\n// why\n?.c\n?? d\n&& e\n|| f"), "(|| (&& (?? (?. (. a b) c) d) e) f)");
  EXPECT_EQ(tree_of("if a\n{ b }\nelse\n{ c }"), "(if a {b} {c})");
  EXPECT_EQ(tree_of("for a in b\n{ }\nspawn C\n{ }\nD\n{ e: 1 }"), "(for a b {}); (spawn C); (struct D e:1)");
}

TEST(LineEnds, SeparateFields) { EXPECT_EQ(tree_of("S {\na: 1\nb: 2,\nc:\n3\n}"), "(struct S a:1 b:2 c:3)"); }

TEST(LineEnds, DoNotCountBeforeTheBodyOfADeclaration) {
  EXPECT_EQ(
      read_file_text(
          "cell A:\nB\n{\nupdate every T\n{ }\naction a\n{\ncost c\nstart\n{ }\n}\nfn f() ->\nint\n{ 1 }\n}")
          .errors(),
      "");
}

TEST(Tokens, KeepCommentsAndSayWhichLineEndsCount) {
  source::Sources sources;
  std::vector<TokenKind> kinds;
  for (const Token& token : tokenize(sources, sources.add("a", "const A = /* x */\n  a.in // y\n\ntest")))
    kinds.push_back(token.kind);
  using enum TokenKind;
  EXPECT_EQ(kinds, (std::vector{Keyword, Name, Symbol, BlockComment, LineWrap, Name, Symbol, Name,
                                LineComment, LineEnd, LineWrap, Name}));
}

TEST(Entries, AreIncompleteOnlyIfAnotherLineCanFinishThem) {
  for (const char* text : {"cell A {", "f(1,\n[2]", "1 + // why", "let a =", "/* a"})
    EXPECT_TRUE(is_incomplete(text)) << text;
  for (const char* text : {"", "a!", "a.in", "f(]", "{ }}", "f(\"a", "\"{\"", "1 1"})
    EXPECT_FALSE(is_incomplete(text)) << text;
}

TEST(Entries, MixDeclarationsAndStatements) {
  const Parsed parsed =
      read_entry_text("cell A { }\nspawn A a { }\nspawn A { }\nsignal s()\nsetup { }\nlet b = a");
  EXPECT_EQ(parsed.errors(), "");
  EXPECT_EQ(parsed.entry.file.declarations.size(), 4U);
  EXPECT_EQ(show(parsed.entry.body), "(spawn A); (let b a)");
}

}  // namespace
}  // namespace gai::syntax::testing
