// Assignment to a local or to a part of one. Values are immutable, so a part changes by making the whole
// anew; only a list or a map that a local alone can see changes in place.
#include "compiler/codegen/emit.h"

namespace gai::codegen {

using check::Assignment;

namespace {

using Change = std::function<Value(const Value&)>;

class Assigner {
 public:
  Assigner(Body& body, const Expr& assignment, const Local& root, const Variable& variable)
      : body_(body), llvm_(body.llvm), assignment_(assignment), root_(root), variable_(variable) {}

  void run() {
    const Expr& place = assignment_[0];
    evaluate_keys(place);
    const Value value = emit(body_, assignment_[1]);
    const bool replaces = kind() == Assignment::Set;
    change(place, [&](const Value& old) { return replaces ? value : combine(place, old, value); });
    if (root_.owned.raw != nullptr) llvm_.store(llvm_.boolean(!replaces || !is_root(place)), root_.owned);
  }

 private:
  Assignment kind() const { return assignment_.as<Assignment>(); }
  static bool is_root(const Expr& place) { return &lower::root_of(place) == &place; }

  Val is_owned(const Expr& place) {
    return is_root(place) && root_.owned.raw != nullptr ? llvm_.load(Scalar::Bool, root_.owned)
                                                        : llvm_.boolean(false);
  }

  void evaluate_keys(const Expr& place) {
    if (is_root(place)) return;
    evaluate_keys(place[0]);
    if (place.op != Op::Field) keys_[&place] = emit(body_, place[1]);
  }

  Value combine(const Expr& place, const Value& old, const Value& value) {
    if (kind() == Assignment::Subtract && value.type->is(TypeKind::List)) return remove_all(old, value);
    if (kind() == Assignment::Prepend) {
      ListBuilder list(body_, value, assignment_.span);
      list.add_all(old);
      return list.finish();
    }
    if (old.type->is(TypeKind::List)) {
      ListBuilder list(body_, old, assignment_.span, is_owned(place));
      list.add_all(value);
      return list.finish();
    }
    const TypeRef unclamped =
        old.type->is(TypeKind::Percent) ? body_.generator.type(TypeKind::Float) : old.type;
    const Value combined =
        arithmetic(body_, lower::operator_of(kind()), old, value, unclamped, assignment_.span);
    return convert(body_, combined, old.type, assignment_.span);
  }

  Value remove_all(const Value& old, const Value& unwanted) {
    if (old.type->is(TypeKind::Optional)) {
      const auto present = [&] { return some(llvm_, old.type, remove_all(payload(old), unwanted)); };
      return body_.choose(is_some(old), old.type, present, [&] { return old; });
    }
    const Val address = body_.spill(old);
    body_.charge((old.length() >> 2) + (unwanted.length() >> 2), assignment_.span);
    body_.request(assignment_.span, &abi::Services::remove_all, body_.generator.descriptor(old.type), address,
                  body_.spill(unwanted));
    return body_.load(old.type, address);
  }

  void change(const Expr& place, const Change& how) {
    if (is_root(place)) {
      body_.set(variable_, how(body_.get(variable_)));
      return;
    }
    change(place[0], [&](const Value& whole) {
      if (place.op == Op::Index) return change_element(place, whole, how);
      if (place.op == Op::Lookup) return change_entry(place, whole, how);
      Shapes& shapes = body_.generator.shapes;
      const auto field = static_cast<size_t>(place.as<int32_t>());
      return shapes.with_field(whole, field, how(shapes.field(whole, field)));
    });
  }

  void change_at(Val address, TypeRef type, const Change& how) {
    body_.store(how(body_.load(type, address, region::kLists)), address, region::kLists);
  }

  Value change_element(const Expr& place, const Value& list, const Change& how) {
    const Val index = *keys_.at(&place);
    body_.require(llvm_.below(index, list.length()), abi::Problem::IndexOutOfRange, place.span);
    ListBuilder copy(body_, list, place.span, is_owned(place[0]));
    copy.reserve(llvm_.i32(0));
    Value owned = copy.finish();
    change_at(element_address(body_, owned, index), list.type->element, how);
    return owned;
  }

  // The rule for a missing key is that of abi::PathStep.
  Value change_entry(const Expr& place, Value map, const Change& how) {
    const Value& key = keys_.at(&place);
    if (&place != &assignment_[0] && kind() == Assignment::Set && !map.type->element->is(TypeKind::Map)) {
      body_.require(find_in_map(body_, map, key, place.span) != llvm_.zero(Scalar::Pointer),
                    abi::Problem::MissingKey, place.span);
    }
    change_at(make_map_slot(body_, map, is_owned(place[0]), key, place.span), map.type->element, how);
    return map;
  }

  Body& body_;
  LlvmBuilder& llvm_;
  const Expr& assignment_;
  const Local& root_;
  const Variable& variable_;
  std::map<const Expr*, Value> keys_;
};

}  // namespace

void emit_assign(Body& body, const Expr& expr) {
  const Local root = body.locals.at(lower::root_of(expr[0]).as<check::LocalId>());
  Assigner(body, expr, root, root.variable.value()).run();
}

}  // namespace gai::codegen
