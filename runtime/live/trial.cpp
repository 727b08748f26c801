#include "runtime/live/trial.h"

#include "runtime/brain/decision.h"
#include "runtime/brain/dry_run.h"
#include "runtime/brain/lifecycle.h"
#include "runtime/world/host_call.h"

namespace gai::live {
namespace {

constexpr size_t kMostBoundCells = 4;

bool holds_ints(const abi::Type& type, int depth = 0) {
  constexpr int kDeepest = 8;  // A type may hold itself.
  if (type.kind == abi::Kind::Int || depth == kDeepest) return true;
  return (type.element != nullptr && holds_ints(*type.element, depth + 1)) ||
         std::ranges::any_of(type.fields,
                             [&](const abi::Field& field) { return holds_ints(*field.type, depth + 1); });
}

// A game may use an int from the script as an index, and be unprepared for one that is only supposed. So
// while one of these lives, an extern fn that takes ints gets only arguments that it gets in the real
// decision too.
class ExternFilter {
 public:
  ExternFilter(gai_world& world, runtime::Worker& worker, std::set<std::string>& real_calls, bool is_real)
      : world_(world),
        worker_(worker),
        plain_(*worker.services),
        table_{plain_, this},
        real_calls_(real_calls),
        is_real_(is_real) {
    table_.services.call_extern = [](abi::Context* context, uint32_t index, const void* arguments,
                                     void* result) {
      ExternFilter& self = *reinterpret_cast<const Table*>(context->services)->owner;
      const abi::Problem problem = runtime::guarded([&] { return self.check(index, arguments); });
      return problem != abi::Problem::None ? problem
                                           : self.plain_.call_extern(context, index, arguments, result);
    };
    worker.services = &table_.services;
  }
  ExternFilter(const ExternFilter&) = delete;
  ExternFilter& operator=(const ExternFilter&) = delete;
  ~ExternFilter() { worker_.services = &plain_; }

  bool has_refused() const { return has_refused_; }

 private:
  struct Table {
    abi::Services services;
    ExternFilter* owner;
  };

  abi::Problem check(uint32_t index, const void* arguments) {
    const abi::Extern& function = worker_.state.module.externs[index];
    if (!holds_ints(*function.arguments)) return abi::Problem::None;
    const std::string call = function.name + source_text(world_, *function.arguments, arguments);
    if (is_real_) real_calls_.insert(call);
    has_refused_ |= !real_calls_.contains(call);
    return has_refused_ ? abi::Problem::BadExternResult : abi::Problem::None;
  }

  gai_world& world_;
  runtime::Worker& worker_;
  const abi::Services& plain_;
  Table table_;
  std::set<std::string>& real_calls_;
  bool is_real_;
  bool has_refused_ = false;
};

// Gives a var another value for as long as it lives.
class SupposedValue {
 public:
  SupposedValue(const Input& input, double value)
      : place_(input.place), size_(place_ != nullptr ? input.type->size : 0) {
    if (place_ == nullptr) return;
    runtime::copy_bytes(&before_, place_, size_);
    switch (input.type->kind) {
      case abi::Kind::Bool: runtime::store(place_, value != 0); break;
      case abi::Kind::Int:
      case abi::Kind::Enum: runtime::store(place_, static_cast<int32_t>(value)); break;
      default: runtime::store(place_, static_cast<float>(value));
    }
  }
  SupposedValue(const SupposedValue&) = delete;
  SupposedValue& operator=(const SupposedValue&) = delete;
  ~SupposedValue() { runtime::copy_bytes(place_, &before_, size_); }

 private:
  void* place_;
  size_t size_;
  uint64_t before_ = 0;
};

}  // namespace

// Supposes the input of a consideration. Without a supposition, it notes each option's best combination.
class Trial::Observer final : public runtime::DecisionObserver {
 public:
  struct Best {
    float score;
    std::vector<Input> considerations{};
    std::vector<abi::Ref> cells{};
  };

  Observer(const abi::Brain& brain, const Input* supposed, double value)
      : brain_(brain), supposed_(supposed), value_(value) {}

  bool is_real() const { return supposed_ == nullptr; }
  const std::map<uint32_t, Best>& best() const { return best_; }

  void prepare(const abi::Option& option, abi::ScoreSink& sink) override {
    if (is_real() || supposed_->type != nullptr) return;
    for (uint32_t index = 0; index < option.considerations.size; ++index) {
      if (supposed_->name == option.considerations[index].text) sink.supposed = index + 1;
    }
    sink.supposed_input = static_cast<float>(value_);
  }

