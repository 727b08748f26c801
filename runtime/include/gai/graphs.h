// Builds an `extern graph`, and edits and asks any graph as a script can. A graph is given by its name.
// Before the start only extern graphs exist, and what is done to them is their base. What is done later is
// state: it is in saves and snapshots.
#pragma once

#include "gai/values.h"

typedef struct gai_node {
  int32_t node;  // from 0
  bool has_position;
  gai_vec3 position;  // `z` is 0 in a flat graph
} gai_node;

typedef struct gai_edge {
  int32_t from;
  int32_t to;
  bool one_way;
  bool has_cost;  // otherwise it costs its length, or 1 between nodes without positions
  float cost;
} gai_edge;

// These two stop at the first node or edge that is not valid, such as a node that exists. Only an extern
// graph takes new nodes.
GAI_API gai_status gai_add_nodes(gai_world* world, const char* graph, const gai_node* nodes, size_t count);
// An edge that was removed after the start comes back as it was declared, unless it is given a cost or one
// way. Otherwise, on an extern graph this declares the edge. Of two costs the lower then counts, so remove an
// edge to raise its cost. On the script's own graphs it is `add_edge`.
GAI_API gai_status gai_add_edges(gai_world* world, const char* graph, const gai_edge* edges, size_t count);
// In both directions.
GAI_API gai_status gai_remove_edge(gai_world* world, const char* graph, int32_t a, int32_t b);

// A blocked node is as if absent, and unblocking gives back its edges.
GAI_API gai_status gai_block_node(gai_world* world, const char* graph, int32_t node);
GAI_API gai_status gai_unblock_node(gai_world* world, const char* graph, int32_t node);
// Multiplies the cost of each edge into the node. It replaces the last factor, and 1 is none.
GAI_API gai_status gai_set_node_cost(gai_world* world, const char* graph, int32_t node, float factor);

// To these queries, a node that the graph lacks is like a blocked one.
GAI_API gai_status gai_is_open(gai_world* world, const char* graph, int32_t node, bool* is_open);
GAI_API gai_status gai_connected(gai_world* world, const char* graph, int32_t from, int32_t to,
                                 bool* connected);
// The cost of the cheapest route, or -1 if there is none.
GAI_API gai_status gai_route_cost(gai_world* world, const char* graph, int32_t from, int32_t to, float* cost);
// These two write the first `capacity` nodes, and how many there are in all. A path has both its ends, or no
// nodes if there is no route. The nodes within a cost come nearest first.
GAI_API gai_status gai_find_path(gai_world* world, const char* graph, int32_t from, int32_t to,
                                 int32_t* nodes, size_t capacity, size_t* count);
GAI_API gai_status gai_in_reach(gai_world* world, const char* graph, int32_t from, float cost, int32_t* nodes,
                                size_t capacity, size_t* count);

// These two refuse a graph that is neither a grid nor a map.
// Whether the line between two points meets no blocked tile.
GAI_API gai_status gai_sees(gai_world* world, const char* graph, gai_vec2 from, gai_vec2 to, bool* sees);
// The tile under a point, blocked or not, or -1 outside.
GAI_API gai_status gai_node_at(gai_world* world, const char* graph, gai_vec2 point, int32_t* node);
