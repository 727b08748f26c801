// Building a script's `extern graph` from the game's own navigation data, and editing and asking any graph.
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

  /// <summary>A blocked node is as if absent, and unblocking gives back its edges.</summary>
  public void BlockNode(string graph, int node, bool blocked = true) {
    fixed (byte* name = names.Encode(graph)) {
      Check(blocked ? gai_block_node(Raw, name, node) : gai_unblock_node(Raw, name, node));
    }
  }

  /// <summary>Multiplies the cost of each edge into the node. It replaces the last factor, and 1 is none.</summary>
  public void SetNodeCost(string graph, int node, float factor) {
    fixed (byte* name = names.Encode(graph)) Check(gai_set_node_cost(Raw, name, node, factor));
  }

  public bool IsOpen(string graph, int node) {
    byte isOpen;
    fixed (byte* name = names.Encode(graph)) Check(gai_is_open(Raw, name, node, &isOpen));
    return isOpen != 0;
  }

  public bool Connected(string graph, int from, int to) {
    byte connected;
    fixed (byte* name = names.Encode(graph)) Check(gai_connected(Raw, name, from, to, &connected));
    return connected != 0;
  }

  /// <summary>Null if there is no route.</summary>
  public float? RouteCost(string graph, int from, int to) {
    float cost;
    fixed (byte* name = names.Encode(graph)) Check(gai_route_cost(Raw, name, from, to, &cost));
    return cost < 0 ? null : cost;
  }

  /// <summary>Writes as many of the path's nodes as fit, and gives how many it has: 0 if there is no route.</summary>
  public int FindPath(string graph, int from, int to, Span<int> nodes) {
    nuint count;
    fixed (byte* name = names.Encode(graph))
    fixed (int* first = &Arrays.Start(nodes)) {
      Check(gai_find_path(Raw, name, from, to, first, (nuint)nodes.Length, &count));
    }
    return (int)count;
  }

  /// <summary>The same for the nodes within a cost, nearest first.</summary>
  public int InReach(string graph, int from, float cost, Span<int> nodes) {
    nuint count;
    fixed (byte* name = names.Encode(graph))
    fixed (int* first = &Arrays.Start(nodes)) {
      Check(gai_in_reach(Raw, name, from, cost, first, (nuint)nodes.Length, &count));
    }
    return (int)count;
  }

  /// <summary>Whether the line between two points of a grid or a map meets no blocked tile.</summary>
  public bool Sees(string graph, Vector2 from, Vector2 to) {
    byte sees;
    fixed (byte* name = names.Encode(graph)) Check(gai_sees(Raw, name, *(gai_vec2*)&from, *(gai_vec2*)&to, &sees));
    return sees != 0;
  }

  /// <summary>The tile of a grid or a map under a point, blocked or not. Null outside.</summary>
  public int? NodeAt(string graph, Vector2 point) {
    int node;
    fixed (byte* name = names.Encode(graph)) Check(gai_node_at(Raw, name, *(gai_vec2*)&point, &node));
    return node < 0 ? null : node;
  }
}

}
