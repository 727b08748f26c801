// The constructs of the language, by the file that emits each. They call one another, as expressions nest.
#pragma once

#include "compiler/codegen/body.h"
#include "compiler/lower/tree.h"

namespace gai::codegen {

using check::Builtin;
using check::Family;
using check::Op;

// expression.cpp
Value emit(Body& body, const Expr& expr);
// The same, for a list or a map that is looked at and let go before anything changes: it is not copied.
Value borrow(Body& body, const Expr& expr);
// Borrows the first operand, unless another changes something.
Value borrow_receiver(Body& body, const Expr& expr);
// Host code gets copies of the world's lists, since they may be freed while it holds them.
Value retain(Body& body, const Value& value, source::Span span);
// Code that runs only under a condition. Lanes skip it, if it is long and none of them needs it.
Value emit_branch(Body& body, const Expr& expr);
Val emit_condition(Body& body, const Expr& expr);
std::vector<Value> emit_operands(Body& body, const Expr& expr, size_t first = 0);
Value emit_text(Body& body, TypeRef type, const std::string& text);

// control.cpp
Value emit_control(Body& body, const Expr& expr);
void bind(Body& body, check::LocalId id, Value value);
Value read_local(Body& body, check::LocalId id);
// Once its value has gone elsewhere, a local may no longer change its list in place.
void disown(Body& body, check::LocalId id);
// Runs code that `return` may leave, in a copy of the scope at hand.
Value emit_returnable(Body& body, const Expr& code, TypeRef result);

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

// streams.cpp: lists that are never made, only walked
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
Value emit_member(Body& body, const Expr& expr);
// With `none` for each optional reference to a cell that is gone. It holds no list.
Value scrubbed(Body& body, const Value& value);

// queries.cpp: finding cells
bool is_cell_query(const Expr& expr);
Val neighbours_within(Body& body, const Expr& query);  // an abi::Neighbours, of one cell type
void for_each_found(Body& body, const Expr& query, Walk walk, const Visit& visit);
Value emit_cell_builtin(Body& body, const Expr& expr);
// As the services take a position: three floats.
Val spill_position(Body& body, const Value& point);

// graphs.cpp and graph_builders.cpp
Value emit_graph_call(Body& body, const Expr& expr);
Function graph_builder_function(Generator& generator, check::GraphId id);

// lazies.cpp: each function takes a row and the address for the value
Function lazy_function(Generator& generator, const lower::CellType& type, check::MemberId id);
Function lazy_function(Generator& generator, check::GlobalId id);
Val lazy_frame(Body& body, const std::string& name, const Expr& value, const std::optional<Location>& cell);
Value read_lazy(Body& body, const Location& cell, check::MemberId id);
// Keeps in registers the lazy vals, of `self` or top-level, that this code may read again.
void remember_lazies(Body& body, const std::vector<const Expr*>& code,
                     const std::vector<check::MemberId>& read_later = {});
Value read_own_lazy(Body& body, check::MemberId id);
Value emit_global(Body& body, const Expr& expr);
Value compute_lazy(Body& body, const Location& cell, check::MemberId id);  // in place, without a memo

// calls.cpp
Value emit_call(Body& body, const Expr& expr);
// Faults if the stack has run low.
void require_stack(Body& body, source::Span span);
// The same, unless `code` with all that it calls and reads is too small to take much of it.
void guard_stack(Body& body, const Expr& code, source::Span span);
// The scope of a member of the cell at `location`.
Scope scope_of(Body& body, const Location& location);

// assignment.cpp and effects.cpp
void emit_assign(Body& body, const Expr& expr);
// Applies an Assign or a Write to a variable that stands for its place's root.
void assign_within(Body& body, const Expr& assignment, const Local& root);
Value emit_effect(Body& body, const Expr& expr);

// records.cpp: the vars of a cell that is about to be spawned, and the fields of a struct
std::vector<Value> emit_cell_record(Body& body, const Expr& spawn);
void fill_named_cell(Body& body, const Expr& spawn, Val record);
Val cell_record_descriptor(Generator& generator, check::ClassId id);
// Lets the runtime fill in the fields of a struct or a signal that an edit has added. `name` is unique.
void set_defaults(Generator& generator, Record<abi::Type>& record, const std::string& name,
                  const std::vector<check::Field>& fields);
std::vector<FieldInfo> field_infos(const std::vector<check::Field>& fields);

// expect.cpp
void emit_expect(Body& body, const Expr& expr);
void show_value(Body& body, const Expr& expr, const Value& value);

// lanes.cpp and lane_lazies.cpp
void count_in_lanes(Body& body, Val from, Val to, Walk walk, const std::function<void(Val)>& visit);
// The value of a node that cannot run for all lanes at once; none for one that can.
std::optional<Value> emit_apart_from_lanes(Body& body, const Expr& expr);
Value pick_lane(Body& body, const Value& value, Val lane);
void log_lane_effects(Body& body);
void for_each_bit(Ir& ir, Val bits, const std::function<void(Val number)>& visit);
// Readies the lazy vals of `self` that the code reads, in the function that runs a block of rows.
void begin_lane_lazies(Body& body, const std::vector<const Expr*>& code,
                       const std::vector<check::MemberId>& read_later);
Value read_lane_lazy(Body& body, check::MemberId id);

// entries.cpp and kernel.cpp
void write_entry(Body& body, const check::Entry& entry);
Function handler_function(Generator& generator, const lower::CellType& type, size_t index);
Function kernel_function(Generator& generator, const lower::CellType& type);

}  // namespace gai::codegen
