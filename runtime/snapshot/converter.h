// Carries out Conversions on values. What it makes is a view, which the caller stores in the new state.
#pragma once

#include "runtime/abi/module.h"
#include "runtime/snapshot/conversion.h"
#include "runtime/snapshot/rejection.h"

namespace gai::runtime {

struct State;

// A default may read the world, so values are first converted without them.
enum class Defaults : uint8_t { LeaveZero, Compute };

class Converter {
 public:
  // `state` is the new one, and has its slots.
  explicit Converter(State& state);

  // Valid until the next call. Rejects a value that cannot be converted, in the name of `subject`.
  const void* convert(const Conversion& conversion, const void* value, const Subject& subject,
                      Defaults defaults);
  // Whether a default was left out since the last call.
  bool take_left_out() { return std::exchange(left_out_, false); }
  // Whether an enum case has followed a `was` since the last call.
  bool take_renamed_case() { return std::exchange(renamed_case_, false); }
  // The first of a default since the last call. Its field is left zero.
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
  const Subject* subject_ = nullptr;
  Defaults defaults_ = Defaults::LeaveZero;
  abi::Fault fault_ = 0;
  bool left_out_ = false;
  bool renamed_case_ = false;
};

// Rejects the change if the new script's code had a fault while the world was being made.
void expect_faultless(const abi::Module& module, abi::Fault fault);

}  // namespace gai::runtime
