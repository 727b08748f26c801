#include "compiler/lower/passes/lane_lazies.h"

#include <set>

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

class LazyPlacer {
 public:
  explicit LazyPlacer(const Analysis& analysis) : analysis_(analysis) {}

  std::map<MemberId, LazyPlace> run(const Expr& kernel) {
    count_reads(kernel, false);
    find_sure_reads(kernel);
    // A function cannot see the kernel's registers.
    for (const auto& [id, lazy] : lazies_) {
      if (lazy.reads > 1 && !sure_.contains(lazy.definition)) note_in_function(*lazy.definition);
    }
    std::map<MemberId, LazyPlace> places;
    for (const auto& [id, lazy] : lazies_) {
      const bool is_ahead = sure_.contains(lazy.definition) && !in_functions_.contains(lazy.definition);
      places[id] = lazy.reads == 1 ? LazyPlace::AtRead : is_ahead ? LazyPlace::Ahead : LazyPlace::Function;
    }
    return places;
  }

 private:
  struct Lazy {
    const Expr* definition = nullptr;
    int reads = 0;  // one that may be reached many times counts as two
  };

  // The code of the cell's own lazy val or method that the node runs, unless that is flat.
  const Expr* own_code(const Expr& expr) const {
    const bool is_own =
        (expr.op == Op::Member || expr.op == Op::Call) && !expr.operands.empty() && is_self(expr[0]);
    const Expr* code = is_own ? analysis_.definition(expr) : nullptr;
    return code != nullptr && !analysis_.of(*code).is_flat ? code : nullptr;
  }

  void count_reads(const Expr& expr, bool repeats) {
    if (const Expr* code = own_code(expr)) {
      if (expr.op == Op::Member) {
        Lazy& lazy = lazies_[expr.as<MemberId>()];
        lazy = {code, lazy.reads + (repeats ? 2 : 1)};
      }
      if (counted_.insert(code).second) count_reads(*code, expr.op == Op::Call);
    }
    repeats |= expr.op == Op::Lambda || expr.op == Op::For || expr.op == Op::While;
    for (const Expr* operand : expr.operands) count_reads(*operand, repeats);
  }

  void find_sure_reads(const Expr& expr) {
    if (expr.op == Op::Lambda || expr.op == Op::Draw) return;
    if (const Expr* code = own_code(expr); code != nullptr && sure_.insert(code).second)
      find_sure_reads(*code);
    for (const Expr* operand : expr.operands) {
      find_sure_reads(*operand);
      if (expr.has(kBranches) || (expr.op == Op::Block && may_jump(*operand))) return;
    }
  }

  void note_in_function(const Expr& expr) {
    if (const Expr* code = own_code(expr); code != nullptr && in_functions_.insert(code).second)
      note_in_function(*code);
    for (const Expr* operand : expr.operands) note_in_function(*operand);
  }

  const Analysis& analysis_;
  std::map<MemberId, Lazy> lazies_;
  std::set<const Expr*> counted_;
  std::set<const Expr*> sure_;
  std::set<const Expr*> in_functions_;
};

}  // namespace

std::map<MemberId, LazyPlace> place_lane_lazies(const Analysis& analysis, const Expr& kernel) {
  return LazyPlacer(analysis).run(kernel);
}

}  // namespace gai::lower
