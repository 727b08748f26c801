// The condition of a breakpoint, such as `health < 30 && !is_fleeing`: comparisons of members, globals and
// literals, joined by `&&` and `||`. Anything more is a lazy val of the script, which a condition may name.
#pragma once

#include <compare>

#include "runtime/live/literals.h"

namespace gai::live {

// It is valid until the world's state changes.
class Condition {
 public:
  // Refuses if the text is no condition on cells of this type.
  Condition(gai_world& world, uint32_t cell_type, std::string_view text);

  // A comparison with a lazy val that has a fault is false.
  bool holds(abi::Ref cell) const;

 private:
  struct Value {
    std::optional<double> number{};
    std::string text{};  // of anything but a number
  };
  struct Operand {
    std::optional<Variable> variable{};
    const abi::Type* type = nullptr;
    size_t offset = 0;  // of a field in the variable
    Value constant{};   // without a variable
  };
  struct Comparison {
    Operand left;
    Operand right{};
    bool (*accepts)(std::partial_ordering) = nullptr;
    bool begins_alternative = false;
  };

  Comparison read_comparison(Scanner& scanner) const;
  std::optional<Operand> read_path(Scanner& scanner) const;
  Value value_of(const abi::Type& type, const void* value) const;
  std::optional<Value> evaluate(const Operand& operand, abi::Ref cell) const;
  bool compare(const Comparison& comparison, abi::Ref cell) const;

  gai_world& world_;
  std::vector<Variable> variables_;  // members first, as they hide globals
  std::vector<Comparison> comparisons_;
};

}  // namespace gai::live
