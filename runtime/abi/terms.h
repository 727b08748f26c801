// A planned clause as an expression tree, so that the planner can reason about it as well as run it. The
// compiler keeps the parts that linear arithmetic can use, with calls and lazy vals inlined, and marks the
// rest as unknown. The planner evaluates the tree symbolically for each variant, whose bindings and inputs
// are known by then, and so finds which counts a step needs and changes.
#pragma once

#include <cstdint>

namespace gai::abi {

struct Term {
  // Each comment gives <the value> and (the operands).
  enum class Op : uint32_t {
    Unknown,  // any value, with no effect on locals or on control
    Abandon,  // unknown code that may have such an effect: the value of the enclosing Scope is unknown

    // Leaves and reads
    Constant,   // <the bits of an int or a float>
    None,       //
    Self,       // the planning cell
    Input,      // <a field of the variant's record>
    GoalInput,  // <a field of the goal's record>
    Local,      // <slot>
    Variable,   // <its number in the domain> ([cell])
    Field,      // <index> (struct)
    Index,      // (list, index)
    Lookup,     // (map, key)
    Some,       // (value)
    Unwrap,     // (optional)
    Tuple,      // (part...) a struct or a list that is written out
    Range,      // (from, to)

    // Arithmetic and logic
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Min,
    Max,
    Convert,  // (value)
    Not,
    And,
    Or,
    Equal,
    Less,
    LessEqual,

    // Lists and maps
    Len,       // (list or map)
    Keys,      // (map)
    Values,    // (map)
    Contains,  // (list or map, element or key)
    All,       // <slot> (list, body)
    Sum,       // <slot> (list, body), where true counts as 1

    // Control
    Block,     // (statement...)
    Scope,     // (statement...) an inlined call, which a Return leaves
    Return,    // (value)
    Guard,     // (condition) returns false unless it holds
    Let,       // <slot> (value)
    If,        // (condition, then, else)
    IfLet,     // <slot> (optional, then, else)
    Coalesce,  // (optional, fallback)
    For,       // <slot> (list, body)
    Set,       // (place, value) of a local, or as the root of an effect
    Increase,  // (place, value)
    Remove,    // (place of a map, list of keys)
  };

  // What kind of number the term gives. Bools and enums are ints.
  enum class Number : uint32_t { None, Int, Float, Percent };

  Op op;
  Number number;
  uint32_t has_effects;  // it, or a term below it in the same Scope, sets a local or returns
  uint32_t value;
  uint32_t first;  // its operands are consecutive in `Domain::terms`
  uint32_t count;
};

}  // namespace gai::abi
