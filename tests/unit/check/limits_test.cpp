// Both sides of each limit, and input that would take a careless checker for ever.
#include "compiler/check/limits.h"

#include <functional>

#include <gtest/gtest.h>

#include "tests/support/patterns.h"
#include "tests/unit/check/checked.h"

namespace gai::check {
namespace {

using test::repeated;

void expect_limit(size_t limit, const std::string& problem,
                  const std::function<std::string(size_t)>& script) {
  EXPECT_EQ(problems_of(script(limit)), "") << problem;
  EXPECT_EQ(problems_of(script(limit + 1)), problem);
}

TEST(Limits, OnTypes) {
  expect_limit(kMaxTypeParts, "TypeTooDeep", [](size_t n) {
    return "global g: " + repeated(n - 1, "[") + "int" + repeated(n - 1, "]") + " = []";
  });
  expect_limit(kMaxStructScalars, "StructTooLarge",
               [](size_t n) { return "struct S { p: point, " + repeated(n - 2, "f@: int, ") + "}"; });
  expect_limit(kMaxStructDepth, "StructTooLarge",
               [](size_t n) { return "struct S0 { x: int }\n" + repeated(n - 1, "struct S$ { s: S@ }\n"); });
}

TEST(Limits, OnCounts) {
  expect_limit(kMaxParameters, "TooMany",
               [](size_t n) { return "fn f(" + repeated(n, "p@: int, ") + ") { }"; });
  expect_limit(kMaxBehaviours, "TooMany",
               [](size_t n) { return "behaviour B0 { }\n" + repeated(n, "behaviour B$: B@ { }\n"); });
  expect_limit(kMaxMatchPatterns, "TooMany",
               [](size_t n) { return "const A = match 1 {\n" + repeated(n - 1, "@ => 0\n") + "_ => 0 }"; });
  expect_limit(kMaxNodes, "TooMany", [](size_t n) { return "graph g = grid(1, " + std::to_string(n) + ")"; });
}

TEST(Limits, OnDefaults) {
  expect_limit(kMaxDefaultSize, "DefaultTooLarge",
               [](size_t n) { return "struct S { list: [int] = [" + repeated(n - 1, "1, ") + "] }"; });
}

TEST(Limits, OnImports) {
  const auto chain = [](size_t length) {
    Input input{"import \"0\""};
    for (size_t i = 0; i < length; ++i)
      input.files[std::to_string(i)] = i + 1 < length ? "import \"" + std::to_string(i + 1) + "\"" : "";
    return Checked(input).problems();
  };
  EXPECT_EQ(chain(kMaxImportDepth), "");
  EXPECT_EQ(chain(kMaxImportDepth + 1), "TooManyImports");
}

TEST(Limits, OnTheNumberAndSizeOfImports) {
  const auto importing = [](size_t count, const std::string& text) {
    Input input{repeated(count, "import \"@\"\n")};
    for (size_t i = 0; i < count; ++i) input.files[std::to_string(i)] = text;
    return Checked(input).problems();
  };
  EXPECT_EQ(importing(kMaxImportedFiles, ""), "");
  EXPECT_EQ(importing(kMaxImportedFiles + 1, ""), "TooManyImports");
  const std::string quarter = "//" + std::string((kMaxImportedBytes / 4) - 2, 'x');
  EXPECT_EQ(importing(4, quarter), "");
  EXPECT_EQ(importing(4, quarter + "x"), "TooMany");
}

TEST(Limits, OnTheSizeOfAllMaps) {
  const auto loading = [](size_t bytes) {
    std::string map = "height 1\nwidth 1\nmap\n.";
    map.resize(bytes, ' ');
    return Checked(Input{repeated(8, "graph g@ = load_map(\"m\")\n"), {{"m", map}}}).problems();
  };
  EXPECT_EQ(loading(kMaxLoadedBytes / 8), "");
  EXPECT_EQ(loading((kMaxLoadedBytes / 8) + 1), "CannotRead");
}

TEST(Limits, OnChainsOfInference) {
  const auto chain = [](size_t n) {
    return repeated(n, "lazy a@ = a$\n") + "lazy a" + std::to_string(n) + " = 1";
  };
  // A link is a declaration and one expression.
  expect_limit(kMaxInferenceDepth / 2, "InferenceTooDeep", chain);
}

TEST(Limits, DoublingDoesNotExplode) {
  EXPECT_EQ(
      problems_of("const C0 = 1\n" + repeated(200, "const C$ = C@ + C@ - C@\n") + "graph g = grid(C200, 1)"),
      "");
  EXPECT_EQ(
      problems_of("behaviour B0 { var x = 1 }\n" +
                  repeated(80, "behaviour L@: B@ { }\nbehaviour R@: B@ { }\nbehaviour B$: L@, R@ { }\n")),
      "");
  EXPECT_EQ(problems_of("fn f0() { print(1) }\n" + repeated(200, "fn f$() { f@(); f@() }\n") +
                        "lazy a = { f200(); 1 }"),
            "NotPure");
}

TEST(Limits, ConstantsThatCannotBeWorkedOutAreErrors) {
  EXPECT_EQ(problems_of("cell A { seed 1 / 0 }"), "NotFoldable");
  EXPECT_EQ(problems_of("graph g = grid(-2147483648 / -1, 1)"), "OutOfRange");
  EXPECT_EQ(problems_of("const A: int = B; const B: int = A; graph g = grid(A, 1)"), "ValueCycle");
}

TEST(Limits, AGraphTakesAnyConstant) {
  EXPECT_EQ(problems_of("fn side() = 4; graph g = grid(side(), [2][0]).without_node(7)"), "");
  EXPECT_EQ(problems_of("fn door() = 4; graph g { node door(); node 1; edge 4 -- 1 }"), "");
  EXPECT_EQ(problems_of("graph g = grid(iteration, 1)"), "NotConstant");
}

}  // namespace
}  // namespace gai::check
