#include "tools/csharp/csharp.h"

#include <map>
#include <set>
#include <span>

#include <fmt/format.h>

#include "tools/csharp/cells.h"

namespace gai::tools {
namespace csharp {
namespace {

// A record's fields as the parameters of a method. Each text is empty, or has a comma before each item.
struct Parameters {
  std::string declared;
  std::string unpacked;  // from a record called `arguments`
  std::string packed;    // as a record's initialiser
};

std::string without_comma(const std::string& items) { return items.empty() ? items : items.substr(2); }

// Writes the class `TypedWorld`.
class WorldWriter {
 public:
  WorldWriter(const gai_schema& schema, Types& types) : schema_(schema), types_(types) {}

  std::string write() {
    for (const auto& global : std::span(schema_.globals, schema_.global_count)) add_global(global);
    for (const auto& cell : std::span(schema_.named_cells, schema_.named_cell_count)) add_named_cell(cell);
    for (const auto& signal : std::span(schema_.signals, schema_.signal_count)) add_signal(signal);
    for (const auto& function : std::span(schema_.externs, schema_.extern_count)) add_extern(function);
    add_actions();
    for (const auto& graph : std::span(schema_.graphs, schema_.graph_count)) {
      body_ += fmt::format("\n  public const string {} = \"{}\";\n",
                           scope_.claim(pascal_case(graph.name) + "Graph"), graph.name);
    }
    return fmt::format(R"(
/// <summary>A world as this script sees it: its globals, named cells, signals, extern fns and actions.</summary>
public sealed class TypedWorld {{
  public static class Globals {{
{}  }}

  public static class Signals {{
{}  }}

  public readonly global::Gai.World World;

  public TypedWorld(global::Gai.World world) => World = world;
{}}}
)",
                       globals_, signals_, body_);
  }

 private:
  Parameters parameters_of(const Record& record) {
    Scope scope{"cell", "cancel", "start"};
    Parameters parameters;
    for (const Field& field : record.fields) {
      const Facade facade = types_.facade(*field.type);
      const std::string name = scope.claim_parameter(field.script_name);
      parameters.declared += fmt::format(", {} {}", facade.type, name);
      parameters.unpacked += ", " + facade.from_memory("arguments." + field.name);
      parameters.packed += fmt::format(", {} = {}", field.name, facade.to_memory(name));
    }
    return parameters;
  }

  void add_global(const gai_global_info& global) {
    const std::string name = scope_.claim(global.name);
    const Value value{global.name, *global.type, global.role, global.handle.id};
    globals_ += handle_field("Global", name, value, types_);
    body_ += property(name, "Globals." + name, value, types_);
  }

  void add_named_cell(const gai_named_cell_info& cell) {
    Facade facade = types_.cell_facade("Cell");
    for (const auto& type : std::span(schema_.cell_types, schema_.cell_type_count)) {
      if (type.handle.id == cell.type.id) facade = types_.cell_facade(type.name);
    }
    body_ += fmt::format("\n  public {} {} => {};\n", facade.type, scope_.claim(cell.name),
                         facade.from_memory(fmt::format("World.NamedCell(\"{}\")", cell.name)));
  }

  void add_signal(const gai_signal_info& signal) {
    const std::string name = signal_scope_.claim(signal.name);
    const Record record = types_.declare_record(name + "Arguments", *signal.arguments);
    const Parameters parameters = parameters_of(record);
    signals_ += fmt::format("    public static readonly global::Gai.Signal<{}> {} = new({:#018x});\n",
                            record.type, name, signal.handle.id);
    body_ += fmt::format(R"(
  // signal {0}
  public delegate void {1}(global::Gai.Cell cell{2});
  public global::System.IDisposable {3}({1} handler) =>
      World.On(Signals.{4}, (cell, arguments) => handler(cell{5}));
  public void {6}(global::Gai.Cell cell{2}) =>
      World.Send(cell, Signals.{4}, new {7} {{ {8} }});
)",
                         signal.name, scope_.claim(name + "Handler"), parameters.declared,
                         scope_.claim("On" + name), name, parameters.unpacked, scope_.claim("Send" + name),
                         record.type, without_comma(parameters.packed));
  }

  void add_extern(const gai_extern_info& function) {
    const std::string name = pascal_case(function.name);
    const Record record = types_.declare_record(name + "Arguments", *function.arguments);
    const Parameters parameters = parameters_of(record);
    const bool has_result = function.result != nullptr && function.result->size != 0;
    const Facade result = has_result ? types_.facade(*function.result)
                                     : Facade{.type = "void", .write = "{{ {}; return default; }}"};
    body_ +=
        fmt::format(R"(
  // extern fn {0}
  public delegate {1} {2}({3});
  public void {4}({2} function, bool anyThread = false) =>
      World.BindExtern<{5}, {6}>(
          "{0}", "{7}", arguments => {8}, anyThread);
)",
                    function.name, result.type, scope_.claim(name + "Function"),
                    without_comma(parameters.declared), scope_.claim("Bind" + name), record.type,
                    has_result ? types_.spell(*function.result) : "global::Gai.Empty", function.signature,
                    result.to_memory("function(" + without_comma(parameters.unpacked) + ")"));
  }

  // The game binds a name as a whole, so one with other parameters in another cell type has no typed binding.
  void add_actions() {
    const std::span actions(schema_.actions, schema_.action_count);
    std::map<std::string, std::set<std::string>> signatures;
    for (const gai_action_info& action : actions) signatures[action.name].insert(action.signature);
    for (const gai_action_info& action : actions) {
      if (const auto found = signatures.extract(action.name); found && found.mapped().size() == 1)
        add_action(action);
    }
  }

  void add_action(const gai_action_info& action) {
    const std::string name = pascal_case(action.name);
    const Record record = types_.declare_record(name + "Arguments", *action.arguments);
    const Parameters parameters = parameters_of(record);
    body_ += fmt::format(R"(
  // extern action {0}
  public delegate global::System.Threading.Tasks.Task<bool> {1}(
      global::Gai.ActionEvent start{2}, global::System.Threading.CancellationToken cancel);
  public void {3}({1} perform) =>
      World.BindAction("{0}", "{4}", (start, cancel) => {{
        var arguments = start.Arguments<{5}>();
        return perform(start{6}, cancel);
      }});
  public void {7}(global::System.Action<global::Gai.ActionEvent> handler) =>
      World.BindActionEvents("{0}", "{4}", handler);
)",
                         action.name, scope_.claim(name + "Action"), parameters.declared,
                         scope_.claim("Bind" + name), action.signature, record.type, parameters.unpacked,
                         scope_.claim("Bind" + name + "Events"));
  }

  const gai_schema& schema_;
  Types& types_;
  Scope scope_{"TypedWorld", "World", "Globals", "Signals"};
  Scope signal_scope_{"Signals"};
  std::string globals_;
  std::string signals_;
  std::string body_;
};

}  // namespace
}  // namespace csharp

std::string csharp_source(const Module& module, const std::string& name) {
  const std::string space = csharp::pascal_case(name) + "Script";
  csharp::Types types(space);
  std::string code;
  for (const csharp::CellGroup& group : csharp::cell_groups(module, types))
    code += csharp::cell_struct(group, types);
  code += csharp::WorldWriter(module.schema(), types).write();
  return fmt::format(
      "// <auto-generated>Written by `gai build`, which will write it again: do not edit "
      "it.</auto-generated>\n"
      "#nullable enable\n#pragma warning disable 1591 // A member need not have a comment.\n\n"
      "namespace {} {{\n{}{}\n}}\n",
      space, types.finish(), code);
}

}  // namespace gai::tools
