#include "runtime/planner/symmetry.h"

#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/values/layout.h"
#include "runtime/values/visit.h"

namespace gai::runtime::planning {

namespace {

bool is_reference(const abi::Type& type) {
  return (type.kind == abi::Kind::Optional ? type.element->kind : type.kind) == abi::Kind::Cell;
}

// Whether a clause may read the variable in another cell, of that type.
bool can_reach(const abi::Variable& variable, uint32_t cell_type) {
  return (variable.flags & abi::Variable::kForeign) != 0 && cell_type < variable.origins.size;
}

// 0 if the field is no reference.
abi::Ref cell_in_field(const abi::Field& field, const void* record) {
  return is_reference(*field.type) ? load<abi::Ref>(offset_by(record, field.offset)) : 0;
}

// The value has been encoded, so it is not nested too deep. Gives the number of parts that it has seen.
template <typename Visit>
size_t for_each_cell(const abi::Type& type, const void* value, const Visit& visit) {
  size_t parts = 1;
  if (type.kind == abi::Kind::Cell) {
    visit(load<abi::Ref>(value));
  } else if (holds_cells(type)) {
    for (const auto part : Parts(type, value)) parts += for_each_cell(part.type, part.value, visit);
  }
  return parts;
}

}  // namespace

Symmetry::Symmetry(std::pmr::memory_resource& memory)
    : objects_(&memory),
      index_(memory),
      object_of_variant_(&memory),
      places_(&memory),
      holders_(&memory),
      order_(&memory),
      latest_(&memory),
      signatures_(memory),
      key_(&memory) {}

// Whether clauses get their cells only from variables and the records' own fields, where they can be
// accounted for.
bool Symmetry::can_compare_cells() const {
  const abi::Domain& domain = problem_->domain();
  const auto hides_cells = [](const abi::Rule& rule) {
    return rule.record != nullptr && std::ranges::any_of(rule.record->fields, [](const abi::Field& field) {
             return holds_cells(*field.type) && !is_reference(*field.type);
           });
  };
  return (domain.flags & abi::Domain::kOpaque) == 0 && !hides_cells(*domain.goal) &&
         std::ranges::none_of(domain.actions, hides_cells);
}

uint32_t Symmetry::object_of(abi::Ref cell) {
  const uint32_t number = index_.find_or_add(hash_words(std::array{cell}), objects_.size(),
                                             [&](uint32_t known) { return objects_[known].cell == cell; });
  if (number == objects_.size()) objects_.push_back({.cell = cell, .is_unique = cell == problem_->self()});
  return number;
}

// Each cell of the record adds the record to its signature, with itself left out.
void Symmetry::sign_with_record(const Variant& variant, bool is_goal) {
  if (variant.record == nullptr) return;
  const abi::Array<abi::Field>& fields = variant.rule->record->fields;
  for (const abi::Field& named : fields) {
    const abi::Ref cell = cell_in_field(named, variant.record);
    if (!problem_->is_alive(cell)) continue;
    Object& object = objects_[object_of(cell)];
    object.is_unique |= is_goal;
    key_.assign({object.signature, variant.index});
    for (const abi::Field& field : fields) {
      if (cell_in_field(field, variant.record) == cell) {
        key_.push_back(kNone);
      } else {
        append_value(key_, *field.type, offset_by(variant.record, field.offset));
      }
    }
    object.signature = signatures_.add(key_);
    problem_->charge(16 + (3 * key_.size()));
  }
}

// A cell that is held where no plan changes it is set apart for good.
void Symmetry::survey_held_cells(uint32_t index) {
  const Place place = problem_->places()[index];
  const bool changes = problem_->is_in_state(index);
  if (changes) holders_.push_back(index);
  const void* value =
      changes ? offset_by(problem_->start().data(), place.offset) : problem_->real_value(index);
  if (value == nullptr) return;
  problem_->charge(
      16 * for_each_cell(*problem_->domain().variables[place.variable].type, value, [&](abi::Ref cell) {
        if (!problem_->is_alive(cell)) return;
        const uint32_t object = object_of(cell);
        objects_[object].is_unique |= !changes;
      }));
}

// Finds the cells that variables hold. A clause can go on to the variables of those, so they are objects too.
void Symmetry::survey_variables() {
  const abi::Array<abi::Variable>& variables = problem_->domain().variables;
  for (uint32_t number = 0; number < variables.size; ++number) {
    if (holds_cells(*variables[number].type) && (variables[number].flags & abi::Variable::kOwn) != 0)
      survey_held_cells(number);
  }
  for (uint32_t surveyed = 0; surveyed < objects_.size();) {
    const abi::Ref cell = objects_[surveyed++].cell;
    for (uint32_t number = 0; number < variables.size; ++number) {
      const abi::Variable& variable = variables[number];
      if (holds_cells(*variable.type) && can_reach(variable, problem_->cell_type_of(cell)))
        survey_held_cells(problem_->add_place(number, cell));
    }
  }
}

void Symmetry::sign_with_variables(Object& object) {
  const uint32_t type = problem_->cell_type_of(object.cell);
  const size_t first = places_.size();
  key_.assign({object.signature, type});
  for (uint32_t number = 0; number < problem_->domain().variables.size; ++number) {
    const abi::Variable& variable = problem_->domain().variables[number];
    if (!can_reach(variable, type)) continue;
    const uint32_t index = problem_->add_place(number, object.cell);
    if (problem_->is_in_state(index)) {
      const Place& place = problem_->places()[index];
      places_.push_back(index);
      key_.push_back(1);
      append_bytes(key_, offset_by(problem_->start().data(), place.offset), place.size);
    } else {
      const void* value = problem_->real_value(index);
      key_.insert(key_.end(), {0, problem_->places()[index].fault});
      if (value != nullptr) append_value(key_, *variable.type, value);
    }
  }
  object.places = Slice::since(first, places_);
  object.signature = signatures_.add(key_);
  problem_->charge(24 + (8 * key_.size()));
}

void Symmetry::find_twins() {
  const size_t count = problem_->variants().size();
  for (size_t i = 0; i <= count; ++i) sign_with_record(problem_->variant_or_goal(i), i == count);
  survey_variables();
  for (Object& object : objects_) {
    if (!object.is_unique) sign_with_variables(object);
  }
  order_.resize(objects_.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, {},
                    [&](uint32_t object) { return std::pair(objects_[object].distance, object); });
  latest_.assign(signatures_.size(), kNone);
  for (const uint32_t number : order_) {
    Object& object = objects_[number];
    if (!object.is_unique) object.twin = std::exchange(latest_[object.signature], number);
  }
}

void Symmetry::analyse(Problem& problem, Vector<uint32_t>& variants) {
  problem_ = &problem;
  objects_.clear();
  index_.clear();
  places_.clear();
  holders_.clear();
  selection_ = 0;
  signatures_.clear();
  object_of_variant_.assign(problem.variants().size(), kNone);
  for (const uint32_t number : variants) {
    const Variant& variant = problem.variants()[number];
    for (size_t i = 0; variant.record != nullptr && i < variant.rule->record->fields.size; ++i) {
      const abi::Ref cell = cell_in_field(variant.rule->record->fields[i], variant.record);
      if (object_of_variant_[number] == kNone && problem.is_alive(cell))
        object_of_variant_[number] = object_of(cell);
    }
  }
  if (objects_.size() < 2) return;

  for (Object& object : objects_) {
    const float distance = problem.distance_to(object.cell);
    object.distance = std::isnan(distance) ? std::numeric_limits<float>::infinity() : distance;
  }
  std::ranges::sort(variants, {}, [&](uint32_t variant) {
    const uint32_t object = object_of_variant_[variant];
    return std::pair(object == kNone ? 0 : objects_[object].distance, variant);
  });
  problem.charge(64 * variants.size());
  if (can_compare_cells()) find_twins();
}

void Symmetry::select_state(const uint64_t* state) {
  ++selection_;
  const auto mark = [&](abi::Ref cell) {
    const uint32_t object = index_.find(hash_words(std::array{cell}),
                                        [&](uint32_t known) { return objects_[known].cell == cell; });
    if (object != kNone) objects_[object].held_in = selection_;
  };
  for (const uint32_t index : holders_) {
    const Place& place = problem_->places()[index];
    const abi::Type& type = *problem_->domain().variables[place.variable].type;
    problem_->charge(4 * for_each_cell(type, offset_by(state, place.offset), mark));
  }
}

bool Symmetry::has_nearer_twin(uint32_t variant, const uint64_t* state) const {
  if (object_of_variant_[variant] == kNone) return false;
  const Object& object = objects_[object_of_variant_[variant]];
  if (object.twin == kNone || object.held_in == selection_ || objects_[object.twin].held_in == selection_)
    return false;
  return std::ranges::equal(object.places.of(places_), objects_[object.twin].places.of(places_),
                            [&](uint32_t a, uint32_t b) {
                              const std::span<const Place> places = problem_->places();
                              return std::memcmp(offset_by(state, places[a].offset),
                                                 offset_by(state, places[b].offset), places[a].size) == 0;
                            });
}

}  // namespace gai::runtime::planning
