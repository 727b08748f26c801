#include "runtime/api/handles.h"

#include <unordered_set>
#include <vector>

namespace gai::api {
namespace {

constexpr uint64_t kFnvBasis = 0xcbf29ce484222325;
constexpr uint64_t kFnvPrime = 0x100000001b3;

uint64_t with_word(uint64_t hash, std::string_view word) {
  for (const char letter : word) hash = (hash ^ static_cast<unsigned char>(letter)) * kFnvPrime;
  return (hash ^ 0xFF) * kFnvPrime;  // no UTF-8 text holds this byte
}

}  // namespace

uint64_t shape_of(const abi::Type& type, std::pmr::memory_resource& memory) {
  uint64_t hash = with_word(kFnvBasis, type.name);
  std::pmr::vector<const abi::Type*> pending({&type}, &memory);
  std::pmr::unordered_set<const abi::Type*> seen(&memory);
  const auto reach = [&](const abi::Type* part) {
    hash = with_word(hash, part->name);
    if (seen.insert(part).second) pending.push_back(part);
  };
  while (!pending.empty()) {
    const abi::Type& next = *pending.back();
    pending.pop_back();
    for (const char* name : next.cases) hash = with_word(hash, name);
    for (const abi::Field& field : next.fields) {
      hash = with_word(hash, field.name);
      reach(field.type);
    }
    if (next.element != nullptr) reach(next.element);
  }
  return hash;
}

uint64_t shape_of_call(const abi::Type& parameters, const abi::Type* result,
                       std::pmr::memory_resource& memory) {
  uint64_t key = handle_of({""}, result != nullptr ? shape_of(*result, memory) : 0);
  for (const abi::Field& parameter : parameters.fields)
    key = handle_of({","}, key ^ shape_of(*parameter.type, memory));
  return key;
}

uint64_t handle_of(std::initializer_list<std::string_view> names, uint64_t shape) {
  uint64_t hash = kFnvBasis ^ shape;
  for (const std::string_view name : names) hash = with_word(hash, name);
  return hash | 1;
}

}  // namespace gai::api
