// The passes over the IR, by the file that has each. pipeline.cpp puts them in order.
//
// No pass changes what a script computes or which faults it meets, and all give the same step counts on every
// tier.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "compiler/ir/rewrite.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/tree.h"

namespace gai::lower {

// ---- Passes over definitions. They run before specialisation, once for all the types that share a
// behaviour, since the storage plan and the planner's domains depend on what they leave. They use what LLVM
// cannot know: that code is pure, and that the world stands still while it runs.

// fuse.cpp: moves a chain that has a name but one use to that use, where it needs no list.
void fuse_chains(check::Program& program, const Layouts& layouts);
// hoist.cpp: turns what is the same for all cells into top-level lazy vals.
void hoist_uniform_code(check::Program& program, const Layouts& layouts);

// ---- Passes over one function. Each takes code and returns its replacement.

struct PassContext {
  Lowering& lowering;
  const ir::Function& function;
  ir::Mode mode;  // the function's, but Lanes for the vectorised loop of a scoring function
  const ImaginedState* imagined;
};

// imagine.cpp: reads of what a plan can change ask the planner.
const check::Expr* imagine_reads(const PassContext& context, const check::Expr* code);
// expect.cpp: marks the values that a failing `expect` shows.
const check::Expr* mark_shown_values(const PassContext& context, const check::Expr* code);
// data.cpp: long literals become data.
const check::Expr* lay_out_data(const PassContext& context, const check::Expr* code);
// prune.cpp: drops what control never reaches.
const check::Expr* prune(const PassContext& context, const check::Expr* code);
// lists.cpp: where a list may be read or extended in place, and which chains run as one loop.
const check::Expr* plan_copies(const PassContext& context, const check::Expr* code);
const check::Expr* stream_lists(const PassContext& context, const check::Expr* code);
// lazy_reads.cpp: cheap conditions lose their branch, and lazy vals that are read again stay in registers.
const check::Expr* merge_conditions(const PassContext& context, const check::Expr* code);
const check::Expr* cache_lazy_reads(const PassContext& context, const check::Expr* code);
// inline.cpp: writes out the defaults of a `spawn`, and the calls that a kernel or lanes need to see into.
const check::Expr* inline_calls(const PassContext& context, const check::Expr* code);
// writes.cpp: finds the running cell's own writes, and gathers a kernel's in locals.
const check::Expr* gather_writes(const PassContext& context, const check::Expr* code);
// lanes.cpp: gives code the form in which it runs for several cells at once.
const check::Expr* vectorise_scoring(const PassContext& context, const check::Expr* code);
struct LaneKernel {
  const check::Expr* body = nullptr;
  std::map<check::MemberId, const check::Expr*> lazies{};  // the bodies that LaneLazy nodes run
  bool needs_nearby_cells = false;  // it has a `within`, which only cells that are near each other can share
};
// None if too few rows would get through, or if it does not pay.
std::optional<LaneKernel> vectorise_kernel(const PassContext& context, const check::Expr* code);
// For a scoring function whose lanes are nearby cells. Null unless all of it has a form in lanes.
const check::Expr* vectorise_scoring_ahead(const PassContext& context, const check::Expr* code);
// resolve.cpp: each call, and each read of a lazy val or a small const, gets the code that it runs.
const check::Expr* resolve_calls(const PassContext& context, const check::Expr* code);

// ---- pipeline.cpp

void run_early_passes(Lowering& lowering, ir::Function& function, const ImaginedState* imagined);
void run_last_pass(Lowering& lowering, ir::Function& function, const ImaginedState* imagined);
// Readies code of the script that a pass is about to put into a function: it runs the passes up to inlining.
const check::Expr* prepare(const PassContext& context, const check::Expr* code);

}  // namespace gai::lower
