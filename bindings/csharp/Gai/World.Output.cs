// What a world tells the game after each step: events, prints and faults.
using System;
using static Gai.Native;

namespace Gai {

public sealed unsafe partial class World {
  // Replaced and never changed, so that a handler may subscribe or unsubscribe.
  private Subscription[] subscriptions = Array.Empty<Subscription>();
  // Counts the calls that end the runtime's arrays of output, so that nothing reads one afterwards.
  private int outputVersion;

  /// <summary>Calls the handler for each <c>emit</c> of the signal, at the end of the step, with the cell that
  /// emitted it. Dispose of the result to stop.</summary>
  public IDisposable On<T>(Signal<T> signal, Action<Cell, T> handler) where T : unmanaged {
    var subscription =
        new Subscription<T>(this, signal.Id, handler ?? throw new ArgumentNullException(nameof(handler)));
    Array.Resize(ref subscriptions, subscriptions.Length + 1);
    return subscriptions[subscriptions.Length - 1] = subscription;
  }

  /// <summary>What the latest start or step printed.</summary>
  public string[] Prints {
    get {
      gai_prints prints = gai_world_prints(Raw);
      return Arrays.Copy(prints.items, prints.count, print => Utf8.Decode(print->text));
    }
  }

  /// <summary>The faults that the latest start or step went on after. Log them, or a broken script seems
  /// idle.</summary>
  public Fault[] Faults {
    get {
      gai_faults faults = gai_world_faults(Raw);
      return Arrays.Copy(faults.items, faults.count, fault => new Fault(*fault));
    }
  }

  private void EndOutput() => ++outputVersion;

  private void DispatchEvents() {
    if (world == null) return;
    gai_events events = gai_world_events(world);
    for (nuint i = 0; i < events.count; ++i) {
      foreach (Subscription subscription in subscriptions) {
        if (world == null) return;  // A handler has disposed of it.
        if (subscription.Signal != events.items[i].signal.id) continue;
        try {
          subscription.Notify(events.items + i);
        } catch (Exception exception) {
          Catch(exception);
        }
      }
    }
  }

  private abstract class Subscription : IDisposable {
    private readonly World world;

    protected Subscription(World world, ulong signal) => (this.world, Signal) = (world, signal);
    public ulong Signal { get; private set; }
    public abstract void Notify(gai_event* raised);

    public void Dispose() {
      Signal = 0;
      world.subscriptions = Array.FindAll(world.subscriptions, other => other != this);
    }
  }

  private sealed class Subscription<T> : Subscription where T : unmanaged {
    private readonly Action<Cell, T> handler;

    public Subscription(World world, ulong signal, Action<Cell, T> handler) : base(world, signal) =>
        this.handler = handler;
    public override void Notify(gai_event* raised) =>
        handler(new Cell(raised->cell.id), Layout<T>.Read(raised->arguments));
  }
}

}
