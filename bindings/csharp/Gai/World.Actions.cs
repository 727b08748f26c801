// The script's `extern action`s that the game carries out, either as async methods or from plain events.
//
// A task is only looked at, at the beginning of each step. So it may finish on any thread, and the world is still
// used by one.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using static Gai.Native;

namespace Gai {

/// <summary>Names one run of an action.</summary>
public readonly struct ActionToken : IEquatable<ActionToken> {
  public readonly ulong Id;

  public ActionToken(ulong id) => Id = id;

  public bool Equals(ActionToken other) => Id == other.Id;
  public override bool Equals(object? other) => other is ActionToken token && Equals(token);
  public override int GetHashCode() => Id.GetHashCode();
}

/// <summary>The start or the cancellation of an action.</summary>
public readonly unsafe struct ActionEvent {
  private readonly World world;
  private readonly int version;
  private readonly gai_action_event raw;

  internal ActionEvent(World world, int version, gai_action_event raw) {
    this.world = world;
    this.version = version;
    this.raw = raw;
  }

  /// <summary>Otherwise the action has ended without an answer, and its cell may be gone.</summary>
  public bool IsStart => raw.kind == gai_action_event_kind.GAI_ACTION_START;
  public Cell Cell => new Cell(raw.cell.id);
  public ActionToken Token => new ActionToken(raw.token.id);

  /// <summary>The parameters of a start, as a struct. Read them before the first <c>await</c>.</summary>
  public T Arguments<T>() where T : unmanaged {
    world.ExpectOutput(version);
    return Layout<T>.Read(raw.arguments);
  }

  /// <summary>The same for the action's <c>for</c> bindings: a struct of them, or the only one.</summary>
  public T Bindings<T>() where T : unmanaged {
    world.ExpectOutput(version);
    return Layout<T>.Read(raw.bindings);
  }
}

/// <summary>What <see cref="World.NextStep"/> gives.</summary>
public readonly struct StepAwaiter : INotifyCompletion {
  private readonly World world;
  private readonly CancellationToken cancel;

  internal StepAwaiter(World world, CancellationToken cancel) => (this.world, this.cancel) = (world, cancel);
  public StepAwaiter GetAwaiter() => this;
  public bool IsCompleted => cancel.IsCancellationRequested || world.IsDisposed;
  public void OnCompleted(Action continuation) => world.AddWaiter(continuation);

  public void GetResult() {
    if (IsCompleted) throw new OperationCanceledException(cancel);
  }
}

public sealed unsafe partial class World {
  private readonly Dictionary<string, Action<ActionEvent>> actionHandlers =
      new Dictionary<string, Action<ActionEvent>>();
  private readonly List<Run> runs = new List<Run>();  // in the order of their starts
  private readonly Dictionary<ulong, Run> runsByToken = new Dictionary<ulong, Run>();
  private readonly Queue<Action> waiters = new Queue<Action>();

  /// <summary>Carries out an action as an async method, which is called at the end of the step that starts it. The
  /// action is done if the method gives true, and has failed if it gives false or throws; the next step throws that
  /// exception again. The token is cancelled when the brain gives the action up.</summary>
  public void BindAction(string name, string? signature, Func<ActionEvent, CancellationToken, Task<bool>> perform) {
    if (perform == null) throw new ArgumentNullException(nameof(perform));
    BindActionEvents(name, signature, start => {
      if (start.IsStart) StartRun(start, perform);
    });
  }

  /// <summary>The same without allocating: the handler gets each start and each cancellation, and the game calls
  /// <see cref="Answer"/> when it is finished.</summary>
  public void BindActionEvents(string name, string? signature, Action<ActionEvent> handler) {
    if (handler == null) throw new ArgumentNullException(nameof(handler));
    fixed (byte* text = names.Encode(name), stated = Utf8.Encode(signature)) Check(gai_bind_action(Raw, text, stated));
    actionHandlers[name] = handler;
  }

  /// <summary>Hands the action back to the script, from its next start on. Its handler still hears of
  /// cancellations.</summary>
  public void UnbindAction(string name) {
    fixed (byte* text = names.Encode(name)) Check(gai_unbind_action(Raw, text));
  }

  /// <summary>An answer that is late, or a second one, is ignored.</summary>
  public void Answer(ActionToken token, bool done = true) =>
      Check(gai_answer_action(Raw, new gai_token { id =
          token.Id }, done ? gai_answer.GAI_ANSWER_DONE : gai_answer.GAI_ANSWER_FAILED));

