#include "runtime/snapshot/record_transfer.h"

#include "runtime/brain/running_block.h"
#include "runtime/world/state.h"

namespace gai::runtime {

bool RecordTransfer::is_of_dropped_type(abi::Ref cell) const {
  return is_alive(cell, image_.slots.data()) && !state_.cells.is_alive(cell);
}

const void* RecordTransfer::convert(const Conversion* conversion, const void* old) {
  if (conversion == nullptr || conversion->kind == Conversion::Kind::Impossible) return nullptr;
  try {
    const void* value = converter_.convert(*conversion, old, subject_, Defaults::Compute);
    if (converter_.take_fault() != 0) return nullptr;
    return value != nullptr ? value : this;  // a record without fields need not lie anywhere
  } catch (const Rejection&) {
    converter_.take_fault();
    return nullptr;
  }
}

const void* RecordTransfer::convert_record(const Conversion* conversion, const void* old) {
  if (conversion == nullptr) return nullptr;
  const bool binds_dropped_cell =
      holds_cells(*conversion->from) &&
      std::ranges::any_of(conversion->from->fields, [&](const abi::Field& field) {
        return is_of_dropped_type(cell_in(*field.type, offset_by(old, field.offset)));
      });
  return binds_dropped_cell ? nullptr : convert(conversion, old);
}

std::optional<uint32_t> RecordTransfer::move_record(const Conversion* conversion, const void* old,
                                                    Records& records) {
  const void* record = convert_record(conversion, old);
  if (record == nullptr) return std::nullopt;
  return records.push(*conversion->to, record, state_.pool);
}

}  // namespace gai::runtime
