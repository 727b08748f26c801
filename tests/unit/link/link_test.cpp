#include <cstdint>
#include <string>
#include <thread>
#include <vector>

#include <gtest/gtest.h>
#include <llvm-c/Core.h>

#include "compiler/link/emit.h"
#include "compiler/link/error.h"
#include "compiler/link/jit.h"
#include "compiler/link/optimise.h"
#include "tests/unit/link/parsed_module.h"

namespace gai::link {
namespace {

// Each module here exports `entry`, which points at its function `f`.
std::string with_entry(const std::string& functions) { return "@entry = constant ptr @f\n" + functions; }

template <typename Signature>
Signature* entry_of(const LoadedModule& module) {
  return *static_cast<Signature* const*>(module.symbol());
}

LoadedModule load(const std::string& functions, Tier tier) {
  return LoadedModule(jit(ParsedModule(with_entry(functions)).get(), "entry", tier));
}

std::string adder(int amount) {
  return "define i32 @f(i32 %x) { %y = add i32 %x, " + std::to_string(amount) + "\n ret i32 %y }";
}

constexpr const char* kDoubleAll = R"(
  define void @f(ptr %xs) {
    %x = load <8 x float>, ptr %xs
    %y = fadd <8 x float> %x, %x
    store <8 x float> %y, ptr %xs
    ret void
  })";

template <typename Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

class Jit : public testing::TestWithParam<Tier> {};
INSTANTIATE_TEST_SUITE_P(BothTiers, Jit, testing::Values(Tier::Unoptimised, Tier::Optimised));

TEST_P(Jit, KeepsModulesWithTheSameNamesApart) {
  LoadedModule first = load(adder(1), GetParam());
  const LoadedModule second = load(adder(2), GetParam());
  EXPECT_EQ(entry_of<int(int)>(first)(40), 41);
  first = load(adder(3), GetParam());
  EXPECT_EQ(entry_of<int(int)>(first)(40), 43);
  EXPECT_EQ(entry_of<int(int)>(second)(40), 42);
}

TEST_P(Jit, ProvidesWhatTheBackEndCalls) {
  const LoadedModule module = load(R"(
    declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
    define float @f(ptr %to, ptr %from, i64 %size, float %x) {
      call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %size, i1 false)
      %rest = frem float %x, 3.0
      ret float %rest
    })",
                                   GetParam());
  std::string text = "abcdef";
  EXPECT_EQ(entry_of<float(char*, char*, std::int64_t, float)>(module)(&text[1], text.data(), 4, 7.5F), 1.5F);
  EXPECT_EQ(text, "aabcdf");
}

TEST_P(Jit, HidesTheSymbolsOfTheProcess) {
  const std::string error = error_of([] {
    load("declare i32 @getpid()\n define i32 @f() { %id = call i32 @getpid()\n ret i32 %id }", GetParam());
  });
  EXPECT_TRUE(error.starts_with("cannot load the compiled code")) << error;
  EXPECT_NE(error.find("getpid"), std::string::npos) << error;
}

TEST_P(Jit, RefusesInvalidCode) {
  const std::string error =
      error_of([] { load("define i32 @f() { %x = add i32 %x, 1\n ret i32 %x }", GetParam()); });
  EXPECT_TRUE(error.starts_with("internal error: the compiler generated invalid code")) << error;
}

TEST_P(Jit, SurvivesAnErrorInTheBackEnd) {
  const std::string error = error_of([] {
    load(R"(declare void @g() "dontcall-error"="not here"
            define void @f() { call void @g()
                               ret void })",
         GetParam());
  });
  EXPECT_TRUE(error.starts_with("cannot make code for")) << error;
  EXPECT_NE(error.find("not here"), std::string::npos) << error;
}

TEST_P(Jit, LoadsAndFreesOnManyThreadsAtOnce) {
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([thread, tier = GetParam()] {
      for (int i = 0; i < 5; ++i) EXPECT_EQ(entry_of<int(int)>(load(adder(thread), tier))(i), thread + i);
    });
  }
}

TEST(Library, RefusesWhatIsNoObject) { EXPECT_THROW(Library({{"some text"}, "entry"}), Error); }

TEST(Optimise, NeedsTheExportedVariable) {
  EXPECT_THROW(optimise(ParsedModule(adder(1)).get(), Target::host(Tier::Optimised), "entry"), Error);
}

TEST(Optimise, LeavesOnlyTheExportedVariableVisible) {
  const ParsedModule module(with_entry(adder(1)) + "\n@unused = global i32 0");
  optimise(module.get(), Target::host(Tier::Unoptimised), "entry");
  const std::string text = emit_ir(module.get());
  EXPECT_NE(text.find("@entry = dso_local constant ptr @f"), std::string::npos) << text;
  EXPECT_NE(text.find("define internal i32 @f"), std::string::npos) << text;
  EXPECT_EQ(text.find("@unused"), std::string::npos) << text;
}

std::string assembly_for(const Target& target) {
  const ParsedModule module(with_entry(kDoubleAll));
  optimise(module.get(), target, "entry");
  return emit_assembly(module.get(), target);
}

TEST(Optimise, UsesTheVectorsOfTheChosenCpu) {
  const auto uses = [](const char* triple, const char* cpu, Tier tier, const char* text) {
    return assembly_for(Target::named(triple, cpu, tier)).find(text) != std::string::npos;
  };
  EXPECT_TRUE(uses("x86_64-linux-gnu", "haswell", Tier::Optimised, "%ymm"));
  EXPECT_TRUE(uses("x86_64-linux-gnu", "", Tier::Optimised, "addps"));
  EXPECT_TRUE(uses("aarch64-linux-gnu", "", Tier::Optimised, ".4s"));
  EXPECT_FALSE(uses("x86_64-linux-gnu", "", Tier::Optimised, "%ymm"));
}

std::string object_for(const char* triple) {
  const Target target = Target::named(triple, "", Tier::Optimised);
  const ParsedModule module(with_entry(kDoubleAll));
  optimise(module.get(), target, "entry");
  return emit_object(module.get(), target);
}

TEST(Emit, WritesEachSystemsObjectFormat) {
  EXPECT_TRUE(object_for("x86_64-linux-gnu").starts_with("\177ELF"));
  EXPECT_TRUE(object_for("aarch64-linux-android24").starts_with("\177ELF"));
  EXPECT_TRUE(object_for("arm64-apple-macos13.0").starts_with("\xCF\xFA\xED\xFE"));
  const std::string windows = object_for("x86_64-windows-msvc");
  EXPECT_TRUE(windows.starts_with("\x64\x86"));
  EXPECT_NE(windows.find("/EXPORT:entry,DATA"), std::string::npos);
}

TEST(Target, NamesWhatItDoesNotKnow) {
  const auto says = [](const char* triple, const char* cpu, const char* start) {
    const std::string error = error_of([&] { Target::named(triple, cpu, Tier::Optimised); });
    EXPECT_TRUE(error.starts_with(start)) << error;
  };
  says("banana", "", "'banana' is not a target");
  says("i686-linux-gnu", "", "unknown architecture 'i686'; the choices are x86_64, aarch64");
  says("x86_64-unknown-plan9", "", "unknown system");
  says("x86_64-linux-gnux32", "", "unknown environment");
  says("x86_64-linux-gnu", "apple-m1", "unknown CPU 'apple-m1'; the choices are x86-64-v2,");
}

}  // namespace
}  // namespace gai::link
