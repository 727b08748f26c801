// `match` becomes a chain of `if`s over a temporary. A pattern is a value to compare with, a range of ints,
// or a tag, which also matches the tags below it.
#include "compiler/check/code/code.h"
#include "compiler/check/limits.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

// The literals that patterns have named so far.
class Coverage {
 public:
  // False if it was named before.
  bool add(ExprRef pattern) {
    const std::string key = key_of(pattern);
    return key.empty() || seen_.insert(key).second;
  }

  // What is left, as a script would write it.
  std::vector<std::string> missing(const Context& cx, TypeRef type) const {
    std::vector<std::string> left;
    const auto need = [&](const std::string& key, const std::string& text) {
      if (!seen_.contains(key)) left.push_back(backticked(text));
    };
    const TypeRef present = without_optional(type);
    if (present->is(TypeKind::Bool)) {
      need("true", "true");
      need("false", "false");
    } else if (present->is(TypeKind::Enum)) {
      const Enum& declared = cx.program.enums[present->enum_id()];
      for (size_t i = 0; i < declared.cases.size(); ++i)
        need(std::to_string(i), declared.name + "." + declared.cases[i]);
    } else {
      left.push_back("every " + backticked(cx.name_of(present)));
    }
    if (present != type) need("none", "none");
    return left;
  }

 private:
  static std::string key_of(ExprRef pattern) {
    if (pattern->op == Op::None) return "none";
    if (pattern->op != Op::Literal) return {};
    if (const auto* truth = std::get_if<bool>(&pattern->detail)) return *truth ? "true" : "false";
    if (const auto* number = std::get_if<int32_t>(&pattern->detail)) return std::to_string(*number);
    if (const auto* text = std::get_if<std::string>(&pattern->detail)) return '"' + *text;
    return {};
  }

  std::set<std::string> seen_;
};

ExprRef pattern_test(Context& cx, ExprRef subject, ExprRef pattern) {
  const Span span = pattern->span;
  if (failed(subject) || failed(pattern)) return cx.error(span);
  if (pattern->op == Op::Range && is_number(subject->type)) {
    return cx.make(Op::And, cx.bool_type, span,
                   {apply_operator(cx, Op::GreaterEqual, subject, pattern->operands[0], span, span),
                    apply_operator(cx, Op::Less, subject, pattern->operands[1], span, span)});
  }
  const ExprRef value = coerce(cx, pattern, subject->type);
  if (failed(value)) return value;
  if (subject->type != cx.tag_type) return cx.make(Op::Equal, cx.bool_type, span, {subject, value});
  const ExprRef owned = cx.make(Op::MakeList, cx.types.list(cx.tag_type), span, {subject});
  return cx.make(Op::Builtin, cx.bool_type, span, {owned, value}, Builtin::Has);
}

size_t pattern_count(const ast::Match& match) {
  size_t count = 0;
  for (const ast::MatchArm& arm : match.arms) count += std::max<size_t>(arm.patterns.size(), 1);
  return count;
}

}  // namespace

ExprRef check_node(Context& cx, const ast::Match& node, Span span, TypeRef expected) {
  const Override nested(cx.frame->open_patterns, cx.frame->open_patterns + pattern_count(node));
  if (cx.frame->open_patterns > kMaxMatchPatterns) {
    cx.report(diag::TooMany, node.subject->span, kMaxMatchPatterns, "patterns in a `match`");
    return cx.error(span);
  }
  const ExprRef value = check_value(cx, *node.subject);
  const LocalId subject = temporary(cx, value->type, span);
  Coverage coverage;
  bool is_covered = false;
  bool has_errors = failed(value);
  std::vector<ExprRef> tests;  // null for `_`
  std::vector<ExprRef> bodies;
  for (const ast::MatchArm& arm : node.arms) {
    ExprRef test = nullptr;
    for (const ast::ExprPtr& written : arm.patterns) {
      const ExprRef pattern = check_value(cx, *written, value->type);
      const ExprRef matches = pattern_test(cx, read_local(cx, subject, value->span), pattern);
      has_errors |= failed(matches);
      if (!failed(matches) && !coverage.add(pattern)) cx.report(diag::UnreachableArm, pattern->span);
      check_brain_names(cx, value, pattern);
      test = test == nullptr ? matches : cx.make(Op::Or, cx.bool_type, arm.span, {test, matches});
    }
    const ExprRef body = check_expr(cx, *arm.body, expected);
    // An arm that did not parse has no patterns either, but is no `_`.
    if (test == nullptr && std::holds_alternative<ast::Error>(arm.body->node)) {
      has_errors = true;
      continue;
    }
    if (is_covered) {
      cx.report(diag::UnreachableArm, arm.span);
      continue;
    }
    is_covered = test == nullptr;
    tests.push_back(test);
    bodies.push_back(body);
  }
  if (has_errors) return cx.error(span);
  if (const auto missing = coverage.missing(cx, value->type); !is_covered && !missing.empty()) {
    cx.report(diag::MatchNotCovered, {span.file, span.begin, value->span.end}, listed(missing))
        .hint("add the arms that are missing, or `_ => ...` for all that is left");
    return cx.error(span);
  }
  if (bodies.empty()) return report_no_value(cx, value);

  // What reaches the last arm can only match it.
  const TypeRef type = join_branches(cx, bodies, expected);
  ExprRef chain = bodies.back();
  for (size_t i = bodies.size() - 1; i-- > 0;)
    chain = cx.make(Op::If, type, span, {tests[i], bodies[i], chain});
  return cx.make(Op::Block, type, span,
                 {cx.make(Op::Let, cx.unit_type, value->span, {value}, subject), chain});
}

}  // namespace gai::check
