// The inspector on a running world. Its native library is loaded at the first use, so a shipped game can leave it out.
using System;
using static Gai.Native;

namespace Gai {

public sealed class InspectorOptions {
  public string? Title { get; set; }
  /// <summary>0 lets the system choose.</summary>
  public ushort Port { get; set; }
  /// <summary>The world is paused until a viewer resumes it, and again when that viewer has left.</summary>
  public bool Paused { get; set; }
  /// <summary>The cell types, behaviours and cells to record; all if there are none.</summary>
  public string[] Cells { get; set; } = Array.Empty<string>();
  /// <summary>Of the recorded past.</summary>
  public int? MaxBytes { get; set; }
  /// <summary>Where <c>gai build</c> ran. With it the page shows the script's text.</summary>
  public string? SourceFolder { get; set; }
}

public sealed unsafe partial class World {
  private bool isInspected;

  /// <summary>Serves the world until <see cref="StopInspector"/> or its disposal, and gives the address to open in
  /// a browser. Whoever has that can change the world.</summary>
  public string StartInspector(InspectorOptions? options = null) {
    options ??= new InspectorOptions();
    gai_live_def def = gai_default_live_def();
    def.port = options.Port;
    def.paused = options.Paused ? (byte)1 : (byte)0;
    if (options.MaxBytes is int bytes) def.max_bytes = checked((nuint)bytes);
    var cells = new IntPtr[options.Cells.Length];
    for (int i = 0; i < cells.Length; ++i) cells[i] = CopyToScratch(options.Cells[i]);
    fixed (IntPtr* cellNames = cells)
    fixed (byte* title = Utf8.Encode(options.Title), folder = Utf8.Encode(options.SourceFolder)) {
      def.names = (byte**)cellNames;
      def.name_count = (uint)cells.Length;
      def.title = title;
      def.source_folder = folder;
      Check(gai_live_start(Raw, &def));
    }
    isInspected = true;
    return Utf8.Decode(gai_live_address(Raw));
  }

  public void StopInspector() {
    if (isInspected) Check(gai_live_stop(Raw));
    isInspected = false;
  }

  /// <summary>Carries out the viewer's requests, and tells whether to take a step: false while the world is paused.
  /// Call it in every frame. It is true if no inspector was started.</summary>
  public bool PollInspector() {
    if (!isInspected) return true;
    bool mayStep = gai_live_poll(Raw) != 0;
    Check(gai_status.GAI_OK);  // A lazy val may have called an extern fn.
    return mayStep;
  }

  /// <summary>Shows a text at the top of the page, in place of the one before. Null removes it.</summary>
  public void ShowInInspector(string? message) {
    if (!isInspected) return;
    fixed (byte* text = Utf8.Encode(message)) Check(gai_live_show_message(Raw, text));
  }

  private IntPtr CopyToScratch(string text) {
    byte[] bytes = Utf8.Encode(text)!;
    void* copy = scratch.Allocate(bytes.Length);
    bytes.CopyTo(new Span<byte>(copy, bytes.Length));
    return (IntPtr)copy;
  }
}

}
