// Saves, reloads and snapshots. A load or a reload changes either all or nothing.
using System;
using System.Collections.Generic;
using static Gai.Native;

namespace Gai {

public enum ChangeKind { Added, Renamed, Converted, Dropped, Retuned }

/// <summary>What a load or a reload did to one part of the state.</summary>
public sealed unsafe class Change {
  internal Change(gai_change* change) {
    Kind = (ChangeKind)change->kind;
    Name = Utf8.Decode(change->name);
    Message = Utf8.Decode(change->message);
  }

  public ChangeKind Kind { get; }
  /// <summary>Such as "Guard.health".</summary>
  public string Name { get; }
  public string Message { get; }

  public override string ToString() => Message;
}

/// <summary>A world's state for rollback. It fits only that world, and only until its next load or edit.</summary>
public sealed unsafe class Snapshot : IDisposable {
  private gai_snapshot* snapshot;

  internal Snapshot(gai_snapshot* snapshot) => this.snapshot = snapshot;
  internal gai_snapshot* Raw => snapshot != null ? snapshot : throw new ObjectDisposedException(nameof(Snapshot));
  internal HashSet<World.Run> Runs { get; } = new HashSet<World.Run>();

  public void Dispose() {
    gai_snapshot_destroy(snapshot);
    snapshot = null;
  }
}

public sealed unsafe partial class World {
  public byte[] Save() {
    gai_bytes bytes;
    Check(gai_world_save(Raw, &bytes));
    return Arrays.View(bytes).ToArray();
  }

  /// <summary>Whatever happens meanwhile, the file is either the old one or the new one, and whole.</summary>
  public void SaveFile(string path) {
    fixed (byte* file = Utf8.Encode(path)) Check(gai_world_save_file(Raw, file));
  }

  /// <summary>Replaces the state, or stands in for the start. The next step cancels the actions that were running,
  /// and starts those of the save.</summary>
  public Change[] Load(ReadOnlySpan<byte> save) {
    fixed (byte* first = &Arrays.Start(save)) return ChangesOf(gai_world_load(Idle, first, (nuint)save.Length));
  }

  public Change[] LoadFile(string path) {
    fixed (byte* file = Utf8.Encode(path)) return ChangesOf(gai_world_load_file(Idle, file));
  }

  /// <summary>Moves the world to another version of its script. If that throws, the old one runs on.</summary>
  public Change[] Reload(Module module) => ChangesOf(gai_world_reload(Idle, module.Raw));

  /// <summary>Builds the module's graphs ahead of a reload. Any thread may call it, also while the world
  /// steps.</summary>
  public void PrepareReload(Module module) {
    gai_error_info error;
    GaiException.ThrowIfFailed(gai_world_prepare_reload(Raw, module.Raw, &error), &error);
  }

  public Snapshot TakeSnapshot() {
    gai_snapshot* made;
    Check(gai_snapshot_create(Raw, &made));
    var snapshot = new Snapshot(made);
    try {
      TakeSnapshot(snapshot);
    } catch {
      snapshot.Dispose();
      throw;
    }
    return snapshot;
  }

  /// <summary>Overwrites a snapshot, and reuses its memory.</summary>
  public void TakeSnapshot(Snapshot into) {
    Check(gai_world_snapshot(Raw, into.Raw));
    into.Runs.Clear();
    foreach (Run run in runs) {
      if (!run.Cancellation.IsCancellationRequested) into.Runs.Add(run);
    }
  }

  public void Restore(Snapshot snapshot) {
    Check(gai_world_restore(Idle, snapshot.Raw));
    EndOutput();
    RollRunsBack(snapshot.Runs);
    ThrowIfCaught();
  }

  private Change[] ChangesOf(gai_status status) {
    EndOutput();
    names.ForgetModule();
    Check(status);
    gai_changes changes = gai_world_changes(world);
    return Arrays.Copy(changes.items, changes.count, change => new Change(change));
  }
}

}
