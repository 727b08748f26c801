// The graph is built in source order. An edge to a node that is still to come stays open until that is added.
#include "compiler/lower/brain/flow.h"

#include <algorithm>
#include <span>
#include <utility>

#include "compiler/check/steps.h"
#include "compiler/ir/rewrite.h"
#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

class FlowBuilder {
 public:
  explicit FlowBuilder(ir::Module& module) : module_(module) {}

  Flow build(const Expr& body) && {
    visit(body);
    add({abi::NodeKind::End, body.span});
    return std::move(flow_);
  }

 private:
  struct Edge {
    uint32_t from;
    uint32_t FlowNode::* field;
  };
  using Edges = std::vector<Edge>;
  struct Loop {
    Edges breaks;
    Edges continues;
  };
  // What is around the code that is being visited.
  struct Surroundings {
    Loop* loop = nullptr;
    Edges* failures = nullptr;  // that lead to the Else of the innermost `try`
    uint32_t branch = abi::kNoNode;
    uint32_t defers = 0;
  };

  ir::Builder at(const Expr& expr) const { return {module_, expr.span}; }

  void connect(const Edges& edges, uint32_t to) {
    for (const Edge& edge : edges) flow_.nodes[edge.from].*edge.field = to;
  }
  void reopen(const Edges& edges) { open_.insert(open_.end(), edges.begin(), edges.end()); }

  uint32_t append(FlowNode node) {
    const auto index = static_cast<uint32_t>(flow_.nodes.size());
    node.branch = around_.branch;
    node.defers = around_.defers;
    node.control = control_;
    flow_.nodes.push_back(std::move(node));
    connect(open_, index);
    open_ = {{index, &FlowNode::next}};
    if (around_.failures != nullptr) around_.failures->push_back({index, &FlowNode::on_failure});
    return index;
  }

  // Makes a node of the statements that have gathered since the last one.
  uint32_t flush(abi::NodeKind kind = abi::NodeKind::Code) {
    if (pending_.empty()) return abi::kNoNode;
    const ir::Nodes code = std::exchange(pending_, {});
    const uint32_t index = append({.kind = kind, .span = code.front()->span, .code = code});
    if (code.back()->type->is(TypeKind::Never)) open_.clear();
    if (around_.loop != nullptr) {
      around_.loop->breaks.push_back({index, &FlowNode::on_break});
      around_.loop->continues.push_back({index, &FlowNode::on_continue});
    }
    return index;
  }

  uint32_t add(FlowNode node) {
    flush();
    return append(std::move(node));
  }

  // Takes the edges that are open, so that the next node does not follow the last.
  Edges take_open() {
    flush();
    return std::exchange(open_, {});
  }

  const Expr* leave(const Expr& place, abi::Outcome outcome) const {
    const ir::Builder build = at(place);
    return build.make(Op::Return, build.type(TypeKind::Never),
                      {build.literal(static_cast<int32_t>(outcome))});
  }

  // Turns each jump that leaves the code into a Return of its Outcome.
  const Expr* with_exits(const Expr* code, abi::Outcome of_return = abi::Outcome::Done,
                         bool in_loop = false) {
    switch (code->op) {
      case Op::Break: return in_loop ? code : leave(*code, abi::Outcome::Break);
      case Op::Continue: return in_loop ? code : leave(*code, abi::Outcome::Continue);
      case Op::Done: return leave(*code, abi::Outcome::Done);
      case Op::Fail: return leave(*code, abi::Outcome::Fail);
      case Op::Return: return leave(*code, of_return);
      default: break;
    }
    const Expr* loop_body = code->op == Op::While || code->op == Op::For ? code->operands[1] : nullptr;
    return ir::map_operands(module_, code, [&](const Expr* operand) {
      return with_exits(operand, of_return, in_loop || operand == loop_body);
    });
  }

  // Ends the pending node with the test of an If, an IfLet or a While. Gives the edge for when it fails.
  Edge add_test(const Expr& control) {
    const ir::Builder build = at(control[0]);
    const Expr* subject = with_exits(&control[0]);
    const Expr* skip = leave(control[0], abi::Outcome::Otherwise);
    if (control.op == Op::IfLet) {
      const auto local = control.as<LocalId>();
      const LocalId inside = build.declare("", module_.locals[local].type);
      const Expr* value = build.read(inside);
      pending_.push_back(
          build.let(local, build.make(Op::IfLet, value->type, {subject, value, skip}, inside)));
    } else {
      pending_.push_back(build.when(build.test(Op::Not, {subject}), skip));
    }
    return {flush(), &FlowNode::otherwise};
  }

