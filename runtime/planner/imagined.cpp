// Places: where they lie, and what they really hold.
#include "runtime/planner/imagined.h"

#include <array>
#include <cstring>

#include "runtime/values/ownership.h"

namespace gai::runtime::planning {

namespace {

uint32_t hash_place(uint32_t variable, abi::Ref cell) {
  return hash_words(std::array<uint64_t, 2>{variable, cell});
}

const abi::Origin& origin_in(const abi::Variable& variable, uint32_t cell_type) {
  return variable.origins[(variable.flags & abi::Variable::kGlobal) != 0 ? 0 : cell_type];
}

}  // namespace

Imagined::Imagined(std::pmr::memory_resource& memory)
    : abi::Imagination{{}, 0, 0, 0, serve_read, serve_changes_others, nullptr},
      places_(&memory),
      place_index_(memory),
      foreign_in_state_(&memory),
      start_(&memory),
      observations_(&memory),
      values_(memory),
      spellings_(memory),
      interned_(&memory),
      spelling_(&memory),
      changed_value_(&memory) {}

void Imagined::begin(abi::Context& context, const PlanRequest& request) {
  context_ = &context;
  domain_ = request.domain;
  facts_ = request.facts;
  frame = context.frame;
  row = request.row;
  running = request.running ? 1 : 0;
  watcher_ = nullptr;
  work_ = 0;
  places_.clear();
  observations_.clear();

  const abi::View& view = *context.view;
  start_.assign(std::max<size_t>(1, abi::fact_words(domain_->bits)), 0);
  for (uint32_t bit = 0; bit < domain_->bits; ++bit) {
    const abi::Origin& origin = origin_in(domain_->variables[bit], domain_->cell_type);
    uint64_t value = 0;
    if (origin.kind == abi::Origin::Kind::Column) {
      value = static_cast<const uint8_t*>(view.columns[origin.index])[row];
    } else if (origin.kind == abi::Origin::Kind::Global) {
      value = view.globals[origin.index];
    } else if (facts_ != nullptr && bit_of(facts_, origin.index)) {
      value = 1;
    }
    start_[bit / 64] |= value << (bit % 64);
  }
}

abi::Ref Imagined::self() const {
  return static_cast<const abi::Ref*>(context_->view->columns[domain_->self_column])[row];
}

void Imagined::add_own_places() {
  self_ = self();
  place_index_.clear();
  foreign_in_state_.clear();
  values_.reset();
  spellings_.clear();
  interned_.clear();
  state_bytes_ = size_t{abi::fact_words(domain_->bits)} * sizeof(uint64_t);
  for (uint32_t i = 0; i < domain_->variables.size; ++i) {
    const bool is_global = (domain_->variables[i].flags & abi::Variable::kGlobal) != 0;
    places_.push_back({.variable = i, .cell = is_global ? 0 : self_});
  }
}

bool Imagined::is_alive(abi::Ref cell) const {
  return cell != 0 && context_->view->slots[static_cast<uint32_t>(cell)].generation == cell >> 32;
}

uint32_t Imagined::find_place(uint32_t variable, abi::Ref cell) const {
  if (is_own(variable, cell)) return variable;
  return place_index_.find(hash_place(variable, cell), [&](uint32_t known) {
    return places_[known].variable == variable && places_[known].cell == cell;
  });
}

uint32_t Imagined::add_place(uint32_t variable, abi::Ref cell) {
  if (const uint32_t known = find_place(variable, cell); known != kNone) return known;
  if (!is_alive(cell)) return kNone;
  places_.push_back({.variable = variable, .cell = cell});
  return place_index_.find_or_add(hash_place(variable, cell), places_.size() - 1,
                                  [](uint32_t /*known*/) { return false; });
}

const uint8_t* Imagined::stored_value(const Place& place) const {
  const abi::View& view = *context_->view;
  if (place.origin->kind == abi::Origin::Kind::Global) return view.globals + place.origin->index;
  return static_cast<const uint8_t*>(view.columns[place.origin->index]) +
         (static_cast<size_t>(place.row) * variable_of(place).type->size);
}

void Imagined::read_real(Place& place) {
  const abi::Variable& variable = variable_of(place);
  const abi::Slot& slot = context_->view->slots[static_cast<uint32_t>(place.cell)];
  place.origin = &origin_in(variable, slot.cell_type);
  place.row = place.cell == 0 ? 0 : slot.row;
  place.value = std::memset(values_.take(variable.type->size), 0, variable.type->size);
  switch (place.origin->kind) {
    case abi::Origin::Kind::Column:
    case abi::Origin::Kind::Global:
      copy_without_padding(*variable.type, stored_value(place), place.value);
      break;
    case abi::Origin::Kind::Lazy:
      place.fault = place.origin->lazy(context_, place.row, place.value);
      // Its lists may be in scratch memory, which a search gives back as it goes.
      if (place.fault == 0) own_lists(*variable.type, place.value, values_);
      break;
    default: break;
  }
}

void Imagined::spell(const Place& place, Words& words) const {
  // The planning cell goes unnamed, so that others can share the outcome.
  words.insert(words.end(),
               {place.variable, is_own(place.variable, place.cell) ? 0 : place.cell, place.fault});
  if (place.fault == 0) append_value(words, *variable_of(place).type, place.value);
}

void Imagined::load_place(uint32_t index, bool changes, Words& key) {
  Place& place = places_[index];
  read_real(place);
  spell(place, key);
  if (!changes) return;

  const abi::Variable& variable = variable_of(place);
  const abi::Type& type = *variable.type;
  const bool is_lazy = (variable.flags & abi::Variable::kLazy) != 0;
  place.offset = static_cast<uint32_t>((state_bytes_ + type.alignment - 1) / type.alignment * type.alignment);
  place.size = type.size + (is_lazy ? 1 : 0);
  state_bytes_ = place.offset + place.size;
  start_.resize(std::max(start_.size(), words_for(state_bytes_)));
  if (index != place.variable) foreign_in_state_.push_back(index);
  if (place.fault != 0 || place.origin->kind == abi::Origin::Kind::Derived) return;

  uint8_t* packed = reinterpret_cast<uint8_t*>(start_.data()) + place.offset;
  std::memcpy(packed, place.value, type.size);
  intern(type, place.variable, packed);
  if (is_lazy) packed[type.size] = 1;
}

void Imagined::observe(Place& place, Words& words) {
  read_real(place);
  spell(place, words);
}

bool Imagined::still_holds(WordSpan observed) {
  for (spelling_.clear(); !observed.empty(); spelling_.clear()) {
    Place place{.variable = static_cast<uint32_t>(observed[0]), .cell = observed[1]};
    if (!is_alive(place.cell)) return false;
    observe(place, spelling_);
    if (spelling_.size() > observed.size() ||
        !std::ranges::equal(spelling_, observed.first(spelling_.size()))) {
      return false;
    }
    observed = observed.subspan(spelling_.size());
  }
  return true;
}

void Imagined::intern(const abi::Type& type, uint32_t variable, void* value) {
  if ((type.flags & abi::Type::kHoldsLists) == 0) return;
  spelling_.assign(1, variable);
  append_value(spelling_, type, value);
  work_ += spelling_.size();
  const uint32_t number = spellings_.add(spelling_);
  if (number == interned_.size()) {
    void* kept = values_.copy(value, type.size);
    own_lists(type, kept, values_);
    interned_.push_back(kept);
  }
  std::memcpy(value, interned_[number], type.size);
}

}  // namespace gai::runtime::planning
