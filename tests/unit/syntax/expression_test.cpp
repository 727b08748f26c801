// How expressions, literals and statements are grouped.
#include <numbers>

#include <gtest/gtest.h>

#include "tests/unit/syntax/support.h"

namespace gai::syntax::testing {
namespace {

TEST(Expressions, FollowPrecedence) {
  EXPECT_EQ(tree_of("a || b && c == d ?? e .. f + g * h as T"),
            "(|| a (&& b (== c (?? d (.. e (+ f (* g (as h T))))))))");
  EXPECT_EQ(tree_of("a * b + c .. d ?? e < f && g || h"), "(|| (&& (< (?? (.. (+ (* a b) c) d) e) f) g) h)");
  EXPECT_EQ(tree_of("a - b - c"), "(- (- a b) c)");
  EXPECT_EQ(tree_of("a ?? b ?? c"), "(?? a (?? b c))");
  EXPECT_EQ(tree_of("!a is T && b ?? c is U"), "(&& (is (not a) T) (is (?? b c) U))");
  EXPECT_EQ(tree_of("-a as T ?? b"), "(?? (as (- a) T) b)");
  EXPECT_EQ(tree_of("-a.b(c)[d]!"), "(- (unwrap (index (call (. a b) c) d)))");
}

TEST(Expressions, TellSimilarSymbolsApart) {
  EXPECT_EQ(tree_of("0..n"), "(.. 0 n)");
  EXPECT_EQ(tree_of("0..5"), "(.. 0 5)");
  EXPECT_EQ(tree_of("a! != b!"), "(!= (unwrap a) (unwrap b))");
  EXPECT_EQ(tree_of("a!=b"), "(!= a b)");
  EXPECT_EQ(tree_of("a!!.b?.c"), "(?. (. (unwrap (unwrap a)) b) c)");
  EXPECT_EQ(tree_of("a--b"), "(- a (- b))");
  EXPECT_EQ(tree_of("a as T??b"), "(?? (as a T) b)");
  EXPECT_EQ(tree_of("let a: [K: [V?]]?= none"), "(let a [K:[V?]]? none)");
  EXPECT_EQ(tree_of("let a: T?? = none"), "UnexpectedToken@1:9");
}

TEST(Expressions, TellListsFromMaps) {
  EXPECT_EQ(tree_of("[]; [:]; [1, 2,]; [\"a\": 1, b: 2,]"), "(list); (map); (list 1 2); (map 'a':1 b:2)");
  EXPECT_EQ(tree_of("[true: 1]"), "(map true:1)");
  EXPECT_EQ(tree_of("[,]"), "UnexpectedToken@1:2");
}

TEST(Expressions, TakeStructLiteralsInHeadsOnlyInParentheses) {
  EXPECT_EQ(tree_of("Crop { stages: 4, ripe }"), "(struct Crop stages:4 ripe:ripe)");
  EXPECT_EQ(tree_of("if a { }"), "(if a {})");
  EXPECT_EQ(tree_of("if a == (B { }) { c }"), "(if (== a (struct B)) {c})");
  EXPECT_EQ(tree_of("for c in [B { x: 1 }] { }"), "(for c (list (struct B x:1)) {})");
  EXPECT_EQ(tree_of("while if a { b } else { c } { d }"), "(while (if a {b} {c}) {d})");
  EXPECT_EQ(tree_of("if a == spawn B { } { C { } }"), "(if (== a (spawn B)) {(struct C)})");
  EXPECT_EQ(tree_of("if a == B { x: 1 } { }"), "StructLiteralInHead@1:9");
}

TEST(Expressions, Branch) {
  EXPECT_EQ(tree_of("if let v = a { 1 } else if b { 2 } else { 3 }"), "(if v a {1} (if b {2} {3}))");
  EXPECT_EQ(tree_of("match m { M.a, M.b => 0; -1 => fail, _ => { 2 } }"),
            "(match m (case (. M a) (. M b) 0) (case -1 {fail}) (case {2}))");
}

TEST(Expressions, AllowKeywordsAsNames) {
  EXPECT_EQ(tree_of("let to = at + by * cost"), "(let to (+ at (* by cost)))");
  EXPECT_EQ(tree_of("send to(from) to to"), "(send to from to)");
  EXPECT_EQ(tree_of("a.next.in; #cell.done"), "(. (. a next) in); #cell.done");
  EXPECT_EQ(tree_of("f(in: 1, to: x => x); S { next: 1 }"), "(call f in:1 to:(=> x x)); (struct S next:1)");
  EXPECT_EQ(tree_of("signal = test + setup; behavior"), "(= signal (+ test setup)); behavior");
}

TEST(Statements, OfEveryKind) {
  EXPECT_EQ(tree_of("var a = 1; a *= 2; next b.c[0] -= 3"),
            "(var a 1); (*= a 2); (next-= (index (. b c) 0) 3)");
  EXPECT_EQ(tree_of("while a { break; continue; return; return 1; done }"),
            "(while a {break; continue; (return); (return 1); done})");
  EXPECT_EQ(tree_of("despawn a; emit b(1); expect c"), "(despawn a); (emit b 1); (expect c)");
}

TEST(Literals, IntsStopAt32Bits) {
  EXPECT_EQ(tree_of("2_147_483_647; -2147483648; 0xFF; 0b101; 007"), "2147483647; -2147483648; 255; 5; 7");
  EXPECT_EQ(tree_of("2147483648"), "NumberOutOfRange@1:1");
  EXPECT_EQ(tree_of("-2147483649"), "NumberOutOfRange@1:2");
  EXPECT_EQ(tree_of("1 - 2147483648"), "NumberOutOfRange@1:5");
  EXPECT_EQ(tree_of("99999999999999999999999"), "NumberOutOfRange@1:1");
}

TEST(Literals, StringsTakeEscapes) { EXPECT_EQ(tree_of("\"a\\\"\\\\\\n\\tб\""), "'a\"\\\n\tб'"); }

float value_of_float(std::string_view text) {
  const Parsed parsed = read_entry_text(text);
  return std::get<ast::FloatLiteral>(
             std::get<ast::ExprStmt>(parsed.entry.body.statements.at(0).node).value->node)
      .value;
}

TEST(Literals, UnitsConvertWithOneRounding) {
  EXPECT_EQ(value_of_float("16.2s"), 16.2F);
  EXPECT_EQ(value_of_float("250ms"), 0.25F);
  EXPECT_EQ(value_of_float("16200.1ms"), 16.2001F);
  EXPECT_EQ(value_of_float("1e-1ms"), 0.0001F);
  EXPECT_EQ(value_of_float("180deg"), std::numbers::pi_v<float>);
  EXPECT_EQ(value_of_float("1_000.5e3"), 1000500.0F);
}

TEST(Expressions, SpansIncludeTheParenthesesOfOperands) {
  const Parsed parsed = read_file_text("const A = (a + b) * -(c).d  // why");
  const ast::Expr& product = *parsed.declaration<ast::Const>().value;
  EXPECT_EQ(parsed.text(product.span), "(a + b) * -(c).d");
  EXPECT_EQ(parsed.text(std::get<ast::Binary>(product.node).left->span), "a + b");
  EXPECT_EQ(parsed.text(parsed.entry.file.declarations[0].span), "const A = (a + b) * -(c).d");
}

}  // namespace
}  // namespace gai::syntax::testing
