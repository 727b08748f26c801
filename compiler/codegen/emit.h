// The translation of each operation of the IR, by the file that has it. They call one another, as expressions
// nest.
#pragma once

#include "compiler/codegen/body.h"
#include "compiler/lower/tree.h"

namespace gai::codegen {

using check::Builtin;
using check::Family;
using check::Op;

// expression.cpp
Value emit(Body& body, const Expr& expr);
// The same, for a value that is used at once, before anything can change it. Its lists are not copied.
Value borrow(Body& body, const Expr& expr);
// Borrows the first operand, unless the node is marked to copy it.
Value borrow_receiver(Body& body, const Expr& expr);
// Notes a value, to be shown if the `expect` around it fails.
void show_value(Body& body, std::string_view label, const Value& value, source::Span span);
Val emit_condition(Body& body, const Expr& expr);
std::vector<Value> emit_operands(Body& body, const Expr& expr, size_t first = 0);
// The string or the tag that has this number among the module's literals.
Value symbol_of(Body& body, TypeRef type, Val literal);
// Throws, for a node that lowering should have replaced or whose translation is missing.
[[noreturn]] void untranslatable(const Expr& expr);

// functions.cpp
std::vector<Scalar> parameters_of(Generator& generator, const ir::Function& function);
void write_function(Body& body);
// Within a clause of a brain.
inline Val activity_of(Body& body) { return body.parameter(0); }

// control.cpp
Value emit_control(Body& body, const Expr& expr);
void bind(Body& body, check::LocalId id, Value value);
Value read_local(Body& body, check::LocalId id);
// Once its value has gone elsewhere, a local may no longer change its list in place.
void disown(Body& body, check::LocalId id);

// operators.cpp
Value emit_operator(Body& body, const Expr& expr);
Value arithmetic(Body& body, Op op, const Value& left, const Value& right, TypeRef result, source::Span span);
Val equals(Body& body, const Value& left, const Value& right, source::Span span);
Val to_microseconds(Body& body, Val seconds);

// conversions.cpp
Value convert(Body& body, const Value& value, TypeRef to, source::Span span);

// numbers.cpp, geometry.cpp and chance.cpp
Value emit_number_builtin(Body& body, const Expr& expr);
Value emit_geometry_builtin(Body& body, const Expr& expr);
Val distance_between(const Value& a, const Value& b);
Value emit_chance_builtin(Body& body, const Expr& expr);
// A Frame with full budgets, and with the random stream of `cell` if its code `draws`.
Val new_frame(Body& body, uint64_t stream, const std::optional<Location>& cell, bool draws);
// Takes the steps that it has used out of the context's allowance.
void end_frame(Body& body, Val frame);

// streams.cpp: loops over lists, and over chains that need no list
enum class Walk : uint8_t { Whole, MayStop };
using Visit = std::function<void(const Value& element)>;
// `visit` is emitted once. With MayStop, it may jump out.
void for_each(Body& body, const Expr& list, Walk walk, const Visit& visit);
void for_each(Body& body, const Value& list, Walk walk, source::Span span, const Visit& visit);
void count_up(Body& body, Val from, Val to, Walk walk, source::Span span,
              const std::function<void(Val)>& visit);
// The list that a range, a query or a chain gives.
Value collect(Body& body, const Expr& list);
Value apply_lambda(Body& body, const Expr& lambda, const Value& argument);

// lists.cpp: making lists, and reading single elements
class ListBuilder {
 public:
  // `initial` is copied by the first addition, unless it is `owned`.
  ListBuilder(Body& body, const Value& initial, source::Span span, Val owned = {});
  void reserve(Val more);
  void add(const Value& element);
  void add_all(const Value& list);
  Value finish() const;

