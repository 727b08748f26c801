// Compiled scripts, and following one that is rebuilt while the game runs.
using System;
using static Gai.Native;

namespace Gai {

/// <summary>A compiled script. Any number of worlds share one, and it lasts until the last of them is gone.</summary>
public sealed unsafe class Module : IDisposable {
  private gai_module* module;
  private Schema? schema;

  private Module(gai_module_def def) {
    gai_module* made;
    gai_error_info error;
    GaiException.ThrowIfFailed(gai_module_create(&def, &made, &error), &error);
    module = made;
  }

  /// <summary>Loads a library that <c>gai build</c> wrote. It is native code, so load only what you trust.</summary>
  /// <param name="path">The library's file.</param>
  /// <param name="symbol">What was given as <c>--symbol</c>, if anything.</param>
  /// <param name="copy">Loads a temporary copy, so that the file may be replaced on Windows too.</param>
  public static Module Load(string path, string? symbol = null, bool copy = false) {
    fixed (byte* library = Utf8.Encode(path), name = Utf8.Encode(symbol)) {
      gai_module_def def = gai_default_module_def();
      def.library = library;
      def.symbol = name;
      def.copy_library = copy ? (byte)1 : (byte)0;
      return new Module(def);
    }
  }

  /// <summary>Takes the address of the symbol of an object that is linked into the game.</summary>
  public static Module FromTable(IntPtr table) {
    gai_module_def def = gai_default_module_def();
    def.table = (gai_table*)table;
    return new Module(def);
  }

  public void Dispose() {
    gai_module_destroy(module);
    module = null;
  }

  internal gai_module* Raw => module != null ? module : throw new ObjectDisposedException(nameof(Module));

  public Schema Schema => schema ??= new Schema(gai_module_schema(Raw));

  public CellType FindCellType(string name) {
    gai_cell_type handle;
    gai_error_info error;
    fixed (byte* text = Utf8.Encode(name)) {
      GaiException.ThrowIfFailed(gai_find_cell_type(Raw, text, &handle, &error), &error);
    }
    return new CellType(handle.id);
  }

  /// <summary><paramref name="owner"/> is a cell type or a behaviour. A compound type needs its signature.</summary>
  public Member<T> FindMember<T>(string owner, string name, string? signature = null) where T : unmanaged {
    gai_member handle;
    gai_error_info error;
    fixed (byte* type = Utf8.Encode(owner), text = Utf8.Encode(name), stated = Utf8.Encode(signature)) {
      GaiException.ThrowIfFailed(gai_find_member(Raw, type, text, stated, &handle, &error), &error);
    }
    return new Member<T>(handle.id, KindOf<T>(Schema.MemberOf(owner, name)));
  }

  public Global<T> FindGlobal<T>(string name, string? signature = null) where T : unmanaged {
    gai_global handle;
    gai_error_info error;
    fixed (byte* text = Utf8.Encode(name), stated = Utf8.Encode(signature)) {
      GaiException.ThrowIfFailed(gai_find_global(Raw, text, stated, &handle, &error), &error);
    }
    return new Global<T>(handle.id, KindOf<T>(Schema.GlobalNamed(name)));
  }

  public Signal<TArguments> FindSignal<TArguments>(string name, string? signature = null) where TArguments : unmanaged {
    gai_signal handle;
    gai_error_info error;
    fixed (byte* text = Utf8.Encode(name), stated = Utf8.Encode(signature)) {
      GaiException.ThrowIfFailed(gai_find_signal(Raw, text, stated, &handle, &error), &error);
    }
    return new Signal<TArguments>(handle.id);
  }

  // The runtime checks the size at each access, which cannot tell an int from a float.
  private static Kind KindOf<T>(ValueInfo value) where T : unmanaged {
    Type type = typeof(T);
    bool fits = value.Kind switch {
      Kind.Bool => type == typeof(bool),
      Kind.Int => type == typeof(int),
      Kind.Float => type == typeof(float),
      Kind.Instant => type == typeof(long),
      Kind.String => type == typeof(ScriptString),
      Kind.Cell => type == typeof(Cell),
      Kind.Enum => type.IsEnum || type == typeof(int),
      Kind.List or Kind.Map => default(T) is IScriptList list && list.ItemSize == value.ItemSize,
      _ => !type.IsPrimitive && !type.IsEnum,
    };
    if (fits) return value.Kind;
    throw new GaiException(Status.WrongType, $"`{value.Name}` is `{value.Signature}`, which {type.Name} cannot hold");
  }
}

/// <summary>Follows a library that <c>gai build --watch</c> rebuilds.</summary>
public sealed unsafe class ModuleWatcher {
  private readonly string path;
  private readonly string? symbol;
  private readonly byte[] encodedPath;
  private ulong stamp;

  public ModuleWatcher(string path, string? symbol = null) {
    this.path = path ?? throw new ArgumentNullException(nameof(path));
    this.symbol = symbol;
    encodedPath = Utf8.Encode(path)!;
  }

  /// <summary>The library as it is now.</summary>
  public Module Load() {
    stamp = Stamp();
    return Module.Load(path, symbol, copy: true);
  }

  /// <summary>The library if it has changed since it was last loaded, or else null. Call it in each frame. A version
  /// that cannot be loaded throws once.</summary>
  public Module? Poll() {
    ulong now = Stamp();
    return now == stamp || now == 0 ? null : Load();
  }

  private ulong Stamp() {
    fixed (byte* file = encodedPath) return gai_file_stamp(file);
  }
}

}
