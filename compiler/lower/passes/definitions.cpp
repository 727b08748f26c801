#include "compiler/lower/passes/definitions.h"

#include <unordered_map>

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

// Is given a definition, with its body and parameters, and returns the new body.
using DefinitionRewrite = std::function<const Expr*(ir::Function)>;

class DefinitionWalk {
 public:
  DefinitionWalk(Program& program, DefinitionRewrite rewrite)
      : program_(program), rewrite_(std::move(rewrite)) {}

  void run() {
    for (const ClassId id : program_.classes.ids()) {
      Class& type = program_.classes[id];
      for (Update& update : type.updates) replace(update.body, {.name = "update", .self = id});
      for (Handler& handler : type.handlers)
        replace(
            handler.body,
            {.name = program_.signals[handler.signal].name, .self = id, .parameters = handler.parameters});
      for (const MemberId member : type.members) {
        if (program_.members[member].kind == MemberKind::Result) replace(version_in(program_, id, member));
      }
    }
    const auto follow_clauses = [&](const auto& declarations) {
      for (const auto& declaration : declarations) {
        for (const Expr* clause : clauses_of(declaration)) follow(*clause);
      }
    };
    follow_clauses(program_.actions);
    follow_clauses(program_.options);
  }

 private:
  // The types that include a behaviour share its code, and go on sharing it.
  void replace(const Expr*& code, ir::Function definition) {
    if (code == nullptr) return;
    if (done_.try_emplace(code, code).second) {
      follow(*code);
      definition.kind = ir::Kind::Definition;
      definition.body = code;
      const Expr* rewritten = rewrite_(std::move(definition));
      done_[code] = done_[rewritten] = rewritten;
    }
    code = done_.at(code);
  }

  void replace(MemberId id) {
    Member& member = program_.members[id];
    replace(member.value, {.name = member.name, .self = member.owner});
  }

  void follow(const Expr& expr) {
    for (const Expr* operand : expr.operands) follow(*operand);
    if (expr.op == Op::Call) {
      Function& function = program_.functions[expr.as<FunctionId>()];
      replace(function.body,
              {.name = function.name, .self = function.owner, .parameters = function.parameters});
    } else if (expr.op == Op::Member && is_derived(program_.members[expr.as<MemberId>()])) {
      replace(version_read(program_, expr));
    }
  }

  Program& program_;
  DefinitionRewrite rewrite_;
  std::unordered_map<const Expr*, const Expr*> done_;
};

}  // namespace

void rewrite_definitions(Program& program, const ir::Rewrite& rewrite) {
  DefinitionWalk(program, [&](const ir::Function& definition) { return rewrite(definition.body); }).run();
}

ir::Module definitions_of(Program& program) {
  ir::Module module(program);
  DefinitionWalk(program, [&](ir::Function definition) {
    return module.functions[module.functions.add(std::move(definition))].body;
  }).run();
  for (const Global& global : program.globals) {
    if (is_hoisted(global))
      module.functions.add({.name = global.name, .kind = ir::Kind::Definition, .body = global.value});
  }
  return module;
}

std::set<MemberId> replaceable_members(const Program& program) {
  std::set<MemberId> predicted;
  for (const Action& action : program.actions) {
    for (const Expr* write : action.predicts) {
      if (const Expr& root = root_of((*write)[0]); root.op == Op::Member)
        predicted.insert(root.as<MemberId>());
    }
  }
  return predicted;
}

}  // namespace gai::lower
