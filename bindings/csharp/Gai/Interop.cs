// Helpers for crossing to native code.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Gai {

/// <summary>Makes IL2CPP and Mono compile a callback's entry point ahead of time. They know it by its name.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute : Attribute {
  public MonoPInvokeCallbackAttribute(Type type) => _ = type;
}

internal unsafe delegate T Reader<TRaw, T>(TRaw* raw) where TRaw : unmanaged;

internal static unsafe class Arrays {
  /// <summary>Copies a native array. An empty one allocates nothing.</summary>
  public static T[] Copy<TRaw, T>(TRaw* items, nuint count, Reader<TRaw, T> read) where TRaw : unmanaged {
    T[] copy = count == 0 ? Array.Empty<T>() : new T[(int)count];
    for (int i = 0; i < copy.Length; ++i) copy[i] = read(items + i);
    return copy;
  }

  public static string[] Texts(byte** texts, nuint count) =>
      Copy((IntPtr*)texts, count, text => Utf8.Decode((byte*)*text));

  /// <summary>For <c>fixed</c>. Mono 6 cannot pin or index a ReadOnlySpan in code that was compiled for
  /// netstandard.</summary>
  public static ref T Start<T>(ReadOnlySpan<T> items) => ref MemoryMarshal.GetReference(items);
  public static ref T Start<T>(Span<T> items) => ref MemoryMarshal.GetReference(items);

  public static ReadOnlySpan<byte> View(gai_bytes bytes) =>
      new ReadOnlySpan<byte>(bytes.data, checked((int)bytes.size));
}

internal static unsafe class Utf8 {
  public static string Decode(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

  /// <summary>With a NUL at the end. Null stays null.</summary>
  public static byte[]? Encode(string? text) {
    if (text == null) return null;
    if (text.IndexOf('\0') >= 0) throw new ArgumentException("a text for GAI cannot hold the character NUL");
    return Encoding.UTF8.GetBytes(text + "\0");
  }
}

/// <summary>Converts each name once, so that a frame that uses the same names again allocates nothing.</summary>
internal sealed unsafe class NameCache {
  private readonly ConcurrentDictionary<string, byte[]> encoded = new ConcurrentDictionary<string, byte[]>();
  private readonly Dictionary<long, string> decoded = new Dictionary<long, string>();

  public byte[] Encode(string name) => encoded.GetOrAdd(name, text => Utf8.Encode(text)!);

  /// <summary>For a text that belongs to the world's module.</summary>
  public string Decode(byte* name) {
    if (!decoded.TryGetValue((long)name, out string? text)) decoded[(long)name] = text = Utf8.Decode(name);
    return text;
  }

  public void ForgetModule() => decoded.Clear();
}

/// <summary>Native memory for the lists that a game gives to a world. It is reused after each step.</summary>
internal sealed unsafe class Scratch : IDisposable {
  private const int Alignment = 8;
  private const int FirstBlockSize = 4096;

  private readonly List<IntPtr> blocks = new List<IntPtr>();
  private int capacity;  // of the last block
  private int used;

  /// <summary>Extern fns may call this on several threads.</summary>
  public void* Allocate(int size) {
    size = checked(size + Alignment - 1) / Alignment * Alignment;
    lock (blocks) {
      if (blocks.Count == 0 || size > capacity - used) {
        int larger = Math.Max(size, (int)Math.Clamp(2L * capacity, FirstBlockSize, int.MaxValue));
        blocks.Add(Marshal.AllocHGlobal(larger));
        (capacity, used) = (larger, 0);
      }
      used += size;
      return (byte*)blocks[blocks.Count - 1] + used - size;
    }
  }

  /// <summary>Keeps the last block, which is the largest.</summary>
  public void Reset() {
    FreeFirst(Math.Max(blocks.Count - 1, 0));
    used = 0;
  }

  public void Dispose() => FreeFirst(blocks.Count);

  private void FreeFirst(int count) {
    for (int i = 0; i < count; ++i) Marshal.FreeHGlobal(blocks[i]);
    blocks.RemoveRange(0, count);
  }
}

}
