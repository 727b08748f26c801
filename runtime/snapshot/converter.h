// Applies Conversions to values during a migration. A converted value is a temporary, which the caller copies
// into the new state.
#pragma once

#include "runtime/abi/module.h"
#include "runtime/snapshot/conversion.h"
#include "runtime/snapshot/rejection.h"

namespace gai::runtime {

struct State;

// What to do about a new struct field. Its default may read the world, so values are converted twice: first
// with zeros there, and again once the world is in place.
enum class Defaults : uint8_t { LeaveZero, Compute };

class Converter {
 public:
  // `state` is the new State, whose cells must have their slots already.
  explicit Converter(State& state);

  // The result is valid until the next call. Throws a Rejection that names `subject` if the value does not
  // fit.
  const void* convert(const Conversion& conversion, const void* value, const QualifiedName& subject,
                      Defaults defaults);
  // Whether a default was left out since the last call.
  bool take_left_out() { return std::exchange(left_out_, false); }
  // Whether an enum case has followed a `was` since the last call.
  bool take_renamed_case() { return std::exchange(renamed_case_, false); }
  // The first fault that a default has had since the last call. That default's field is left zero.
  abi::Fault take_fault() { return std::exchange(fault_, 0); }

 private:
  void convert_part(const Conversion& conversion, const void* from, void* to);
  void convert_case(const Conversion& conversion, const void* from, void* to);
  [[noreturn]] void refuse_type(const abi::Type& from, const abi::Type& to) const;
  void check_cell(const Conversion& conversion, abi::Ref cell) const;
  void convert_struct(const Conversion& conversion, const void* from, void* to);
  void fill_new_fields(const Conversion& conversion, void* value);
  void convert_into_optional(const Conversion& conversion, const void* from, void* to);
  abi::List convert_elements(const Conversion& conversion, const abi::List& from);

  template <typename... Arguments>
  [[noreturn]] void refuse(const char* why, Arguments... arguments) const {
    std::array<char, 640> reason{};
    std::snprintf(reason.data(), reason.size(), why, arguments...);
    reject(Rejection::Reason::Mismatch, "`%s` cannot be converted: %s", subject_->text(), reason.data());
  }

  State& state_;
  Arena scratch_;
  const QualifiedName* subject_ = nullptr;
  Defaults defaults_ = Defaults::LeaveZero;
  abi::Fault fault_ = 0;
  bool left_out_ = false;
  bool renamed_case_ = false;
};

// Throws a Rejection if `fault`, from the new script's consts, graphs or defaults, is not 0.
void expect_faultless(const abi::Module& module, abi::Fault fault);

}  // namespace gai::runtime
