// Only a literal of constants is laid out as data. A default such as `sqrt(2)` would make code of every row
// that uses it, which LLVM takes minutes to compile. So the rows leave it out, and one loop fills it in.
#include <algorithm>

#include "compiler/check/data/reader.h"
#include "compiler/check/scope.h"

namespace gai::check {
namespace {

// Fewer rows stay one literal, which later stages can see into.
constexpr size_t kFewestRowsToFill = 64;

bool is_literal_throughout(ExprRef value) {
  const bool is_literal = value->is(Family::Value) && value->op != Op::Range;
  return (is_literal || value->op == Op::Negate ||
          (value->op == Op::Convert && value->type->element == nullptr)) &&
         std::ranges::all_of(value->operands, is_literal_throughout);
}

class DefaultFiller {
 public:
  DefaultFiller(Context& cx, const Expr& rows)
      : cx_(cx), rows_(rows), items_(rows.operands), stride_(rows.op == Op::MakeMap ? 2 : 1) {}

  ExprRef rewrite() {
    const Signature& fields = cx_.struct_fields[rows_.type->element->struct_id()];
    std::vector<ExprRef> statements{nullptr};
    for (size_t field = 0; field < fields.size(); ++field) {
      const ExprRef value = fields[field].field.default_value;
      if (value == nullptr || is_literal_throughout(value)) continue;
      if (std::vector<ExprRef> places = leave_out(field, value); !places.empty())
        statements.push_back(fill(field, value, std::move(places)));
    }
    if (!table_) return &rows_;
    statements.front() =
        make(Op::Let, cx_.unit_type, {make(rows_.op, rows_.type, std::move(items_))}, *table_);
    statements.push_back(read_local(cx_, *table_, rows_.span));
    return make(Op::Block, rows_.type, std::move(statements));
  }

 private:
  Expr* make(Op op, TypeRef type, std::vector<ExprRef> operands, Expr::Detail detail = {}) {
    return cx_.make(op, type, rows_.span, std::move(operands), std::move(detail));
  }

  // Gives the indices or keys of the rows that had the value.
  std::vector<ExprRef> leave_out(size_t field, ExprRef value) {
    const ExprRef zero = make(Op::Zero, value->type, {});
    std::vector<ExprRef> places;
    for (size_t i = stride_ - 1; i < items_.size(); i += stride_) {
      if (items_[i]->operands[field] != value) continue;
      Expr* row = make(Op::Construct, items_[i]->type, items_[i]->operands);
      row->operands[field] = zero;
      items_[i] = row;
      places.push_back(stride_ == 2 ? items_[i - 1]
                                    : make(Op::Literal, cx_.int_type, {}, static_cast<int32_t>(i)));
    }
    return places;
  }

  // `for place in places { table[place].field = value }`
  ExprRef fill(size_t field, ExprRef value, std::vector<ExprRef> places) {
    if (!table_) table_ = temporary(cx_, rows_.type, rows_.span);
    cx_.program.locals[*table_].is_mutable = true;
    const TypeRef place_type = places.front()->type;
    const LocalId place = temporary(cx_, place_type, rows_.span);
    const ExprRef row = make(stride_ == 2 ? Op::Lookup : Op::Index, rows_.type->element,
                             {read_local(cx_, *table_, rows_.span), read_local(cx_, place, rows_.span)});
    const ExprRef target = make(Op::Field, value->type, {row}, static_cast<int32_t>(field));
    return make(Op::For, cx_.unit_type,
                {make(Op::MakeList, cx_.types.list(place_type), std::move(places)),
                 make(Op::Assign, cx_.unit_type, {target, value}, Assignment::Set)},
                place);
  }

  Context& cx_;
  const Expr& rows_;
  std::vector<ExprRef> items_;
  size_t stride_;
  std::optional<LocalId> table_;
};

}  // namespace

ExprRef with_computed_defaults_apart(Context& cx, ExprRef collection) {
  const bool is_long_table =
      collection->operands.size() >= kFewestRowsToFill && collection->type->element->is(TypeKind::Struct);
  return is_long_table ? DefaultFiller(cx, *collection).rewrite() : collection;
}

}  // namespace gai::check
