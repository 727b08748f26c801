#include "tools/csharp/cells.h"

#include <map>
#include <span>

#include <fmt/core.h>

namespace gai::tools::csharp {
namespace {

std::vector<gai_member_info> shared_members(const Module& module, const std::string& behaviour,
                                            const gai_cell_type_info& user) {
  std::vector<gai_member_info> members;
  for (gai_member_info member : std::span(user.members, user.member_count)) {
    const gai_status status = gai_find_member(module.get(), behaviour.c_str(), member.name, member.signature,
                                              &member.handle, nullptr);
    if (status == GAI_OK) members.push_back(member);
  }
  return members;
}

// Collects the vars that a spawn must give.
class SpawnWriter {
 public:
  void add(const gai_member_info& member, const std::string& handle, Types& types) {
    std::string value = "default";
    if (member.type->size != 0) {
      const Facade facade = types.facade(*member.type);
      const std::string parameter = scope_.claim_parameter(member.name);
      parameters_ += fmt::format(", {} {}", facade.type, parameter);
      value = facade.to_memory(parameter);
    }
    vars_ += fmt::format("      World.Init(Members.{}, {}),\n", handle, value);
  }

  std::string write(const std::string& type) const {
    return fmt::format(R"(
  /// <summary>It takes the vars that have no default.</summary>
  public static {0} Spawn(global::Gai.World world{1}) {{
    global::Gai.World World = world;
    return new {0}(World, World.Spawn(CellType, stackalloc global::Gai.Init[] {{
{2}    }}));
  }}
)",
                       type, parameters_, vars_);
  }

 private:
  Scope scope_{"world"};
  std::string parameters_;
  std::string vars_;
};

}  // namespace

std::vector<CellGroup> cell_groups(const Module& module, Types& types) {
  std::vector<CellGroup> groups;
  std::map<std::string, const gai_cell_type_info*> first_users;
  for (const auto& type : std::span(module.schema().cell_types, module.schema().cell_type_count)) {
    groups.push_back({type.name, "", type.handle, {type.members, type.members + type.member_count}, true});
    for (const char* behaviour : std::span(type.behaviours, type.behaviour_count))
      first_users.emplace(behaviour, &type);
  }
  for (const auto& [behaviour, user] : first_users)
    groups.push_back(
        {behaviour, "", module.cell_type(behaviour.c_str()), shared_members(module, behaviour, *user)});
  for (CellGroup& group : groups) {
    group.name = types.claim(group.script_name);
    types.add_cell_type(group.script_name, group.name);
  }
  return groups;
}

std::string cell_struct(const CellGroup& group, Types& types) {
  Scope scope{group.name, "Cell", "CellType", "Members", "OrNull", "Spawn", "World"};
  std::string handles;
  std::string properties;
  SpawnWriter spawn;
  for (const gai_member_info& member : group.members) {
    const std::string name = scope.claim(member.name);
    const Value value{member.name, *member.type, member.role, member.handle.id};
    handles += handle_field("Member", name, value, types);
    properties += property(name, "Cell, Members." + name, value, types);
    if (member.required) spawn.add(member, name, types);
  }
  return fmt::format(R"(
/// <summary>A cell of `{0}`. Its properties read and write the world.</summary>
public readonly struct {1} {{
  public static readonly global::Gai.CellType CellType = new({2:#018x});

  /// <summary>For access to many cells at once.</summary>
  public static class Members {{
{3}  }}

  public readonly global::Gai.World World;
  public readonly global::Gai.Cell Cell;

  public {1}(global::Gai.World world, global::Gai.Cell cell) => (World, Cell) = (world, cell);
  public static {1}? OrNull(global::Gai.World world, global::Gai.Cell cell) => cell.IsNone ? null : new {1}(world, cell);
  public static implicit operator global::Gai.Cell({1} typed) => typed.Cell;
{4}{5}}}
)",
                     group.script_name, group.name, group.handle.id, handles,
                     group.can_spawn ? spawn.write(group.name) : "", properties);
}

std::string handle_field(const char* generic, const std::string& name, const Value& value, Types& types) {
  return fmt::format("    public static readonly global::Gai.{}<{}> {} = new({:#018x}, {});\n", generic,
                     types.spell(value.type), name, value.handle, kind_of(value.type));
}

std::string property(const std::string& name, const std::string& place, const Value& value, Types& types) {
  const Facade facade = types.facade(value.type);
  std::string text = fmt::format("\n  /// <summary>`{}: {}`</summary>\n  public {} {} {{\n    get => {};\n",
                                 value.script_name, value.type.name, facade.type, name,
                                 facade.from_memory("World.Get(" + place + ")"));
  if (value.role == GAI_ROLE_VAR)
    text += fmt::format("    set => World.Set({}, {});\n", place, facade.to_memory("value"));
  return text + "  }\n";
}

}  // namespace gai::tools::csharp
