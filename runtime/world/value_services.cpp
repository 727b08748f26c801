// The services for lists, maps, tags and extern functions.
#include <algorithm>

#include "runtime/abi/clock.h"
#include "runtime/values/equal.h"
#include "runtime/values/map.h"
#include "runtime/values/ownership.h"
#include "runtime/values/removal.h"
#include "runtime/values/sizes.h"
#include "runtime/values/sort.h"
#include "runtime/values/weight.h"
#include "runtime/values/write.h"
#include "runtime/world/guard.h"
#include "runtime/world/services.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

abi::Problem serve_reserve(abi::Context* context, abi::List* list, uint32_t element_size, int32_t capacity) {
  Worker& worker = Worker::of(context);
  const int32_t longest = worker.state.limits.list_length;
  if (capacity < 0 || capacity > longest) return abi::Problem::ListTooLong;
  // Doubling here keeps appends amortised, however little the code asks for.
  const int64_t room = std::max<int64_t>(
      {capacity, list->length, std::min<int64_t>(longest, std::max<int64_t>(8, int64_t{2} * list->length))});
  return guarded([&] {
    void* block = worker.scratch.take(bytes_for(room, element_size));
    copy_bytes(block, list->data, static_cast<size_t>(list->length) * element_size);
    list->data = block;
    list->capacity = static_cast<int32_t>(room);
  });
}

abi::Problem serve_keep(abi::Context* context, const abi::Type* type, void* value, abi::Lifetime lifetime) {
  Worker& worker = Worker::of(context);
  if (const abi::Problem problem = worker.charge_copy(*type, value); problem != abi::Problem::None)
    return problem;
  Arena& blocks = lifetime == abi::Lifetime::Turn ? worker.scratch : worker.epoch_arena();
  return guarded([&] { copy_bytes(value, clone(*type, value, blocks), type->size); });
}

uint32_t serve_equal(const abi::Type* type, const void* a, const void* b) {
  constexpr int64_t kComparedPerStep = 4;
  if (type->kind == abi::Kind::List && as_list(a).length != as_list(b).length) return 0;
  // The comparison stops at the end of the smaller value, so either value's weight bounds its cost.
  std::optional<int64_t> weight = weigh(*type, a);
  if (!weight) weight = weigh(*type, b);
  if (!weight) return UINT32_MAX;
  return (static_cast<uint32_t>(*weight / kComparedPerStep) * 2) + (equal(*type, a, b) ? 1 : 0);
}

abi::Problem serve_map_slot(abi::Context* context, const abi::Type* type, abi::List* map, uint32_t owned,
                            const void* key, void** value) {
  Worker& worker = Worker::of(context);
  return guarded([&] {
    abi::List changed = owned != 0 ? *map : shallow_map_copy(*type, *map, -1, worker.scratch);
    void* found = find_value(*type, changed, key);
    if (found == nullptr) {
      if (changed.length >= worker.state.limits.list_length) return abi::Problem::ListTooLong;
      found = add_entry(*type, changed, key, worker.scratch);
    }
    *map = changed;
    *value = found;
    return abi::Problem::None;
  });
}

abi::Problem serve_map_without(abi::Context* context, const abi::Type* type, abi::List* map,
                               const void* key) {
  return guarded([&] {
    Worker& worker = Worker::of(context);
    *map = shallow_map_copy(*type, *map, find_entry(*type, *map, key), worker.scratch);
    // The copy hashes each key anew.
    constexpr int64_t kStepsPerDeepKey = 8;
    return worker.charge_total(holds_lists(*key_field(*type).type) ? map->length * kStepsPerDeepKey : 0);
  });
}

abi::Problem serve_remove_all(abi::Context* context, const abi::Type* type, abi::List* list,
                              const abi::List* unwanted) {
  Worker& worker = Worker::of(context);
  // Lists may share their elements, so comparing them can take far longer than their lengths suggest.
  if (holds_lists(*type->element)) {
    const abi::Type& sought = type->kind == abi::Kind::Map ? *key_field(*type).type : *type->element;
    abi::Type list_type = *type;
    list_type.kind = abi::Kind::List;
    list_type.element = &sought;
    for (const abi::Problem problem :
         {worker.charge_copy(*type, list), worker.charge_copy(list_type, unwanted)}) {
      if (problem != abi::Problem::None) return problem;
    }
  }
  return guarded([&] { *list = copy_without_all(*type, *list, *unwanted, worker.scratch); });
}

abi::Problem serve_sort(abi::Context* context, abi::List* list, uint32_t element_size, const void* keys,
                        abi::Kind key_kind) {
  return guarded([&] { sort_by_keys(*list, element_size, keys, key_kind, Worker::of(context).scratch); });
}

uint32_t serve_has_tag(abi::Context* context, const abi::Symbol* tags, int32_t count, abi::Symbol wanted) {
  const Symbols& symbols = Worker::of(context).state.symbols;
  return std::any_of(tags, tags + count, [&](abi::Symbol tag) { return symbols.matches(tag, wanted); }) ? 1
                                                                                                        : 0;
}

abi::Problem serve_call_extern(abi::Context* context, uint32_t index, const void* arguments, void* result) {
  Worker& worker = Worker::of(context);
  const ExternBinding& binding = worker.state.externs.binding(index);
  if (binding.call == nullptr) return abi::Problem::UnboundExtern;
  const abi::Type* type = worker.state.module.externs[index].result;
  return guarded([&] {
    if (type != nullptr) std::memset(result, 0, type->size);
    const abi::Problem problem = binding.call(binding.user, arguments, result);
    if (problem != abi::Problem::None || type == nullptr) return problem;
    own_lists(*type, result, worker.scratch);
    clamp_percents(*type, result);
    return problem;
  });
}

}  // namespace

void add_value_services(abi::Services& services) {
  services.reserve = serve_reserve;
  services.keep = serve_keep;
  services.equal = serve_equal;
  services.map_find = [](const abi::Type* type, const abi::List* map, const void* key) -> const void* {
    return find_value(*type, *map, key);
  };
  services.map_slot = serve_map_slot;
  services.map_without = serve_map_without;
  services.remove_all = serve_remove_all;
  services.sort = serve_sort;
  services.has_tag = serve_has_tag;
  services.microseconds = abi::microseconds;
  services.call_extern = serve_call_extern;
}

}  // namespace gai::runtime