  void visit_block(const Expr& block) {
    const uint32_t outer = around_.defers;
    for (const Expr* statement : block.operands) visit(*statement);
    if (around_.defers == outer) return;
    flush();
    around_.defers = outer;
  }

  void visit_if(const Expr& branching) {
    const Edge otherwise = add_test(branching);
    visit(branching[1]);
    const Edges after_then = take_open();
    open_ = {otherwise};
    if (branching.operands.size() > 2) visit(branching[2]);
    flush();
    reopen(after_then);
  }

  void visit_loop_body(const Expr& body, uint32_t head, Edges exits) {
    Loop loop{std::move(exits), {}};
    Loop* outer = std::exchange(around_.loop, &loop);
    visit(body);
    connect(take_open(), head);
    connect(loop.continues, head);
    flow_.nodes[head].loop_end = static_cast<uint32_t>(flow_.nodes.size());
    around_.loop = outer;
    open_ = std::move(loop.breaks);
  }

  void visit_while(const Expr& loop) {
    flush();
    if (loop[0].op == Op::Literal && loop[0].as<bool>())
      return visit_loop_body(loop[1], add({abi::NodeKind::Pass, loop.span}), {});
    const Edge exit = add_test(loop);
    visit_loop_body(loop[1], exit.from, {exit});
  }

  // A range is counted through, since its list could be huge.
  void visit_counted_loop(const Expr& loop, const std::string& name) {
    const ir::Builder build = at(loop[0]);
    const LocalId counter = build.declare("%next " + name, build.type(TypeKind::Int), true);
    pending_.push_back(build.let(counter, with_exits(&loop[0][0])));
    const Expr* end = build.bind(pending_, "%end " + name, with_exits(&loop[0][1]));
    flush();
    const Expr* count = build.read(counter);
    pending_ = {
        build.when(build.test(Op::GreaterEqual, {count, end}), leave(loop[0], abi::Outcome::Otherwise)),
        build.let(loop.as<LocalId>(), count),
        build.assign(counter, build.make(Op::Add, count->type, {count, build.literal(1)}))};
    const uint32_t head = flush();
    visit_loop_body(loop[1], head, {{head, &FlowNode::otherwise}});
  }

  // The block keeps the elements that are still to come, so a cell that is despawned simply drops out.
  void visit_for(const Expr& loop) {
    const auto item = loop.as<LocalId>();
    const Local declared = module_.locals[item];
    if (declared.type->is(TypeKind::Never)) return pending_.push_back(with_exits(&loop[0]));
    if (loop[0].op == Op::Range) return visit_counted_loop(loop, declared.name);
    const ir::Builder build = at(loop[0]);
    const LocalId rest = build.declare("%rest " + declared.name, module_.program.types.list(declared.type));
    pending_.push_back(build.let(rest, build.convert(with_exits(&loop[0]), module_.locals[rest].type)));
    const uint32_t begin = flush(abi::NodeKind::BeginFor);
    flow_.nodes[begin].locals = {rest};
    const uint32_t head = add({.kind = abi::NodeKind::NextItem, .span = loop.span, .locals = {rest, item}});
    visit_loop_body(loop[1], head, {{head, &FlowNode::otherwise}});
  }

  void visit_control(const Expr& code) {
    const Expr* outer = std::exchange(control_, code.operands[0]);
    if (code.op == Op::While) {
      visit_while(code);
    } else if (code.op == Op::For) {
      visit_for(code);
    } else {
      visit_if(code);
    }
    control_ = outer;
  }

  void visit_step(const Expr& step, abi::NodeKind kind) {
    ir::Nodes operands = step.operands;
    if (!abi::has_condition(kind) && !has_simple_operands(step)) {
      for (const Expr*& operand : operands) {
        if (operand->type->is(TypeKind::Never)) return pending_.push_back(with_exits(operand));
        operand = at(*operand).bind(pending_, "%argument", with_exits(operand));
      }
    }
    add({.kind = kind, .span = step.span, .step = &step, .code = std::move(operands)});
  }

  static std::vector<LocalId> arguments_named_by(const Expr& step) {
    std::vector<LocalId> locals;
    if (step.op != Op::WaitOn) return locals;
    for (const Expr* local : step.operands) locals.push_back(local->as<LocalId>());
    return locals;
  }

