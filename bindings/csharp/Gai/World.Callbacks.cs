// The game's code that the runtime calls in the middle of its own work: extern fns and the log. An exception must
// not unwind native frames, so each entry point catches everything, and the world throws it again afterwards.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Gai.Native;

namespace Gai {

[Flags]
public enum LogChannels { None = 0, Brain = 1, Planner = 2 }

public sealed unsafe partial class World {
  [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
  private delegate void ExternEntry(IntPtr world, IntPtr user, IntPtr arguments, IntPtr result);
  [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
  private delegate void LogEntry(IntPtr user, IntPtr line);

  // These keep the delegates from being collected while the runtime has their addresses.
  private static readonly ExternEntry externEntry = OnExtern;
  private static readonly LogEntry logEntry = OnLog;
  private const string LogKey = "";  // No extern fn has this name.

  [ThreadStatic] private static World? callingBack;

  private readonly Dictionary<string, GCHandle> callbacks = new Dictionary<string, GCHandle>();

  private bool IsInCallback => callingBack == this;

  /// <summary>Supplies an <c>extern fn</c>. It must give one answer throughout a step, and of the world it may use
  /// only <see cref="Intern"/>, <see cref="TextOf"/>, <see cref="Exists"/> and lists. If it throws, the script gets
  /// zeros, and the call that ran it throws the same exception when it is over.</summary>
  /// <param name="name">As in the script.</param>
  /// <param name="signature">Such as "(point, point) -> bool".</param>
  /// <param name="function">Takes a struct of the parameters.</param>
  /// <param name="anyThread">Lets several of the world's threads call it at once.</param>
  public void BindExtern<TArguments, TResult>(string name, string signature, Func<TArguments, TResult> function,
      bool anyThread = false)
      where TArguments : unmanaged where TResult : unmanaged {
    if (function == null) throw new ArgumentNullException(nameof(function));
    ExpectSizes(name, Layout<TArguments>.Size, Layout<TResult>.Size);
    Replace(name, new Extern<TArguments, TResult>(this, function),
            user => Bind(name, signature, Marshal.GetFunctionPointerForDelegate(externEntry), user, anyThread));
  }

  /// <summary>Goes back to the script's own body.</summary>
  public void UnbindExtern(string name) =>
      Replace(name, null, user => Bind(name, SignatureOf(name), IntPtr.Zero, user, false));

  /// <summary>Gives the handler each line of the chosen logs, during a step.</summary>
  public void SetLog(LogChannels channels, Action<Cell, string>? handler) {
    IntPtr entry = Marshal.GetFunctionPointerForDelegate(logEntry);
    Replace(LogKey, handler == null ? null : new Log(this, handler),
            user => gai_set_log(Raw, handler == null ? 0 : (uint)channels, entry, (void*)user));
  }

  private gai_status Bind(string name, string? signature, IntPtr entry, IntPtr user, bool anyThread) {
    fixed (byte* text = names.Encode(name), stated = Utf8.Encode(signature)) {
      var binding = new gai_extern {
        name = text, signature =
            stated, function = entry, user = (void*)user, stepping_thread_only = anyThread ? (byte)0 : (byte)1
      };
      return gai_bind_extern(Raw, &binding);
    }
  }

  private gai_extern_info* FindExtern(string name) {
    gai_schema* schema = gai_module_schema(gai_world_module(Raw));
    for (uint i = 0; i < schema->extern_count; ++i) {
      if (Utf8.Decode(schema->externs[i].name) == name) return schema->externs + i;
    }
    throw new GaiException(Status.NotFound, $"there is no extern fn `{name}`");
  }

  private string SignatureOf(string name) => Utf8.Decode(FindExtern(name)->signature);

  // The runtime checks the signature, but cannot know that the game's types match it.
  private void ExpectSizes(string name, nuint arguments, nuint result) {
    gai_extern_info* declared = FindExtern(name);
    if (arguments == declared->arguments->size && result == (
        declared->result == null ? 0 : declared->result->size)) return;
    throw new GaiException(Status.WrongType,
        $"`{name}` is `{SignatureOf(name)}`, which the function's types do not fit");
  }

  // Keeps the old callback if the runtime refuses the new one.
  private void Replace(string key, Callback? callback, Func<IntPtr, gai_status> register) {
    GCHandle unused = GCHandle.Alloc(callback);
    try {
      gai_status status = register(GCHandle.ToIntPtr(unused));
      if (status != gai_status.GAI_OK) throw Failure(status);
      callbacks.TryGetValue(key, out GCHandle old);
      (callbacks[key], unused) = (unused, old);
    } finally {
      if (unused.IsAllocated) unused.Free();
    }
  }

  private void FreeCallbacks() {
    foreach (GCHandle handle in callbacks.Values) handle.Free();
    callbacks.Clear();
  }

  [MonoPInvokeCallback(typeof(ExternEntry))]
  private static void OnExtern(IntPtr world, IntPtr user, IntPtr arguments, IntPtr result) =>
      Enter(user, arguments, result);

  [MonoPInvokeCallback(typeof(LogEntry))]
  private static void OnLog(IntPtr user, IntPtr line) => Enter(user, line, IntPtr.Zero);

  private static void Enter(IntPtr user, IntPtr input, IntPtr output) {
    var callback = (Callback)GCHandle.FromIntPtr(user).Target;
    World? outer = callingBack;
    callingBack = callback.World;
    try {
      callback.Run((void*)input, (void*)output);
    } catch (Exception exception) {
      callback.World.Catch(exception);
    } finally {
      callingBack = outer;
    }
  }

  private abstract class Callback {
    protected Callback(World world) => World = world;
    public World World { get; }
    public abstract void Run(void* input, void* output);
  }

  private sealed class Extern<TArguments, TResult> : Callback where TArguments : unmanaged where TResult : unmanaged {
    private readonly Func<TArguments, TResult> function;

    public Extern(World world, Func<TArguments, TResult> function) : base(world) => this.function = function;

    public override void Run(void* input, void* output) {
      TResult result = function(Layout<TArguments>.Read(input));
      if (Layout<TResult>.Size != 0) *(TResult*)output = result;
    }
  }

  private sealed class Log : Callback {
    private readonly Action<Cell, string> handler;

    public Log(World world, Action<Cell, string> handler) : base(world) => this.handler = handler;

    public override void Run(void* input, void* output) {
      var line = (gai_log_line*)input;
      handler(new Cell(line->cell.id), Utf8.Decode(line->text));
    }
  }
}

}
