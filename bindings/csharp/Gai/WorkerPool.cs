// The job system of a world with several threads. The thread pool's Parallel.For would allocate in every step.
using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Gai {

internal sealed unsafe class WorkerPool : IDisposable {
  [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
  private delegate void ParallelForEntry(IntPtr user, uint count, IntPtr task, IntPtr context);

  private const int MostThreads = 256;  // GAI_MAX_THREADS
  private const int StackForTheGame = 4 << 20;  // above what scripts may use, for extern fns
  private static readonly ParallelForEntry entry = OnParallelFor;

  private readonly Thread[] helpers;
  private readonly SemaphoreSlim started = new SemaphoreSlim(0);
  private readonly SemaphoreSlim finished = new SemaphoreSlim(0);
  private GCHandle self;
  private bool isStopping;

  // The batch that is running. The semaphores publish it to the helpers.
  private IntPtr task;
  private IntPtr context;
  private int count;
  private int taken;

  public WorkerPool(int threads, int scriptStackBytes) {
    if (threads < 1 || threads > MostThreads) {
      throw new ArgumentOutOfRangeException(nameof(threads), threads, $"a world has from 1 to {MostThreads} threads");
    }
    helpers = new Thread[threads - 1];
    for (int i = 0; i < helpers.Length; ++i) {
      helpers[i] =
          new Thread(Help, checked(scriptStackBytes + StackForTheGame)) { IsBackground = true, Name = "GAI worker" };
      helpers[i].Start();
    }
    self = GCHandle.Alloc(this);
  }

  public gai_jobs Hook => new gai_jobs {
    parallel_for = Marshal.GetFunctionPointerForDelegate(entry),
    user = (void*)GCHandle.ToIntPtr(self),
    thread_count = (uint)helpers.Length + 1
  };

  public void Dispose() {
    isStopping = true;
    started.Release(helpers.Length);
    foreach (Thread helper in helpers) helper.Join();
    self.Free();
  }

  [MonoPInvokeCallback(typeof(ParallelForEntry))]
  private static void OnParallelFor(IntPtr user, uint count, IntPtr task, IntPtr context) =>
      ((WorkerPool)GCHandle.FromIntPtr(user).Target).Run((int)count, task, context);

  private void Run(int tasks, IntPtr function, IntPtr argument) {
    (count, task, context, taken) = (tasks, function, argument, 0);
    int wanted = Math.Min(helpers.Length, tasks - 1);
    if (wanted > 0) started.Release(wanted);
    Work();
    for (int i = 0; i < wanted; ++i) finished.Wait();
  }

  private void Help() {
    for (started.Wait(); !isStopping; started.Wait()) {
      Work();
      finished.Release();
    }
  }

  private void Work() {
    for (int index; (index = Interlocked.Increment(ref taken) - 1) < count;) {
      ((delegate* unmanaged[Cdecl]<IntPtr, uint, void>)task)(context, (uint)index);
    }
  }
}

}
