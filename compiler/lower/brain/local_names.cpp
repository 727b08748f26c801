#include "compiler/lower/brain/local_names.h"

#include <vector>

#include "compiler/check/steps.h"

namespace gai::lower {

using namespace check;

namespace {

class LocalNamer {
 public:
  explicit LocalNamer(const ir::Module& module) : module_(module) {}

  void visit(const Expr& code) {
    if (code.op == Op::Let) return declare(code.as<LocalId>());
    if (code.op == Op::WaitOn) {
      for (const Expr* argument : code.operands) declare(argument->as<LocalId>());
      return;
    }
    if (code.op == Op::OnExit || !has_steps(code)) return;
    const size_t outer = in_scope_.size();
    const bool binds = code.op == Op::For || code.op == Op::IfLet;
    for (size_t index = 0; index < code.operands.size(); ++index) {
      if (binds && index == 1) declare(code.as<LocalId>());
      visit(code[index]);
      if (binds) leave_scope(outer);
    }
    leave_scope(outer);
  }

  std::map<LocalId, std::string> names;

 private:
  void declare(LocalId local) {
    constexpr size_t kMostPrimes = 3;
    const std::string& name = module_.locals[local].name;
    const size_t hidden = namesakes_[name]++;
    names[local] = name + (hidden <= kMostPrimes ? std::string(hidden, '\'') : "'" + std::to_string(hidden));
    in_scope_.push_back(local);
  }

  void leave_scope(size_t outer) {
    for (; in_scope_.size() > outer; in_scope_.pop_back())
      --namesakes_[module_.locals[in_scope_.back()].name];
  }

  const ir::Module& module_;
  std::vector<LocalId> in_scope_;
  std::map<std::string, size_t> namesakes_;  // how many of each name are in scope
};

}  // namespace

std::map<LocalId, std::string> name_locals(const ir::Module& module, const Expr& body) {
  LocalNamer namer(module);
  namer.visit(body);
  return std::move(namer.names);
}

}  // namespace gai::lower
