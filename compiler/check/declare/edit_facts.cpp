// Facts about a script that a load or a reload compares with those of the script's previous version: which
// vars follow their defaults or come with a module, what each `update every` block is, how long each `wait`
// lasts, and what each action and option claims.
#include <algorithm>
#include <bit>

#include "compiler/check/code/code.h"
#include "compiler/check/declare/declare.h"
#include "compiler/check/digraph.h"
#include "compiler/check/rules/rules.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/fold.h"
#include "compiler/syntax/parse.h"

namespace gai::check {
namespace {

// The code of the function, lazy val or const that a node uses, or null.
ExprRef definition_of(const Program& program, const Expr& node) {
  if (node.op == Op::Call) return program.functions[node.as<FunctionId>()].body;
  if (node.op == Op::Member) return value_read(program, node);
  if (node.op != Op::Global) return nullptr;
  const Global& global = program.globals[node.as<GlobalId>()];
  return global.kind != GlobalKind::Var ? global.value : nullptr;
}

// `roots`, and then each definition that they use, directly or not.
std::vector<ExprRef> with_definitions(const Program& program, std::vector<ExprRef> roots) {
  std::set<ExprRef> seen{nullptr};
  for (size_t next = 0; next < roots.size(); ++next) {
    for_each_node(roots[next], [&](const Expr& node) {
      const ExprRef definition = definition_of(program, node);
      if (seen.insert(definition).second) roots.push_back(definition);
    });
  }
  return roots;
}

// The vars and globals that script code writes. Tests and snippets do not count, as they are no part of the
// shipped game, and nor do the functions that only they can call. Predictions are seen only by a plan.
class WrittenVars {
 public:
  explicit WrittenVars(const Program& program) {
    std::vector<ExprRef> setups;
    std::set<ExprRef> host_code;
    for (const Entry& entry : program.entries) {
      if (entry.kind == EntryKind::Setup) setups.push_back(entry.body);
      host_code.insert(entry.body);
    }
    for (const Function& function : program.functions) {
      if (function.purity == Purity::Host) host_code.insert(function.body);
    }
    for (const ExprRef code : with_definitions(program, setups)) host_code.erase(code);

    std::set<ExprRef> ignored;
    for (const ExprRef code : host_code) {
      for_each_node(code, [&](const Expr& node) {
        if (node.op == Op::Write) ignored.insert(&node);
      });
    }
    for (const Action& action : program.actions)
      ignored.insert(action.predicts.begin(), action.predicts.end());
    for (const Expr& node : program.nodes) {
      if (node.op == Op::Write && !ignored.contains(&node)) add(*root_of(node.operands[0]));
    }
  }

  bool has(GlobalId global) const { return globals_.contains(global); }
  bool has(ClassId id, const Class& type, MemberId var) const {
    const auto is_written_as = [&](ClassId receiver) { return vars_.contains({receiver, var}); };
    return is_written_as(id) || std::ranges::any_of(type.includes, is_written_as);
  }

 private:
  void add(const Expr& variable) {
    if (variable.op == Op::Global) {
      globals_.insert(variable.as<GlobalId>());
    } else if (variable.op == Op::Member) {
      const Expr* receiver = &variable[0];
      while (receiver->op == Op::Convert) receiver = receiver->operands[0];
      if (receiver->type->is(TypeKind::Class))
        vars_.emplace(receiver->type->class_id(), variable.as<MemberId>());
    }
  }

