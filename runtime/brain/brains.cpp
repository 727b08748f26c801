#include "runtime/brain/brains.h"

#include <bit>

#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"
#include "runtime/values/sort.h"
#include "runtime/world/prefetch.h"

namespace gai::runtime {
namespace {

// Whether anything has changed that others will see.
bool take_turn(const Turn::Round& round, int32_t row, bool may_decide) noexcept {
  Turn turn(round, row);
  const MaybeIndex last_action = turn.mind.last_action;
  bool has_changed = false;
  const abi::Problem problem = guarded([&] { has_changed = Lifecycle(turn).run(may_decide); });
  if (problem != abi::Problem::None)
    turn.fault = abi::fault_at(turn.state.module.cell_types[round.cell_type].site, problem);
  if (turn.fault == 0) return has_changed;

  Worker& worker = round.worker;
  worker.log.truncate(worker.turn_start);
  worker.brain_scratch.undo.restore();
  worker.report(turn.self(), turn.fault);
  drop_option(turn.mind, turn.brain, turn.blocks());
  turn.mind.last_action = last_action;
  turn.mind.previous = {};
  if (turn.state.brains.logs(LogChannel::Brain)) guarded([&] { write_fault_line(turn); });
  return true;
}

// In two stages, since an object's row is known only from its slot.
constexpr int32_t kStageRows = 3;

void look_ahead(const Cells& cells, const Mind& soon, const Mind& later) {
  if (later.option) {
    prefetch(later.records.at(0));
    prefetch(later.tasks.begin());
    prefetch(&cells.slot(later.object));
  }
  if (soon.object != 0 && cells.is_alive(soon.object)) {
    prefetch_row(cells, cells.slot(soon.object).cell_type, cells.slot(soon.object).row);
  }
}

}  // namespace

Brains::Brains(State& state)
    : state_(state),
      blocks_(state.pool),
      types_(&state.memory),
      entries_(&state.memory),
      lines_(&state.memory),
      spare_lines_(&state.memory),
      claims_(state.memory),
      host_(state) {
  for (uint32_t type = 0; type < state.module.cell_types.size; ++type) {
    const abi::Brain* brain = state.module.cell_types[type].brain;
    if (brain != nullptr) types_.push_back({type, brain, std::pmr::vector<uint8_t>(&state.memory)});
  }
}

int32_t Brains::count_of(const BrainType& type) const { return state_.cells.count(type.cell_type); }

Mind& Brains::mind_at(const BrainType& type, int32_t row) const {
  return *static_cast<Mind*>(state_.cells.at(type.brain->column, row));
}

abi::Ref Brains::cell_at(const BrainType& type, int32_t row) const {
  return state_.cells.refs(type.cell_type)[row];
}

Brains::Entry Brains::entry_of(BrainType& type, int32_t row) const {
  return {state_.cells.serials(type.cell_type)[row], &type, row, 0};
}

Mind* Brains::find(abi::Ref cell) const {
  if (!state_.cells.is_alive(cell)) return nullptr;
  const abi::Slot& slot = state_.cells.slot(cell);
  const abi::Brain* brain = state_.module.cell_types[slot.cell_type].brain;
  return brain == nullptr ? nullptr : static_cast<Mind*>(state_.cells.at(brain->column, slot.row));
}

const abi::Brain& Brains::brain_of(abi::Ref cell) const {
  return *state_.module.cell_types[state_.cells.slot(cell).cell_type].brain;
}

void Brains::begin_iteration() {
  host_.open();  // also without brains, as a reload may have ended their actions
  if (types_.empty()) return;
  size_t minds = 0;
  for (BrainType& type : types_) {
    type.marks.clear();
    type.marks.resize(count_of(type));
    minds += type.marks.size();
  }
  entries_.reserve(std::bit_ceil(minds));
  for (const QueuedSignal& letter : state_.signals.queued()) {
    if (Mind* mind = find(letter.receiver)) mind->must_decide = true;
  }
  if (budget_ > 0) ration_decisions();
}

// Those who have waited longest go first, then in the order in which they were last served, so that turns go
// round. What is left of the budget is kept for cells whose decision may yet fall due in this iteration.
void Brains::ration_decisions() {
  constexpr int kWaitShift = 31;
  constexpr uint64_t kDue = uint64_t{1} << 63;
  const int64_t now = state_.view.time;
  entries_.clear();
  size_t due = 0;
  for (BrainType& type : types_) {
    for (int32_t row = 0; row < count_of(type); ++row) {
      const Mind& mind = mind_at(type, row);
      if (mind.is_paused || !(mind.option || mind.is_due(now))) continue;
      Entry& entry = entries_.emplace_back(entry_of(type, row));
      if (!mind.is_due(now)) continue;
      ++due;
      entry.urgency = kDue | uint64_t{mind.iterations_waited} << kWaitShift | (INT32_MAX - mind.queue_place);
    }
  }
  const auto goes_first = [](const Entry& a, const Entry& b) {
    return a.urgency != b.urgency ? a.urgency > b.urgency : a.serial < b.serial;
  };
  const size_t served = std::min<size_t>(budget_, entries_.size());
  const auto cut = entries_.begin() + static_cast<ptrdiff_t>(served);
  std::nth_element(entries_.begin(), cut, entries_.end(), goes_first);
  const bool has_queue = due > served;
  if (has_queue) std::sort(entries_.begin(), cut, goes_first);

  for (size_t place = 0; place < entries_.size(); ++place) {
    const Entry& entry = entries_[place];
    Mind& mind = mind_at(*entry.type, entry.row);
    if (place < served) {
      mind.iterations_waited = 0;
      mind.queue_place = has_queue ? static_cast<uint32_t>(place) : 0;
    } else {
      entry.type->marks[entry.row] = kMustWait;
      mind.iterations_waited += entry.urgency != 0 ? 1 : 0;
    }
  }
}

void Brains::think(Worker& worker, uint32_t cell_type, int32_t begin, int32_t end) noexcept {
  const Stopwatch stopwatch = state_.stopwatch(worker, ProfileArea::Brain, cell_type);
  BrainType& type = *std::ranges::find(types_, cell_type, &BrainType::cell_type);
  const int64_t now = state_.view.time;
  const Turn::Round round(worker, cell_type);
  state_.cells.carry_over(cell_type, begin, end);
  const abi::Ref* cells = state_.cells.refs(cell_type).data();
  const int32_t count = count_of(type);
  for (int32_t row = begin; row < end; ++row) {
    const Mind& mind = round.mind_at(row);
    const bool may_decide = type.marks[row] != kMustWait;
    if (mind.is_paused || !(mind.option || (may_decide && mind.is_due(now)))) continue;
    if (row + (3 * kStageRows) < count) {
      for (size_t byte = 0; byte < sizeof(Mind) + sizeof(OptionState); byte += Buffer::kAlignment)
        prefetch(offset_by(&round.mind_at(row + (3 * kStageRows)), byte));
      prefetch(cells + row + (3 * kStageRows));
      prefetch(round.serials + row + (3 * kStageRows));
    }
    if (row + (2 * kStageRows) < end)
      look_ahead(state_.cells, round.mind_at(row + kStageRows), round.mind_at(row + (2 * kStageRows)));
    if (take_turn(round, row, may_decide)) type.marks[row] = kHasChanged;
  }
}

// Claims are given up before any is granted, so a slot that is freed in an iteration serves those who ask in
// it.
void Brains::land() noexcept {
  entries_.clear();
  for (BrainType& type : types_) {
    for (int32_t row = 0; row < std::ssize(type.marks); ++row) {
      if (type.marks[row] != kHasChanged) continue;
      Mind& mind = mind_at(type, row);
      mind.shown_option = mind.option;
      mind.shown_action = mind.action();
      release_claims(mind);
      const bool concerns_others =
          mind.request == Request::Pending || mind.owes_cancel || mind.call == HostedCall::Wanted;
      if (concerns_others) entries_.push_back(entry_of(type, row));
    }
  }
  if (types_.size() > 1) std::ranges::sort(entries_, {}, &Entry::serial);
  for (const Entry& entry : entries_) {
    Mind& mind = mind_at(*entry.type, entry.row);
    if (mind.request == Request::Pending) grant_claims(mind);
    host_.settle(mind, *entry.type->brain, cell_at(*entry.type, entry.row));
  }
  if (log_.channels != 0) guarded([&] { flush_log(); });
}

void Brains::release_claims(Mind& mind) {
  for (const Hold& hold : mind.holds) {
    if (hold.state == HoldState::Released) claims_.remove(hold.key);
  }
  mind.holds.erase_if([](const Hold& hold) { return hold.state == HoldState::Released; });
}

// All that it asks for, or nothing.
void Brains::grant_claims(Mind& mind) noexcept {
  const auto is_asked = [](const Hold& hold) { return hold.state == HoldState::Asked; };
  const auto is_taken = [&](const Hold& hold) {
    return is_asked(hold) && claims_.holders(hold.key) >= hold.slots;
  };
  if (std::ranges::any_of(mind.holds, is_taken) ||
      guarded([&] { claims_.reserve(mind.holds.size()); }) != abi::Problem::None) {
    mind.holds.erase_if(is_asked);
    mind.request = Request::Refused;
    return;
  }
  for (Hold& hold : mind.holds) {
    if (is_asked(hold)) claims_.add(hold.key);
    hold.state = HoldState::Held;
  }
  mind.request = Request::None;
}

void Brains::flush_log() {
  lines_.clear();
  for (const Owned<Worker>& worker : state_.workers.active()) {
    lines_.insert(lines_.end(), worker->brain_scratch.lines.begin(), worker->brain_scratch.lines.end());
    worker->brain_scratch.lines.clear();
  }
  merge_sort(lines_, spare_lines_,
             [](const PendingLine& a, const PendingLine& b) { return a.serial < b.serial; });
  for (const PendingLine& pending : lines_) log_.log(log_.user, pending.line);
  for (const Owned<Worker>& worker : state_.workers.active()) worker->brain_scratch.line_texts.reset();
}

void Brains::remove_cell(abi::Ref cell) noexcept {
  Mind* mind = find(cell);
  if (mind == nullptr) return;
  const abi::Brain& brain = brain_of(cell);
  drop_option(*mind, brain, blocks_);
  release_claims(*mind);
  host_.settle(*mind, brain, cell);
  free_mind(*mind, brain, blocks_);
}

void Brains::change_tier() {
  for (BrainType& type : types_) type.brain = state_.module.cell_types[type.cell_type].brain;
}

void Brains::recount_claims() {
  claims_.clear();
  for_each([&](const Mind& mind, const abi::Brain& /*brain*/, abi::Ref /*cell*/) {
    claims_.reserve(mind.holds.size());
    for (const Hold& hold : mind.holds) claims_.add(hold.key);
  });
}

}  // namespace gai::runtime
