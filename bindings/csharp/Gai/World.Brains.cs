// Steering brains, and seeing why they do what they do.
using System;
using static Gai.Native;

namespace Gai {

/// <summary>Of the channel <c>main</c>. Each name is empty if there is none.</summary>
public readonly struct BrainStatus {
  internal BrainStatus(string pursuing, string doing, string lastAction, bool isPaused) =>
      (Pursuing, Doing, LastAction, IsPaused) = (pursuing, doing, lastAction, isPaused);

  /// <summary>The running goal, choice or work.</summary>
  public string Pursuing { get; }
  /// <summary>The innermost running action.</summary>
  public string Doing { get; }
  public string LastAction { get; }
  public bool IsPaused { get; }
}

public sealed unsafe class ChannelStatus {
  internal ChannelStatus(gai_channel_status* channel) {
    Name = Utf8.Decode(channel->name);
    Pursuing = Utf8.Decode(channel->pursuing);
    Actions = Arrays.Texts(channel->actions, channel->action_count);
  }

  public string Name { get; }
  public string Pursuing { get; }
  /// <summary>All the running actions, in source order, each before its steps.</summary>
  public string[] Actions { get; }
}

public sealed class TraceOptions {
  public string? Title { get; set; }
  /// <summary>Of cell types, behaviours and cells, as in "Guard", "gate" and "Guard#12". With none, all are
  /// recorded.</summary>
  public string[] Names { get; set; } = Array.Empty<string>();
  public int? FirstIteration { get; set; }
  public int? LastIteration { get; set; }
  public int? MaxBytes { get; set; }
}

public sealed unsafe partial class World {
  /// <summary>A paused brain neither decides nor acts, and keeps its action and its claims.</summary>
  public void PauseBrain(Cell cell, bool paused = true) =>
      Check(gai_pause_brain(Raw, cell.Raw, paused ? (byte)1 : (byte)0));

  /// <summary>At most so many cells decide in a step; 0 is no limit.</summary>
  public void SetDecisionBudget(int decisions) => Check(gai_set_decision_budget(Raw, decisions));

  /// <summary>The work that planning may do in a step; 0 is no limit.</summary>
  public void SetPlanningBudget(long work) => Check(gai_set_planning_budget(Raw, work));

  public BrainStatus StatusOf(Cell cell) {
    gai_brain_status status;
    Check(gai_get_brain_status(Raw, cell.Raw, &status));
    return new BrainStatus(names.Decode(status.pursuing), names.Decode(status.doing), names.Decode(status.last_action),
        status.paused != 0);
  }

  /// <summary><c>main</c> is the first.</summary>
  public ChannelStatus[] ChannelsOf(Cell cell) {
    gai_brain_status status;
    Check(gai_get_brain_status(Raw, cell.Raw, &status));
    return Arrays.Copy(status.channels, status.channel_count, channel => new ChannelStatus(channel));
  }

  /// <summary>The sum of the amounts that brains hold on the cell, under a tag without its <c>#</c> or none.</summary>
  public int Claimed(Cell cell, string? tag = null) {
    int amount;
    fixed (byte* text = tag == null ? null : names.Encode(tag)) Check(gai_get_claimed(Raw, cell.Raw, text, &amount));
    return amount;
  }

  /// <summary>Why the cell does what it does, as text or as JSON. It changes nothing.</summary>
  public string Explain(Cell cell, bool asJson = false) {
    byte* text;
    Check(gai_explain(Raw, cell.Raw, asJson ? gai_format.GAI_FORMAT_JSON : gai_format.GAI_FORMAT_TEXT, &text));
    return Utf8.Decode(text);
  }

  /// <summary>Records the steps that follow for the inspector, in place of any earlier trace.</summary>
  public void StartTrace(TraceOptions? options = null) {
    options ??= new TraceOptions();
    gai_trace_def def = gai_default_trace_def();
    def.title = CopyText(options.Title);
    def.name_count = (uint)options.Names.Length;
    def.names = (byte**)Allocate(options.Names.Length * sizeof(byte*));
    for (int i = 0; i < options.Names.Length; ++i) def.names[i] = CopyText(options.Names[i]);
    def.first_iteration = options.FirstIteration ?? def.first_iteration;
    def.last_iteration = options.LastIteration ?? def.last_iteration;
    if (options.MaxBytes is int bytes) def.max_bytes = checked((nuint)bytes);
    Check(gai_trace_start(Raw, &def));
  }

  public bool IsTracing => gai_trace_status(Raw).is_recording != 0;

  /// <summary>Ends the recording, and writes the inspector's page.</summary>
  public void WriteTrace(string path) {
    fixed (byte* file = Utf8.Encode(path)) Check(gai_trace_write(Raw, file));
  }

  public void DiscardTrace() => Check(gai_trace_discard(Raw));

  private byte* CopyText(string? text) {
    byte[]? bytes = Utf8.Encode(text);
    if (bytes == null) return null;
    byte* copy = (byte*)Allocate(bytes.Length);
    bytes.CopyTo(new Span<byte>(copy, bytes.Length));
    return copy;
  }
}

}
