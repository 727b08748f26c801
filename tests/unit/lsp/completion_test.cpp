// Completion, mostly in text that does not parse. `$` is the cursor.
#include "tools/lsp/completion.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/unit/lsp/project.h"
#include "tools/lsp/outline.h"

namespace gai::tools::lsp {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

std::vector<std::string> offered(const std::string& text, const Files& others = {}) {
  const Project project(R"(enum Mood { calm, angry }
struct Crop { stages: int }
signal ping()
graph room { node 1 }
behaviour Mortal { var hp = 1 }
cell Foe: Mortal { var pos: point; lazy hurt = hp < 1; fn greet() { } }
)" + text,
                        others);
  std::vector<std::string> labels;
  for (const Completion& item : complete(project.workspace, project.analysis->sources(), project.cursor))
    labels.push_back(item.label);
  return labels;
}

std::vector<std::string> offered_in_update(const std::string& line) {
  return offered("cell C {\n  var foe: Foe?\n  update {\n    let foes = all(Foe)\n    " + line +
                 "\n  }\n}\n");
}

TEST(LspCompletion, WhatCanBeOverridden) {
  const std::string guard =
      "behaviour G { const k = 1; lazy n = 1; fn f() { }; action a { }; choice c { do a() } }\ncell H: G {\n "
      " lazy own = 1\n  ";
  EXPECT_THAT(offered(guard + "override $ }"), IsSupersetOf({"const", "lazy", "action", "choice"}));
  EXPECT_THAT(offered(guard + "override lazy $ }"), ElementsAre("n"));
  EXPECT_THAT(offered(guard + "without choice $ }"), ElementsAre("c"));
  EXPECT_THAT(offered(guard + "override lazy n = super.$ }"),
              testing::UnorderedElementsAre("k", "n", "f", "a"));
  EXPECT_THAT(offered(guard + "override action a { $ } }"), Contains("duration"));
  EXPECT_THAT(offered(guard + "}\nconst K = H.$"), ElementsAre("k"));
}

TEST(LspCompletion, NamesOfModules) {
  const Files bees{
      {"bees.gai", "module bees\ncell Hive { var honey = 0 }\nenum Kind { wild }\nprivate const SECRET = 1"}};
  const auto after_import = [&](const std::string& text) {
    return offered("import \"bees.gai\"\n" + text, bees);
  };
  EXPECT_THAT(after_import("lazy x = $"),
              AllOf(Contains("bees"), Not(Contains("Hive")), Not(Contains("SECRET"))));
  EXPECT_THAT(after_import("lazy x = all(bees.$"), ElementsAre("Hive", "Kind"));
  EXPECT_THAT(after_import("lazy x = bees.Kind.$"), ElementsAre("wild"));
  EXPECT_THAT(after_import("setup { spawn bees.Hive { $ } }"), ElementsAre("honey"));
  EXPECT_THAT(after_import("extend cell bees.Hive { lazy x = $ }"), Contains("honey"));

  const Files alarms{{"alarms.gai", "module alarms\nsignal rung(times: int)\nconst LOUD = 1"}};
  const auto in_do = [&](const std::string& code) {
    return offered("import \"alarms.gai\"\ncell C { choice c { do { " + code + " } } }", alarms);
  };
  EXPECT_THAT(in_do("wait on alarms.$"), ElementsAre("rung"));
  EXPECT_THAT(in_do("wait on alarms.rung($)"), IsEmpty());
  EXPECT_THAT(in_do("wait on alarms.rung(got); print($)"), Contains("got"));
}

TEST(LspCompletion, SuperOnlyInAnOverride) {
  const std::string base = "behaviour G { fn f() = 1 }\n";
  EXPECT_THAT(offered(base + "cell H: G { override fn f() = { max(1, $) } }"), Contains("super"));
  EXPECT_THAT(offered(base + "cell H: G { fn g() = { max(1, $) } }"), testing::Not(Contains("super")));
}

TEST(LspCompletion, MembersOfACell) {
  for (const char* line :
       {"foe?.$", "foe!.h$", "foes[0].in$", "next foe!.$", "next self.foe!.$ +=", "if foes.first()!.$",
        "if let f = foe { f.$ }", "print(foes.map(f => f.$))", "print(1 + foes[0].$", "(foe ?? foes[0]).$",
        "for f in foes.filter(f => f.$)", "send ping() to foes.min_by(f => f.$)", "foes\n.first()!\n.$"}) {
    EXPECT_THAT(offered_in_update(line), ElementsAre("hp", "pos", "hurt", "greet")) << line;
  }
}

