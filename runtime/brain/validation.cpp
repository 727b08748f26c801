// The brains' part of the check in runtime/world/validation.h.
#include "runtime/world/validation.h"

#include <algorithm>
#include <cmath>

#include "runtime/brain/brains.h"
#include "runtime/brain/mind_fields.h"
#include "runtime/brain/running_block.h"

namespace gai::runtime {
namespace {

// A visitor for MindFields. It asks what the reader of a save asks, so a valid mind can be saved and loaded.
class FieldChecker {
 public:
  FieldChecker(Validator& validator, const State& state) : validator_(validator), state_(state) {}

  static void flag(bool /*value*/) {}
  static void word(uint64_t /*value*/) {}
  static void real(float /*value*/) {}
  void score(float value) { require(!std::isnan(value), "a score is not a number"); }
  void past(int64_t time) {
    require(time >= 0 && time <= state_.view.time, "a past moment is still to come");
  }
  void deadline(int64_t time) { require(time >= 0, "a deadline is before the world began"); }
  template <typename Values, typename Enum>
  void one_of(const Values& values, Enum value) {
    require(std::ranges::find(values, value) != values.end(), "a mind is in the middle of its turn");
  }
  static bool rare(bool is_there) { return is_there; }
  void index(uint32_t value, size_t bound) { require(value < bound, "a mind refers to what is not there"); }
  void index(MaybeIndex value, size_t bound) {
    if (value) index(*value, bound);
  }
  void cell(abi::Ref value, const uint32_t* cell_type) {
    require(cell_type == nullptr || !state_.cells.exists(value) ||
                state_.cells.slot(value).cell_type == *cell_type,
            "a job's object is of another type");
  }
  static void pool(uint32_t /*value*/) {}
  void record(const abi::Type& type, const Records& records, uint32_t place) {
    require(place + Records::words_in(type) <= records.end(), "a record lies outside its block");
    if (validator_.broken() == nullptr) validator_.check_value(type, records.at(place));
  }
  template <typename Vector, typename Visit>
  static void list(const Vector& items, const Visit& visit) {
    for (auto& item : items) visit(item);
  }
  void require(bool holds, const char* what) { validator_.require(holds, what); }
  static bool has_version(uint32_t /*version*/) { return true; }

 private:
  Validator& validator_;
  const State& state_;
};

void check_branch(Validator& validator, const Branch& branch) {
  validator.require(branch.plan.empty() || branch.plan_step < branch.plan.size(),
                    "a plan has run past its end");
  for (const Task& task : branch.tasks) {
    validator.require(task.has_started() || (&task == &branch.tasks.back() && branch.children.empty()),
                      "a step runs in an action that has not started");
  }
  const bool is_hosted = !branch.tasks.empty() && branch.tasks.back().is_hosted;
  validator.require(is_hosted || branch.call == HostedCall::None, "a call to the host has no action");
  validator.require(!branch.owes_cancel, "the host has not heard of a cancel");
}

void check_cursor(Validator& validator, Channel& channel, const abi::Brain& brain, Place place) {
  const Cursor& cursor = place.cursor();
  const abi::Node* node =
      cursor.is_at_node() ? &block_at(channel, brain, place).code.nodes[cursor.node] : nullptr;
  validator.require(cursor.defers == (node != nullptr ? node->defers : 0),
                    "a `defer` is lost or still to run");
  validator.require(node == nullptr || abi::is_resume_point(node->kind), "a block rests between two steps");
  if (node == nullptr) return;
  const bool is_waiting = cursor.state == CursorState::Waiting;
  const bool has_task = place.level < place.branch->tasks.size();
  validator.require(has_task == (is_waiting && node->kind == abi::NodeKind::Perform),
                    "a call has lost its task");
  if (has_task) return;
  const size_t branches =
      abi::is_fork(node->kind) ? node->targets.size : size_t{node->kind == abi::NodeKind::Achieve};
  validator.require(place.branch->children.size() == (is_waiting ? branches : 0),
                    "a fork has lost its branches");
}

void check_channel(Validator& validator, Channel& channel, const abi::Brain& brain) {
  const Branch& root = channel.root;
  const bool is_empty = root.tasks.empty() && root.plan.empty() && root.holds.empty() &&
                        root.children.empty() && root.records.end() == 0;
  validator.require(channel.option || (is_empty && !channel.offer),
                    "an option has ended and left something behind");
  validator.require(channel.shown_option == channel.option && channel.shown_action == root.action(),
                    "other cells see a brain as it no longer is");
  for_each_branch(channel.root, [&](Branch& branch) {
    check_branch(validator, branch);
    const bool is_open = channel.option && branch.status == BranchStatus::Running;
    for (uint32_t level = 0; is_open && validator.broken() == nullptr && level <= branch.tasks.size();
         ++level)
      check_cursor(validator, channel, brain, {&branch, level});
  });
}

}  // namespace

void Brains::validate(Validator& validator) const {
  FieldChecker fields(validator, state_);
  size_t holds = 0;
  for_each([&](Mind& mind, const abi::Brain& brain, abi::Ref cell) {
    if (!state_.cells.is_alive(cell)) return;
    visit_fields(fields, mind, brain);
    for_each_channel(mind, brain, [&](Channel& channel) { check_channel(validator, channel, brain); });
    for_each_hold(mind, brain, [&](const Hold& hold) {
      validator.require(hold.state == HoldState::Held, "a claim is not settled");
      validator.require(claims_.holders(hold.key) > 0, "a claim is not counted");
      ++holds;
    });
  });
  validator.require(holds == claims_.total(), "a claim is counted that nobody holds");
  validator.require(suspended_.empty(), "a turn is still suspended");
}

}  // namespace gai::runtime