  void scored(const runtime::Candidate& candidate, const abi::ScoreSink& sink,
              const runtime::Momentum& /*momentum*/, const runtime::Ruling& /*ruling*/) override {
    const float score = sink.failed == 0 ? candidate.score : -INFINITY;
    if (!is_real() || (best_.contains(candidate.option) && best_.at(candidate.option).score >= score)) return;
    const abi::Option& option = brain_.options[candidate.option];
    Best& best = best_[candidate.option] = {score};
    for (size_t index = 0; sink.failed == 0 && index < option.considerations.size; ++index)
      best.considerations.push_back({option.considerations[index].text, sink.readings[index].input});
    for (const abi::Field& field : std::span(option.record->fields.data, sink.bound)) {
      if (field.type->kind == abi::Kind::Cell)
        best.cells.push_back(runtime::load<abi::Ref>(runtime::offset_by(candidate.record, field.offset)));
    }
  }
  void faulted(const runtime::Candidate& /*candidate*/, uint32_t /*bound*/, abi::Fault /*fault*/) override {}
  void kept(const runtime::Candidate& /*candidate*/) override {}
  void ruled(const runtime::Candidate& /*candidate*/, const runtime::Ruling& /*ruling*/) override {}
  void grouped(uint32_t /*option*/, int32_t /*number*/) override {}
  void opened(const abi::Group& /*group*/) override {}

 private:
  const abi::Brain& brain_;
  const Input* supposed_;
  double value_;
  std::map<uint32_t, Best> best_;
};

Trial::Trial(gai_world& world, abi::Ref cell) : world_(world), state_(world.core.state()), cell_(cell) {
  Observer observer(runtime::brains_of(state_).brain_of(cell), nullptr, 0);
  winners_ = decide(observer);
  add_vars("", cell);
  for (uint32_t index = 0; index < state_.module.globals.size; ++index) {
    const abi::Global& global = state_.module.globals[index];
    if (global.is_const == 0) add_inputs(global.name, *global.type, state_.global(index));
  }
  std::set<abi::Ref> visited{cell};
  for (const auto& [option, best] : observer.best()) {
    for (const abi::Ref bound : best.cells) {
      if (visited.size() <= kMostBoundCells && state_.cells.exists(bound) && visited.insert(bound).second)
        add_vars(cell_name(state_.identify(bound)) + ".", bound);
    }
  }
  for (const auto& [option, best] : observer.best()) {
    for (const Input& input : best.considerations) {
      if (std::ranges::count(inputs_, input.name, &Input::name) == 0) inputs_.push_back(input);
    }
  }
  std::erase_if(inputs_, [](const Input& input) { return !std::isfinite(input.value); });
}

void Trial::add_vars(const std::string& prefix, abi::Ref cell) {
  const runtime::Cells& cells = state_.cells;
  const abi::Slot& slot = cells.slot(cell);
  for (uint32_t column = cells.first_column(slot.cell_type); column < cells.end_column(slot.cell_type);
       ++column) {
    const abi::Column& var = cells.schema(column);
    if (var.role == abi::Role::Var && var.tracks < 0)
      add_inputs(prefix + var.name, *var.type, cells.at(column, slot.row));
  }
}

// Points are left out, as the spatial index would not follow them.
void Trial::add_inputs(const std::string& name, const abi::Type& type, void* place) {
  if (type.kind == abi::Kind::Struct) {
    for (const abi::Field& field : type.fields)
      add_inputs(name + "." + field.name, *field.type, runtime::offset_by(place, field.offset));
  } else if (const auto value = number_in(type, place); value && type.kind != abi::Kind::Instant) {
    inputs_.push_back({name, *value, &type, place});
  }
}

std::set<uint32_t> Trial::winners_if(const Input& input, double value) {
  const SupposedValue supposed(input, value);
  Observer observer(runtime::brains_of(state_).brain_of(cell_), &input, value);
  return decide(observer);
}

std::set<uint32_t> Trial::decide(Observer& observer) {
  state_.renew_steps();
  const runtime::HostCall call(state_);
  runtime::HostTurn host_turn(state_, cell_);
  runtime::Turn& turn = host_turn.turn();
  ExternFilter filter(world_, turn.worker, real_calls_, observer.is_real());
  std::set<uint32_t> winners;
  for (uint32_t channel = 0; channel < turn.brain.channels.size; ++channel) {
    turn.select_channel(channel);
    if (const runtime::Candidate* winner = runtime::Decision(turn, &observer).make())
      winners.insert(winner->option);
    turn.fault = 0;
  }
  if (filter.has_refused()) winners.clear();
  return winners;
}

}  // namespace gai::live
