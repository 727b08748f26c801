#include "tools/header/header.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "tools/header/c_types.h"

namespace gai::tools {
namespace {

// Where a member's accessors differ from a global's.
struct Access {
  const char* function_suffix;
  const char* parameter;
  const char* argument;
};
constexpr Access kOfCell = {"", "gai_cell cell, ", "cell, "};
constexpr Access kOfWorld = {"_global", "", ""};

// Qt defines these words as macros, and a script may name a field or a parameter so.
std::string shielded_from_qt(std::string code) {
  for (const char* word : {"signals", "slots", "forever"}) {
    if (code.find(word) == std::string::npos) continue;
    code = fmt::format("\n#pragma push_macro(\"{0}\")\n#undef {0}\n{1}\n#pragma pop_macro(\"{0}\")\n", word,
                       code);
  }
  return code;
}

// For the parameters of a generated function, beside the names that its own text uses.
NameScope parameter_scope() {
  NameScope scope;
  for (const char* name : {"world", "cell", "vars", "arguments", "user"}) scope.claim(name);
  return scope;
}

class HeaderWriter {
 public:
  HeaderWriter(const Module& module, const std::string& prefix, const std::string& symbol)
      : module_(module), prefix_(prefix + "_"), symbol_(names_.claim(symbol)), types_(names_, prefix_) {}

  std::string write() {
    const gai_schema& schema = module_.schema();
    for (const auto& type : std::span(schema.cell_types, schema.cell_type_count)) add_cell_type(type);
    add_behaviours();
    for (const auto& cell : std::span(schema.named_cells, schema.named_cell_count)) add_named_cell(cell);
    for (const auto& global : std::span(schema.globals, schema.global_count)) add_global(global);
    for (const auto& signal : std::span(schema.signals, schema.signal_count)) add_signal(signal);
    for (const auto& function : std::span(schema.externs, schema.extern_count)) add_extern(function);
    add_actions({schema.actions, schema.action_count});
    for (const auto& graph : std::span(schema.graphs, schema.graph_count)) {
      text_ += fmt::format("\n// graph {1}\n#define {0} \"{1}\"\n", name(graph.name, "graph"), graph.name);
    }
    return fmt::format(
        "// Written by `gai build`, which will write it again: do not edit it.\n#pragma once\n\n"
        "#include <gai/gai.h>\n\n// For gai_module_def.table, where the object is linked in.\n"
        "GAI_API const gai_table {};\n{}",
        symbol_, shielded_from_qt(types_.finish() + text_));
  }

 private:
  std::string name(const std::string& first, const std::string& second = "") {
    return names_.claim(prefix_ + first + (second.empty() ? "" : "_" + second));
  }

  std::string add_handle(const char* type, std::string spelling, uint64_t id) {
    text_ += fmt::format("static const {} {} = {{UINT64_C({:#018x})}};\n", type, spelling, id);
    return spelling;
  }

  void add_function(const std::string& spelling, const std::string& parameters, const std::string& body) {
    text_ += fmt::format("static inline gai_status {}(gai_world* world{}{}) {{\n  {}\n}}\n", spelling,
                         parameters.empty() ? "" : ", ", parameters, body);
  }

  // `owner` is empty, or ends in an underscore.
  void add_accessors(const std::string& owner, const char* member, const std::string& handle,
                     const gai_type& type, gai_role role, const Access& access) {
    if (type.size == 0) return;
    const std::string spelling = types_.spell(type);
    const auto call = [&](const char* verb, const char* address) {
      return fmt::format("return gai_{}{}(world, {}{}, {}, {}, sizeof({}));", verb, access.function_suffix,
                         access.argument, handle, kind_constant(type.kind), address, spelling);
    };
    add_function(name(owner + "get", member), access.parameter + spelling + "* value", call("get", "value"));
    if (role != GAI_ROLE_VAR) return;
    add_function(name(owner + "set", member), access.parameter + spelling + " value", call("set", "&value"));
  }