TEST(LspCompletion, FormerNamesAndRemovals) {
  for (const char* text : {"cell C $ { }", "cell C was B $ { }", "enum E { a $ }", "struct S { a $: int }",
                           "spawn Foe f $ { }", "cell C { choice c $ { } }", "global g $ = 1"})
    EXPECT_THAT(offered(text), Contains("was")) << text;
  EXPECT_THAT(offered("cell C { $ }"), Contains("removed"));
  EXPECT_THAT(offered("removed $"), IsEmpty());
  EXPECT_THAT(offered("spawn Foe f was g { $ }"), Contains("pos"));
}

TEST(LspCompletion, MembersOfOtherThings) {
  EXPECT_THAT(offered_in_update("let m = Mood.$"), ElementsAre("calm", "angry"));
  EXPECT_THAT(offered_in_update("match Mood.calm { Mood.$ }"), ElementsAre("calm", "angry"));
  EXPECT_THAT(offered_in_update("foe!.pos.$"), ElementsAre("x", "y"));
  EXPECT_THAT(offered_in_update("Crop { stages: 1 }.$"), ElementsAre("stages"));
  EXPECT_THAT(offered_in_update("room.$"), Contains("next_step"));
  EXPECT_THAT(offered_in_update("foes.$"), AllOf(Contains("filter"), Not(Contains("has"))));
  EXPECT_THAT(offered_in_update("[#a].$"), Contains("has"));
  EXPECT_THAT(offered_in_update("[1: 2].$"), Contains("keys"));
  EXPECT_THAT(offered("cell C {\n  var foe: Foe\n  update {\n    foe.$"), Contains("hurt"));
}

TEST(LspCompletion, NamesInScope) {
  const std::vector<std::string> labels = offered_in_update("{ let gone = 1 }\n$\nlet later = 1");
  EXPECT_THAT(labels,
              IsSupersetOf({"foes", "foe", "room", "Mood", "linear", "distance", "dt", "next", "self"}));
  EXPECT_EQ(labels.front(), "foes");
  for (const char* absent : {"gone", "later", "hurt", "goal"}) EXPECT_THAT(labels, Not(Contains(absent)));
  EXPECT_THAT(offered("fn f(amount: int) {\n  let x = am$"), Contains("amount"));
  EXPECT_THAT(offered("cell C { choice c { for foe in all(Foe)\n when $ } }"), Contains("foe"));
}

TEST(LspCompletion, WhatThePlaceTakes) {
  EXPECT_THAT(offered("$"), IsSupersetOf({"cell", "import", "test"}));
  EXPECT_THAT(offered("cell C {\n  go$\n}"), IsSupersetOf({"goal", "var", "update"}));
  EXPECT_THAT(offered("cell C { goal g { $ } }"), AllOf(Contains("wants"), Not(Contains("effects"))));
  EXPECT_THAT(offered("cell C { action go { }; choice c { do $ } }"), ElementsAre("go"));
  EXPECT_THAT(offered("cell C: $"), ElementsAre("Mortal"));
  EXPECT_THAT(offered("cell C { on $ }"), ElementsAre("ping"));
  EXPECT_THAT(offered("cell C { var a: [int: $] }"),
              AllOf(IsSupersetOf({"percent", "Foe", "Crop"}), Not(Contains("room"))));
  EXPECT_THAT(offered("cell C { var a: int tracks $ }"), ElementsAre("room"));
  EXPECT_THAT(offered("spawn Foe f { hp: 1, $ }"), ElementsAre("hp", "pos"));
  EXPECT_THAT(offered("graph g = $"), IsSupersetOf({"grid", "load_map", "room"}));
  EXPECT_THAT(offered("graph g = room.invert().$"), AllOf(Contains("without_node"), Not(Contains("path"))));
  EXPECT_THAT(offered("import std.$"), Contains("opinion"));
  EXPECT_THAT(offered_in_update("send ping() $"), Contains("to"));
}

