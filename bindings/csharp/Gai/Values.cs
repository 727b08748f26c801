// A script's values as C# holds them. Each has the layout of its C counterpart in gai/values.h, so values cross
// to the runtime and back as plain bytes.
using System;

namespace Gai {

public enum Kind { Bool, Int, Float, Instant, String, Vector2, Vector3, Enum, Cell, Struct, Optional, List, Map }

/// <summary>A cell of one world. The default is none. An old one is safe to use, and gives an error.</summary>
public readonly struct Cell : IEquatable<Cell> {
  public readonly ulong Id;

  public Cell(ulong id) => Id = id;
  public bool IsNone => Id == 0;
  internal gai_cell Raw => new gai_cell { id = Id };

  public bool Equals(Cell other) => Id == other.Id;
  public override bool Equals(object? other) => other is Cell cell && Equals(cell);
  public override int GetHashCode() => Id.GetHashCode();
  public override string ToString() => IsNone ? "none" : $"cell {Id:x}";
  public static bool operator ==(Cell a, Cell b) => a.Id == b.Id;
  public static bool operator !=(Cell a, Cell b) => a.Id != b.Id;
}

/// <summary>A string or a tag of one world. See <see cref="World.Intern"/> and <see cref="World.TextOf"/>.</summary>
public readonly struct ScriptString : IEquatable<ScriptString> {
  internal readonly uint Id;

  internal ScriptString(uint id) => Id = id;

  public bool Equals(ScriptString other) => Id == other.Id;
  public override bool Equals(object? other) => other is ScriptString text && Equals(text);
  public override int GetHashCode() => (int)Id;
  public static bool operator ==(ScriptString a, ScriptString b) => a.Id == b.Id;
  public static bool operator !=(ScriptString a, ScriptString b) => a.Id != b.Id;
}

/// <summary>A script's <c>T?</c>. The default is none.</summary>
public readonly struct Optional<T> where T : unmanaged {
  private readonly T value;
  private readonly bool hasValue;

  public Optional(T value) => (this.value, hasValue) = (value, true);
  public bool HasValue => hasValue;
  public T Value => hasValue ? value : throw new InvalidOperationException("the value is none");

  public static implicit operator Optional<T>(T value) => new Optional<T>(value);
  public static implicit operator Optional<T>(T? value) => value.HasValue ? new Optional<T>(value.Value) : default;
  public static implicit operator T?(Optional<T> optional) => optional.hasValue ? optional.value : (T?)null;
}

internal interface IScriptList {
  int ItemSize { get; }
}

/// <summary>How a generated struct stores a list.</summary>
public readonly struct UntypedList {
  internal readonly gai_list Raw;

  internal UntypedList(gai_list raw) => Raw = raw;
}

/// <summary>A list, or a map's entries. It only points at its items: read one that a world gives, or copy it,
/// before the next call that changes the world or runs script code. <c>World.List</c> makes one.</summary>
public readonly unsafe struct ScriptList<T> : IScriptList where T : unmanaged {
  private readonly gai_list list;

  internal ScriptList(gai_list list) => this.list = list;
  int IScriptList.ItemSize => (int)Layout<T>.Size;
  public int Count => list.length;
  public T this[int index] => Items[index];
  private Span<T> Items => Layout<T>.Size == 0 ? new T[Count] : new Span<T>(list.data, Count);

  public ReadOnlySpan<T> AsSpan() => Items;
  public Enumerator GetEnumerator() => new Enumerator(this);
  public T[] ToArray() => AsSpan().ToArray();

  public static implicit operator UntypedList(ScriptList<T> typed) => new UntypedList(typed.list);
  public static implicit operator ScriptList<T>(UntypedList untyped) => new ScriptList<T>(untyped.Raw);

  public struct Enumerator {
    private readonly ScriptList<T> list;
    private int index;

    internal Enumerator(ScriptList<T> list) => (this.list, index) = (list, -1);
    public T Current => list[index];
    public bool MoveNext() => ++index < list.Count;
  }
}

/// <summary>Stands for no parameters, no result, or a struct without fields.</summary>
public readonly struct Empty { }

internal static unsafe class Layout<T> where T : unmanaged {
  // C# gives every struct a byte at least, where the runtime gives an empty one none.
  public static readonly nuint Size = typeof(T) == typeof(Empty) ? 0 : (nuint)sizeof(T);

  public static T Read(void* value) => Size == 0 ? default : *(T*)value;

  public static T Read(gai_value value) {
    if (value.type == null) throw new GaiException(Status.State, "this event has no such values");
    if (value.type->size == Size) return Read(value.data);
    throw new GaiException(Status.WrongType,
        $"{typeof(T).Name} has {Size} bytes, but the script gives {value.type->size}");
  }
}

}
