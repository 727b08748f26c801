// What a piece of code costs and may do, with all that it calls and all the lazy vals that it reads.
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
  bool is_flat = true;     // every node is plain: see `Analysis::is_plain`
  bool draws = false;      // from the random stream that it runs with
  bool changes = false;    // a local or the world
  bool may_fault = false;  // otherwise than by running out of steps or memory
  bool does_work = false;  // it is not flat even if the lazy vals that it reads are known
  bool reads_dt = false;
  bool depends_on_asker = false;  // or on when it is asked

  // Cheaper to compute again than to look up.
  bool is_cheap() const { return is_flat && size <= 28; }
};

class Analysis {
 public:
  Analysis(const check::Program& program, const Layouts& layouts);

  Traits of(const check::Expr& expr) const;
  // The node itself needs no loop, no memory of its own and no service.
  bool is_plain(const check::Expr& expr) const;
  // Every cycle of calls has such a function.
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
