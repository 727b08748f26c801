#include "compiler/lower/rewrite.h"

#include <unordered_map>

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

class CellCode {
 public:
  CellCode(Program& program, const Rewrite& rewrite) : program_(program), rewrite_(rewrite) {}

  void run() {
    for (const ClassId id : program_.classes.ids()) {
      Class& type = program_.classes[id];
      for (Update& update : type.updates) replace(update.body);
      for (Handler& handler : type.handlers) replace(handler.body);
      for (const MemberId member : type.members) {
        if (program_.members[member].kind == MemberKind::Result) replace(program_.members[member].value);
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
  void replace(const Expr*& code) {
    if (code == nullptr) return;
    if (done_.try_emplace(code, code).second) {
      follow(*code);
      const Expr* rewritten = rewrite_(code);
      done_[code] = done_[rewritten] = rewritten;
    }
    code = done_.at(code);
  }

  void follow(const Expr& expr) {
    for (const Expr* operand : expr.operands) follow(*operand);
    if (expr.op == Op::Call) {
      replace(program_.functions[expr.as<FunctionId>()].body);
    } else if (expr.op == Op::Member && is_derived(program_.members[expr.as<MemberId>()])) {
      replace(program_.members[expr.as<MemberId>()].value);
    }
  }

  Program& program_;
  const Rewrite& rewrite_;
  std::unordered_map<const Expr*, const Expr*> done_;
};

}  // namespace

const Expr* with_operands(Program& program, const Expr* expr, const Rewrite& rewrite) {
  std::vector<const Expr*> operands = expr->operands;
  for (const Expr*& operand : operands) operand = rewrite(operand);
  if (operands == expr->operands) return expr;
  return program.add({expr->op, expr->type, expr->span, expr->detail, std::move(operands)});
}

void rewrite_cell_code(Program& program, const Rewrite& rewrite) { CellCode(program, rewrite).run(); }

std::set<MemberId> predicted_members(const Program& program) {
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
