// Hover, definition, references and rename. `$` is the cursor.
#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/unit/lsp/project.h"
#include "tools/lsp/hover.h"
#include "tools/lsp/navigation.h"
#include "tools/lsp/positions.h"
#include "tools/lsp/rename.h"

namespace gai::tools::lsp {
namespace {

using testing::HasSubstr;

std::string hovered(const std::string& text) {
  const Project project(text);
  const auto found = hover(*project.analysis, project.cursor);
  if (!found) return "nothing";
  return found->description.signature +
         (found->description.doc.empty() ? "" : " // " + found->description.doc);
}

std::string place(const Location& location) {
  return location.path + ":" + std::to_string(location.range.start.line) + ":" +
         std::to_string(location.range.start.character);
}

std::string defined(const std::string& text, const Files& others = {}) {
  Project project(text, others);
  const auto found = find_definition(project.workspace, *project.analysis, project.cursor);
  return found ? place(*found) : "nowhere";
}

// All files afterwards, in the order of their names; or the refusal.
std::string renamed(const std::string& text, const std::string& new_name, const Files& others = {}) {
  Project project(text, others);
  try {
    for (const auto& [path, edits] : rename(project.workspace, *project.analysis, project.cursor, new_name)) {
      source::Sources sources;
      const source::FileId file = sources.add(path, project.files[path]);
      for (size_t at = edits.size(); at-- > 0;) {
        const uint32_t begin = offset_of(sources, file, edits[at].range.start);
        project.files[path].replace(begin, offset_of(sources, file, edits[at].range.end) - begin,
                                    edits[at].text);
      }
    }
  } catch (const Refusal& refusal) {
    return std::string("refused: ") + refusal.what();
  }
  std::string all;
  for (const auto& file : project.files) all += (all.empty() ? "" : "|") + file.second;
  return all;
}

TEST(LspHover, ShowsDeclarationsWithTypesAndComments) {
  EXPECT_EQ(hovered("cell C {\n  // Left.\n  var hp = 1.5\n  lazy a = h$p }"), "var hp: float // Left.");
  EXPECT_EQ(hovered("// Fast.\nconst V = 2 * 3\nconst W = V$"), "const V: int = 2 * 3 // Fast.");
  EXPECT_EQ(hovered("fn f(\n  a: int,\n  b = 2,\n) = [a]\nlazy x = $f(1)"), "fn f(a: int, b = 2) -> [int]");
  EXPECT_EQ(hovered("setup { let a = [1.0].map($x => x) }"), "x: float");
  EXPECT_EQ(hovered("setup { let a = [1].first(); print($a) }"), "let a: int?");
  EXPECT_EQ(hovered("enum E {\n a\n b }\nconst X = $E.a"), "enum E { a, b }");
  EXPECT_EQ(hovered("enum E { a }\nconst X = E.$a"), "E.a");
  EXPECT_EQ(hovered("struct S {\n // How many.\n n: int }\nconst X = S { $n: 1 }"), "n: int // How many.");
  EXPECT_EQ(hovered("behaviour B { }\ncell C: B { }\nlazy x = all($C)"), "cell C: B");
  EXPECT_EQ(hovered("cell C { action go(n: int) { }; choice c { do $go(1) } }"), "action go(n: int)");
}

TEST(LspHover, ShowsWhatIsBuiltIn) {
  EXPECT_THAT(hovered("const A = $sqrt(2)"), HasSubstr("sqrt(x: float) -> float // "));
  EXPECT_THAT(hovered("const A = [1].$min()"), HasSubstr("min() -> T?"));
  EXPECT_THAT(hovered("cell C { goal g { $wants true } }"), HasSubstr("wants condition"));
  EXPECT_THAT(hovered("const A = $logistic(1)"), HasSubstr("fn logistic(x: float"));
  EXPECT_EQ(hovered("const A = point(1, 2).$x"), "x: float");
  EXPECT_EQ(hovered("const A = $2s"), "float");
  EXPECT_EQ(hovered("global wood = 0\ncell C { action a { layer $wood } }"), "nothing");
  EXPECT_EQ(hovered("// $sqrt"), "nothing");
}

TEST(LspHover, WorksInABrokenStatement) {
  EXPECT_EQ(hovered("cell C {\n  var hp = 1\n  update {\n    next $hp +=\n"), "var hp: int");
}

TEST(LspDefinition, CrossesFiles) {
  const Files lib{{"lib.gai", "\nconst A = 1"}};
  EXPECT_EQ(defined("import \"./lib.gai\"\nconst B = $A", lib), "/w/lib.gai:1:6");
  EXPECT_EQ(defined("import \"l$ib.gai\"", lib), "/w/lib.gai:0:0");
  EXPECT_EQ(defined("import std.opi$nion"), "/std/opinion.gai:0:0");
  EXPECT_THAT(defined("const A = $linear(1)"), HasSubstr("/std/curves.gai:"));
  EXPECT_EQ(defined("const A = $abs(1)"), "nowhere");
}

TEST(LspReferences, ReachImportersThatAreNotOpen) {
  Project project("const $A = 1\nfn f(A: int) = A",
                  {{"user.gai", "import \"main.gai\"\nconst B = A"}, {"other.gai", "const A = 2"}});
  std::vector<std::string> places;
  for (const Location& found : find_references(project.workspace, *project.analysis, project.cursor, true))
    places.push_back(place(found));
  EXPECT_THAT(places, testing::ElementsAre("/w/main.gai:0:6", "/w/user.gai:1:10"));
  EXPECT_EQ(find_references(project.workspace, *project.analysis, project.cursor, false).size(), 1);
}

TEST(LspRename, CrossesFilesAndTheirTests) {
  EXPECT_EQ(renamed("import \"a.gai\"\nconst B = $A", "Z",
                    {{"a.gai", "const A = 1\ntest \"t\" { expect A == 1 }"},
                     {"z.gai", "import \"main.gai\"\nconst C = A"}}),
            "const Z = 1\ntest \"t\" { expect Z == 1 }|import \"a.gai\"\nconst B = Z|import "
            "\"main.gai\"\nconst C = Z");
}

TEST(LspRename, FollowsEveryWayOfUsingAName) {
  EXPECT_EQ(renamed("fn f($k: int) = k\nconst A = f(k: 1)", "n"), "fn f(n: int) = n\nconst A = f(n: 1)");
  EXPECT_EQ(renamed("struct S { $a: int }\nfn f(a: int) = S { a }", "b"),
            "struct S { b: int }\nfn f(a: int) = S { b: a }");
  EXPECT_EQ(renamed("struct S { a: int }\nfn f($a: int) = S { a }", "b"),
            "struct S { a: int }\nfn f(b: int) = S { a: b }");
  EXPECT_EQ(renamed("cell C { var $a = 1 }\nfn f(a: int) { spawn C { a } }", "b"),
            "cell C { var b = 1 }\nfn f(a: int) { spawn C { b: a } }");
  EXPECT_EQ(renamed("cell C { var $a = 1; update { spawn C { a } } }", "b"),
            "cell C { var b = 1; update { spawn C { b } } }");
  EXPECT_EQ(renamed("behaviour B { var a = 1 }\ncell C: B { var $a = 2; lazy x = a }", "b"),
            "behaviour B { var b = 1 }\ncell C: B { var b = 2; lazy x = b }");
  EXPECT_EQ(renamed("cell C { action $go { }; lazy x = doing(self) == \"go\" }", "run"),
            "cell C { action run { }; lazy x = doing(self) == \"run\" }");
  EXPECT_EQ(renamed("cell C { action go($c: C) { start { print(c) }; cancel { print(c) } } }", "d"),
            "cell C { action go(d: C) { start { print(d) }; cancel { print(d) } } }");
  EXPECT_EQ(renamed("enum E { $a }\nconst X = E.a", "done"), "enum E { done }\nconst X = E.done");
}

TEST(LspRename, Refuses) {
  EXPECT_THAT(renamed("const A = $abs(1)", "b"), HasSubstr("only a name that a script declares"));
  EXPECT_THAT(renamed("const A = $linear(1)", "b"), HasSubstr("standard library"));
  EXPECT_THAT(renamed("const $A = 1", "next"), HasSubstr("reserved"));
  for (const char* name : {"", "1a", "a b", " a", "é", "a//"})
    EXPECT_THAT(renamed("const $A = 1", name), HasSubstr("is not a name"));
  EXPECT_THAT(renamed("const $A = 1", "B", {{"user.gai", "import \"main.gai\"\nconst B = 2"}}),
              HasSubstr("would break"));
  EXPECT_THAT(renamed("const A = 1\nfn f($x: int) = x + A", "A"), HasSubstr("already means something else"));
  EXPECT_THAT(renamed("fn $f(x: int) = x\nconst A = abs(1)", "abs"),
              HasSubstr("already means something else"));
  EXPECT_THAT(renamed("cell C { var $pos: point }\nlazy a = nearest(C, point(0, 0))", "p"),
              HasSubstr("would break"));
}

TEST(LspRename, RefusesWhatADataFileOrAStringWouldMiss) {
  const std::string table = "struct U { id: int, $armour = 0 }\nconst T: [U] = load_table(\"u.csv\")";
  EXPECT_THAT(renamed(table, "defence", {{"u.csv", "id,armour\n1,7\n"}}), HasSubstr("data file"));
  EXPECT_THAT(renamed(table, "defence", {{"u.csv", "id,other\n1,7\n"}}), HasSubstr("defence = 0"));
  for (const char* types : {"cell C { action $go { } }\ncell D { action go { } }",
                            "cell C { action go { } }\ncell D { action $go { } }"})
    EXPECT_THAT(renamed(types + std::string("\nfn f(c: Cell) = is_doing(c, \"go\")"), "run"),
                HasSubstr("another type"));
}

// A use that the index lacked would be left behind, and the rename would be refused.
TEST(LspRename, WorksOnEveryDeclarationOfTheAcceptanceScripts) {
  const std::string folder = test::source_dir() + "/tests/acceptance/";
  for (const std::string& file : test::find_files(folder, ".gai")) {
    Project project(test::read_file(folder + file));
    for (const Name& name : project.analysis->names()) {
      const std::string_view text = project.analysis->sources().text(name.span);
      const bool is_given = text == "pos" || text == "ground";  // by the language, and by std.walking
      if (name.span != name.declaration || name.span.file != Analysis::kRoot ||
          name.kind == check::NameKind::Local || is_given)
        continue;
      try {
        EXPECT_FALSE(rename(project.workspace, *project.analysis, name.span.begin, "fresh").empty());
      } catch (const Refusal& refusal) {
        ADD_FAILURE() << file << ": " << text << ": " << refusal.what();
      }
    }
  }
}

TEST(LspBlocks, StepsAreDescribedAndFound) {
  const std::string head = "signal s(n: int)\ncell C { action go { }; choice c { do { ";
  EXPECT_THAT(hovered(head + "$race { go() } } } }"), HasSubstr("race { a; b => { } } // "));
  EXPECT_THAT(hovered(head + "$commit } } }"), HasSubstr("commit // "));
  EXPECT_EQ(hovered(head + "together { $go() } } } }"), "action go");
  EXPECT_EQ(hovered(head + "wait on s(k); print($k) } } }"), "k: int");
  EXPECT_EQ(defined(head + "try { $go() } } } }"), "/w/main.gai:1:16");
  EXPECT_EQ(defined(head + "wait on $s } } }"), "/w/main.gai:0:7");
}

TEST(LspBlocks, NamesAreRenamedAcrossSteps) {
  const auto in_do = [](const std::string& code) {
    return "signal s(n: int)\ncell C { choice c { do { " + code + " } } }";
  };
  EXPECT_EQ(renamed(in_do("race { wait on s($k) => print(k) }"), "m"),
            in_do("race { wait on s(m) => print(m) }"));
  EXPECT_EQ(renamed(in_do("let $a = self; defer { print(a) }; wait 1s; print(a)"), "b"),
            in_do("let b = self; defer { print(b) }; wait 1s; print(b)"));
}

TEST(LspChannels, AreNamedByTheirFirstClause) {
  const auto with = [](const std::string& first, const std::string& second) {
    return "cell C { var arms = 1; choice c { channel " + first + "; do { } }; choice d { channel " + second +
           "; do { } }; choice e { channel legs; do { } }; lazy x = doing(self, channel: \"" + first +
           "\") }";
  };
  EXPECT_EQ(renamed(with("arms", "$arms"), "hands"), with("hands", "hands"));
  EXPECT_EQ(defined(with("arms", "$arms")), "/w/main.gai:0:42");
  EXPECT_EQ(hovered(with("arms", "$arms")), "channel arms");
  for (const char* taken : {"legs", "main"})
    EXPECT_THAT(renamed(with("arms", "$arms"), taken), HasSubstr("already means"));
}

TEST(LspChannels, AreRenamedInAllScriptsThatShareAClause) {
  const auto type = [](const std::string& name, const std::string& channel) {
    return "behaviour " + name + " { choice c" + name + " { channel " + channel + "; do { } } }\n";
  };
  const std::string result = renamed("import \"a.gai\"\n" + type("M", "$arms"), "hands",
                                     {{"a.gai", type("A", "arms")},
                                      {"b.gai", type("B", "arms")},
                                      {"c.gai", "import \"b.gai\"\nimport \"a.gai\"\n"},
                                      {"d.gai", "import \"b.gai\"\n" + type("D", "arms")}});
  for (const char* name : {"A", "B", "D", "M"}) EXPECT_THAT(result, HasSubstr(type(name, "hands")));
}

TEST(LspOverrides, LeadToWhatTheyReplaceAndBack) {
  const std::string guard = "behaviour G { lazy n = 1 }\n";
  EXPECT_EQ(defined(guard + "cell H: G { override lazy $n = 2 }"), "/w/main.gai:0:19");
  EXPECT_EQ(defined(guard + "cell H: G { override lazy n = super.$n }"), "/w/main.gai:0:19");
  EXPECT_EQ(defined(guard + "cell H: G { override lazy n = 2; lazy m = $n }"), "/w/main.gai:1:26");
  EXPECT_EQ(hovered(guard + "cell H: G { override lazy $n = 2 }"), "override lazy n: int");

  Project project("behaviour G { fn $f() { } }",
                  {{"mod.gai", "import \"main.gai\"\ncell H: G { override fn f() { } }"}});
  const std::set<Location> overrides = find_overrides(project.workspace, *project.analysis, project.cursor);
  ASSERT_EQ(overrides.size(), 1U);
  EXPECT_EQ(place(*overrides.begin()), "/w/mod.gai:1:24");
}

TEST(LspOverrides, AreRenamedWithTheirMember) {
  EXPECT_EQ(
      renamed("behaviour G { action a { }; choice c { do a() } }\n"
              "cell H: G { override action $a { do super.a() } }\ncell I: G { without action a; without "
              "choice c }",
              "b"),
      "behaviour G { action b { }; choice c { do b() } }\n"
      "cell H: G { override action b { do super.b() } }\ncell I: G { without action b; without choice c }");
  EXPECT_EQ(
      renamed("cell C { const $k = 1 }", "j",
              {{"mod.gai", "import \"main.gai\"\nextend cell C { override const k = 2 }\nconst K = C.k"}}),
      "cell C { const j = 1 }|import \"main.gai\"\nextend cell C { override const j = 2 }\nconst K = C.j");
}

TEST(LspModules, AndTheirNamesAreRenamedApart) {
  const Files bees{{"bees.gai", "module bees\ncell Hive { }"}};
  EXPECT_EQ(renamed("import \"bees.gai\"\nfn f(h: bees.$Hive) = all(bees.Hive)", "Skep", bees),
            "module bees\ncell Skep { }|import \"bees.gai\"\nfn f(h: bees.Skep) = all(bees.Skep)");
  EXPECT_EQ(renamed("import \"bees.gai\"\nfn f(h: $bees.Hive) = all(bees.Hive)", "apiary", bees),
            "module apiary\ncell Hive { }|import \"bees.gai\"\nfn f(h: apiary.Hive) = all(apiary.Hive)");
}

}  // namespace
}  // namespace gai::tools::lsp
