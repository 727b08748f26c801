#include "runtime/snapshot/saved_minds.h"

#include "runtime/abi/clock.h"
#include "runtime/snapshot/image.h"

namespace gai::runtime {
namespace {

// All that can be so between two iterations.
constexpr std::array kSavedPhases = {TaskPhase::Due, TaskPhase::Claiming, TaskPhase::Running,
                                     TaskPhase::Reached};
constexpr std::array kSavedRequests = {Request::None, Request::Refused};
constexpr std::array kSavedCalls = {HostedCall::None, HostedCall::Open, HostedCall::Done, HostedCall::Failed};
constexpr std::array kSavedWaits = {Wait::Rest, Wait::Retry, Wait::SearchLimit};

class MindWriter {
 public:
  MindWriter(ByteWriter& out, ValueWriter& values, const abi::Brain& brain, Mind& mind)
      : out_(out), values_(values), brain_(brain), mind_(mind) {}

  void write() {
    out_.u64(mind_.next_decision);
    out_.flag(mind_.has_decided);
    out_.flag(mind_.must_decide);
    out_.flag(mind_.is_paused);
    out_.u32(mind_.iterations_waited);
    out_.u32(mind_.queue_place);
    write_index(mind_.previous);
    write_index(mind_.last_action);
    for (const OptionState& option_state : std::span(mind_.option_states(), brain_.options.size))
      write_option_state(option_state);
    for (const uint64_t word : std::span(mind_.facts(brain_), brain_.fact_words())) out_.u64(word);
    out_.count(mind_.cooldowns.size());
    for (const Cooldown& cooldown : mind_.cooldowns) write_cooldown(cooldown);
    write_index(mind_.option);
    if (mind_.option) write_option();
  }

 private:
  void write_index(MaybeIndex index) { out_.u32(index ? *index + 1 : 0); }

  void write_option_state(const OptionState& option_state) {
    out_.u64(option_state.waits_until);
    out_.one_of(kSavedWaits, option_state.why);
    out_.u64(option_state.penalty_began);
    for (const float number : {option_state.penalty, option_state.penalty_seconds, option_state.score})
      out_.f32(number);
  }

  void write_cooldown(const Cooldown& cooldown) {
    out_.flag(cooldown.is_of_option);
    out_.u32(cooldown.index);
    values_.write(record_type(brain_, cooldown), mind_.cooldown_records.at(cooldown.record));
    out_.u64(cooldown.until);
    out_.one_of(kSavedWaits, cooldown.why);
  }

  void write_action(uint32_t action, uint32_t record) {
    out_.u32(action);
    values_.write(*brain_.actions[action].record, mind_.records.at(record));
  }

  void write_option() {
    values_.write(*brain_.options[*mind_.option].record, mind_.records.at(0));
    out_.flag(mind_.has_begun);
    out_.u64(mind_.began);
    out_.u32(mind_.step);
    out_.f32(mind_.held);
    out_.u64(mind_.held_since);
    out_.one_of(kSavedRequests, mind_.request);
    out_.one_of(kSavedCalls, mind_.call);
    write_index(mind_.offer);
    if (mind_.offer) {
      out_.u64(mind_.object);
      out_.flag(mind_.has_arrived);
    }
    out_.count(mind_.plan.size());
    for (const PlannedStep& step : mind_.plan) {
      write_action(step.action, step.record);
      out_.f32(step.cost);
    }
    out_.count(mind_.tasks.size());
    for (const Task& task : mind_.tasks) write_task(task);
    out_.count(mind_.holds.size());
    for (const Hold& hold : mind_.holds) write_hold(hold);
  }

  void write_task(const Task& task) {
    write_action(task.action, task.record);
    out_.u32(task.step);
    write_index(task.previous);
    out_.u64(task.began);
    out_.u64(task.finishes);
    out_.one_of(kSavedPhases, task.phase);
    out_.flag(task.is_hosted);
  }

  void write_hold(const Hold& hold) {
    const bool is_of_offer = (hold.key.pool & ClaimKey::kOffer) != 0;
    out_.u64(hold.key.cell);
    out_.flag(is_of_offer);
    if (!is_of_offer) values_.write_symbol(hold.key.pool);
    out_.u32(hold.slots);
    out_.u32(hold.depth);
  }

  ByteWriter& out_;
  ValueWriter& values_;
  const abi::Brain& brain_;
  Mind& mind_;
};

class MindReader {
 public:
  MindReader(ByteReader& in, ValueReader& values, const abi::Brain& brain, int64_t now, Arena& arena)
      : in_(in), values_(values), brain_(brain), now_(now), arena_(arena) {}

