// A world's state, as the game reads and changes it between steps.
using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using static Gai.Native;

namespace Gai {

/// <summary>A var's value for <see cref="World.Spawn"/>, which <see cref="World.Init{T}"/> makes.</summary>
[StructLayout(LayoutKind.Sequential)]
public readonly struct Init {
  private readonly gai_init raw;

  internal Init(gai_init raw) => this.raw = raw;
}

public sealed unsafe partial class World {
  private readonly ConcurrentDictionary<string, uint> stringIds = new ConcurrentDictionary<string, uint>();
  private readonly ConcurrentDictionary<uint, string> stringTexts = new ConcurrentDictionary<uint, string>();

  /// <summary>Vars that are not given take their defaults.</summary>
  public Cell Spawn(CellType type, ReadOnlySpan<Init> vars = default) {
    gai_cell cell;
    fixed (Init* first =
        &Arrays.Start(vars)) Check(gai_spawn(Raw, type.Raw, (gai_init*)first, (nuint)vars.Length, &cell));
    return new Cell(cell.id);
  }

  /// <summary>It is valid until the next step.</summary>
  public Init Init<T>(Member<T> member, T value) where T : unmanaged {
    T* copy = (T*)Allocate(sizeof(T));
    *copy = value;
    return new Init(new gai_init { member =
        member.Raw, kind = (gai_kind)member.Kind, value = copy, size = Layout<T>.Size });
  }

  public void Despawn(Cell cell) => Check(gai_despawn(Raw, cell.Raw));
  public bool Exists(Cell cell) => gai_cell_exists(Raw, cell.Raw) != 0;

  /// <summary>The name of the cell's type, or null if the cell is gone.</summary>
  public string? TypeOf(Cell cell) {
    gai_cell_type_info* type = gai_cell_type_of(Raw, cell.Raw);
    return type == null ? null : names.Decode(type->name);
  }

  /// <summary>A named cell's name, and for another such as "Guard#12".</summary>
  public string NameOf(Cell cell) {
    byte* text;
    Check(gai_format_cell(Raw, cell.Raw, &text));
    return Utf8.Decode(text);
  }

  /// <summary>The cell of <c>spawn Guard gate { }</c>.</summary>
  public Cell NamedCell(string name) {
    gai_cell cell;
    fixed (byte* text = names.Encode(name)) Check(gai_named_cell(Raw, text, &cell));
    return new Cell(cell.id);
  }

  /// <summary>Writes as many cells of the type as fit, in spawn order, and gives how many there are in all.</summary>
  public int ListCells(CellType type, Span<Cell> cells) {
    nuint count;
    fixed (Cell* first =
        &Arrays.Start(cells)) Check(gai_list_cells(Raw, type.Raw, (gai_cell*)first, (nuint)cells.Length, &count));
    return (int)count;
  }

  public Cell[] ListCells(CellType type) {
    var cells = new Cell[ListCells(type, default)];
    ListCells(type, cells);
    return cells;
  }

  public T Get<T>(Cell cell, Member<T> member) where T : unmanaged {
    T value = default;
    Check(gai_get(Raw, cell.Raw, member.Raw, (gai_kind)member.Kind, &value, Layout<T>.Size));
    return value;
  }

  public void Set<T>(Cell cell, Member<T> member, T value) where T : unmanaged =>
      Check(gai_set(Raw, cell.Raw, member.Raw, (gai_kind)member.Kind, &value, Layout<T>.Size));

  /// <summary>One member of many cells, in one call.</summary>
  public void GetMany<T>(ReadOnlySpan<Cell> cells, Member<T> member, Span<T> values) where T : unmanaged {
    nuint count = CommonLength(cells.Length, values.Length);
    fixed (Cell* ids = &Arrays.Start(cells))
    fixed (T* first = &Arrays.Start(values)) {
      Check(gai_get_many(Raw, (gai_cell*)ids, count, member.Raw, (gai_kind)member.Kind, first, Layout<T>.Size,
          (nuint)sizeof(T)));
    }
  }

  /// <summary>All values are checked before any is written.</summary>
  public void SetMany<T>(ReadOnlySpan<Cell> cells, Member<T> member, ReadOnlySpan<T> values) where T : unmanaged {
    nuint count = CommonLength(cells.Length, values.Length);
    fixed (Cell* ids = &Arrays.Start(cells))
    fixed (T* first = &Arrays.Start(values)) {
      Check(gai_set_many(Raw, (gai_cell*)ids, count, member.Raw, (gai_kind)member.Kind, first, Layout<T>.Size,
          (nuint)sizeof(T)));
    }
  }

  public T Get<T>(Global<T> global) where T : unmanaged {
    T value = default;
    Check(gai_get_global(Raw, global.Raw, (gai_kind)global.Kind, &value, Layout<T>.Size));
    return value;
  }

  public void Set<T>(Global<T> global, T value) where T : unmanaged =>
      Check(gai_set_global(Raw, global.Raw, (gai_kind)global.Kind, &value, Layout<T>.Size));

  /// <summary>The signal is delivered in the next step.</summary>
  public void Send<T>(Cell cell, Signal<T> signal, T arguments = default) where T : unmanaged =>
      Send(new ReadOnlySpan<Cell>(&cell, 1), signal, arguments);

  public void Send<T>(ReadOnlySpan<Cell> cells, Signal<T> signal, T arguments = default) where T : unmanaged {
    fixed (Cell* ids = &Arrays.Start(cells)) {
      Check(gai_send(Raw, (gai_cell*)ids, (nuint)cells.Length, new gai_signal { id =
          signal.Id }, &arguments, Layout<T>.Size));
    }
  }

  /// <summary>A list to give to this world. It is valid until the end of the running or the next step.</summary>
  public ScriptList<T> List<T>(ReadOnlySpan<T> items) where T : unmanaged {
    void* copy = Allocate(checked(items.Length * sizeof(T)));
    items.CopyTo(new Span<T>(copy, items.Length));
    return new ScriptList<T>(new gai_list { data = copy, length = items.Length });
  }

  public ScriptList<T> List<T>(params T[] items) where T : unmanaged => List(new ReadOnlySpan<T>(items));

  /// <summary>A string, or a tag without its <c>#</c>. The world keeps it for as long as it lives.</summary>
  public ScriptString Intern(string text) {
    if (stringIds.TryGetValue(text, out uint id)) return new ScriptString(id);
    gai_string interned;
    fixed (byte* bytes = Utf8.Encode(text)) Check(gai_intern(Raw, bytes, &interned));
    return new ScriptString(stringIds[text] = interned.id);
  }

  public string TextOf(ScriptString text) {
    if (stringTexts.TryGetValue(text.Id, out string? known)) return known;
    byte* bytes = gai_string_text(Raw, new gai_string { id = text.Id });
    if (bytes == null) throw new GaiException(Status.Argument, "the string belongs to another world");
    return stringTexts[text.Id] = Utf8.Decode(bytes);
  }

  public Optional<ScriptString> InternOrNone(string? text) =>
      text == null ? default : new Optional<ScriptString>(Intern(text));
  public string? TextOrNull(Optional<ScriptString> text) => text.HasValue ? TextOf(text.Value) : null;

  private void* Allocate(int size) =>
      world != null ? scratch.Allocate(size) : throw new ObjectDisposedException(nameof(World));

  private static nuint CommonLength(int cells, int values) =>
      cells == values ? (nuint)cells : throw new ArgumentException($"there are {cells} cells, but {values} values");
}

}