  /// <summary>Awaiting this goes on at the end of the next step, on the stepping thread, and allocates nothing. It
  /// throws <see cref="OperationCanceledException"/> if the token is cancelled by then, or the world is gone.</summary>
  public StepAwaiter NextStep(CancellationToken cancel = default) => new StepAwaiter(this, cancel);

  internal bool IsDisposed => world == null;

  internal void ExpectOutput(int version) {
    if (version != outputVersion) throw new GaiException(Status.State, "an event's values end with its step");
  }

  internal void AddWaiter(Action continuation) {
    lock (waiters) waiters.Enqueue(continuation);
  }

  private int CountWaiters() {
    lock (waiters) return waiters.Count;
  }

  private void ResumeWaiters(int count) {
    for (; count > 0; --count) {
      Action? next;
      lock (waiters) {
        if (!waiters.TryDequeue(out next)) return;
      }
      next();
    }
  }

  private void DispatchActions() {
    gai_action_events events = gai_world_action_events(world);
    for (nuint i = 0; i < events.count && world != null; ++i) {
      var raised = new ActionEvent(this, outputVersion, events.items[i]);
      try {
        if (!raised.IsStart && runsByToken.Remove(raised.Token.Id, out Run? run)) Cancel(run);
        if (world != null && actionHandlers.TryGetValue(names.Decode(events.items[i].name),
            out var handler)) handler(raised);
      } catch (Exception exception) {
        Catch(exception);
        if (raised.IsStart && world != null) AnswerWhileIdle(raised.Token.Id, false);
      }
    }
  }

  private void StartRun(ActionEvent start, Func<ActionEvent, CancellationToken, Task<bool>> perform) {
    var cancellation = new CancellationTokenSource();
    Task<bool> task =
        perform(start, cancellation.Token) ?? throw new InvalidOperationException("an action gave a null task");
    var run = new Run(start.Token, task, cancellation);
    runs.Add(run);
    runsByToken[run.Token.Id] = run;
  }

  // A cancelled run stays in `runs` until its task ends, so that an exception from its clean-up is not lost.
  private void Cancel(Run run) {
    try {
      run.Cancellation.Cancel();
    } catch (AggregateException exception) {
      Catch(exception.InnerException);
    }
  }

  private void AnswerFinishedRuns() {
    int kept = 0;
    for (int i = 0; i < runs.Count; ++i) {
      Run run = runs[i];
      if (run.Task.IsCompleted) {
        Conclude(run);
      } else {
        runs[kept++] = run;
      }
    }
    runs.RemoveRange(kept, runs.Count - kept);
  }

  private void Conclude(Run run) {
    if (run.Task.IsFaulted) Catch(run.Task.Exception.InnerException);
    if (run.Cancellation.IsCancellationRequested) return;
    runsByToken.Remove(run.Token.Id);
    AnswerWhileIdle(run.Token.Id, run.Task.IsCompletedSuccessfully && run.Task.Result);
  }

  // The runtime refuses an answer only in the middle of a call, where nothing here runs.
  private void AnswerWhileIdle(ulong token, bool done) =>
      gai_answer_action(Raw, new gai_token { id =
          token }, done ? gai_answer.GAI_ANSWER_DONE : gai_answer.GAI_ANSWER_FAILED);

  private void CancelAllRuns() {
    runsByToken.Clear();
    foreach (Run run in runs.ToArray()) Cancel(run);
  }

  // A method cannot be rolled back. One that began after the snapshot is cancelled, and an action whose method has
  // ended since then fails, so that its brain does not wait for ever.
  private void RollRunsBack(HashSet<Run> atSnapshot) {
    foreach (Run run in atSnapshot) {
      if (!runsByToken.TryGetValue(run.Token.Id, out Run? now) || now != run) AnswerWhileIdle(run.Token.Id, false);
    }
    for (int i = 0; i < runs.Count; ++i) {
      Run run = runs[i];
      if (atSnapshot.Contains(run) || run.Cancellation.IsCancellationRequested) continue;
      runsByToken.Remove(run.Token.Id);
      Cancel(run);
    }
  }

  internal sealed class Run {
    public Run(ActionToken token, Task<bool> task, CancellationTokenSource cancellation) {
      Token = token;
      Task = task;
      Cancellation = cancellation;
    }

    public ActionToken Token { get; }
    public Task<bool> Task { get; }
    public CancellationTokenSource Cancellation { get; }
  }
}

}
