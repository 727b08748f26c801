#include "compiler/lower/usage.h"

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

class UsageWalk {
 public:
  UsageWalk(const Program& program, const Analysis& analysis) : program_(program), analysis_(analysis) {}

  Usage run() && {
    for (const ClassId id : program_.classes.ids()) {
      if (!program_.classes[id].is_behaviour) visit_type(id, program_.classes[id]);
    }
    for (const Action& action : program_.actions) {
      for (const Expr* clause : clauses_of(action)) enter(clause, {action.offer.has_value(), true});
    }
    for (const Option& option : program_.options) {
      for (const Expr* clause : clauses_of(option)) enter(clause, {false, true});
    }
    return std::move(usage_);
  }

 private:
  struct Context {
    bool self_is_another = false;
    bool repeats = false;          // the code may be entered many times in a turn
    const Expr* reader = nullptr;  // the code; null for a kernel
    bool in_loop = false;
  };

  void visit_type(ClassId type_id, const Class& type) {
    for (const Update& update : type.updates) {
      enter(update.every, {});
      enter(update.longest, {});
      enter(update.body, {});
    }
    for (const Handler& handler : type.handlers) enter(handler.body, {.reader = handler.body});
    for (const Initialiser& initialiser : type.initialisers) enter(initialiser.default_value, {false, true});
    enter(type.brain.think_every, {false, true});
    enter(type.brain.longest_think_interval, {false, true});
    for (const MemberId id : type.members) {
      const Member& member = program_.members[id];
      if (member.kind != MemberKind::Result) continue;
      if (published_.insert(id).second) note_read(id, member.span, {});
      const Expr* value = program_.members[version_in(program_, type_id, id)].value;
      enter(value, {.reader = value});
    }
  }

  // Code that is copied for types with overrides counts once, as no cell runs two of the copies.
  void note_read(MemberId id, source::Span span, const Context& context) {
    const bool is_copy =
        !sites_.emplace(id, span.file, span.begin, context.repeats || context.in_loop).second;
    if (context.repeats) usage_.asked_again.insert(id);
    if (is_copy) return;
    if (readers_.try_emplace(id, context.reader).first->second != context.reader)
      usage_.asked_again.insert(id);
    usage_.read_sites[id] += context.repeats || context.in_loop ? 2 : 1;
  }

  void enter(const Expr* code, Context context) {
    if (code != nullptr && seen_.emplace(code, context.self_is_another).second) visit(*code, context);
  }

  void visit(const Expr& expr, Context context) {
    const bool has_receiver =
        expr.op == Op::Member || (expr.op == Op::Call && program_.functions[expr.as<FunctionId>()].owner);
    const bool of_another = has_receiver && (context.self_is_another || !is_self(expr[0]));
    if (expr.op == Op::Member) {
      if (of_another) usage_.shared.insert(expr.as<MemberId>());
      if (!is_self(expr[0])) usage_.read_by_reference.insert(expr.as<MemberId>());
      note_read(expr.as<MemberId>(), expr.span, context);
    } else if (expr.has(kReadsPositions)) {
      // The spatial index is built when it is first asked, which may be in the middle of a phase.
      const std::optional<ClassId> id = queried_class(expr);
      if (const auto position = id ? position_of(program_, *id) : std::nullopt)
        usage_.shared.insert(*position);
    } else if (expr.is(GraphMethod::Around)) {
      usage_.arounds.emplace(expr.as<GraphCall>().graph, queried_class(expr));
    }
    const Expr* definition = analysis_.definition(expr);
    enter(definition, {of_another, expr.op == Op::Call, definition});

    context.in_loop |= expr.op == Op::Lambda || expr.op == Op::While || expr.op == Op::For;
    if (expr.op == Op::Write) {
      visit_place(expr[0], context);
      visit(expr[1], context);
    } else {
      for (const Expr* operand : expr.operands) visit(*operand, context);
    }
  }

  // Writing a var does not read it.
  void visit_place(const Expr& place, Context context) {
    const bool is_root = &root_of(place) == &place;
    if (!is_root) visit_place(place[0], context);
    for (size_t i = is_root ? 0 : 1; i < place.operands.size(); ++i) visit(place[i], context);
  }

  const Program& program_;
  const Analysis& analysis_;
  Usage usage_;
  std::set<std::pair<const Expr*, bool>> seen_;
  std::set<MemberId> published_;
  std::set<std::tuple<MemberId, source::FileId, uint32_t, bool>> sites_;
  std::map<MemberId, const Expr*> readers_;
};

}  // namespace

Usage find_usage(const Program& program, const Analysis& analysis) {
  return UsageWalk(program, analysis).run();
}

}  // namespace gai::lower