  std::string add_member(const std::string& owner, const gai_member_info& member, gai_member handle) {
    text_ += fmt::format("\n// {}.{}: {}\n", owner, member.name, member.type->name);
    std::string spelling = add_handle("gai_member", name(owner, member.name), handle.id);
    add_accessors(owner + "_", member.name, spelling, *member.type, member.role, kOfCell);
    return spelling;
  }

  void add_cell_type(const gai_cell_type_info& type) {
    text_ += fmt::format("\n// cell {}\n", type.name);
    const std::string handle = add_handle("gai_cell_type", name(type.name), type.handle.id);

    NameScope scope = parameter_scope();
    std::string parameters;
    std::string vars;
    size_t count = 0;
    for (const gai_member_info& member : std::span(type.members, type.member_count)) {
      const std::string member_handle = add_member(type.name, member, member.handle);
      if (!member.required) continue;
      std::string value = "world, 0";  // any address serves for an empty struct
      if (member.type->size != 0) {
        const std::string parameter = scope.claim(member.name);
        parameters += fmt::format("{} {}, ", types_.spell(*member.type), parameter);
        value = fmt::format("&{0}, sizeof {0}", parameter);
      }
      vars += fmt::format("\n      {{{}, {}, {}}},", member_handle, kind_constant(member.type->kind), value);
      ++count;
    }
    text_ += "\n// It takes the vars that have no default.\n";
    add_function(name(type.name, "spawn"), parameters + "gai_cell* cell",
                 (count > 0 ? fmt::format("const gai_init vars[] = {{{}\n  }};\n  ", vars) : "") +
                     fmt::format("return gai_spawn(world, {}, {}, {}, cell);", handle,
                                 count > 0 ? "vars" : "NULL", count));
  }

  void add_behaviours() {
    std::map<std::string, std::vector<const gai_cell_type_info*>> users;
    for (const auto& type : std::span(module_.schema().cell_types, module_.schema().cell_type_count)) {
      for (const char* behaviour : std::span(type.behaviours, type.behaviour_count)) {
        users[behaviour].push_back(&type);
      }
    }
    text_ += "\n// Every cell, for gai_list_cells.\n";
    add_handle("gai_cell_type", name("Cell"), module_.cell_type("Cell").id);
    for (const auto& [behaviour, types] : users) {
      text_ += fmt::format("\n// behaviour {}\n", behaviour);
      add_handle("gai_cell_type", name(behaviour), module_.cell_type(behaviour.c_str()).id);
      for (const gai_member_info& member : std::span(types.front()->members, types.front()->member_count)) {
        gai_member handle;
        if (gai_find_member(module_.get(), behaviour.c_str(), member.name, member.signature, &handle,
                            nullptr) == GAI_OK) {
          add_member(behaviour, member, handle);
        }
      }
    }
  }

  void add_named_cell(const gai_named_cell_info& cell) {
    text_ += fmt::format("\n// The cell named {}.\n", cell.name);
    add_function(name("get", cell.name), "gai_cell* cell",
                 fmt::format("return gai_named_cell(world, \"{}\", cell);", cell.name));
  }

  void add_global(const gai_global_info& global) {
    text_ += fmt::format("\n// {}: {}\n", global.name, global.type->name);
    const std::string handle = add_handle("gai_global", name(global.name), global.handle.id);
    add_accessors("", global.name, handle, *global.type, global.role, kOfWorld);
  }