  // Gives the edges that lead from the branch's Sequel, if it has one, to the code after the fork.
  Edges visit_branch(const Expr& branch, uint32_t fork) {
    const auto start = static_cast<uint32_t>(flow_.nodes.size());
    const Surroundings outer = std::exchange(around_, {.branch = start});
    add({.kind = abi::NodeKind::Branch, .span = branch[0].span, .fork = fork});
    flow_.nodes[fork].branches.push_back(start);
    visit(branch[0]);
    add({.kind = abi::NodeKind::End, .span = branch[0].span, .locals = arguments_named_by(branch[0])});
    around_ = outer;
    open_.clear();
    if (branch.operands.size() == 1) return {};
    open_ = {{start, &FlowNode::otherwise}};
    add({abi::NodeKind::Sequel, branch[1].span});
    visit(branch[1]);
    return take_open();
  }

  void visit_fork(const Expr& step, abi::NodeKind kind) {
    const uint32_t fork = add({kind, step.span, &step});
    Edges after = take_open();
    for (const Expr* branch : step.operands) {
      const Edges after_sequel = visit_branch(*branch, fork);
      after.insert(after.end(), after_sequel.begin(), after_sequel.end());
    }
    open_ = std::move(after);
  }

  void visit_try(const Expr& attempt) {
    flush();
    Edges failures;
    Edges* outer = std::exchange(around_.failures, &failures);
    visit(attempt[0]);
    const Edges after_success = take_open();
    around_.failures = outer;
    open_ = std::move(failures);
    add({abi::NodeKind::Else, attempt[1].span});
    visit(attempt[1]);
    flush();
    reopen(after_success);
  }

  void visit_defer(const Expr& defer) {
    flush();
    ir::Nodes code;
    for (const Expr* let : std::span(defer.operands).first(defer.operands.size() - 1)) {
      const Expr* cell = let->operands[0];
      code.push_back(at(defer).let(let->as<LocalId>(), at(defer).make(Op::Scrub, cell->type, {cell})));
    }
    code.push_back(with_exits(defer.operands.back(), abi::Outcome::GoOn));
    flow_.defers.push_back({std::move(code), around_.defers});
    around_.defers = static_cast<uint32_t>(flow_.defers.size());
    add({abi::NodeKind::Pass, defer.span});
  }

  void visit(const Expr& code) {
    using enum abi::NodeKind;
    if (!has_steps(code)) {
      if (code.op != Op::Block || !code.operands.empty()) pending_.push_back(with_exits(&code));
      return;
    }
    switch (code.op) {
      case Op::If:
      case Op::IfLet:
      case Op::While:
      case Op::For: return visit_control(code);
      case Op::Perform: return visit_step(code, Perform);
      case Op::Wait: return visit_step(code, Wait);
      case Op::WaitUntil: return visit_step(code, WaitUntil);
      case Op::Achieve: return visit_step(code, Achieve);
      case Op::WaitOn:
        add({.kind = WaitOn, .span = code.span, .step = &code, .locals = arguments_named_by(code)});
        return;
      case Op::Together: return visit_fork(code, Together);
      case Op::Race: return visit_fork(code, Race);
      case Op::TryElse: return visit_try(code);
      case Op::OnExit: return visit_defer(code);
      case Op::Commit: add({Commit, code.span}); return;
      default: return visit_block(code);
    }
  }

  ir::Module& module_;
  Flow flow_;
  Edges open_;         // that lead to the next node
  ir::Nodes pending_;  // statements that have no node yet
  Surroundings around_;
  const Expr* control_ = nullptr;
};

}  // namespace

uint32_t FlowNode::successor(abi::Outcome outcome) const {
  switch (outcome) {
    case abi::Outcome::GoOn: return next;
    case abi::Outcome::Otherwise: return otherwise;
    case abi::Outcome::Break: return on_break;
    case abi::Outcome::Continue: return on_continue;
    case abi::Outcome::Fail: return on_failure;
    case abi::Outcome::Done: break;
  }
  return abi::kNoNode;
}

Flow flow_of(ir::Module& module, const Expr& body) { return FlowBuilder(module).build(body); }

std::vector<abi::Outcome> exits_of(const Expr& statement) {
  std::vector<abi::Outcome> exits;
  any_node(statement, [&](const Expr& node) {
    if (node.op == Op::Return) exits.push_back(static_cast<abi::Outcome>(node[0].as<int32_t>()));
    return false;
  });
  return exits;
}

}  // namespace gai::lower
