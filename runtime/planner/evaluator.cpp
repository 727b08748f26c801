// The evaluator's places: their layout in a state, and their values in the real world.
#include "runtime/planner/evaluator.h"

#include <array>
#include <bit>
#include <cstring>

#include "runtime/values/layout.h"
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

Evaluator::Evaluator(std::pmr::memory_resource& memory)
    : abi::PlanState{{}, 0, 0, 0, serve_read, serve_changes_others, nullptr, nullptr},
      start_(&memory),
      places_(&memory),
      place_index_(memory),
      loaded_(&memory),
      foreign_in_state_(&memory),
      observations_(&memory),
      values_(memory),
      encodings_(memory),
      interned_(&memory),
      encoding_(&memory),
      changed_value_(&memory),
      watched_reads_(&memory) {}

void Evaluator::resume(abi::Context& context, const PlanRequest& request) {
  context_ = &context;
  world_ = request.world;
  row = request.row;
}

void Evaluator::begin(abi::Context& context, const PlanRequest& request) {
  resume(context, request);
  domain_ = request.domain;
  frame = context.frame;
  running = request.running ? 1 : 0;
  watcher_ = nullptr;
  transcript_ = nullptr;
  work_ = 0;
  most_work_ = kMostWork;
  transcribed_words_ = 0;
  has_asked_distances_ = false;
  places_.clear();
  loaded_.clear();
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
    } else if (request.facts != nullptr && bit_of(request.facts, origin.index)) {
      value = 1;
    }
    start_[bit / 64] |= value << (bit % 64);
  }
}

abi::Ref Evaluator::self() const {
  return static_cast<const abi::Ref*>(context_->view->columns[domain_->self_column])[row];
}

void Evaluator::add_own_places() {
  self_ = self();
  place_index_.clear();
  foreign_in_state_.clear();
  values_.reset();
  encodings_.clear();
  interned_.clear();
  state_bytes_ = size_t{abi::fact_words(domain_->bits)} * sizeof(uint64_t);
  for (uint32_t i = 0; i < domain_->variables.size; ++i) {
    const bool is_global = (domain_->variables[i].flags & abi::Variable::kGlobal) != 0;
    places_.push_back({.variable = i, .cell = is_global ? 0 : self_});
  }
}

uint32_t Evaluator::find_place(uint32_t variable, abi::Ref cell) const {
  if (is_own(variable, cell)) return variable;
  return place_index_.find(hash_place(variable, cell), [&](uint32_t known) {
    return places_[known].variable == variable && places_[known].cell == cell;
  });
}

uint32_t Evaluator::add_place(uint32_t variable, abi::Ref cell) {
  if (const uint32_t known = find_place(variable, cell); known != kNone) return known;
  if (!is_alive(cell)) return kNone;
  places_.push_back({.variable = variable, .cell = cell});
  return place_index_.find_or_add(hash_place(variable, cell), places_.size() - 1,
                                  [](uint32_t /*known*/) { return false; });
}

// The value's lists are views of the world or of scratch memory.
void Evaluator::read_world(Place& place) {
  const abi::View& view = *context_->view;
  const abi::Type& type = *variable_of(place).type;
  const abi::Origin& origin = *place.origin;
  if (origin.kind == abi::Origin::Kind::Global) {
    copy_without_padding(type, view.globals + origin.index, place.value);
  } else if (origin.kind == abi::Origin::Kind::Column) {
    const size_t offset = static_cast<size_t>(row_of(place)) * type.size;
    copy_without_padding(type, offset_by(view.columns[origin.index], offset), place.value);
  } else if (origin.kind == abi::Origin::Kind::Lazy) {
    place.fault = origin.lazy(context_, row_of(place), place.value);
  }
}

