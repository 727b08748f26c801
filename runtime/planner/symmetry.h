// Orders the variants so that those about near cells come first, and finds the cells that are
// interchangeable: no clause can tell them apart but by their places. While two such cells' places are equal,
// a plan that uses the farther has a twin that uses the nearer, so only the nearer need be tried. A
// variable that holds one of them, such as the tree that a cutter stands at, sets it apart while it does so.
#pragma once

#include "runtime/planner/numeric/linear.h"
#include "runtime/planner/problem.h"

namespace gai::runtime::planning {

class Symmetry {
 public:
  explicit Symmetry(std::pmr::memory_resource& memory);

  // Sorts `variants`.
  void analyse(Problem& problem, Vector<uint32_t>& variants);
  // Before `has_nearer_twin` is asked about a state.
  void select_state(const uint64_t* state);
  bool has_nearer_twin(uint32_t variant, const uint64_t* state) const;

 private:
  // A cell that a record names.
  struct Object {
    abi::Ref cell;
    float distance = 0;
    uint32_t signature = kNone;  // equal for those that are interchangeable
    uint32_t twin = kNone;       // the next nearer one with that signature
    Slice places{};              // that are in the state
    bool is_unique = false;
    uint32_t held_in = 0;  // the latest selection whose state holds it
  };

  bool can_compare_cells() const;
  uint32_t object_of(abi::Ref cell);
  void sign_with_record(const Variant& variant, bool is_goal);
  void survey_held_cells(uint32_t place);
  void survey_variables();
  void sign_with_variables(Object& object);
  void find_twins();

  Problem* problem_ = nullptr;
  Vector<Object> objects_;
  HashIndex index_;
  Vector<uint32_t> object_of_variant_;  // the first in its record, or kNone
  Vector<uint32_t> places_;
  Vector<uint32_t> holders_;  // the places in the state that can hold cells
  uint32_t selection_ = 0;
  Vector<uint32_t> order_;
  Vector<uint32_t> latest_;  // by signature
  WordTable signatures_;
  Words key_;
};

}  // namespace gai::runtime::planning
