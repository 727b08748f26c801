#include "runtime/api/handle_aliases.h"

#include <span>
#include <string_view>

#include "runtime/api/handles.h"
#include "runtime/api/signatures.h"

namespace gai::api {
namespace {

template <typename Info>
const Info* info_named(const Info* infos, uint32_t count, std::string_view name) {
  for (const Info& info : std::span(infos, count)) {
    if (name == info.name) return &info;
  }
  return nullptr;
}

// Whether a host that was written for `before` can use `after`, which may only have more enum cases.
bool has_only_grown(const gai_type& before, const gai_type& after, std::pmr::memory_resource& memory) {
  return signature_of_value(layout_of(after), memory)
      .accepts(signature_of_value(layout_of(before), memory).text);
}

// Calls `visit(old handle, new handle)` for each handle that has changed only because an enum has grown.
template <typename Visit>
void for_each_successor(const Catalogue& before, const Catalogue& after, std::pmr::memory_resource& memory,
                        Visit visit) {
  const gai_schema& was = before.schema();
  const gai_schema& now = after.schema();
  for (const gai_global_info& old : std::span(was.globals, was.global_count)) {
    if (after.find(old.handle) != nullptr) continue;
    const gai_global_info* next = info_named(now.globals, now.global_count, old.name);
    if (next != nullptr && has_only_grown(*old.type, *next->type, memory))
      visit(old.handle.id, next->handle.id);
  }
  for (const gai_signal_info& old : std::span(was.signals, was.signal_count)) {
    if (after.find(old.handle) != nullptr) continue;
    const gai_signal_info* next = info_named(now.signals, now.signal_count, old.name);
    if (next != nullptr && has_only_grown(*old.arguments, *next->arguments, memory))
      visit(old.handle.id, next->handle.id);
  }
  for (const gai_cell_type_info& old_type : std::span(was.cell_types, was.cell_type_count)) {
    const gai_cell_type_info* type = info_named(now.cell_types, now.cell_type_count, old_type.name);
    if (type == nullptr) continue;
    for (const gai_member_info& old : std::span(old_type.members, old_type.member_count)) {
      if (after.find(static_cast<uint32_t>(type - now.cell_types), old.handle) != nullptr) continue;
      const gai_member_info* next = info_named(type->members, type->member_count, old.name);
      if (next == nullptr || !has_only_grown(*old.type, *next->type, memory)) continue;
      visit(old.handle.id, next->handle.id);
      for (const char* behaviour : std::span(type->behaviours, type->behaviour_count)) {
        visit(handle_of({behaviour, old.name}, shape_of(layout_of(*old.type), memory)),
              handle_of({behaviour, old.name}, shape_of(layout_of(*next->type), memory)));
      }
    }
  }
}

bool has_handle(const Catalogue& script, uint64_t id) {
  for (uint32_t type = 0; type < script.schema().cell_type_count; ++type) {
    if (script.find(type, gai_member{id}) != nullptr) return true;
  }
  return script.find(gai_global{id}) != nullptr || script.find(gai_signal{id}) != nullptr;
}

}  // namespace

HandleAliases HandleAliases::after_reload(const Catalogue& before, const Catalogue& after) const {
  std::pmr::memory_resource& memory = *aliases_.get_allocator().resource();
  HandleAliases next(memory);
  for_each_successor(before, after, memory, [&](uint64_t old, uint64_t now) { next.aliases_[old] = now; });
  for (const auto& [old, latest] : aliases_) {
    const uint64_t now = next.current(gai_member{latest}).id;
    if (has_handle(after, now)) next.aliases_.emplace(old, now);
  }
  return next;
}

}  // namespace gai::api