void Evaluator::read_real(Place& place) {
  const abi::Type& type = *variable_of(place).type;
  if (place.origin == nullptr) {
    place.origin = &origin_in(variable_of(place), cell_type_of(place.cell));
    place.value = std::memset(values_.take(type.size), 0, type.size);
  }
  place.is_read = !is_transcribing_ || place.origin->kind == abi::Origin::Kind::Derived;
  if (place.origin->kind == abi::Origin::Kind::Derived) return;
  if (transcript_ == nullptr || is_transcribing_) {
    read_world(place);
    // A search gives scratch memory back as it goes.
    if (place.is_read && place.origin->kind == abi::Origin::Kind::Lazy && place.fault == 0)
      own_lists(type, place.value, values_);
    return;
  }
  if (reader_.words_left() == 0) {
    read_world(place);
    transcript_->add(place.fault);
    if (place.fault == 0) transcript_->add_value(type, place.value, slots());
  }
  place.fault = replay_fault();
  std::memset(place.value, 0, type.size);
  if (place.fault == 0) reader_.read_value(type, place.value, slots(), values_);
}

abi::Fault Evaluator::replay_fault() {
  return static_cast<abi::Fault>(reader_.next_below(world_->site_count() << abi::kProblemBits));
}

const void* Evaluator::real_value(uint32_t index) {
  Place& place = places_[index];
  if (!place.is_read) observe(place, observations_);
  return place.fault != 0 || place.origin->kind == abi::Origin::Kind::Derived ? nullptr : place.value;
}

float Evaluator::distance_to(abi::Ref cell) {
  has_asked_distances_ = true;
  if (transcript_ == nullptr) return world_->distance_to(cell);
  if (reader_.words_left() == 0) transcript_->add(std::bit_cast<uint32_t>(world_->distance_to(cell)));
  return std::bit_cast<float>(static_cast<uint32_t>(reader_.next()));
}

void Evaluator::hash_loaded_places(Hasher& hasher) const {
  for (size_t word = 0; word < abi::fact_words(domain_->bits); ++word) hasher.add(start_[word]);
  for (const uint32_t index : loaded_) {
    const Place& place = places_[index];
    if (place.origin->kind == abi::Origin::Kind::Derived) continue;
    hasher.add(place.fault);
    if (place.fault == 0) hasher.add_value(*variable_of(place).type, place.value, names());
  }
}

void Evaluator::encode(const Place& place, Words& words) const {
  // The planning cell goes unnamed, so that others can share the outcome.
  words.insert(words.end(),
               {place.variable, is_own(place.variable, place.cell) ? 0 : place.cell, place.fault});
  if (place.fault == 0) append_value(words, *variable_of(place).type, place.value);
}

void Evaluator::load_place(uint32_t index, bool changes, Words& key) {
  Place& place = places_[index];
  read_real(place);
  encode(place, key);
  loaded_.push_back(index);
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

void Evaluator::observe(Place& place, Words& words) {
  read_real(place);
  if (!is_transcribing_) encode(place, words);
}

bool Evaluator::still_holds(WordSpan observed) {
  for (encoding_.clear(); !observed.empty(); encoding_.clear()) {
    Place place{.variable = static_cast<uint32_t>(observed[0]), .cell = observed[1]};
    if (!is_alive(place.cell)) return false;
    observe(place, encoding_);
    if (encoding_.size() > observed.size() ||
        !std::ranges::equal(encoding_, observed.first(encoding_.size()))) {
      return false;
    }
    observed = observed.subspan(encoding_.size());
  }
  return true;
}

void Evaluator::intern(const abi::Type& type, uint32_t variable, void* value) {
  if ((type.flags & abi::Type::kHoldsLists) == 0) return;
  constexpr size_t kWorkPerList = 16;
  encoding_.assign(1, variable);
  append_value(encoding_, type, value);
  charge(kWorkPerList + (2 * encoding_.size()));
  const uint32_t number = encodings_.add(encoding_);
  if (number == interned_.size()) {
    void* kept = values_.copy(value, type.size);
    own_lists(type, kept, values_);
    interned_.push_back(kept);
  }
  std::memcpy(value, interned_[number], type.size);
}

}  // namespace gai::runtime::planning