 private:
  Body& body_;
  Variable list_;
  source::Span span_;
};
Val element_address(Body& body, const Value& list, Val index);
// The element, or none if the index is out of range.
Value element_if_any(Body& body, const Value& list, Val index, TypeRef optional);
Value emit_list_literal(Body& body, const Expr& expr);
Value emit_index(Body& body, const Expr& expr);

// constants.cpp
Value emit_data(Body& body, const Expr& expr);
// The value of a constant of the IR, as LLVM constants. A string is the number of its literal.
Value lay_out(Body& body, const Expr& constant);
// `values` are LLVM constants: a list's elements, or a map's keys and values in turn.
Value constant_collection(Body& body, TypeRef type, const std::vector<Value>& values);

// reductions.cpp
Value emit_list_builtin(Body& body, const Expr& expr);

// maps.cpp
Value emit_map_literal(Body& body, const Expr& expr);
Value emit_lookup(Body& body, const Expr& expr);
Val find_in_map(Body& body, const Value& map, const Value& key, source::Span span);
// The address of the key's value in `map`, which becomes an owned map that has the key.
Val make_map_slot(Body& body, Value& map, Val owned, const Value& key, source::Span span);
Value map_without(Body& body, const Value& map, const Value& key, source::Span span);
void for_each_entry(Body& body, const Value& map, Walk walk, source::Span span,
                    const std::function<void(const Value& key, const Value& value)>& visit);

// cells.cpp: references, and the members behind them
Val slot_of(Body& body, Val ref);
Val is_alive(Body& body, Val ref);
Val is_of(Body& body, const Value& cell, std::optional<check::ClassId> id);
// The row of a cell, from its slot; its type is left unknown. It faults if the cell is gone.
Location locate_by_slot(Body& body, const Value& cell, source::Span span);
Value cell_at(Body& body, const Location& location);
Val column_entry(Body& body, uint32_t column, const Location& location, uint32_t size);
Value load_column(Body& body, Val column, const Location& location, TypeRef type, Access access);
Val serial_at(Body& body, const Location& location);
Val column_of(Body& body, const Value& cell, check::MemberId member);
// Calls `use` for each type that the cell may have, with where it then is. It faults if the cell is gone.
Value with_location(Body& body, const Value& cell, TypeRef result, source::Span span,
                    const std::function<Value(const Location&)>& use);
Value emit_receiver(Body& body, const Expr& cell);
Value read_stored(Body& body, const Value& cell, check::MemberId member, source::Span span);

// The value, which holds no list, with `none` for each optional reference to a cell that is gone.
Value scrubbed(Body& body, const Value& value);

// queries.cpp: finding cells

Val neighbours_within(Body& body, const Expr& query);  // an abi::Neighbours, of one cell type
void for_each_found(Body& body, const Expr& query, Walk walk, const Visit& visit);
Value emit_cell_builtin(Body& body, const Expr& expr);
// As the services take a position: three floats.
Val spill_position(Body& body, const Value& point);

// graphs.cpp and graph_builders.cpp
Value emit_graph_call(Body& body, const Expr& expr);
void build_graph(Body& body, const Expr& expr);

// nearby.cpp
void walk_within_in_lanes(Body& body, const Expr& query, Walk walk, const Visit& visit);

// lazies.cpp and lane_lazies.cpp
Value emit_lazy(Body& body, const Expr& expr);
void write_lazy(Body& body);
void write_lane_lazy(Body& body);
void begin_lane_lazies(Body& body);
Value read_lane_lazy(Body& body, check::MemberId member);

// calls.cpp
Value emit_call(Body& body, const Expr& expr);
Value emit_in(Body& body, Scope scope, const Expr& code);
// The scope of a member of the cell at `location`.
Scope scope_of(Body& body, const Location& location);
// Faults if the stack has run low.
void require_stack(Body& body, source::Span span);

// assignment.cpp, effects.cpp and records.cpp
void emit_assign(Body& body, const Expr& expr);
Value emit_effect(Body& body, const Expr& expr);
Value emit_record_access(Body& body, const Expr& expr);

// lanes.cpp
Value emit_lane_operation(Body& body, const Expr& expr);
void count_in_lanes(Body& body, Val from, Val to, Walk walk, const std::function<void(Val)>& visit);
Value pick_lane(Body& body, const Value& value, Val lane);
void log_lane_effects(Body& body);
void for_each_bit(LlvmBuilder& llvm, Val bits, const std::function<void(Val number)>& visit);

// kernel.cpp and kernel_loop.cpp
void enter_kernel(Body& body);
Value emit_kernel_part(Body& body, const Expr& expr);
// The function of abi::CellType::kernel.
Function kernel_loop(Generator& generator, const lower::CellCode& code);

// brain/activity.cpp, brain/brain_queries.cpp and planning/imagined.cpp
Value emit_activity(Body& body, const Expr& expr);
Value emit_brain_query(Body& body, const Expr& expr);
Value emit_planning(Body& body, const Expr& expr);

}  // namespace gai::codegen
