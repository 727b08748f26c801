// Vectorisation. In lanes, one run of the code serves a block of cells: a value that differs among them is a
// vector, and a mask stands in for each branch. LLVM cannot do this for us, since it vectorises only
// innermost loops without calls.
//
// This pass leaves alone what has a vector form, and wraps or replaces the rest as its LaneForm says. A cell
// that faults, or that reaches what lanes cannot do, gives up: it is left as it was, and runs again by
// itself. So lanes need to be right only for the cells that get through, and never report a fault.
#include <algorithm>
#include <utility>

#include "compiler/lower/functions/functions.h"
#include "compiler/lower/passes/lane_cost.h"
#include "compiler/lower/passes/lane_lazies.h"
#include "compiler/lower/passes/passes.h"

namespace gai::lower {

using namespace check;

namespace {

// Each deferred effect has a bit in an int that says whether the cell reached it.
constexpr size_t kMostDeferredEffects = 31;
// Asking whether any lane is active costs more than running a flat branch of this size for none.
constexpr uint32_t kLongestUnguardedBranch = 60;

// What the functions of one kernel in lanes share.
struct KernelLanes {
  std::map<MemberId, LazyPlace> places{};
  std::map<MemberId, const Expr*> lazies{};  // null for one that no cell gets through
  LaneCost cost{};
  bool are_nearby = false;     // its cells are near each other, so they can share a `within` round themselves
  bool has_own_query = false;  // it has such a `within`
};

class Vectoriser {
 public:
  // `kernel` is null in a scoring loop, where `self` is one cell and the lanes are its targets.
  Vectoriser(const PassContext& context, KernelLanes* kernel)
      : context_(context),
        lowering_(context.lowering),
        module_(lowering_.module),
        kernel_(kernel),
        self_is_block_(kernel != nullptr) {}

  // The whole body of a function.
  const Expr* run(const Expr* code) {
    const Expr* vectorised = visit(code);
    speculations_.push_back(vectorised);
    return lowering_.at(code->span).sequence(std::move(speculations_));
  }

 private:
  const Expr* visit(const Expr* expr) {
    if (ir::is_marked(*expr, ir::kStreamed)) {
      if (can_stream(*expr)) return visit_operands(expr);
      expr = ir::with_marks(module_, expr, expr->marks & ~ir::kStreamed);
    }
    const LaneForm form = form_of(*expr);
    if (form == LaneForm::Together) return together(expr);
    if (form == LaneForm::PerLane) return as_scalar_code(*expr, Op::PerLane);
    if (form != LaneForm::Deferred || !can_defer(*expr)) return give_up(*expr);
    ++deferred_effects_;
    return as_scalar_code(*expr, Op::Defer);
  }

  const Expr* give_up(const Expr& expr) const { return lowering_.at(expr.span).make(Op::GiveUp, expr.type); }

  bool is_own_query(const Expr& within) const {
    const Expr& centre = within[0];
    return self_is_block_ && is_cell_type(lowering_.program, queried_class(within)) &&
           centre.op == Op::Member && is_self(centre[0]) &&
           position_of(lowering_.program, *context_.function.self) == centre.as<MemberId>();
  }

  bool can_stream(const Expr& list) const {
    if (list.is(Builtin::Within) && is_own_query(list)) {
      kernel_->has_own_query = true;
      return kernel_->are_nearby;
    }
    if (list.is(Builtin::AllCells) || list.is(GraphMethod::Around))
      return is_cell_type(lowering_.program, queried_class(list));
    return list.operation().lanes == LaneForm::Streamed;
  }

  LaneForm form_of(const Expr& expr) const {
    const Analysis& analysis = lowering_.analysis;
    const Expr* definition = analysis.definition(expr);
    if (expr.op == Op::Call) {  // one that was not inlined
      const bool is_pure = lowering_.program.functions[expr.as<FunctionId>()].purity == Purity::Pure;
      return is_pure && (definition == nullptr || !analysis.of(*definition).draws) ? LaneForm::PerLane
                                                                                   : LaneForm::Never;
    }
    if (expr.op == Op::Member && definition != nullptr && !is_self(expr[0])) {
      const bool is_short = has_one_type(lowering_.program, expr[0]) && analysis.of(*definition).is_cheap();
      return is_short ? LaneForm::Together : LaneForm::PerLane;
    }
    const LaneForm form = expr.operation().lanes;
    if (form == LaneForm::Deferred) return form;
    const bool is_search = form == LaneForm::PerLane && expr.has(kWalks) && expr[0].type->is(TypeKind::List);
    return expr.op == Op::Given || is_search || analysis.is_plain(expr) ? LaneForm::Together : form;
  }

