// Replays: files of all that a game does to a world, which `gai replay` plays without the game.
using static Gai.Native;

namespace Gai {

/// <summary>What is left null keeps its default.</summary>
public sealed class ReplayOptions {
  /// <summary>A text that <c>gai replay</c> shows, such as the number of the game's build.</summary>
  public string? Label { get; set; }
  /// <summary>The replay ends before it would be larger.</summary>
  public long? MaxBytes { get; set; }
  /// <summary>Steps between two of the hashes that <c>gai replay</c> checks.</summary>
  public int? HashInterval { get; set; }
}

public readonly unsafe struct ReplayStatus {
  internal ReplayStatus(gai_replay_report report) {
    IsWriting = report.is_writing != 0;
    Problem = Utf8.Decode(report.problem);
    (Steps, Saves, Bytes) = ((long)report.steps, (long)report.saves, (long)report.bytes);
  }

  public bool IsWriting { get; }
  /// <summary>Why it had to end early, or empty.</summary>
  public string Problem { get; }
  public long Steps { get; }
  /// <summary>The saves that it holds in place of changes that could not be written as inputs.</summary>
  public long Saves { get; }
  public long Bytes { get; }
}

public sealed unsafe partial class World {
  /// <summary>Ends any earlier replay, and begins one in the file, which is replaced. Call it before the start, or
  /// between any two steps.</summary>
  public void BeginReplay(string path, ReplayOptions? options = null) {
    gai_replay_def def = gai_default_replay_def();
    if (options?.MaxBytes is long bytes) def.max_bytes = checked((ulong)bytes);
    if (options?.HashInterval is int steps) def.hash_interval = checked((uint)steps);
    fixed (byte* file = Utf8.Encode(path), label = Utf8.Encode(options?.Label)) {
      def.label = label;
      Check(gai_replay_begin(Raw, file, &def));
    }
  }

  /// <summary>Closes the file, as disposing of the world does too. Throws if the replay had to end early; the file is
  /// good up to that point.</summary>
  public void EndReplay() => Check(gai_replay_end(Raw));

  public ReplayStatus ReplayStatus => new ReplayStatus(gai_replay_status(Raw));
}

}
