#include "tools/lsp/vocabulary.h"

namespace gai::tools::lsp {
namespace {

constexpr Term kValueTerms[] = {
    {"time: instant", "The clock as this iteration began."},
    {"iteration: int", "How many iterations came before this one."},
    {"dt: float",
     "The length of this iteration in seconds; in `update every`, the time since the block last ran."},
    {"elapsed: float", "Seconds since this action started."},
    {"previous: string", "The action that this one interrupted, or an empty string."},
    {"running: bool", "Whether the combination being judged is the one that runs now."},
    {"site: point", "In `work`, the position of the object that made the offer."},
    {"job: tag", "In the `when`, `weight` and `consider` of `work`, the tag of the offer."},
};

constexpr Term kFunctionTerms[] = {
    {"abs(x)", "`x` without its sign."},
    {"min(a, b)", "The smaller of the two."},
    {"max(a, b)", "The larger of the two."},
    {"clamp(x, lo, hi)", "`x`, kept within `lo` and `hi`."},
    {"lerp(a, b, t: float)",
     "`a` at 0, `b` at 1, and a straight line through them. Also for points and arrows."},
    {"floor(x: float) -> float", "Rounds down."},
    {"ceil(x: float) -> float", "Rounds up."},
    {"round(x: float) -> float", "The nearest whole number; a half goes away from zero."},
    {"sqrt(x: float) -> float", "The square root."},
    {"pow(x: float, y: float) -> float", "`x` to the power `y`."},
    {"exp(x: float) -> float", "e to the power `x`."},
    {"log(x: float) -> float", "The natural logarithm."},
    {"sin(x: float) -> float", "The sine of an angle in radians."},
    {"cos(x: float) -> float", "The cosine of an angle in radians."},
    {"atan2(y: float, x: float) -> float", "The direction of `arrow(x, y)` in radians."},
    {"near(a, b, tolerance: float = 0.001) -> bool", "Whether two numbers, points or arrows are that close."},
    {"int(x) -> int", "Drops the fraction, and stops at the ends of the range."},
    {"float(x) -> float", "The number as a float."},
    {"instant(seconds) -> instant", "The moment so long after the world began."},
    {"point(x: float, y: float) -> point", "A place on a plane."},
    {"arrow(x: float, y: float) -> arrow", "A direction and length on a plane."},
    {"point3(x: float, y: float, z: float) -> point3", "A place in space."},
    {"arrow3(x: float, y: float, z: float) -> arrow3", "A direction and length in space."},
    {"distance(p, q) -> float", "How far apart two points are."},
    {"length(a) -> float", "How long an arrow is."},
    {"normalize(a)", "The arrow at length 1; a zero arrow stays zero."},
    {"dot(a, b) -> float", "The dot product."},
    {"cross(a, b)", "The cross product: a float on a plane, an arrow in space."},
    {"angle(a, b) -> float", "The angle between two arrows, from 0 to pi."},
    {"rotate(a: arrow, r: float) -> arrow", "The arrow turned by `r` radians."},
    {"move_towards(p, q, step: float)", "The point `step` further from `p` to `q`, and never past it."},
    {"random(lo, hi)",
     "An int or float from `lo` to just below `hi`. Without arguments, a float from 0 to just below 1."},
    {"all(T) -> [T]", "Every cell of a type or behaviour, oldest first, or every case of an enum."},
    {"within(T, p, radius: float) -> [T]",
     "The other cells of `T` whose `pos` is at most `radius` from `p`."},
    {"nearest(T, p) -> T?", "The other cell of `T` whose `pos` is closest to `p`."},
    {"exists(c) -> bool", "Whether the cell is still in the world."},
    {"load_table(path: string)",
     "A CSV or TSV file as the list or map of structs that the annotation asks for."},
    {"load_json(path: string)", "A JSON file as the type that the annotation asks for."},
    {"load_tiles(path: string, layer: string, level: string)",
     "The `width`, `height` and `ids` of a layer from Tiled, LDtk or CSV. An only layer or level needs no "
     "name."},
    {"print(values...)", "Writes a line for the host."},
    {"draw_line(a: point, b: point, colour: tag)",
     "Draws a line on the inspector's map. The colour may be left out."},
    {"draw_circle(centre: point, radius: float, colour: tag)",
     "Draws a circle on the inspector's map. The colour may be left out."},
    {"draw_label(place: point, value, colour: tag)",
     "Writes any value on the inspector's map. The colour may be left out."},
    {"doing(c, channel = \"main\") -> string",
     "The innermost action that the cell runs, in the first branch that has one, or an empty string."},
    {"is_doing(c, action: string) -> bool", "Whether the cell runs that action, in any branch or channel."},
    {"claimed(c, tag) -> int",
     "The sum of the amounts that brains hold on the cell, under the tag if one is given."},
    {"pursuing(c, channel = \"main\") -> string",
     "The goal, choice or work that the cell runs, or an empty string."},
    {"step(n: int = 1, dt: float = 0.1s)", "Host code: advances the world."},
    {"faults() -> int", "Host code: how many faults there were since it last asked."},
    {"last_action(c) -> string", "Host code: the action that the cell started most recently."},
    {"plan(c) -> [string]", "Host code: what is left of the cell's plan."},
    {"plan_for(c, goal: string) -> [string]?", "Host code: searches for a plan now, and gives its actions."},
    {"cost_for(c, goal: string) -> float?", "Host code: searches for a plan now, and gives its cost."},
    {"score(c, option: string) -> float", "Host code: what the option scored when the cell last decided."},
    {"explain(c)", "Host code: prints the reasons for the cell's decision."},
};

constexpr Term kTypeTerms[] = {
    {"bool", "`true` or `false`."},
    {"int", "A whole number of 32 bits, which wraps."},
    {"float", "A number in single precision. Times are seconds and angles radians."},
    {"percent", "A float that is kept within 0 and 100 when stored."},
    {"instant", "A moment on the clock, in whole microseconds."},
    {"string", "Text that does not change."},
    {"tag", "A dotted name, such as `#state.stunned`."},
    {"point", "A place on a plane."},
    {"arrow", "A direction and length on a plane."},
    {"point3", "A place in space."},
    {"arrow3", "A direction and length in space."},
    {"Cell", "A reference to a cell of any type."},
};

constexpr Term kListMethodTerms[] = {
    {"len() -> int", "How many elements there are."},
    {"is_empty() -> bool", "Whether there are none."},
    {"contains(x: T) -> bool", "Whether an element equals `x`."},
    {"first() -> T?", "The first element."},
    {"last() -> T?", "The last element."},
    {"pick() -> T?", "An element at random."},
    {"filter(f) -> [T]", "The elements for which `f` holds."},
    {"map(f) -> [U]", "What `f` makes of each element."},
    {"any(f) -> bool", "Whether `f` holds for some element."},
    {"all(f) -> bool", "Whether `f` holds for every element."},
    {"count(f) -> int", "For how many elements `f` holds."},
    {"sum() -> T", "The elements added up."},
    {"min() -> T?", "The smallest element."},
    {"max() -> T?", "The largest element."},
    {"min_by(f) -> T?", "The first element with the smallest `f`."},
    {"max_by(f) -> T?", "The first element with the largest `f`."},
    {"sort_by(f) -> [T]", "The elements in rising order of `f`."},
    {"take(n: int) -> [T]", "At most `n` elements from the front."},
    {"skip(n: int) -> [T]", "The elements after the first `n`."},
    {"reversed() -> [T]", "The elements from last to first."},
    {"index_of(x: T) -> int?", "Where the first element that equals `x` is."},
    {"flat_map(f) -> [U]", "The lists that `f` makes of the elements, joined."},
    {"without(x: T) -> [T]", "The elements other than `x`."},
};

constexpr Term kTagsMethodTerms[] = {
    {"has(t: tag) -> bool", "Whether the list holds `t` or a tag below it."},
    {"has_all(ts: [tag]) -> bool", "Whether it has each of the tags."},
    {"has_any(ts: [tag]) -> bool", "Whether it has one of the tags."},
};

constexpr Term kMapMethodTerms[] = {
    {"len() -> int", "How many entries there are."},
    {"is_empty() -> bool", "Whether there are none."},
    {"contains(k: K) -> bool", "Whether `k` is a key."},
    {"keys() -> [K]", "The keys, in the order they were added."},
    {"values() -> [V]", "The values, in the order of their keys."},
    {"without(k: K) -> [K: V]", "The entries other than that of `k`."},
};

constexpr Term kGraphMethodTerms[] = {
    {"id() -> int", "A number that no other graph of the script has."},
    {"is_grid() -> bool", "Whether the graph is a grid or a map, and so has tiles."},
    {"nodes() -> [int]", "Every node, lowest first."},
    {"neighbours(n: int) -> [int]", "The nodes one edge from `n`, lowest first."},
    {"has_edge(a: int, b: int) -> bool", "Whether an edge leads from `a` to `b`."},
    {"position(n: int) -> point", "Where the node lies."},
    {"nearest(p: point) -> int", "The node closest to a place."},
    {"is_open(n: int) -> bool", "Whether the graph has the node, and it is not blocked."},
    {"node_at(p: point) -> int?", "On a grid, the tile under a point, blocked or not."},
    {"sees(p: point, q: point) -> bool",
     "On a grid, whether the line between two points meets no blocked tile."},
    {"connected(a: int, b: int) -> bool", "Whether there is a route from `a` to `b`."},
    {"in_reach(n: int, cost: float) -> [int]", "The nodes within that cost of `n`, the nearest first."},
    {"distance(a: int, b: int) -> float?", "What the cheapest route costs."},
    {"bare_distance(a: int, b: int, limit: float) -> float?",
     "The same if no node had a factor, up to a limit."},
    {"path(a: int, b: int) -> [int]", "The cheapest route with both its ends, or an empty list."},
    {"next_step(a: int, b: int) -> int",
     "Where to go from `a` to get to `b`; `a` itself if there or if no route exists."},
    {"closest(nodes: [int], from: int) -> int?", "Which of the nodes is cheapest to reach."},
    {"node_of(c) -> int?", "The node that the cell's ref is on."},
    {"contains(c) -> bool", "Whether the cell has a ref in this graph."},
    {"cells_at(n: int) -> [Cell]", "The cells on a node, oldest first."},
    {"around(n: int, T) -> [T]", "The cells of `T` on the neighbours of a node."},
    {"add_edge(a: int, b: int, cost: float, one_way = false)",
     "Joins two nodes. Without a cost or a direction, a removed edge comes back as it was declared."},
    {"remove_edge(a: int, b: int)", "Parts two nodes both ways."},
    {"block(n: int)", "Makes a node as if absent."},
    {"unblock(n: int)", "Opens a node, and gives back its edges."},
    {"set_cost(n: int, factor: float)", "Multiplies the cost of each edge into a node. 1 is no factor."},
    {"add_ref(n: int)", "Moves this cell's ref to a node."},
    {"claim(n: int)", "Moves this cell's ref to a node, unless another cell is there first."},
    {"clear_ref()", "Takes this cell's ref off the graph."},
};

constexpr Term kGraphMakerTerms[] = {
    {"grid(width: int, height: int, diagonal = false, wrap = false, cost: n => float?)",
     "Squares numbered row by row. `cost` gives each its factor, or `none` to block it."},
    {"load_map(path: string, open = \".GS\")", "The open squares of a map in the Moving AI format."},
};

constexpr Term kGraphChangeTerms[] = {
    {"copy()", "The same nodes and edges, with refs of its own."},
    {"invert()", "Has an edge just where the graph has none either way."},
    {"without_edge(a: int, b: int)", "A copy that lacks the edge."},
    {"without_node(n: int)", "A copy that lacks the node and its edges."},
};

constexpr Term kStepTerms[] = {
    {"wait seconds",
     "A step that ends after so long. Also `wait until condition` and `wait on signal(names)`."},
    {"together { a; b }",
     "A step that ends when all its branches have. If one fails, the rest are cancelled."},
    {"race { a; b => { } }",
     "A step that ends as its first branch does. The rest are cancelled, and the winner's `=>` block runs."},
    {"achieve condition",
     "A step that plans for the condition as a goal does. It fails if there is no plan."},
    {"try { } else { }", "Runs the second block if the first fails."},
    {"defer { }", "Runs when the block around it is left. It has no steps, and sees cells as optionals."},
    {"commit",
     "From here on `for`, `when` and scores are not read, and only a more urgent group replaces the option."},
};

struct ClauseTerm {
  std::string_view owners;
  Term term;
};

constexpr ClauseTerm kClauseTerms[] = {
    {"action offer goal choice work", {"for x in xs", "Makes one variant for each element."}},
    {"action offer goal choice work",
     {"claims cell",
      "Keeps other cells from holding it meanwhile. `for #pool slots n` takes one place of several, and "
      "`amount n of total` a share."}},
    {"action offer goal choice work", {"when condition", "What must hold in the real world."}},
    {"goal choice work",
     {"group n", "A candidate in a smaller group shuts out all larger ones. It is read at each decision."}},
    {"offer goal choice work",
     {"consider x from a to b curve f()",
      "Multiplies the score by `x`, mapped onto 0..1 and shaped by the curve."}},
    {"offer goal choice work",
     {"combine mean", "Takes the geometric mean of the considerations, not their product."}},
    {"goal choice work",
     {"channel name", "Each channel decides by itself and runs one option; `main` by default."}},
    {"goal choice work",
     {"preempts", "Once it wins, it cuts short what runs in every channel, and keeps the others idle."}},
    {"goal choice work", {"inertia bonus", "Added to the score while the option runs."}},
    {"goal choice work", {"hold seconds", "How long a winning score takes to fade."}},
    {"goal choice work",
     {"penalty amount for seconds", "Taken off the score once the option ends, fading over that time."}},
    {"goal choice work", {"rest seconds", "How long the option sits out after a success."}},
    {"offer choice work", {"weight factor", "The score before considerations; 1 by default."}},
    {"goal", {"priority factor", "The score before considerations; 1 by default."}},
    {"goal", {"wants condition", "What a plan must bring about."}},
    {"goal", {"limit states", "How many states one search may expand."}},
    {"action offer goal", {"layer name", "A goal with layers plans only with the actions in them."}},
    {"action offer", {"requires condition", "What must hold in the state that the plan imagines."}},
    {"action offer", {"effects x = value", "Assumed by the plan, and written when the action finishes."}},
    {"action offer", {"predicts x = value", "Assumed by the plan, but left for other code to bring about."}},
    {"action offer", {"cost amount", "What the step adds to a plan; 1 by default."}},
    {"action offer", {"duration seconds", "How long the action goes on once it is reached."}},
    {"action offer",
     {"interruptible always",
      "Whether another option may take over: `always`, `never`, or `higher` for a smaller group."}},
    {"action offer work", {"until condition", "Ticks until this holds."}},
    {"action offer work", {"retry seconds", "How long to wait after a failure."}},
    {"action offer choice work",
     {"do action()", "Runs actions in turn. `do { }` also takes code, waits and forks."}},
    {"offer", {"tag #name", "What `accepts` is matched against."}},
    {"offer", {"slots n", "How many workers can take the offer at once; 1 by default."}},
    {"goal work",
     {"accepts tags",
      "Which offers to take. Work takes all by default, and a goal none unless it has `range`."}},
    {"goal work", {"range distance", "How far to look for offers."}},
    {"action offer goal", {"start { }", "Runs once, at the beginning."}},
    {"action offer goal work", {"tick { }", "Runs in each iteration until the end."}},
    {"action offer", {"reached { }", "Runs once, when `until` first holds."}},
    {"action offer goal", {"finish { }", "Runs after a success."}},
    {"action offer goal", {"cancel { }", "Runs after a failure or an interruption."}},
};

}  // namespace

std::span<const Term> built_in_terms(Family family) {
  switch (family) {
    case Family::Value: return kValueTerms;
    case Family::Function: return kFunctionTerms;
    case Family::Type: return kTypeTerms;
    case Family::ListMethod: return kListMethodTerms;
    case Family::TagsMethod: return kTagsMethodTerms;
    case Family::MapMethod: return kMapMethodTerms;
    case Family::GraphMethod: return kGraphMethodTerms;
    case Family::GraphMaker: return kGraphMakerTerms;
    case Family::GraphChange: return kGraphChangeTerms;
    case Family::Step: return kStepTerms;
  }
  return {};
}

std::vector<Term> clauses_for(std::string_view owner) {
  std::vector<Term> terms;
  for (const ClauseTerm& clause : kClauseTerms) {
    if (clause.owners.find(owner) != std::string_view::npos) terms.push_back(clause.term);
  }
  return terms;
}

}  // namespace gai::tools::lsp