  std::set<GlobalId> globals_;
  std::set<std::pair<ClassId, MemberId>> vars_;  // with the static type of the cell that is written
};

Tuning tuning_of(const Context& cx, ExprRef default_value) {
  if (default_value == nullptr) return Tuning::None;
  return is_constant(cx, *default_value) ? Tuning::Constant : Tuning::Computed;
}

void find_tunable_vars(Context& cx) {
  Program& program = cx.program;
  const WrittenVars written(program);
  for (const GlobalId id : program.globals.ids()) {
    Global& global = program.globals[id];
    if (global.kind == GlobalKind::Var && !written.has(id)) global.tuning = tuning_of(cx, global.value);
  }
  for (const ClassId id : program.classes.ids()) {
    Class& type = program.classes[id];
    if (type.is_behaviour) continue;
    for (Initialiser& initialiser : type.initialisers) {
      if (!written.has(id, type, initialiser.var))
        initialiser.tuning = tuning_of(cx, initialiser.default_value);
    }
  }
}

void find_vars_of_modules(Context& cx) {
  const auto module_of = [&](Span declaration) {
    const FileScope* scope = scope_of(cx, declaration.file);
    return scope != nullptr ? scope->module : "";
  };
  for (const ClassId id : cx.program.classes.ids()) {
    Class& type = cx.program.classes[id];
    for (Initialiser& initialiser : type.initialisers) {
      const std::string module = module_of(cx.program.members[initialiser.var].span);
      if (module != module_of(type.span)) initialiser.module = module;
    }
  }
}

// The present and former names of all that the code writes, itself or through functions.
std::vector<std::string> names_written_by(const Program& program, ExprRef code) {
  std::set<std::string> names;
  const auto add = [&](const auto& variable) {
    names.insert(variable.name);
    names.insert(variable.was.begin(), variable.was.end());
  };
  for (const ExprRef part : with_definitions(program, {code})) {
    for_each_node(part, [&](const Expr& node) {
      if (node.op != Op::Write) return;
      const ExprRef variable = root_of(node.operands[0]);
      if (variable->op == Op::Global) add(program.globals[variable->as<GlobalId>()]);
      if (variable->op == Op::Member) add(program.members[variable->as<MemberId>()]);
    });
  }
  return {names.begin(), names.end()};
}

// Code counts with the data files that it loads.
uint32_t digest_of_code(const Context& cx, Span span) {
  constexpr uint32_t kOddMultiplier = 16'777'619;
  uint32_t digest = syntax::digest_of(cx.sources.text(span));
  for (const auto& [file, call] : cx.program.data_files) {
    if (call.file != span.file || call.begin < span.begin || call.end > span.end) continue;
    for (const char byte : cx.sources.text(file))
      digest = (digest ^ static_cast<unsigned char>(byte)) * kOddMultiplier;
  }
  return digest;
}

// A number that the compiler knows counts by its value, so that `1s` is `1000ms` and a const's edit shows.
uint32_t digest_of_number(Context& cx, ExprRef number) {
  const std::optional<double> known = fold(cx, number);
  return known ? std::bit_cast<uint32_t>(static_cast<float>(*known)) : digest_of_code(cx, number->span);
}

void identify_updates(Context& cx) {
  std::map<ExprRef, UpdateIdentity> by_body;
  for (const Class& type : cx.program.classes) {
    for (const Update& update : type.updates) {
      if (update.every == nullptr || by_body.contains(update.body)) continue;
      by_body[update.body] = {.owner = update.identity.owner,
                              .seconds = static_cast<float>(fold(cx, update.every).value_or(0)),
                              .interval_digest = digest_of_number(cx, update.every),
                              .body_digest = digest_of_code(cx, update.body->span),
                              .writes = names_written_by(cx.program, update.body)};
    }
  }
  for (const ClassId id : cx.classes.ids()) {
    for (Update& update : cx.program.classes[id].updates) {
      if (update.every != nullptr) update.identity = by_body.at(update.body);
    }
  }
}

// Of the files that declare anything that a plan's code can use.
uint32_t digest_of_script(const Context& cx) {
  const bool plans = std::ranges::count(cx.program.options, OptionKind::Goal, &Option::kind) != 0 ||
                     std::ranges::count(cx.program.nodes, Op::Achieve, &Expr::op) != 0;
  if (!plans) return 0;
  std::set<source::FileId> files;
  const auto add_files = [&](const auto& declarations) {
    for (const auto& declared : declarations) files.insert(declared.span.file);
  };
  add_files(cx.program.classes);
  add_files(cx.program.members);
  add_files(cx.program.actions);
  add_files(cx.program.options);
  add_files(cx.program.functions);
  add_files(cx.program.globals);
  add_files(cx.program.structs);
  add_files(cx.program.enums);
  uint32_t digest = 0;
  for (const source::FileId file : files)
    digest = std::rotl(digest, 1) +
             digest_of_code(cx, {file, 0, static_cast<uint32_t>(cx.sources.text(file).size())});
  return digest;
}

// Of the parts, which may be null, and of the functions, lazy vals, consts and defaults that they use.
uint32_t digest_with_definitions(const Context& cx, const std::vector<ExprRef>& parts) {
  constexpr uint32_t kOddMultiplier = 0x9e3779b1;
  uint32_t digest = 0;
  std::set<ExprRef> defaults;
  const auto add = [&](Span code) { digest = (digest * kOddMultiplier) + digest_of_code(cx, code); };
  for (const ExprRef code : with_definitions(cx.program, parts)) {
    if (code != nullptr) add(code->span);
    // The default of a parameter or a field is written elsewhere than the code that gets it.
    for_each_node(code, [&](const Expr& node) {
      for (const ExprRef part : node.operands) {
        const bool is_elsewhere =
            part != nullptr && (part->span.file != code->span.file || part->span.end <= code->span.begin ||
                                part->span.begin >= code->span.end);
        if (is_elsewhere && defaults.insert(part).second) add(part->span);
      }
    });
  }
  return digest;
}

// `slots` is an offer's, or null.
uint32_t digest_of_claims(const Context& cx, const std::vector<Claim>& claims, ExprRef slots = nullptr) {
  std::vector<ExprRef> parts{slots};
  for (const Claim& claim : claims)
    parts.insert(parts.end(), {claim.cell, claim.pool, claim.slots, claim.amount});
  return digest_with_definitions(cx, parts);
}

void identify_waits(Context& cx) {
  for (Expr& node : cx.program.nodes) {
    if (node.op == Op::Wait) node.detail = static_cast<int32_t>(digest_with_definitions(cx, node.operands));
  }
}

}  // namespace

void record_edit_facts(Context& cx) {
  Program& program = cx.program;
  find_tunable_vars(cx);
  find_vars_of_modules(cx);
  identify_updates(cx);
  identify_waits(cx);
  program.script_digest = digest_of_script(cx);
  for (const ActionId id : program.actions.ids()) {
    Action& action = program.actions[id];
    action.claims_digest = digest_of_claims(cx, action.claims, action.offer ? action.offer->slots : nullptr);
  }
  for (const OptionId id : program.options.ids())
    program.options[id].claims_digest = digest_of_claims(cx, program.options[id].claims);
}

}  // namespace gai::check
