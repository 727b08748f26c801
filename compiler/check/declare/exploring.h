// What only tests and `gai explore` run: `always` rules, `explore` blocks, and the mishaps of extern actions.
// All become ordinary code, so later stages and the runtime know nothing of them.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

inline constexpr std::string_view kExploreModule = "std.explore";

// The hidden functions that hold a program's rules and `explore` blocks.
struct Exploring {
  std::vector<FunctionId> rules;
  std::vector<FunctionId> players;
};

Exploring declare_exploring(Context& cx, const std::vector<const ast::Decl*>& declarations);
// Once all tasks have run, makes `run_explore` call the `explore` blocks.
void connect_explore_blocks(Context& cx, const Exploring& exploring);
// Then also checks the names that `fail_action` and `delay_action` are given as literals.
void check_mishap_names(Context& cx);
// For a program without errors. Makes each `step` check the rules, and extern actions heed their mishaps.
void instrument_for_tests(Context& cx, const Exploring& exploring);

}  // namespace gai::check
