#include "runtime/live/edits.h"

#include <algorithm>

#include "runtime/live/literals.h"

namespace gai::live {

void set_variable(gai_world& world, std::string_view cell, std::string_view name, std::string_view value) {
  Scanner scanner(value);
  LiteralReader reader(world, scanner);
  gai_cell owner{};
  std::optional<Variable> variable;
  const void* bytes = nullptr;
  within_call(world, [&] {
    if (!cell.empty()) owner.id = required_cell(world, cell);
    variable = find_variable(
        cell.empty() ? globals_of(world) : members_of(world, world.core.type_of(owner.id)), name);
    if (!variable) api::refuse(GAI_ERROR_NOT_FOUND, "there is no var `%.200s`", std::string(name).c_str());
    bytes = reader.read(variable->type());
    scanner.expect_end();
  });
  const gai_type& type = *variable->place->type;
  const gai_status status = variable->is_global
                                ? gai_set_global(&world, {variable->handle}, type.kind, bytes, type.size)
                                : gai_set(&world, owner, {variable->handle}, type.kind, bytes, type.size);
  if (status != GAI_OK) throw api::Refusal{world.error};
}

void send_signal(gai_world& world, std::string_view cell, std::string_view name, std::string_view arguments) {
  const gai_schema& schema = world.catalogue().schema();
  const std::span signals(schema.signals, schema.signal_count);
  const auto signal =
      std::ranges::find_if(signals, [&](const gai_signal_info& one) { return name == one.name; });
  if (signal == signals.end())
    api::refuse(GAI_ERROR_NOT_FOUND, "there is no signal `%.200s`", std::string(name).c_str());

  const std::string closed = std::string(arguments) + ")";
  Scanner scanner(closed);
  LiteralReader reader(world, scanner);
  gai_cell receiver{};
  const void* bytes = nullptr;
  within_call(world, [&] {
    receiver.id = required_cell(world, cell);
    bytes = reader.read_arguments(api::layout_of(*signal->arguments), ")");
    scanner.expect_end();
  });
  if (gai_send(&world, &receiver, 1, signal->handle, bytes, signal->arguments->size) != GAI_OK)
    throw api::Refusal{world.error};
}

}  // namespace gai::live
