#include "runtime/live/view.h"

#include "runtime/abi/brain.h"
#include "runtime/values/text.h"

namespace gai::live {
namespace {

constexpr size_t kLongestValue = 16000;  // so that an edit of it fits a request

std::string describe_variable(gai_world& world, const Variable& variable, abi::Ref cell) {
  abi::Fault fault = 0;
  const void* value = read_variable(world, variable, cell, fault);
  const std::string text = value != nullptr ? source_text(world, variable.type(), value)
                                            : runtime::describe(abi::problem_of(fault));
  return JsonList()
      .text("name", variable.place->name)
      .text("type", variable.place->type->name)
      .text("text", text.size() <= kLongestValue ? text : "too large to show")
      .flag("isLazy", variable.place->role == GAI_ROLE_LAZY)
      .flag("hasFault", value == nullptr)
      .object();
}

std::string describe_signal(const abi::Signal& signal) {
  std::string parameters;
  for (const abi::Field& field : signal.arguments->fields)
    parameters.append(parameters.empty() ? "" : ", ")
        .append(field.name)
        .append(": ")
        .append(field.type->name);
  return JsonList().text("name", signal.name).text("parameters", parameters).object();
}

}  // namespace

JsonList& JsonList::add(std::string_view json) {
  items_.append(items_.empty() ? "" : ",").append(json);
  return *this;
}

JsonList& JsonList::add(std::string_view key, std::string_view json) {
  return add(quote(key).append(":").append(json));
}

std::string JsonList::quote(std::string_view text) {
  std::pmr::string json;
  runtime::append_json_string(json, text);
  return std::string(json);
}

std::string describe_variables(gai_world& world, abi::Ref cell) {
  JsonList list;
  for (const Variable& variable :
       cell != 0 ? members_of(world, world.core.type_of(cell)) : globals_of(world)) {
    if (variable.place->role == GAI_ROLE_VAR || variable.place->role == GAI_ROLE_LAZY)
      list.add(describe_variable(world, variable, cell));
  }
  return list.array();
}

std::string describe_signals(gai_world& world, abi::Ref cell) {
  if (cell == 0) return "[]";
  const abi::Module& module = world.core.module();
  const abi::Array<abi::Handler> handlers = module.cell_types[world.core.type_of(cell)].handlers;
  JsonList list;
  for (const bool is_handled : {true, false}) {
    for (uint32_t signal = 0; signal < module.signals.size; ++signal) {
      if ((std::ranges::count(handlers, signal, &abi::Handler::signal) > 0) == is_handled)
        list.add(describe_signal(module.signals[signal]));
    }
  }
  return list.array();
}

std::string describe_startable_names(const abi::Module& module) {
  JsonList list;
  for (const std::string& name : startable_names(module)) list.add(JsonList::quote(name));
  return list.array();
}

std::string describe_breakpoints(const Breakpoints& breakpoints, const abi::Module& module) {
  JsonList list;
  for (const Breakpoint& one : breakpoints.all()) {
    const std::string missing = missing_name(one, module);
    list.add(JsonList()
                 .number("id", one.id)
                 .text("title", one.title)
                 .text("problem", missing.empty() ? one.problem : missing)
                 .object());
  }
  return list.array();
}

std::string describe_tipping_points(const TippingPoints& points, const abi::Brain& brain) {
  JsonList options;
  for (const auto& [option, nearest] : points.by_option()) {
    JsonList changes;
    for (const TippingPoint& point : nearest) {
      changes.add(JsonList()
                      .text("input", point.input)
                      .text("relation", point.relation)
                      .text("value", point.value)
                      .text("present", point.present)
                      .object());
    }
    options.add(
        JsonList().text("option", brain.options[option].name).add("changes", changes.array()).object());
  }
  return options.array();
}

}  // namespace gai::live
