// What code generation promises beyond results: stable ids, the target's layouts, and constants that are
// data.
#include <algorithm>
#include <cstddef>

#include <gmock/gmock.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include "compiler/ir/print.h"
#include "runtime/abi/planning.h"
#include "runtime/abi/services.h"
#include "runtime/abi/snippet.h"
#include "tests/unit/codegen/compiled.h"

namespace gai::codegen {
namespace {

constexpr const char* kGuard = R"(
  signal alarm(why: string)
  cell Guard {
    var pos: point
    var posts: [int]
    var n = 1
    lazy ratio = 100 / n
    update {
      next pos += arrow(sin(time - time), cos(1.0 * ratio)) * dt
      if posts[n] > ratio { emit alarm("zebra") }
    }
    action greet(other: Guard) { finish { print("hello", other.ratio) } }
    choice chat {
      for other in within(Guard, pos, 5)
      consider distance(pos, other.pos) from 5 to 0
      do greet(other)
    }
  }
)";

// The constant array that a field of the module's table points to.
template <typename Element>
std::vector<LLVMValueRef> scalars_of(const Unit& unit, abi::Array<Element> abi::Module::* field,
                                     DataModel model = {}) {
  LLVMValueRef table = LLVMGetInitializer(LLVMGetNamedGlobal(unit.module(), "table"));
  LLVMTargetDataRef layout =
      LLVMCreateTargetData(model.pointer_size == 4 ? "e-p:32:32-i64:64" : "e-p:64:64-i64:64");
  const unsigned index = LLVMElementAtOffset(layout, LLVMTypeOf(table), offset_of(model, field));
  LLVMDisposeTargetData(layout);
  LLVMValueRef array = LLVMGetInitializer(LLVMGetAggregateElement(table, index));
  std::vector<LLVMValueRef> scalars(LLVMCountStructElementTypes(LLVMTypeOf(array)));
  for (unsigned i = 0; i < scalars.size(); ++i) scalars[i] = LLVMGetAggregateElement(array, i);
  return scalars;
}

std::vector<std::string> literals_of(const Unit& unit, DataModel model = {}) {
  std::vector<std::string> texts;
  for (LLVMValueRef text : scalars_of(unit, &abi::Module::literals, model)) {
    size_t length = 0;
    if (LLVMIsAGlobalVariable(text) != nullptr)
      texts.emplace_back(LLVMGetAsString(LLVMGetInitializer(text), &length));
  }
  return texts;
}

// Where each begins.
std::vector<uint64_t> sites_of(const Unit& unit) {
  constexpr size_t kFieldsOfSite = 5;
  constexpr size_t kBegin = 3;
  const std::vector<LLVMValueRef> fields = scalars_of(unit, &abi::Module::sites);
  std::vector<uint64_t> begins;
  for (size_t i = kBegin; i < fields.size(); i += kFieldsOfSite)
    begins.push_back(LLVMConstIntGetZExtValue(fields[i]));
  return begins;
}

size_t count_instructions(const Unit& unit) {
  size_t count = 0;
  for (auto* function = LLVMGetFirstFunction(unit.module()); function != nullptr;
       function = LLVMGetNextFunction(function)) {
    for (auto* block = LLVMGetFirstBasicBlock(function); block != nullptr;
         block = LLVMGetNextBasicBlock(block)) {
      for (auto* step = LLVMGetFirstInstruction(block); step != nullptr; step = LLVMGetNextInstruction(step))
        ++count;
    }
  }
  return count;
}

TEST(Ids, SitesAndLiteralsAreInOrderAndTheSameOnBothTiers) {
  const Compiled with_lanes(kGuard, {.uses_lanes = true});
  ASSERT_EQ(with_lanes.function("lanes.Guard").mode, ir::Mode::Lanes);
  const Unit optimised = with_lanes.generate();
  const Unit unoptimised = Compiled(kGuard).generate();
  EXPECT_THAT(literals_of(optimised), testing::ElementsAre("chat", "greet", "hello", "main", "zebra"));
  EXPECT_EQ(literals_of(unoptimised), literals_of(optimised));
  EXPECT_TRUE(std::ranges::is_sorted(sites_of(optimised)));
  EXPECT_EQ(sites_of(unoptimised), sites_of(optimised));
}

TEST(Ids, AFunctionKeepsItsNameAndTextWhenOthersAreAddedBeforeIt) {
  Compiled alone(kGuard);
  Compiled with_more(
      std::string("fn f(x: int) -> int = x\ncell Cat { var n = 0; update { next n = f(n) } }") + kGuard);
  ASSERT_GT(alone.code().module.functions.size(), 5U);
  for (const ir::Function& function : alone.code().module.functions)
    EXPECT_EQ(ir::print(with_more.code().module, with_more.function(function.name)),
              ir::print(alone.code().module, function));
}

template <typename... Structs>
void expect_sizes_of_this_process() {
  const std::vector<size_t> sizes{sizeof(Structs)...};
  EXPECT_EQ((std::vector<size_t>{size_of<Structs>({sizeof(void*)})...}), sizes);
}

TEST(Layouts, AreThoseOfTheCompilerForThisProcess) {
  expect_sizes_of_this_process<abi::Module, abi::Context, abi::View, abi::SnippetServices, abi::GraphStep,
                               abi::Action, abi::Option, abi::Domain, abi::Neighbours>();
  EXPECT_EQ(offset_of({sizeof(void*)}, &abi::GraphStep::open), offsetof(abi::GraphStep, open));
  EXPECT_EQ(offset_of({sizeof(void*)}, &abi::Context::frame), offsetof(abi::Context, frame));
}

TEST(Layouts, FollowATargetWithNarrowPointers) {
  constexpr DataModel kNarrow{4};
  EXPECT_EQ(size_of<abi::List>(kNarrow), 12U);
  EXPECT_EQ(offset_of(kNarrow, &abi::Array<int>::size), 8U);
  EXPECT_EQ(offset_of(kNarrow, &abi::Neighbours::count), 16U);
  EXPECT_EQ(offset_of(kNarrow, &abi::GraphStep::open), 32U);

  Compiled compiled(kGuard, {.uses_lanes = true}, kNarrow);
  const std::vector<lower::Column>& columns = compiled.code().plan.cell_types.front().columns;
  EXPECT_EQ(std::ranges::find(columns, "posts", &lower::Column::name)->size, 12U);
  const Unit unit = compiled.generate();
  EXPECT_FALSE(LLVMVerifyModule(unit.module(), LLVMPrintMessageAction, nullptr));
  EXPECT_THAT(literals_of(unit, kNarrow), testing::ElementsAre("chat", "greet", "hello", "main", "zebra"));
}

std::string script_with_tables(int rows) {
  std::string list;
  std::string map;
  for (int i = 0; i < rows; ++i) {
    const std::string number = std::to_string(i);
    list +=
        "Row { name: \"r" + number + "\", tags: [#a, #t" + number + "], rate: -" + number + " * HALF },\n";
    map += "#k" + number + ": [" + number + "],\n";
  }
  return "struct Row { name: string, tags: [tag], rate: float, cap: int? = 3 }\nconst HALF = 0.5\n"
         "const ROWS = [\n" +
         list + "]\nconst BY_KEY = [\n" + map + "]\n";
}

TEST(ConstantData, TakesNoMoreCodeForMoreRows) {
  EXPECT_EQ(count_instructions(Compiled(script_with_tables(200)).generate()),
            count_instructions(Compiled(script_with_tables(20)).generate()));
}

}  // namespace
}  // namespace gai::codegen