TEST(LspCompletion, StepsInADoBlock) {
  const auto in_do = [](const std::string& code) {
    return offered("cell C { var n = 1; action go { }; choice c { channel arms; do { " + code + " } } }");
  };
  for (const char* code :
       {"$", "go(); $", "if n > 0 { $ }", "race { go(); $ }", "race { go() => $ }", "try { } else { $ }"})
    EXPECT_THAT(in_do(code), IsSupersetOf({"go", "wait", "race", "together", "try", "defer", "commit", "n"}))
        << code;
  for (const char* code : {"let a = $", "defer { $ }", "print($)"})
    EXPECT_THAT(in_do(code), AllOf(Contains("n"), Not(Contains("go")), Not(Contains("race")))) << code;
  EXPECT_THAT(offered_in_update("$"), Not(Contains("wait")));
  EXPECT_THAT(in_do("wait $"), IsSupersetOf({"until", "on", "n"}));
  EXPECT_THAT(in_do("wait on $"), ElementsAre("ping"));
  EXPECT_THAT(offered("signal s(x: int)\ncell C { choice c { do { wait on s(got); print($) } } }"),
              Contains("got"));
  EXPECT_THAT(offered("cell W { action go { } }\ncell C { offer o(w: W) { do { w.$ } } }"), Contains("go"));
  EXPECT_THAT(offered("cell C { choice c { channel arms; do { } }; choice d { channel $ } }"),
              ElementsAre("main", "arms"));
}

TEST(LspCompletion, NothingWhereNoKnownNameFits) {
  for (const char* line : {"// foe.$", "print(\"a.$\")", "let $", "print(1.5$)", "print(#a.$)"}) {
    EXPECT_THAT(offered_in_update(line), IsEmpty()) << line;
  }
}

TEST(LspTyping, EveryFeatureAnswersAsAScriptIsTyped) {
  const std::string text = test::read_file(test::source_dir() + "/tests/acceptance/soldiers.gai");
  size_t offers = 0;
  for (size_t typed = 0; typed < text.find("\ntest"); typed += 13) {
    const Project project(text.substr(0, typed) + "$");
    offers += complete(project.workspace, project.analysis->sources(), project.cursor).size();
    if (const auto found = hover(*project.analysis, project.cursor)) {
      EXPECT_NE(found->description.signature, "");
    }
    for (const Symbol& symbol : outline(*project.analysis))
      EXPECT_LE(symbol.name_range.end, symbol.range.end);
  }
  EXPECT_GT(offers, 0);
}

bool reports(const std::string& text, std::string_view diagnostic) {
  const Project project(text);
  return std::ranges::count(project.analysis->diagnostics().all(), diagnostic, &source::Diagnostic::name) > 0;
}

TEST(LspVocabulary, HoldsOnlyWhatTheCheckerKnows) {
  const auto check_family = [](Family family, const std::string& before, const std::string& after) {
    const auto is_unknown = [&](std::string_view name) {
      const std::string text =
          "graph g { }\ncell C { work w { when { " + before + std::string(name) + after + " } } }";
      return reports(text, "UnknownName") || reports(text, "UnknownMember");
    };
    EXPECT_TRUE(is_unknown("unheard_of"));
    for (const Term& term : built_in_terms(family)) EXPECT_FALSE(is_unknown(term.name())) << term.name();
  };
  check_family(Family::Value, "let a = ", "");
  check_family(Family::Function, "", "()");
  check_family(Family::Type, "let a: [", "] = []");
  check_family(Family::ListMethod, "[1].", "()");
  check_family(Family::TagsMethod, "[#a].", "()");
  check_family(Family::MapMethod, "[1: 2].", "()");
  check_family(Family::GraphMethod, "g.", "()");
}

TEST(LspVocabulary, HoldsExactlyTheClausesThatEachOwnerTakes) {
  const std::vector<std::string> owners = {"action", "offer", "goal", "choice", "work"};
  std::map<std::string_view, std::string> examples;
  for (const std::string& owner : owners) {
    for (const Term& term : clauses_for(owner)) examples[term.name()] = term.signature;
  }
  for (const std::string& owner : owners) {
    for (const std::string_view clause : syntax::leading_words(syntax::Scope::Clauses)) {
      const bool is_offered = std::ranges::count(clauses_for(owner), clause, &Term::name) > 0;
      EXPECT_NE(is_offered,
                reports("cell C { " + owner + " a { " + examples.at(clause) + " } }", "MisplacedClause"))
          << clause << " in " << owner;
    }
  }
}

}  // namespace
}  // namespace gai::tools::lsp
