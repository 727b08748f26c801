#include "tests/unit/check/checked.h"

#include <functional>

#include <pthread.h>

namespace gai::check {
namespace {

// As deep as the one that the driver gives the checker.
void run_with_deep_stack(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{256} << 20);
  pthread_t thread{};
  const auto run = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  const int error = pthread_create(&thread, &attributes, run, &work);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::runtime_error("cannot start a thread");
  pthread_join(thread, nullptr);
}

std::string op_name(Op op) {
  static const std::map<Op, std::string> kNames{
      {Op::None, "none"},       {Op::Some, "some"},     {Op::MakeList, "list"}, {Op::Construct, "construct"},
      {Op::Self, "self"},       {Op::Member, "member"}, {Op::Field, "field"},   {Op::Lookup, "lookup"},
      {Op::Convert, "convert"}, {Op::Add, "+"},         {Op::Equal, "=="},      {Op::Block, "block"},
      {Op::Let, "let"},         {Op::If, "if"},         {Op::IfLet, "if-let"},  {Op::Call, "call"},
      {Op::Builtin, "builtin"}, {Op::Lambda, "lambda"}, {Op::Write, "write"}};
  const auto found = kNames.find(op);
  return found == kNames.end() ? "?" : found->second;
}

}  // namespace

Checked::Checked(const Input& input) {
  const source::Loader loader = [&](const std::string& path) -> source::LoadResult {
    const auto found = input.files.find(path);
    if (found == input.files.end()) return {std::nullopt, "no such file"};
    return {found->second, {}};
  };
  Request request{.root = sources.add("main.gai", input.script), .with_tests = input.with_tests};
  for (const std::string& text : input.amendments) request.amendments.push_back(sources.add("prompt", text));
  for (const std::string& text : input.snippets)
    request.snippets.push_back({sources.add("eval", text), input.variables});
  run_with_deep_stack([&] { program_ = check(sources, loader, request, diagnostics_, &index); });
}

std::string Checked::problems() const {
  std::string names;
  for (const source::Diagnostic& one : diagnostics_.all())
    names += (names.empty() ? "" : " ") + std::string(one.name);
  return names;
}

std::string Checked::messages() const { return source::render(diagnostics_, sources); }

std::string Checked::show(const Expr* code) const {
  if (code->op == Op::Local) return program_->locals[code->as<LocalId>()].name;
  if (code->op == Op::Global) return program_->globals[code->as<GlobalId>()].name;
  if (code->op == Op::Literal) {
    if (const auto* number = std::get_if<int32_t>(&code->detail)) return std::to_string(*number);
    if (const auto* number = std::get_if<float>(&code->detail)) return std::to_string(*number).substr(0, 3);
    return std::string(sources.text(code->span));
  }
  std::string text = op_name(code->op);
  if (const auto* member = std::get_if<MemberId>(&code->detail))
    text += " " + program_->members[*member].name;
  for (const Expr* operand : code->operands) text += " " + show(operand);
  return code->operands.empty() ? text : "(" + text + ")";
}

std::string type_of(const std::string& expression, const std::string& script) {
  const Checked checked({.script = script, .snippets = {expression}});
  if (!checked.problems().empty()) return checked.problems();
  return type_name(checked.program(), checked.program().entries.back().body->type);
}

std::string problems_of(const std::string& script) { return Checked(script).problems(); }

}  // namespace gai::check
