// Declarations, members and the clauses of the brain.
#include <gtest/gtest.h>

#include "tests/unit/syntax/support.h"

namespace gai::syntax::testing {
namespace {

TEST(Declarations, OfAFile) {
  const Parsed parsed = read_file_text(R"(
    import std.opinion; import "a b.gai"
    enum Mood { calm, done
      else }
    struct Crop { next: int, ripe_at: float = 1 }
    extern fn sees(a: point) -> bool
    behavior Soldier: Mortal, Armed { }
    global wood was timber = 0
    spawn Guard at { pos: p }
    extern graph nav)");
  ASSERT_EQ(parsed.errors(), "");
  EXPECT_EQ(parsed.declaration<ast::Import>(0).path.text, "std.opinion");
  EXPECT_TRUE(parsed.declaration<ast::Import>(1).is_file);
  EXPECT_EQ(parsed.declaration<ast::Enum>(2).cases.at(2).name.text, "else");
  EXPECT_EQ(parsed.declaration<ast::Struct>(3).fields.at(0).name.text, "next");
  EXPECT_EQ(parsed.declaration<ast::Function>(4).body, nullptr);
  EXPECT_TRUE(parsed.declaration<ast::Cell>(5).is_behaviour);
  EXPECT_EQ(parsed.declaration<ast::Global>(6).was.at(0).text, "timber");
  EXPECT_EQ(parsed.declaration<ast::NamedSpawn>(7).name.text, "at");
  EXPECT_TRUE(parsed.declaration<ast::Graph>(8).is_extern);
}

TEST(Declarations, OfAGraph) {
  const Parsed parsed =
      read_file_text("graph g { node 1 at at; node 2, 3\n edge 1--2, 2 --\n3, 3 -> 1 cost cost }");
  ASSERT_EQ(parsed.errors(), "");
  const auto& graph = parsed.declaration<ast::Graph>();
  ASSERT_EQ(graph.nodes.size(), 3U);
  ASSERT_EQ(graph.edges.size(), 3U);
  EXPECT_EQ(show(*graph.nodes[0].position), "at");
  EXPECT_FALSE(graph.edges[0].one_way);
  EXPECT_EQ(graph.edges[1].cost, nullptr);
  EXPECT_TRUE(graph.edges[2].one_way);
  EXPECT_EQ(show(*graph.edges[2].cost), "cost");
}

TEST(Declarations, OfACell) {
  const Parsed parsed = read_file_text(R"(cell A {
    var was was old: point tracks room = p
    result result = every
    update every every { }
    pick top top for group 1
    extern action walk(to: point) { interruptible higher }
    var home = p tracks room
    seed 7; think every 1s; fact fact; on ping { }
  })");
  ASSERT_EQ(parsed.errors(), "");
  EXPECT_EQ(parsed.member<ast::Var>(0).was.at(0).text, "old");
  EXPECT_EQ(parsed.member<ast::Var>(0).tracks.value_or(ast::Name{}).text, "room");
  EXPECT_TRUE(parsed.member<ast::Lazy>(1).is_result);
  EXPECT_EQ(show(*parsed.member<ast::Update>(2).interval), "every");
  EXPECT_EQ(show(*parsed.member<ast::Pick>(3).group), "1");
  EXPECT_EQ(parsed.member<ast::Action>(4).clauses->interruptible, ast::Interruptible::Higher);
  EXPECT_TRUE(parsed.member<ast::Var>(5).tracks);
}

TEST(Declarations, OfAnOption) {
  const Parsed parsed = read_file_text(R"(cell A { choice c {
    for a in as_, b in bs
    claims a for #attack slots slots
    consider "near" -from from to to 1 curve quadratic(k: 2)
    consider x!
    penalty 0.3 for 2s
    do worker.walk(a),
       rest()
  } })");
  ASSERT_EQ(parsed.errors(), "");
  const ast::Clauses& clauses = *parsed.member<ast::Option>().clauses;
  EXPECT_EQ(clauses.bindings.size(), 2U);
  EXPECT_EQ(show(*clauses.claims.at(0).slots), "slots");
  const ast::Consideration& near = clauses.considerations.at(0);
  EXPECT_EQ(near.label, "near");
  EXPECT_EQ(show(*near.input) + show(*near.from) + show(*near.to), "(- from)to1");
  EXPECT_TRUE(near.curve);
  EXPECT_FALSE(clauses.considerations.at(1).label);
  EXPECT_TRUE(clauses.penalty);
  EXPECT_EQ(clauses.body ? clauses.body->statements.size() : 0, 2U);
}

TEST(Declarations, KeepTheCommentLinesDirectlyAbove) {
  const Parsed parsed = read_file_text(
      "// Apart.\n\n// One.\n/// Two.\ncell A {\n  // Hit points.\n  var a = 1; var b = 2 // Beside.\n  var "
      "c = 3\n}");
  EXPECT_EQ(parsed.entry.file.declarations.at(0).doc, "One.\nTwo.");
  const auto& members = parsed.declaration<ast::Cell>().members;
  EXPECT_EQ(members.at(0).doc, "Hit points.");
  EXPECT_EQ(members.at(1).doc, "");
  EXPECT_EQ(members.at(2).doc, "");
}

}  // namespace
}  // namespace gai::syntax::testing
