#include "runtime/brain/pool_vector.h"

#include "runtime/values/ownership.h"

namespace gai::runtime {

uint32_t Records::push(const abi::Type& type, const void* value, std::pmr::memory_resource& blocks) {
  const uint32_t place = end();
  if (type.size == 0) return place;
  words_.reserve(words_in(type), blocks);
  copy_bytes(at(place), value, type.size);
  if (holds_lists(type)) own_lists(type, at(place), blocks);
  words_.resize(place + words_in(type));
  return place;
}

void Records::pop(const abi::Type& type, uint32_t place, std::pmr::memory_resource& blocks) {
  if (holds_lists(type)) free_lists(type, at(place), blocks);
  words_.resize(place);
}

void Records::erase(const abi::Type& type, uint32_t place, std::pmr::memory_resource& blocks) {
  if (holds_lists(type)) free_lists(type, at(place), blocks);
  const uint32_t next = place + words_in(type);
  copy_bytes(at(place), at(next), (end() - next) * sizeof(uint64_t));
  words_.resize(end() - words_in(type));
}

}  // namespace gai::runtime