  void add_signal(const gai_signal_info& signal) {
    text_ += fmt::format("\n// signal {}\n", signal.name);
    const std::string handle = add_handle("gai_signal", name(signal.name), signal.handle.id);
    const std::string function = name("send", signal.name);
    if (signal.arguments->size == 0) {
      return add_function(function, "gai_cell cell",
                          fmt::format("return gai_send(world, &cell, 1, {}, NULL, 0);", handle));
    }
    const std::string record =
        types_.declare_struct(signal.name + std::string("_arguments"), *signal.arguments);
    NameScope scope = parameter_scope();
    std::string parameters;
    std::string values;
    for (const CField& field : types_.fields_of(*signal.arguments)) {
      const std::string parameter = scope.claim(field.name);
      parameters += fmt::format(", {} {}", field.type, parameter);
      values += (values.empty() ? "" : ", ") + parameter;
    }
    add_function(function, "gai_cell cell" + parameters,
                 fmt::format("const {} arguments = {{{}}};\n"
                             "  return gai_send(world, &cell, 1, {}, &arguments, sizeof arguments);",
                             record, values, handle));
  }

  // The host's function has the script's own parameters. A small adapter unpacks them for it.
  void add_extern(const gai_extern_info& function) {
    const std::string record =
        function.arguments->size != 0
            ? types_.declare_struct(function.name + std::string("_arguments"), *function.arguments)
            : "";
    NameScope scope = parameter_scope();
    std::string parameters;
    std::string values;
    for (const CField& field : types_.fields_of(*function.arguments)) {
      parameters += fmt::format(", {} {}", field.type, scope.claim(field.name));
      values += fmt::format(", ((const {}*)arguments)->{}", record, field.name);
    }
    const bool has_result = function.result != nullptr && function.result->size != 0;
    const std::string result = has_result ? types_.spell(*function.result) : "void";
    const std::string binding = name(function.name, "binding");
    const std::string adapter = name(function.name, "adapter");
    text_ += fmt::format(R"(
// extern fn {0}{1}. The world keeps a pointer to the binding.
typedef struct {2} {{
  {3} (*function)(gai_world* world, void* user{4});
  void* user;
  bool stepping_thread_only;
}} {2};
static inline void {5}(gai_world* world, void* user, const void* arguments, void* result) {{
  const {2}* binding = (const {2}*)user;
  (void)arguments;
  (void)result;
  {6}binding->function(world, binding->user{7});
}}
)",
                         function.name, function.signature, binding, result, parameters, adapter,
                         has_result ? fmt::format("*({}*)result = ", result) : "", values);
    add_function(name("bind", function.name), binding + "* binding",
                 fmt::format("const gai_extern bound = {{\"{}\", \"{}\", {}, binding,\n"
                             "                            binding->stepping_thread_only}};\n"
                             "  return gai_bind_extern(world, &bound);",
                             function.name, function.signature, adapter));
  }

  // The host binds a name as a whole, so one with other parameters in another cell type has no typed binding.
  void add_actions(std::span<const gai_action_info> actions) {
    for (const gai_action_info& action : actions) {
      auto namesakes = actions | std::views::filter([&](const gai_action_info& other) {
                         return std::string_view(other.name) == action.name;
                       });
      const bool has_one_type = std::ranges::all_of(namesakes, [&](const gai_action_info& other) {
        return std::string_view(other.signature) == action.signature;
      });
      if (has_one_type && &namesakes.front() == &action) add_action(action);
    }
  }

  void add_action(const gai_action_info& action) {
    text_ += fmt::format("\n// extern action {1}{2}\n#define {0} \"{1}\"\n", name(action.name, "action"),
                         action.name, action.signature);
    if (action.arguments->size != 0)
      types_.declare_struct(action.name + std::string("_arguments"), *action.arguments);
    add_function(name("bind", action.name), "",
                 fmt::format(R"(return gai_bind_action(world, "{}", "{}");)", action.name, action.signature));
  }

  const Module& module_;
  NameScope names_;
  std::string prefix_;
  std::string symbol_;
  CTypes types_;
  std::string text_;
};

}  // namespace

std::string c_header(const Module& module, const std::string& prefix, const std::string& symbol) {
  return HeaderWriter(module, prefix, symbol).write();
}

}  // namespace gai::tools
