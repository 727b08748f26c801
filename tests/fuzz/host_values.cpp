#include "tests/fuzz/host_values.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <span>

namespace gai::fuzz {
namespace {

template <typename T>
void put(char* place, T value) {
  std::memcpy(place, &value, sizeof value);
}

}  // namespace

uint32_t Choices::below(size_t bound) {
  if (bytes_.empty() || bound == 0) return 0;
  const auto byte = static_cast<uint8_t>(bytes_.front());
  bytes_.remove_prefix(1);
  return static_cast<uint32_t>(byte % bound);
}

int32_t Choices::integer() {
  constexpr int32_t kEdges[] = {-1, 16, 1000, 1 << 22, INT32_MAX, INT32_MIN};
  return rarely() ? one_of(kEdges) : static_cast<int32_t>(below(8));
}

float Choices::number() {
  using Limits = std::numeric_limits<float>;
  constexpr float kEdges[] = {-1,
                              1e6F,
                              9e12F,
                              Limits::max(),
                              Limits::lowest(),
                              Limits::denorm_min(),
                              Limits::infinity(),
                              Limits::quiet_NaN()};
  return rarely() ? one_of(kEdges) : static_cast<float>(below(16)) / 4;
}

gai_cell HostValues::cell() {
  if (cells_.empty()) return {};
  gai_cell chosen = choices_.one_of(cells_);
  if (choices_.rarely()) chosen.id = choices_.flag() ? 0 : chosen.id ^ (uint64_t{1} << choices_.below(64));
  return chosen;
}

void* HostValues::zeros(const gai_type& type, size_t count) {
  return blocks_.emplace_back(std::max<size_t>(type.size * count, 1)).data();
}

void* HostValues::make(const gai_type& type, size_t count) {
  auto* values = static_cast<char*>(zeros(type, count));
  for (size_t index = 0; index < count; ++index) fill(type, values + (index * type.size));
  return values;
}

gai_list HostValues::list_of(const gai_type& element) {
  constexpr size_t kMostBlocks = 64;
  if (blocks_.size() > kMostBlocks) return {};
  if (choices_.rarely()) return {nullptr, choices_.integer(), 0};
  const uint32_t length = choices_.below(4);
  return {make(element, length), static_cast<int32_t>(length), choices_.integer()};
}

void HostValues::fill(const gai_type& type, char* value) {
  switch (type.kind) {
    case GAI_BOOL: return put(value, static_cast<uint8_t>(choices_.below(choices_.rarely() ? 256 : 2)));
    case GAI_INT:
    case GAI_STRING: return put(value, choices_.integer());
    case GAI_ENUM:
      return put(value, choices_.rarely() ? choices_.integer()
                                          : static_cast<int32_t>(choices_.below(type.case_count)));
    case GAI_FLOAT: return put(value, choices_.number());
    case GAI_INSTANT: return put(value, choices_.integer() * (int64_t{1} << 32));
    case GAI_CELL: return put(value, cell());
    case GAI_LIST:
    case GAI_MAP: return put(value, list_of(*type.element));
    case GAI_OPTIONAL:
      if (choices_.flag()) return;
      fill(*type.element, value);
      return put(value + type.element->size, static_cast<uint8_t>(choices_.rarely() ? choices_.below(3) : 1));
    default: break;
  }
  for (const gai_field& field : std::span(type.fields, type.field_count))
    fill(*field.type, value + field.offset);
}

}  // namespace gai::fuzz
