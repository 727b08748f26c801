// A game without an engine: Sample LIBRARY SAVE. It plays guards.gai, saves, and then reloads the library each time
// that it is rebuilt, until the guards' PACE is 0. The manual's page on C# has the commands.
using System;
using System.Numerics;
using System.Threading;
using System.Threading.Tasks;
using Gai;
using GuardsScript;

internal sealed class Game : IDisposable {
  private const float FrameSeconds = 0.1f;
  private const float WallX = 5;

  private readonly ModuleWatcher watcher;
  private readonly World world;
  private readonly TypedWorld script;

  private Game(string library) {
    watcher = new ModuleWatcher(library);
    using (Module module = watcher.Load()) world = new World(module);
    script = new TypedWorld(world);
    script.BindCanSee((from, to) => from.X < WallX == to.X < WallX);
    script.BindWalk(Walk);
    script.OnFell((cell, at) => Console.WriteLine($"a guard fell in frame {world.Iteration}"));
    world.Start();
  }

  public void Dispose() => world.Dispose();

  private static void Main(string[] arguments) {
    using var game = new Game(arguments[0]);
    game.Play();
    game.world.SaveFile(arguments[1]);
    Console.WriteLine($"hash {game.world.Hash():x16}");
    while (game.script.Pace != 0) {
      game.TakeEdit();
      game.Frame();
      Thread.Sleep(20);
    }
  }

  private void Play() {
    Guard sentry = Guard.Spawn(world, pos: new Vector2(7, 4), post: new Vector2(7, 4));
    for (int frame = 0; frame < 100; ++frame) {
      if (frame % 10 == 0 && world.Exists(sentry)) script.SendHit(sentry, amount: 20);
      Frame();
    }
    Console.WriteLine(
        $"the captain has {script.Captain.Health} health, and pursues {world.StatusOf(script.Captain).Pursuing}");
  }

  private void Frame() {
    world.Step(FrameSeconds);
    foreach (Fault fault in world.Faults) Console.Error.WriteLine(fault);
  }

  private async Task<bool> Walk(ActionEvent start, Vector2 to, CancellationToken cancel) {
    var guard = new Guard(world, start.Cell);
    while (guard.Pos != to) {
      Vector2 way = to - guard.Pos;
      float stride = script.Pace * FrameSeconds;
      guard.Pos = way.Length() <= stride ? to : guard.Pos + way / way.Length() * stride;
      await world.NextStep(cancel);
    }
    return true;
  }

  private void TakeEdit() {
    try {
      using Module? module = watcher.Poll();
      if (module == null) return;
      foreach (Change change in world.Reload(module)) Console.WriteLine(change);
      Console.WriteLine($"reloaded, with a pace of {script.Pace}");
    } catch (GaiException refusal) {
      Console.WriteLine($"the old script runs on: {refusal.Message}");
    }
  }
}