  // An effect has room to be reached once, and a list in scratch memory would not last until its turn.
  bool can_defer(const Expr& effect) const {
    const auto holds_lists = [&](const Expr* input) {
      return lowering_.plan.layout(input->type).holds_lists;
    };
    return loop_depth_ == 0 && deferred_effects_ < kMostDeferredEffects &&
           std::ranges::none_of(inputs_of(lowering_.program, effect), holds_lists);
  }

  // The node's inputs are computed in lanes and bound to locals, which the node then reads for one lane at a
  // time.
  const Expr* as_scalar_code(const Expr& expr, Op wrapper) {
    const ir::Builder build = lowering_.at(expr.span);
    ir::Nodes operands;
    std::map<const Expr*, const Expr*> reads;
    for (const Expr* input : inputs_of(lowering_.program, expr)) {
      const bool is_block = input->op == Op::Self && self_is_block_;
      reads[input] = build.bind(operands, "", is_block ? build.self(*context_.function.self) : visit(input));
    }
    operands.push_back(substitute(module_, &expr, reads));
    const bool asks = wrapper == Op::PerLane && lowering_.analysis.of(expr).depends_on_asker;
    return build.make(wrapper, expr.type, std::move(operands), {}, asks ? ir::kNeedsAsker : 0U);
  }

  const Expr* together(const Expr* expr) {
    switch (expr->op) {
      case Op::Member:
        return lowering_.analysis.definition(*expr) != nullptr ? lazy_val(*expr) : visit_operands(expr);
      case Op::Global: return global(expr);
      case Op::Inline: {
        ir::Nodes operands = expr->operands;
        for (size_t i = 0; i + 1 < operands.size(); ++i) operands[i] = visit(operands[i]);
        const bool has_receiver = lowering_.program.functions[expr->as<FunctionId>()].owner.has_value();
        operands.back() = visit_for(has_receiver && is_self((*expr)[0]), operands.back());
        return ir::with_operands(module_, expr, std::move(operands));
      }
      // Lanes begin only where no fault has been put off, and a lane that faults gives up.
      case Op::Combination: return visit(expr->operands[0]);
      case Op::Early: return visit(expr->operands[2]);
      case Op::Raise: return lowering_.at(expr->span).block({});
      default: return visit_operands(expr);
    }
  }

  const Expr* visit_operands(const Expr* expr) {
    const bool is_loop = expr->op == Op::For || expr->op == Op::While;
    if (expr->has(kBranches) && !is_loop && !ir::is_marked(*expr, ir::kEager)) {
      ir::Nodes operands{visit(expr->operands[0])};
      for (size_t i = 1; i < expr->operands.size(); ++i) operands.push_back(branch(expr->operands[i]));
      return ir::with_operands(module_, expr, std::move(operands));
    }
    loop_depth_ += is_loop ? 1 : 0;
    const Expr* visited = ir::map_values(module_, expr, [&](const Expr* operand) { return visit(operand); });
    loop_depth_ -= is_loop ? 1 : 0;
    return visited;
  }

  const Expr* branch(const Expr* code) {
    const Traits traits = lowering_.analysis.of(*code);
    const Expr* vectorised = visit(code);
    const bool is_flat = traits.is_flat || (!traits.does_work && reads_only_ready_lazies(*code));
    if (is_flat && traits.own_size <= kLongestUnguardedBranch) return vectorised;
    return lowering_.at(code->span).make(Op::IfAnyLane, code->type, {vectorised});
  }

  bool reads_only_ready_lazies(const Expr& code) const {
    return !any_node(code, [&](const Expr& node) {
      const Expr* definition = node.op == Op::Global ? nullptr : lowering_.analysis.definition(node);
      return definition != nullptr && !lowering_.analysis.of(*definition).is_flat &&
             (node.op != Op::Member || place_of(node) != LazyPlace::Ahead);
    });
  }

  // Code with a `self` of its own, which may be the one at hand.
  const Expr* visit_for(bool has_same_self, const Expr* code) {
    const bool was_block = std::exchange(self_is_block_, self_is_block_ && has_same_self);
    const Expr* visited = visit(code);
    self_is_block_ = was_block;
    return visited;
  }

  // The lazy val that `read` names, computed where it is read.
  const Expr* computed(const Expr& read) {
    const bool has_cell = read.op == Op::Member;
    const Expr* code = isolated(lowering_, read, ir::Mode::Lanes);
    ir::Nodes operands;
    if (has_cell) operands.push_back(visit(read.operands[0]));
    const Expr* value = inline_calls(context_, prepare(context_, code->operands.back()));
    operands.push_back(visit_for(has_cell && is_self(read[0]), value));
    return ir::with_operands(module_, code, std::move(operands));
  }