  void read(Mind& mind) {
    mind.next_decision = read_deadline();
    mind.has_decided = in_.flag();
    mind.must_decide = in_.flag();
    mind.is_paused = in_.flag();
    mind.iterations_waited = in_.u32();
    mind.queue_place = in_.u32();
    mind.previous = read_index(brain_.actions.size);
    mind.last_action = read_index(brain_.actions.size);
    for (OptionState& option_state : std::span(mind.option_states(), brain_.options.size))
      option_state = read_option_state();
    for (uint64_t& word : std::span(mind.facts(brain_), brain_.fact_words())) word = in_.u64();
    read_each(mind.cooldowns, [&] { return read_cooldown(mind); });
    mind.option = read_index(brain_.options.size);
    if (mind.option) read_option(mind);
  }

 private:
  MaybeIndex read_index(size_t count) {
    const uint32_t number = in_.index_below(count + 1);
    return number != 0 ? MaybeIndex(number - 1) : MaybeIndex();
  }
  int64_t read_past_time() { return in_.time_within(0, now_); }
  int64_t read_deadline() { return in_.time_within(0, 2 * abi::kLongestTime); }

  float read_score() {
    const float score = in_.f32();
    expect_sound(!std::isnan(score), "a score is not a number");
    return score;
  }

  template <typename T, typename Read>
  void read_each(PoolVector<T>& items, Read read_one) {
    constexpr uint64_t kLeastBytesOfAny = 9;
    const uint32_t count = in_.count(kLeastBytesOfAny);
    items.reserve(count, arena_);
    for (uint32_t done = 0; done < count; ++done) items.push(read_one());
  }

  uint32_t read_record(const abi::Type& type, Records& records) {
    in_.expect_room(1, least_bytes_of(type));
    void* value = take_zeros(arena_, type.size);
    values_.read(type, value);
    return records.push(type, value, arena_);
  }

  OptionState read_option_state() {
    OptionState option_state{};
    option_state.waits_until = read_deadline();
    option_state.why = in_.one_of(kSavedWaits);
    option_state.penalty_began = read_past_time();
    option_state.penalty = read_score();
    option_state.penalty_seconds = in_.f32();
    option_state.score = in_.f32();
    return option_state;
  }

  Cooldown read_cooldown(Mind& mind) {
    Cooldown cooldown{};
    cooldown.is_of_option = in_.flag();
    cooldown.index = in_.index_below(cooldown.is_of_option ? brain_.options.size : brain_.actions.size);
    cooldown.record = read_record(record_type(brain_, cooldown), mind.cooldown_records);
    cooldown.until = read_deadline();
    cooldown.why = in_.one_of(kSavedWaits);
    return cooldown;
  }

  void read_option(Mind& mind) {
    read_record(*brain_.options[*mind.option].record, mind.records);
    mind.has_begun = in_.flag();
    mind.began = read_past_time();
    mind.step = in_.u32();
    mind.held = read_score();
    mind.held_since = read_past_time();
    mind.request = in_.one_of(kSavedRequests);
    mind.call = in_.one_of(kSavedCalls);
    mind.offer = read_index(brain_.actions.size);
    if (mind.offer) {
      const abi::Offer* offer = brain_.actions[*mind.offer].offer;
      expect_sound(offer != nullptr, "work is for an action that is no offer");
      mind.object = values_.read_ref({&offer->object_type, 1});
      mind.has_arrived = in_.flag();
    }
    read_each(mind.plan, [&] {
      const uint32_t action = in_.index_below(brain_.actions.size);
      return PlannedStep{action, read_record(*brain_.actions[action].record, mind.records), in_.f32()};
    });
    read_each(mind.tasks, [&] { return read_task(mind); });
    read_each(mind.holds, [&] { return read_hold(mind); });
  }

  Task read_task(Mind& mind) {
    const uint32_t action = in_.index_below(brain_.actions.size);
    return {.action = action,
            .record = read_record(*brain_.actions[action].record, mind.records),
            .step = in_.u32(),
            .previous = read_index(brain_.actions.size),
            .began = read_past_time(),
            .finishes = read_deadline(),
            .phase = in_.one_of(kSavedPhases),
            .is_hosted = in_.flag()};
  }

  Hold read_hold(const Mind& mind) {
    return {.key = {values_.read_any_ref(), in_.flag() ? ClaimKey::kOffer : values_.read_symbol()},
            .slots = static_cast<int32_t>(in_.u32()),
            .depth = in_.index_below(size_t{mind.tasks.size()} + 1),
            .state = HoldState::Held};
  }

  ByteReader& in_;
  ValueReader& values_;
  const abi::Brain& brain_;
  int64_t now_;
  Arena& arena_;
};

}  // namespace

void write_mind(ByteWriter& out, ValueWriter& values, const abi::Brain& brain, Mind& mind) {
  MindWriter(out, values, brain, mind).write();
}

void* read_minds(ByteReader& in, ValueReader& values, const abi::Brain& brain, int32_t rows, int64_t now,
                 Arena& arena) {
  const size_t size = mind_size(brain);
  in.expect_room(rows, size / 8);
  void* minds = take_zeros(arena, rows * size);
  MindReader reader(in, values, brain, now, arena);
  for (int32_t row = 0; row < rows; ++row) reader.read(*static_cast<Mind*>(offset_by(minds, row * size)));
  return minds;
}

}  // namespace gai::runtime
