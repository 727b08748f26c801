// A world's life: its making, its steps and its end. The other World.*.cs files each add one part of the API.
using System;
using System.Runtime.ExceptionServices;
using System.Threading;
using static Gai.Native;

namespace Gai {

/// <summary>A limit that is left null keeps its default. The manual's page on guarantees explains them.</summary>
public sealed class WorldOptions {
  public ulong? Seed { get; set; }
  /// <summary>How many threads run cells, the stepping one included. Results never depend on it.</summary>
  public int Threads { get; set; } = 1;
  /// <summary>Leaves out the <c>setup</c> blocks, for a game that spawns its own cells.</summary>
  public bool SkipSetup { get; set; }

  public long? MemoryBytes { get; set; }
  public int? StackBytes { get; set; }
  public int? RecursionDepth { get; set; }
  public int? CellSteps { get; set; }
  public int? HostSteps { get; set; }
  public long? TotalSteps { get; set; }
  public int? Cells { get; set; }
  public int? ListLength { get; set; }
  public int? Effects { get; set; }
  public int? Signals { get; set; }

  internal gai_world_def ToDef() {
    gai_world_def def = gai_default_world_def();
    def.seed = Seed ?? def.seed;
    def.skip_setup = SkipSetup ? (byte)1 : (byte)0;
    ref gai_limits limits = ref def.limits;
    if (MemoryBytes is long memory) limits.memory_bytes = checked((nuint)memory);
    if (StackBytes is int stack) limits.stack_bytes = checked((nuint)stack);
    limits.recursion_depth = RecursionDepth ?? limits.recursion_depth;
    limits.cell_steps = CellSteps ?? limits.cell_steps;
    limits.host_steps = HostSteps ?? limits.host_steps;
    limits.total_steps = TotalSteps ?? limits.total_steps;
    limits.cells = Cells ?? limits.cells;
    limits.list_length = ListLength ?? limits.list_length;
    limits.effects = Effects ?? limits.effects;
    limits.signals = Signals ?? limits.signals;
    return def;
  }
}

/// <summary>One running instance of a module. It belongs to one thread at a time, and must be disposed of.</summary>
public sealed unsafe partial class World : IDisposable {
  private readonly NameCache names = new NameCache();
  private readonly Scratch scratch = new Scratch();
  private readonly WorkerPool? workers;
  private gai_world* world;
  // The first exception that the game's own code has thrown into the current call.
  private ExceptionDispatchInfo? caught;
  private bool isDispatching;

  public World(Module module, WorldOptions? options = null) {
    options ??= new WorldOptions();
    gai_module* code = module.Raw;
    gai_world_def def = options.ToDef();
    if (options.Threads != 1) {
      workers = new WorkerPool(options.Threads, (int)def.limits.stack_bytes);
      def.jobs = workers.Hook;
    }
    gai_world* made;
    gai_error_info error;
    gai_status status = gai_world_create(code, &def, &made, &error);
    if (status != gai_status.GAI_OK) workers?.Dispose();
    GaiException.ThrowIfFailed(status, &error);
    world = made;
  }

  /// <summary>Cancels the actions that are running, and frees the world.</summary>
  public void Dispose() {
    if (world == null) return;
    if (gai_world_destroy(world) != gai_status.GAI_OK) throw new GaiException(Status.Busy,
        "the world is in the middle of a call");
    world = null;
    EndOutput();
    workers?.Dispose();
    scratch.Dispose();
    FreeCallbacks();
    CancelAllRuns();
    ResumeWaiters(CountWaiters());
    ThrowIfCaught();
  }

  /// <summary>The <c>gai_world*</c>, for a game that also uses the C API.</summary>
  public IntPtr Handle => (IntPtr)Raw;
  public int Iteration => gai_world_iteration(Raw);
  /// <summary>In microseconds, as a script's <c>instant</c> is.</summary>
  public long Time => gai_world_time(Raw);
  public long MemoryBytes => (long)gai_world_memory(Raw);

  /// <summary>Computes the consts, graphs and globals, spawns the named cells, and runs <c>setup</c>.</summary>
  public void Start() => Finish(gai_world_start(BeginStep()));

  /// <summary>Runs one iteration, and then the game's handlers of its actions and events. A cell's fault does not
  /// throw: see <see cref="Faults"/>.</summary>
  public void Step(float seconds) => Finish(gai_step(BeginStep(), seconds));

  /// <summary>Makes the running or the next step throw. Any thread may call it, until the world is disposed
  /// of.</summary>
  public void Interrupt() => gai_world_interrupt(Raw);

  /// <summary>A digest of the state, which is the same on every platform and thread count.</summary>
  public ulong Hash() {
    ulong hash;
    Check(gai_world_hash(Raw, &hash));
    return hash;
  }

  internal gai_world* Raw => world != null ? world : throw new ObjectDisposedException(nameof(World));

  /// <summary>Keeps an exception of the game's until the call that ran its code is over. Any thread may call
  /// it.</summary>
  internal void Catch(Exception exception) =>
      Interlocked.CompareExchange(ref caught, ExceptionDispatchInfo.Capture(exception), null);

  private void ThrowIfCaught() {
    if (caught != null) Interlocked.Exchange(ref caught, null)?.Throw();
  }

  private gai_world* BeginStep() {
    gai_world* idle = Idle;
    AnswerFinishedRuns();
    return idle;
  }

  // For the calls that end the output, which the handlers of a step have yet to hear the rest of.
  private gai_world* Idle => isDispatching || IsInCallback
      ? throw new GaiException(Status.Busy, "a handler cannot step, load, reload or restore its own world")
      : Raw;

  private void Finish(gai_status status) {
    // The handlers may make other calls fail, and so replace the message.
    GaiException? failure = status == gai_status.GAI_OK ? null : Failure(status);
    scratch.Reset();
    // A step that was refused has left the output of the one before it.
    if (failure == null || !(failure.Status is Status.Argument or Status.State or Status.Busy)) Dispatch();
    ThrowIfCaught();
    if (failure != null) throw failure;
  }

  private void Dispatch() {
    EndOutput();
    int waiting = CountWaiters();  // Those that the handlers add wait for the next step.
    isDispatching = true;
    try {
      DispatchActions();
      DispatchEvents();
      ResumeWaiters(waiting);
    } finally {
      isDispatching = false;
    }
  }

  // Any call may run an extern fn, as through a lazy val. Within a step, its exception is the step's to throw.
  private void Check(gai_status status) {
    if (caught != null && !isDispatching && !IsInCallback) ThrowIfCaught();
    if (status != gai_status.GAI_OK) throw Failure(status);
  }

  private GaiException Failure(gai_status status) {
    gai_fault* fault = gai_world_failure(world);
    return new GaiException((Status)status, Utf8.Decode(gai_world_error(world)),
        fault == null ? null : new Fault(*fault));
  }
}

}