  // The first row that needs a top-level lazy val, running by itself, fills its memo.
  const Expr* global(const Expr* read) {
    const auto memo = lowering_.plan.global_memos.find(read->as<GlobalId>());
    if (memo == lowering_.plan.global_memos.end()) return read;
    return memo->second.kind == Memo::Kind::None ? computed(*read)
                                                 : ir::replace(module_, *read, Op::Memo, memo->first);
  }

  // The block's own lazy vals are computed once. A flat one is computed before it is needed, which takes no
  // branch.
  LazyPlace place_of(const Expr& read) const {
    if (!self_is_block_ || !is_self(read[0])) return LazyPlace::AtRead;
    if (lowering_.analysis.of(*lowering_.analysis.definition(read)).is_flat) return LazyPlace::Ahead;
    const auto place = kernel_->places.find(read.as<MemberId>());
    return place != kernel_->places.end() ? place->second : LazyPlace::Function;
  }

  const Expr* lazy_val(const Expr& read) {
    switch (place_of(read)) {
      case LazyPlace::AtRead: return computed(read);
      case LazyPlace::Ahead: return speculated(read);
      case LazyPlace::Function: break;
    }
    const auto id = read.as<MemberId>();
    if (!kernel_->lazies.contains(id)) {
      Vectoriser callee(context_, kernel_);
      const Expr* value = callee.computed(read);
      callee.speculations_.push_back(value);
      const Expr* body = lowering_.at(read.span).sequence(std::move(callee.speculations_));
      kernel_->lazies[id] = kernel_->cost.add(*value) ? body : nullptr;
    }
    return kernel_->lazies[id] != nullptr ? ir::replace(module_, read, Op::LaneLazy, id) : give_up(read);
  }

  const Expr* speculated(const Expr& read) {
    const auto id = read.as<MemberId>();
    if (!speculated_.contains(id)) speculated_.emplace(id, speculate(read));
    const std::optional<LocalId> local = speculated_[id];
    return local ? ir::replace(module_, read, Op::Speculated, *local) : give_up(read);
  }

  // Gives nothing if no cell gets through.
  std::optional<LocalId> speculate(const Expr& read) {
    const ir::Builder build = lowering_.at(read.span);
    const Expr* value = computed(read);
    if (!LaneCost().add(*value)) return std::nullopt;
    const LocalId local = build.declare(name_of_read(lowering_.program, read), read.type);
    speculations_.push_back(build.statement(Op::Speculate, {value}, local));
    return local;
  }

  const PassContext& context_;
  Lowering& lowering_;
  ir::Module& module_;
  KernelLanes* kernel_;
  bool self_is_block_;
  int loop_depth_ = 0;
  size_t deferred_effects_ = 0;
  ir::Nodes speculations_;
  std::map<MemberId, std::optional<LocalId>> speculated_;
};

}  // namespace

const Expr* vectorise_scoring(const PassContext& context, const Expr* code) {
  if (context.function.kind != ir::Kind::Score) return code;
  ir::Module& module = context.lowering.module;
  if (code->op != Op::ScoreInLanes)
    return ir::map_values(module, code,
                          [&](const Expr* operand) { return vectorise_scoring(context, operand); });
  const PassContext in_lanes{context.lowering, context.function, ir::Mode::Lanes, nullptr};
  ir::Nodes operands = code->operands;
  operands[2] = Vectoriser(in_lanes, nullptr).run(inline_calls(in_lanes, operands[2]));
  return ir::with_operands(module, code, std::move(operands));
}

// Putting cells in the order of space takes time, so it is the last resort: if only some rows make a query,
// it is quicker to let those run by themselves.
std::optional<LaneKernel> vectorise_kernel(const PassContext& context, const Expr* code) {
  for (const bool are_nearby : {false, true}) {
    KernelLanes kernel{.places = place_lane_lazies(context.lowering.analysis, *code),
                       .are_nearby = are_nearby};
    const Expr* body = Vectoriser(context, &kernel).run(code);
    if (kernel.cost.add(*body) && kernel.cost.pays()) {
      std::erase_if(kernel.lazies, [](const auto& lazy) { return lazy.second == nullptr; });
      return LaneKernel{body, std::move(kernel.lazies), are_nearby};
    }
    if (!kernel.has_own_query) break;
  }
  return std::nullopt;
}

const Expr* vectorise_scoring_ahead(const PassContext& context, const Expr* code) {
  KernelLanes cells{.are_nearby = true};
  const Expr* body = Vectoriser(context, &cells).run(code);
  const bool gets_through = !any_node(*body, [](const Expr& node) { return node.op == Op::GiveUp; });
  return gets_through && cells.has_own_query && cells.lazies.empty() ? body : nullptr;
}

}  // namespace gai::lower
