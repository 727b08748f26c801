// The one description of a Mind's state. Hashing, writing a save and reading one all walk it, so a field that
// is listed here is known to all three. The order is that of the save format: a new field goes under
// `has_version`, and into docs/saves.md.
//
// A visitor has a method for each kind of field:
//
//   flag(bool&), word(an integer&), real(float&)
//   score(float&)                    a float that is never NaN
//   past(int64_t&)                   a moment that is not later than now
//   deadline(int64_t&)               any moment
//   one_of(values, Enum&)            an enum, by its place in a list to which one may only append
//   index(uint32_t&, ShortIndex& or MaybeIndex&, bound)
//   cell(abi::Ref&, cell_type)       of that type, or of any for a null pointer; it may be gone
//   pool(uint32_t&)                  `ClaimKey::pool`
//   record(type, Records&, uint32_t& place)
//   list(a PoolVector& or a ThinVector&, describe_item)
//   rare(bool)                       gives the flag back; a hash leaves it out, and has only what it guards
//   require(bool, const char* what)  something that holds in any sound save
//   has_version(uint32_t)
//
// A visitor that changes fields has to make the Mind's extras and timers first.
//
// Tokens are left out: they only name calls for the host.
#pragma once

#include <array>
#include <span>

#include "runtime/brain/mind.h"

namespace gai::runtime {

template <typename Visitor>
class MindFields {
 public:
  MindFields(Visitor& visitor, Mind& mind, const abi::Brain& brain)
      : v_(visitor), mind_(mind), brain_(brain), extras_(mind.has_extras() ? *mind.own_extras : no_extras_) {}

  void visit() {
    Channel& main = mind_.main;
    visit_schedule(main);
    v_.flag(mind_.is_paused);
    v_.word(mind_.iterations_waited);
    v_.word(mind_.queue_place);
    v_.index(main.previous, brain_.actions.size);
    v_.index(mind_.last_action, brain_.actions.size);
    for (size_t option = 0; option < brain_.options.size; ++option) {
      OptionTimers none{};
      visit(extras_.timers.empty() ? none : extras_.timers[option]);
      v_.real(mind_.scores()[option]);
    }
    for (uint64_t& word : std::span(mind_.facts(brain_, 0), brain_.channels.size * brain_.fact_words()))
      v_.word(word);
    visit_each(extras_.cooldowns);
    if (v_.has_version(2)) visit_each(extras_.failed_jobs);
    v_.require(std::ranges::is_sorted(extras_.failed_jobs, {}, &FailedJob::object),
               "failed jobs are out of order");
    if (v_.has_version(2) && v_.rare(!extras_.searches.empty())) visit_each(extras_.searches);
    visit_option(main);
    for (Channel& channel : mind_.other_channels(brain_)) {
      visit_schedule(channel);
      v_.index(channel.previous, brain_.actions.size);
      visit_option(channel);
    }
  }

 private:
  // The values that can be there between two iterations.
  static constexpr std::array kPhases = {TaskPhase::Due, TaskPhase::Claiming, TaskPhase::Running,
                                         TaskPhase::Reached};
  static constexpr std::array kCursorStates = {CursorState::Starting, CursorState::Waiting,
                                               CursorState::Ended, CursorState::Finished};
  static constexpr std::array kBranchStatuses = {BranchStatus::Running, BranchStatus::Ended};
  static constexpr std::array kRequests = {Request::None, Request::Refused};
  static constexpr std::array kCalls = {HostedCall::None, HostedCall::Open, HostedCall::Done,
                                        HostedCall::Failed};
  static constexpr std::array kWaits = {Wait::Rest, Wait::Retry, Wait::SearchLimit, Wait::Claim,
                                        Wait::Probation};
  static constexpr std::array kSearchStatuses = {SearchStatus::Queued,       SearchStatus::Running,
                                                 SearchStatus::Planned,      SearchStatus::NoPlan,
                                                 SearchStatus::LimitReached, SearchStatus::Faulted};

  template <typename T>
  void visit_each(ThinVector<T>& items) {
    v_.list(items, [&](T& item) { visit(item); });
  }

  void visit_schedule(Channel& channel) {
    v_.deadline(channel.next_decision);
    v_.flag(channel.has_decided);
    v_.flag(channel.must_decide);
  }

  void visit_option(Channel& channel) {
    v_.index(channel.option, brain_.options.size);
    if (!channel.option) return;
    const abi::Option& option = brain_.options[*channel.option];
    Branch& root = channel.root;
    uint32_t first_record = 0;
    visit_record(option, root.records, first_record);
    v_.flag(channel.has_begun);
    v_.past(channel.began);
    v_.word(root.plan_step);  // in version 1 also the step of a `do`
    v_.score(channel.held);
    v_.past(channel.held_since);
    v_.one_of(kRequests, root.request);
    v_.one_of(kCalls, root.call);
    v_.index(channel.offer, brain_.actions.size);
    if (channel.offer) {
      visit_object(channel.object, *channel.offer);
      v_.flag(channel.has_arrived);
    }
    if (v_.has_version(2)) v_.flag(channel.is_committed);
    if (v_.has_version(2) && v_.rare(channel.group != 0)) v_.word(channel.group);
    visit_steps(root, option.block);
  }

