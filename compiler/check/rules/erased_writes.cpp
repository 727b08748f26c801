// Warns of a `next x = ...` that reads `x` and lands after another block's write to it. The read sees the
// frozen `x`, so the assignment looks like a change of `x` but throws the other write away.
#include <algorithm>

#include "compiler/check/rules/rules.h"
#include "compiler/check/rules/write_finder.h"

namespace gai::check {
namespace {

class ErasureRule {
 public:
  explicit ErasureRule(Context& cx)
      : cx_(cx),
        dependencies_(cx.program),
        aliases_(cx.program),
        finder_(cx.program, dependencies_, aliases_) {}

  // A cell's writes to itself land in the order of its `update` blocks, and its brain's after those.
  void check_own_writes(const Class& type) {
    ByVariable earlier;
    for (const Update& update : type.updates) {
      check_block(update.body, earlier);
      for (const FoundWrite& write : finder_.writes_of(update.body)) {
        if (write.is_own) earlier[write.variable].push_back(&write);
      }
    }
    for (const ActionId id : type.brain.actions) check_code_of(cx_.program.actions[id], earlier);
    for (const OptionId id : type.brain.options) check_code_of(cx_.program.options[id], earlier);
  }

  // Writes to globals and to other cells land by the age of the writer, so any may come last.
  void check_shared_writes() {
    std::vector<ExprRef> blocks;
    std::set<ExprRef> seen;
    for (const Class& type : cx_.program.classes) {
      for (const Update& update : type.updates) {
        if (!type.is_behaviour && seen.insert(update.body).second) blocks.push_back(update.body);
      }
    }
    std::map<size_t, std::vector<std::pair<ExprRef, const FoundWrite*>>> writers;
    for (const ExprRef block : blocks) {
      for (const FoundWrite& write : finder_.writes_of(block))
        writers[write.variable].emplace_back(block, &write);
    }
    for (const ExprRef block : blocks) {
      for (const FoundWrite& write : finder_.writes_of(block)) {
        if (write.is_own || !write.erases) continue;
        for (const auto& [other_block, other] : writers[write.variable]) {
          if (pairs_left_ < 0 || (other_block != block && warn_if_erased(write, *other))) break;
        }
      }
    }
  }

 private:
  using ByVariable = std::map<size_t, std::vector<const FoundWrite*>>;

  template <typename ActionOrOption>
  void check_code_of(const ActionOrOption& declared, ByVariable& earlier) {
    const Hooks& hooks = declared.hooks;
    for (const ExprRef code :
         {hooks.start, hooks.tick, hooks.reached, hooks.finish, hooks.cancel, declared.body})
      check_block(code, earlier);
  }

  void check_block(ExprRef block, ByVariable& earlier) {
    for (const FoundWrite& write : finder_.writes_of(block)) {
      if (!write.is_own || !write.erases) continue;
      for (const FoundWrite* other : earlier[write.variable]) {
        if (pairs_left_ < 0 || warn_if_erased(write, *other)) break;
      }
    }
  }

  bool warn_if_erased(const FoundWrite& write, const FoundWrite& other) {
    --pairs_left_;
    const Span span = write.write->span;
    if (!may_overlap(write.write->operands[0], other.write->operands[0]) || exclude_each_other(write, other))
      return false;
    // A script's author cannot change the standard library.
    if (cx_.standard_files.contains(span.file) || !reported_.insert(write.write).second) return true;
    cx_.report(diag::ErasesWrite, span, dependencies_.name(write.variable))
        .label(other.write->span, "this write is lost")
        .hint("`+=`, `-=`, `*=` and `/=` change the value as it lands, so they keep other writes");
    return true;
  }

  bool exclude_each_other(const FoundWrite& a, const FoundWrite& b) {
    for (const Condition& one : a.conditions) {
      for (const Condition& other : b.conditions) {
        if (--pairs_left_ < 0 || contradict(one, other)) return true;
      }
    }
    return false;
  }

  // The orders of its two sides under which a comparison comes out as the condition says, as bits.
  static unsigned orders_of(const Condition& condition) {
    enum : uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kAll = 7 };
    unsigned orders = 0;
    switch (condition.test->op) {
      case Op::Equal: orders = kEqual; break;
      case Op::NotEqual: orders = kLess | kGreater; break;
      case Op::Less: orders = kLess; break;
      case Op::LessEqual: orders = kLess | kEqual; break;
      case Op::Greater: orders = kGreater; break;
      case Op::GreaterEqual: orders = kGreater | kEqual; break;
      default: return 0;
    }
    return condition.holds ? orders : orders ^ kAll;
  }

  bool contradict(const Condition& a, const Condition& b) const {
    if (orders_of(a) == 0 || orders_of(b) == 0)
      return a.holds != b.holds && aliases_.are_same(a.test, b.test);
    if (!aliases_.are_same(a.test->operands[0], b.test->operands[0])) return false;
    if (aliases_.are_same(a.test->operands[1], b.test->operands[1]))
      return (orders_of(a) & orders_of(b)) == 0;
    const auto is_equality = [](const Condition& one) {
      return one.test->op == (one.holds ? Op::Equal : Op::NotEqual);
    };
    return is_equality(a) && is_equality(b) && are_different_constants((*a.test)[1], (*b.test)[1]);
  }

  Context& cx_;
  Dependencies dependencies_;
  Aliases aliases_;
  WriteFinder finder_;
  std::set<ExprRef> reported_;
  int64_t pairs_left_ = 200'000;
};

}  // namespace

void warn_of_erased_writes(Context& cx) {
  ErasureRule rule(cx);
  for (const Class& type : cx.program.classes) {
    if (!type.is_behaviour) rule.check_own_writes(type);
  }
  rule.check_shared_writes();
}

}  // namespace gai::check
