// `gai graph`, and whether Graphviz takes what it writes.
#include <gmock/gmock.h>

#include "tests/support/process.h"
#include "tests/support/temp_folder.h"

namespace gai::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kScript = R"(
const FEW = 3
global danger = 0
lazy calm = danger == 0
behaviour Armed {
  var ammo = 0
  fn spare(n: int) -> int = if n > 0 { spare(n - 1) } else { ammo }
  lazy loaded = spare(1) > FEW
}
cell Gunner: Armed {
  var name = ""
  fact hit
  result alarm = !calm && !loaded
  goal win { wants hit }
  action buy { when name != "<a&\"\\N>"; effects ammo += 3 }
  action fire { requires loaded; predicts hit = true }
  choice drill { do buy(), fire() }
  work chores { }
  var pos: point
}
cell Plot {
  var pos: point
  lazy east = pos.x > 0
  offer weed(worker: Armed) { tag #farm }
}
)";

ProcessResult draw(std::vector<std::string> options, std::string_view script = kScript) {
  const TempFolder folder;
  options.insert(options.begin(), {"graph", folder.write("a.gai", script)});
  return run_gai(options);
}

TEST(GraphCommand, LazyValsDependOnWhatTheyAndTheirFunctionsRead) {
  const std::string dot = draw({"--lazy"}).output;
  for (const char* edge :
       {R"("Armed.ammo" -> "Armed.loaded")", R"("Armed.loaded" -> "Gunner.alarm")", R"("danger" -> "calm")",
        R"("calm" -> "Gunner.alarm")", R"("Plot.pos" -> "Plot.east")"}) {
    EXPECT_THAT(dot, HasSubstr(edge));
  }
  EXPECT_THAT(dot, AllOf(Not(HasSubstr("FEW")), Not(HasSubstr("goal"))));
  EXPECT_THAT(draw({"--lazy", "--cell", "Gunner"}).output,
              AllOf(HasSubstr("danger"), Not(HasSubstr("east"))));
}

TEST(GraphCommand, ABrainLeadsFromActionsThroughStateToGoals) {
  const std::string dot = draw({"--brain"}).output;
  for (const char* edge :
       {R"(action buy" -> "Gunner: Armed.ammo")", R"(Armed.ammo" -> "Gunner: Armed.loaded")",
        R"(Armed.loaded" -> "Gunner: action fire")", R"(action fire" -> "Gunner: Gunner.hit" [style=dashed)",
        R"(Gunner.hit" -> "Gunner: goal win")",
        R"(drill" -> "Gunner: action fire" [style=bold, label=<do 2>)",
        R"(chores" -> "Gunner: action Plot.weed")"}) {
    EXPECT_THAT(dot, HasSubstr(edge));
  }
  EXPECT_THAT(dot, Not(HasSubstr("alarm")));
}

TEST(GraphCommand, WaitsAndForksAreNodes) {
  const std::string dot = draw({"--brain"}, R"(cell C {
    action go { }
    action flee { }
    choice c { do { while true { wait 2s }; race { go(); wait until false => flee() } } }
  })")
                              .output;
  for (const char* part : {R"("C: step 1" [label=<wait 2s>)", R"("C: step 2" [label=<race>)",
                           R"(choice c" -> "C: step 1" [style=bold, label=<do 1, in a loop>)",
                           R"(step 2" -> "C: action go" [style=bold, label=<branch 1: do>)",
                           R"(step 2" -> "C: action flee" [style=bold, label=<if branch 2 wins: do>)"}) {
    EXPECT_THAT(dot, HasSubstr(part));
  }
}

TEST(GraphCommand, GraphvizDrawsItWithTheTextIntact) {
  const ProcessResult picture = run_process({"dot", "-Tsvg"}, {.input = draw({}).output});
  EXPECT_EQ(picture.exit_code, 0) << picture.errors;
  EXPECT_THAT(picture.output, AllOf(HasSubstr("alarm"), HasSubstr(R"(&lt;a&amp;\&quot;\\N&gt;)")));
}

TEST(GraphCommand, ReportsMistakes) {
  EXPECT_THAT(draw({"--cell", "Guner"}).errors, HasSubstr("did you mean `Gunner`?"));
  const ProcessResult broken = draw({}, "lazy a = b");
  EXPECT_EQ(broken.exit_code, 1);
  EXPECT_EQ(broken.output, "");
  EXPECT_THAT(broken.errors, HasSubstr("a.gai:1:10"));
}

}  // namespace
}  // namespace gai::test