  // `block` is that of the Branch's own cursor.
  void visit_steps(Branch& branch, const abi::Block& block) {
    v_.list(branch.plan, [&](PlannedStep& step) { visit(step, branch.records); });
    v_.list(branch.tasks, [&](Task& task) { visit(task, branch.records); });
    v_.list(branch.holds, [&](Hold& hold) { visit(hold, branch); });
    if (!v_.has_version(2)) return;
    if (v_.rare(branch.may_be_cheaper)) v_.flag(branch.may_be_cheaper);
    visit(branch.cursor, block);

    const abi::Block& innermost =
        branch.tasks.empty() ? block : brain_.actions[branch.tasks.back().action].block;
    const Cursor& cursor = branch.cursor_at(branch.tasks.size());
    if (cursor.state != CursorState::Waiting || cursor.node >= innermost.nodes.size) return;
    const abi::NodeKind kind = innermost.nodes[cursor.node].kind;
    if (kind == abi::NodeKind::Wait) v_.deadline(branch.wakes_at);
    if (!abi::has_children(kind)) return;
    // An `achieve` may begin just within the limit, and a step of its plan has the limit anew.
    v_.require(++depth_ <= 2 * abi::kDeepestBranch, "branches are nested too deeply");
    v_.list(branch.children, [&](Branch& child) { visit_child(child, innermost); });
    --depth_;
  }

  void visit_child(Branch& child, const abi::Block& block) {
    v_.one_of(kBranchStatuses, child.status);
    v_.one_of(kRequests, child.request);
    v_.one_of(kCalls, child.call);
    v_.word(child.plan_step);
    visit_steps(child, block);
  }

  void visit(Cursor& cursor, const abi::Block& block) {
    v_.one_of(kCursorStates, cursor.state);
    if (cursor.is_at_node()) v_.index(cursor.node, block.nodes.size);
  }

  // The record of an action or an option that runs, and the locals of its `do`.
  template <typename Declared>
  void visit_record(const Declared& declared, Records& records, uint32_t& place) {
    v_.record(*declared.record, records, place);
    uint32_t locals = place + Records::words_in(*declared.record);
    if (declared.block.locals != nullptr) v_.record(*declared.block.locals, records, locals);
  }

  void visit_object(abi::Ref& object, uint32_t action) {
    const abi::Offer* offer = brain_.actions[action].offer;
    v_.require(offer != nullptr, "work is for an action that is no offer");
    if (offer != nullptr) v_.cell(object, &offer->object_type);
  }

  void visit(OptionTimers& option) {
    v_.deadline(option.waits_until);
    v_.one_of(kWaits, option.why);
    v_.past(option.penalty_began);
    v_.score(option.penalty);
    v_.real(option.penalty_seconds);
  }

  void visit(Cooldown& cooldown) {
    v_.flag(cooldown.is_of_option);
    v_.index(cooldown.index, cooldown.is_of_option ? brain_.options.size : brain_.actions.size);
    v_.record(record_type(brain_, cooldown), extras_.cooldown_records, cooldown.record);
    v_.deadline(cooldown.until);
    v_.one_of(kWaits, cooldown.why);
  }

  void visit(FailedJob& job) {
    v_.index(job.option, brain_.options.size);
    v_.index(job.offer, brain_.actions.size);
    visit_object(job.object, job.offer);
    v_.deadline(job.retry_at);
    v_.deadline(job.forgotten_at);
    v_.flag(job.is_avoided);
  }

  void visit(GoalSearch& search) {
    uint32_t first_record = 0;
    v_.index(search.option, brain_.options.size + brain_.achievements.size);
    v_.record(*brain_.searched(search.option).record, search.records, first_record);
    v_.one_of(kSearchStatuses, search.status);
    v_.flag(search.is_cheapest);
    v_.index(search.lane, kSearchLanes);
    v_.word(search.asked_in);
    v_.word(search.failures);
    v_.word(search.setbacks);
    v_.deadline(search.looks_at);
    v_.deadline(search.queues_at);
    v_.word(search.fingerprint);
    v_.list(search.plan, [&](PlannedStep& step) { visit(step, search.records); });
  }

  void visit(PlannedStep& step, Records& records) {
    v_.index(step.action, brain_.actions.size);
    v_.record(*brain_.actions[step.action].record, records, step.record);
    v_.real(step.cost);
  }

  void visit(Task& task, Records& records) {
    v_.index(task.action, brain_.actions.size);
    visit_record(brain_.actions[task.action], records, task.record);
    if (v_.has_version(2)) {
      visit(task.cursor, brain_.actions[task.action].block);
    } else {
      v_.index(task.cursor.node, abi::kMostBrainParts);
    }
    v_.index(task.previous, brain_.actions.size);
    v_.past(task.began);
    v_.deadline(task.finishes);
    v_.one_of(kPhases, task.phase);
    v_.flag(task.is_hosted);
  }

  void visit(Hold& hold, const Branch& branch) {
    v_.cell(hold.key.cell, nullptr);
    v_.pool(hold.key.pool);
    v_.word(hold.slots);
    if (v_.has_version(2) && v_.rare(hold.amount != 1)) v_.word(hold.amount);
    v_.require(hold.amount >= 0, "a claim has a negative amount");
    if (v_.has_version(2) && v_.rare(hold.is_shared || hold.is_early)) {
      v_.flag(hold.is_shared);
      v_.flag(hold.is_early);
    }
    v_.index(hold.depth, size_t{branch.tasks.size()} + 1);
  }

  Visitor& v_;
  Mind& mind_;
  const abi::Brain& brain_;
  MindExtras no_extras_{};
  MindExtras& extras_;
  int depth_ = 0;  // of the Branch that is being visited
};

template <typename Visitor>
void visit_fields(Visitor& visitor, Mind& mind, const abi::Brain& brain) {
  MindFields<Visitor>(visitor, mind, brain).visit();
}

}  // namespace gai::runtime
