// A summary of what a piece of code costs and may do, including all that it calls and all the lazy vals that
// it reads. Passes ask it whether code may be moved, repeated or skipped.
//
// A node is plain if it needs no loop, no memory of its own and no call into the runtime. Code is flat if all
// its nodes are plain.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "compiler/check/program.h"
#include "compiler/lower/layout.h"

namespace gai::lower {

struct Traits {
  static constexpr uint32_t kEndless = 1 << 20;

  uint32_t size = 0;       // about how many instructions, were it all inlined; at most kEndless
  uint32_t own_size = 0;   // the same, without the lazy vals
  bool is_flat = true;     // every node is plain
  bool draws = false;      // takes random numbers from its Frame's stream
  bool changes = false;    // it changes a local or the world
  bool may_fault = false;  // otherwise than by running out of steps or memory
  bool does_work = false;  // it is not flat even if the lazy vals that it reads are known
  bool reads_dt = false;
  bool depends_on_asker = false;  // its value depends on which cell asks, or on when

  // Whether the code is cheaper to run again than to look up in a memo.
  bool is_cheap() const { return is_flat && size <= 28; }
};

class Analysis {
 public:
  Analysis(const check::Program& program, const Layouts& layouts);

  Traits of(const check::Expr& expr) const;
  // Whether the node itself is plain, whatever its operands are.
  bool is_plain(const check::Expr& expr) const;
  // Whether the function counts the depth of recursion. Every cycle of calls has one that does.
  bool closes_cycle(check::FunctionId id) const { return closes_cycle_.contains(id); }
  // The code that a Call, or a read of a const or a lazy val, runs; else null.
  const check::Expr* definition(const check::Expr& expr) const;

 private:
  Traits of_call(check::FunctionId id) const;
  // The node itself may fault, whatever its operands and its definition do.
  bool faults_by_itself(const check::Expr& expr) const;

  bool holds_lists(check::TypeRef type) const { return layouts_->of(type).holds_lists; }

  const check::Program* program_;
  const Layouts* layouts_;
  mutable std::unordered_map<const check::Expr*, Traits> known_;
  mutable std::unordered_set<check::FunctionId> open_;
  mutable std::unordered_set<check::FunctionId> closes_cycle_;
};

// Whether widening leaves a value's bits as they are.
bool same_bits(check::TypeRef from, check::TypeRef to);

}  // namespace gai::lower
