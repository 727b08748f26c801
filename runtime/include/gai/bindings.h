// The parts of a script that the host supplies: `extern fn` and `extern graph`. Set them before the start, or
// change them between any two steps.
#pragma once

#include "gai/values.h"

// `arguments` is the struct of the parameters. `result` starts as zeros; a list in it is copied after the
// return, so it cannot point at a local. An invalid result is a fault of the cell that asked.
//
// It must give one answer throughout an iteration, and may be called any number of times. The world is busy
// meanwhile: of its functions, only gai_intern and those that take a const world work.
typedef void gai_extern_fn(gai_world* world, void* user, const void* arguments, void* result);

typedef struct gai_extern {
  const char* name;
  const char* signature;    // what the host expects, such as "(point, point) -> bool": see gai/module.h
  gai_extern_fn* function;  // null goes back to the script's own body
  void* user;
  bool stepping_thread_only;  // otherwise several threads of the job system may call it at once
} gai_extern;

// While it is bound, a reload that removes the extern fn or changes its signature is refused.
GAI_API gai_status gai_bind_extern(gai_world* world, const gai_extern* binding);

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

// These stop at the first node or edge that is not valid, such as a node that exists. Of two costs for one
// edge the lower counts, so remove an edge to raise its cost. After the start they also edit the script's own
// graphs as a script can: with edges that go both ways and cost their length. What is added after the start
// is state: it is in saves and snapshots.
GAI_API gai_status gai_add_nodes(gai_world* world, const char* graph, const gai_node* nodes, size_t count);
GAI_API gai_status gai_add_edges(gai_world* world, const char* graph, const gai_edge* edges, size_t count);
// In both directions.
GAI_API gai_status gai_remove_edge(gai_world* world, const char* graph, int32_t a, int32_t b);
