// Imports, maps, snippets and the index.
#include <gtest/gtest.h>

#include "compiler/check/declare/tile_map.h"
#include "tests/unit/check/checked.h"

namespace gai::check {
namespace {

TEST(Imports, EachFileCountsOnceAndComesFirst) {
  const Checked checked(
      {.script = "import \"lib/a.gai\"; import \"./lib/b.gai\"; setup { }; test \"main\" { }",
       .files = {{"lib/a.gai", "import \"b.gai\"; const A = B; setup { }; test \"a\" { oops }"},
                 {"lib/b.gai", "import \"a.gai\"; import \"../main.gai\"; const B = 1; setup { }"}}});
  ASSERT_EQ(checked.messages(), "");
  std::string entries;
  for (const Entry& entry : checked.program().entries) entries += checked.sources.path(entry.span.file) + " ";
  EXPECT_EQ(entries, "lib/b.gai lib/a.gai main.gai main.gai ");
}

TEST(Imports, TestsAreCheckedOnlyIfWanted) {
  EXPECT_EQ(Checked(Input{.script = "test \"t\" { oops }", .with_tests = false}).problems(), "");
  EXPECT_EQ(problems_of("test \"t\" { oops }"), "UnknownName");
}

TEST(Imports, ARootThatCannotBeReadGivesNoProgram) {
  source::Sources sources;
  source::Diagnostics diagnostics;
  const auto refuse = [](const std::string&) { return source::LoadResult{std::nullopt, "refused"}; };
  EXPECT_EQ(check(sources, refuse, {.root = "a.gai"}, diagnostics), nullptr);
  ASSERT_EQ(diagnostics.all().size(), 1);
  EXPECT_EQ(diagnostics.all()[0].message, "cannot read `a.gai`: refused");
}

TEST(Maps, AreReadBesideTheirScriptAsPeopleSaveThem) {
  const Checked checked(
      {.script = "import \"levels/one.gai\"; graph smaller = level.without_node(5)",
       .files = {{"levels/one.gai", "graph level = load_map(\"one.map\")"},
                 {"levels/one.map", "\xEF\xBB\xBFtype octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@G\r\nTWS"}}});
  ASSERT_EQ(checked.messages(), "");
  const TileMap& map = Checked::find(checked.program().graphs, "level").map;
  EXPECT_EQ(map.width, 3);
  EXPECT_EQ(map.open, std::string("\1\0\1\0\0\1", 6));
}

TEST(Maps, AnErrorHasItsLine) {
  const std::map<std::string, size_t> lines{{"", 1},
                                            {"type octile\nheigth 1\n", 2},
                                            {"height -1\n", 1},
                                            {"height 99999999999\n", 1},
                                            {"width 2\nmap\n", 2},
                                            {"height 100000\nwidth 100000\nmap\n", 3},
                                            {"height 2\nwidth 1\nmap\n.\n", 5},
                                            {"height 1\nwidth 1\nmap\n..\n", 4},
                                            {"height 1\nwidth 2\nmap\n\xC3\xA9\n", 4},
                                            {"height 1\nwidth 1\nmap\n.\n\n.\n", 6}};
  for (const auto& [text, line] : lines)
    EXPECT_EQ(std::get<MapError>(read_tile_map(text)).line, line) << text;
}

TEST(Snippets, TakeAndLeaveVariables) {
  const Checked checked(
      {.script = "cell A { }",
       .snippets = {"n += 1; let first = seen.keys().first(); if true { let inner = 1 }; first"},
       .variables = {{"n", "int", true}, {"seen", "[A: [float?]]"}}});
  ASSERT_EQ(checked.messages(), "");
  const Program& program = checked.program();
  const Entry& entry = program.entries.back();
  EXPECT_EQ(entry.given, 2);
  ASSERT_EQ(entry.variables.size(), 3);
  EXPECT_EQ(type_name(program, program.locals[entry.variables[1]].type), "[A: [float?]]");
  EXPECT_EQ(type_name(program, entry.body->type), "A?");
}

TEST(Snippets, ChangeNoIds) {
  const std::string script = "lazy a = f(1); fn f(x: int) = [x].map(y => y)";
  const Checked alone(script);
  const Checked beside({.script = script, .snippets = {"let z = f(2)"}});
  EXPECT_EQ(Checked::find(alone.program().functions, "f").parameters,
            Checked::find(beside.program().functions, "f").parameters);
}

TEST(Snippets, DeclareOnlyAsAmendments) {
  EXPECT_EQ(type_of("const A = 1; A"), "DeclarationInSnippet");
  const Checked checked({.script = "fn f() = 1; lazy a = f()",
                         .snippets = {"[a, g()]"},
                         .amendments = {"fn f() = true", "fn f() = \"two\"; fn g() = f()"}});
  ASSERT_EQ(checked.messages(), "");
  EXPECT_EQ(type_name(checked.program(), checked.program().entries.back().body->type), "[string]");
}

// The entry for the name that starts where `text` first stands in the script.
Index::Name name_at(const Checked& checked, std::string_view text) {
  const size_t offset = checked.sources.text(source::FileId{}).find(text);
  for (const Index::Name& name : checked.index.names) {
    if (name.span.file == source::FileId{} && name.span.begin == offset) return name;
  }
  throw std::out_of_range("no name starts at " + std::string(text));
}

TEST(Index, ALoneFieldIsAUseOfTheFieldAndOfTheValue) {
  const std::string script = "struct Crop { stages: int }; fn f(stages: int) = Crop { stages }";
  const Checked checked(script);
  std::vector<NameKind> kinds;
  for (const Index::Name& name : checked.index.names) {
    if (name.span.file == source::FileId{} && name.span.begin == script.rfind("stages"))
      kinds.push_back(name.kind);
  }
  EXPECT_EQ(kinds, (std::vector{NameKind::Field, NameKind::Local}));
}

TEST(Index, LeadsFromAUseToItsDeclarationInBrokenCodeToo) {
  const Checked checked(
      "cell A {\n  // How well it is.\n  var health = 1.5\n}\nfn f(a: A) {\n  let h = a.health * 2\n  a.\n}");
  const Index::Name use = name_at(checked, "health * 2");
  const Index::Name declaration = name_at(checked, "health = 1.5");
  EXPECT_EQ(use.declaration, declaration.span);
  EXPECT_EQ(use.kind, NameKind::Var);
  EXPECT_EQ(type_name(checked.program(), use.type), "float");
  EXPECT_NE(declaration.doc.find("How well it is."), std::string::npos);
  EXPECT_EQ(name_at(checked, "a: A").kind, NameKind::Local);

  std::map<std::string_view, std::string> types;
  for (const auto& [span, type] : checked.index.expressions)
    types[checked.sources.text(span)] = type_name(checked.program(), type);
  EXPECT_EQ(types["a.health * 2"], "float");
  std::map<std::string, std::string_view> scopes;
  for (const auto& [local, visible] : checked.index.scopes)
    scopes[checked.program().locals[local].name] = checked.sources.text(visible);
  EXPECT_EQ(scopes["h"], " = a.health * 2\n  a.\n}");
}

}  // namespace
}  // namespace gai::check
