// Where the fields of a struct of runtime/abi lie on the target. The compiler's own `sizeof` and `offsetof`
// would be wrong where the target's pointers have another size, as on the web.
//
// No list of fields is kept by hand. The structs are aggregates, so initialising one from Probes, which
// convert to any type and note which they became, reveals the type of each field in order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <type_traits>
#include <utility>

#include "compiler/lower/layout.h"

namespace gai::codegen {

using lower::DataModel;

struct AbiLayout {
  uint32_t size = 0;
  uint32_t alignment = 1;
  std::map<uint32_t, uint32_t> offsets{};  // of the fields, by their offsets in this process
};

template <typename T>
const AbiLayout& abi_layout(DataModel model);

namespace abi_fields {

// Lays out fields as C does, for this process and for the target side by side.
struct Walk {
  template <typename Field>
  void add() {
    const AbiLayout& field = abi_layout<Field>(model);
    const uint32_t here = lower::align_up(size_here, alignof(Field));
    layout.offsets[here] = lower::align_up(layout.size, field.alignment);
    size_here = here + sizeof(Field);
    layout.size = layout.offsets[here] + field.size;
    layout.alignment = std::max(layout.alignment, field.alignment);
  }

  DataModel model;
  AbiLayout layout{};
  uint32_t size_here = 0;
};

struct Probe {
  template <typename Field>
  operator Field() const {
    walk->add<Field>();
    return {};
  }

  Walk* walk;
};

// Each element of an array counts as a field, which is what leaving out its braces does.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#endif
template <typename Struct, typename... Probes>
void visit(const Probe& probe, const Probes&... probes) {
  if constexpr (requires { Struct{probes..., probe}; }) {
    visit<Struct>(probe, probes..., probe);
  } else {
    static_cast<void>(Struct{probes...});
  }
}
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

template <typename T>
AbiLayout lay_out(DataModel model) {
  if constexpr (std::is_pointer_v<T>) {
    return {model.pointer_size, model.pointer_size};
  } else if constexpr (std::is_scalar_v<T>) {
    return {sizeof(T), sizeof(T)};
  } else {
    Walk walk{model};
    visit<T>(Probe{&walk});
    walk.layout.size = lower::align_up(walk.layout.size, walk.layout.alignment);
    return std::move(walk.layout);
  }
}

}  // namespace abi_fields

template <typename T>
const AbiLayout& abi_layout(DataModel model) {
  static const AbiLayout kNarrow = abi_fields::lay_out<std::remove_cv_t<T>>({4});
  static const AbiLayout kWide = abi_fields::lay_out<std::remove_cv_t<T>>({8});
  return model.pointer_size == 4 ? kNarrow : kWide;
}

template <typename T>
uint32_t size_of(DataModel model) {
  return abi_layout<T>(model).size;
}

template <typename Struct, typename Field>
uint32_t offset_of(DataModel model, Field Struct::* field) {
  static const Struct kSample{};
  const auto here =
      reinterpret_cast<const char*>(&(kSample.*field)) - reinterpret_cast<const char*>(&kSample);
  return abi_layout<Struct>(model).offsets.at(static_cast<uint32_t>(here));
}

}  // namespace gai::codegen
