// Handles are fingerprints of a name and a type, so they hold in every world and through edits that keep both.
// `gai build --csharp` writes them as constants, and Module looks them up by name.

namespace Gai {

/// <summary>A cell type, a behaviour or <c>Cell</c>.</summary>
public readonly struct CellType {
  public readonly ulong Id;

  public CellType(ulong id) => Id = id;
  internal gai_cell_type Raw => new gai_cell_type { id = Id };
}

/// <summary>A var, result, lazy val or const of a cell.</summary>
public readonly struct Member<T> where T : unmanaged {
  public readonly ulong Id;
  public readonly Kind Kind;

  public Member(ulong id, Kind kind) => (Id, Kind) = (id, kind);
  internal gai_member Raw => new gai_member { id = Id };

  /// <summary>The same member as a type of the same layout, such as an engine's own vector.</summary>
  public Member<TOther> As<TOther>() where TOther : unmanaged => new Member<TOther>(Id, Kind);
}

/// <summary>A global, a const or a top-level lazy val.</summary>
public readonly struct Global<T> where T : unmanaged {
  public readonly ulong Id;
  public readonly Kind Kind;

  public Global(ulong id, Kind kind) => (Id, Kind) = (id, kind);
  internal gai_global Raw => new gai_global { id = Id };
}

/// <summary><typeparamref name="TArguments"/> is a struct of the signal's parameters, or the only one.</summary>
public readonly struct Signal<TArguments> where TArguments : unmanaged {
  public readonly ulong Id;

  public Signal(ulong id) => Id = id;
}

}
