// Building a script's `extern graph` from the game's own navigation data.
using System;
using System.Numerics;
using static Gai.Native;

namespace Gai {

/// <summary>A node is numbered from 0. In a flat graph, its position's Z is 0.</summary>
public readonly struct NavNode {
  internal readonly gai_node Raw;

  public NavNode(int number, Vector3? position = null) {
    Vector3 at = position.GetValueOrDefault();
    Raw = new gai_node {
      node = number, has_position =
          position.HasValue ? (byte)1 : (byte)0, position = new gai_vec3 { x = at.X, y = at.Y, z = at.Z }
    };
  }
}

/// <summary>Without a cost, an edge costs its length, or 1 between nodes without positions.</summary>
public readonly struct NavEdge {
  internal readonly gai_edge Raw;

  public NavEdge(int from, int to, float? cost = null, bool oneWay = false) => Raw = new gai_edge {
    from = from, to = to, one_way =
        oneWay ? (byte)1 : (byte)0, has_cost = cost.HasValue ? (byte)1 : (byte)0, cost = cost.GetValueOrDefault()
  };
}

public sealed unsafe partial class World {
  public void AddNodes(string graph, ReadOnlySpan<NavNode> nodes) {
    fixed (byte* name = names.Encode(graph))
    fixed (NavNode* first = &Arrays.Start(nodes)) {
      Check(gai_add_nodes(Raw, name, (gai_node*)first, (nuint)nodes.Length));
    }
  }

  public void AddEdges(string graph, ReadOnlySpan<NavEdge> edges) {
    fixed (byte* name = names.Encode(graph))
    fixed (NavEdge* first = &Arrays.Start(edges)) {
      Check(gai_add_edges(Raw, name, (gai_edge*)first, (nuint)edges.Length));
    }
  }

  /// <summary>In both directions.</summary>
  public void RemoveEdge(string graph, int a, int b) {
    fixed (byte* name = names.Encode(graph)) Check(gai_remove_edge(Raw, name, a, b));
  }
}

}
