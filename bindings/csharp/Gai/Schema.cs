// What a module declares, copied out of it, for an editor's panels and for tools.
using System.Collections.Generic;
using System.Linq;

namespace Gai {

/// <summary>Only a <see cref="Var"/>, which is a var or a global, can be written.</summary>
public enum Role { Var, Result, Lazy, Const }

/// <summary>A member or a global.</summary>
public sealed unsafe class ValueInfo {
  internal ValueInfo(byte* name, byte* signature, gai_type* type, gai_role role) {
    Name = Utf8.Decode(name);
    Signature = Utf8.Decode(signature);
    Kind = (Kind)type->kind;
    Role = (Role)role;
    ItemSize = type->element != null ? (int)type->element->size : 0;
  }

  public string Name { get; }
  public string Signature { get; }
  public Kind Kind { get; }
  public Role Role { get; }
  internal int ItemSize { get; }
}

/// <summary>A signal, an extern fn or an extern action.</summary>
public sealed unsafe class CallInfo {
  internal CallInfo(byte* name, byte* signature) {
    Name = Utf8.Decode(name);
    Signature = Utf8.Decode(signature);
  }

  public string Name { get; }
  public string Signature { get; }
}

public sealed unsafe class CellTypeInfo {
  internal CellTypeInfo(gai_cell_type_info* type) {
    Name = Utf8.Decode(type->name);
    Handle = new CellType(type->handle.id);
    Members = Arrays.Copy(type->members, type->member_count, m =>
        new ValueInfo(m->name, m->signature, m->type, m->role));
    Behaviours = Arrays.Texts(type->behaviours, type->behaviour_count);
  }

  public string Name { get; }
  public CellType Handle { get; }
  public IReadOnlyList<ValueInfo> Members { get; }
  public IReadOnlyList<string> Behaviours { get; }
}

public sealed unsafe class Schema {
  internal Schema(gai_schema* schema) {
    CellTypes = Arrays.Copy(schema->cell_types, schema->cell_type_count, type => new CellTypeInfo(type));
    Globals = Arrays.Copy(schema->globals, schema->global_count, g =>
        new ValueInfo(g->name, g->signature, g->type, g->role));
    Signals = Arrays.Copy(schema->signals, schema->signal_count, call => new CallInfo(call->name, call->signature));
    Externs = Arrays.Copy(schema->externs, schema->extern_count, call => new CallInfo(call->name, call->signature));
    Actions = Arrays.Copy(schema->actions, schema->action_count, call => new CallInfo(call->name, call->signature));
    Graphs = Arrays.Copy(schema->graphs, schema->graph_count, graph => Utf8.Decode(graph->name));
    NamedCells = Arrays.Copy(schema->named_cells, schema->named_cell_count, cell => Utf8.Decode(cell->name));
  }

  public IReadOnlyList<CellTypeInfo> CellTypes { get; }
  public IReadOnlyList<ValueInfo> Globals { get; }
  public IReadOnlyList<CallInfo> Signals { get; }
  public IReadOnlyList<CallInfo> Externs { get; }
  public IReadOnlyList<CallInfo> Actions { get; }
  public IReadOnlyList<string> Graphs { get; }
  public IReadOnlyList<string> NamedCells { get; }

  // These two are for names that the runtime has found.
  internal ValueInfo GlobalNamed(string name) => Globals.First(global => global.Name == name);

  internal ValueInfo MemberOf(string owner, string name) =>
      CellTypes.First(type => owner == "Cell" || type.Name == owner || type.Behaviours.Contains(owner))
          .Members.First(member => member.Name == name);
}

}
