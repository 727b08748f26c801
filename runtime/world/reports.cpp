#include "runtime/world/reports.h"

namespace gai::runtime {

const char* describe(abi::Problem problem) {
  using enum abi::Problem;
  switch (problem) {
    case None: return "no problem";
    case DivisionByZero: return "division by zero";
    case IndexOutOfRange: return "index out of range";
    case CellGone: return "the cell is gone";
    case UnwrappedNone: return "unwrapped `none`";
    case TooDeep: return "recursion is too deep";
    case TooManySteps: return "too many loop steps";
    case OutOfMemory: return "out of memory";
    case UnknownNode: return "the graph has no such node";
    case NoPosition: return "the node has no position";
    case MissingKey: return "the map has no such key";
    case UnboundExtern: return "the extern fn has no body, and the host has not bound it";
    case ExpectFailed: return "expectation failed";
    case BadGraph: return "the graph has a bad size, node or position";
    case BadTime: return "a step's count or dt is negative, not a number or too large";
    case TooManyCells: return "too many cells";
    case TooManyEffects: return "too many effects or signals in one iteration";
    case Interrupted: return "interrupted";
    case BadCost:
      return "a cost is negative, not a number or too large (an edge may cost 1e9, and a route 8e9)";
    case BadScore: return "a score is not a number";
    case BadExternResult: return "the host's extern fn threw, or gave an invalid value";
    case ListTooLong: return "the list or map would be longer than its limit";
    case ValueTooLarge: return "the value has too many elements in all, or is nested too deeply";
    case TooMuchWork:
      return "too many loop steps in all cells and host code together, searches for plans included (the "
             "limit `total_steps`)";
    case CircularValues: return "initial values depend on each other in a circle";
    case NotInReplay: return "the replay has no result for this call of the extern fn";
  }
  return "unknown problem";
}

}  // namespace gai::runtime
