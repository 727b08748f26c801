#include "compiler/codegen/brain/brain_table.h"

#include <algorithm>
#include <set>

#include "compiler/codegen/abi_enums.h"
#include "compiler/codegen/brain/block_table.h"
#include "compiler/codegen/brain/scoring.h"
#include "compiler/codegen/planning/domain_table.h"
#include "compiler/lower/tree.h"

namespace gai::codegen {
namespace {

bool waits_for_signal(const lower::ActivityCode& code) {
  return std::ranges::any_of(
      code.block.nodes, [](const lower::NodeCode& node) { return node.flow.kind == abi::NodeKind::WaitOn; });
}

template <typename Declarations, typename Code>
bool claims_amount(const Declarations& declarations, const std::vector<Code>& code) {
  return std::ranges::any_of(code, [&](const Code& one) {
    return std::ranges::any_of(declarations[one.id].claims,
                               [](const check::Claim& claim) { return claim.amount != nullptr; });
  });
}

class BrainTable {
 public:
  BrainTable(Generator& generator, const lower::CellType& type)
      : generator_(generator),
        llvm_(generator.llvm),
        program_(generator.program),
        type_(type),
        brain_(program_.classes[type.id].brain),
        channels_(lower::channels_of(program_, brain_)) {
    for (const check::OptionId id : brain_.options) groups_.insert(group_of(program_.options[id]));
  }

  Val emit(const lower::BrainCode& code) {
    has_scored_offer_ =
        std::ranges::any_of(code.actions, [](const lower::ActionCode& one) { return one.rate.has_value(); });
    std::vector<Record<abi::Action>> actions;
    for (const lower::ActionCode& one : code.actions) actions.push_back(action(one));
    std::vector<Record<abi::Option>> options;
    for (const lower::OptionCode& one : code.options) options.push_back(option(one));
    const bool plans_claims = std::ranges::any_of(brain_.actions, [&](check::ActionId id) {
      return is_plannable(program_.actions[id]) && !program_.actions[id].claims.empty();
    });
    const bool computes_groups = std::ranges::any_of(
        code.options, [](const lower::OptionCode& one) { return one.computed_group.has_value(); });
    return Record<abi::Brain>(llvm_)
        .set(&abi::Brain::actions, actions)
        .set(&abi::Brain::options, options)
        .set(&abi::Brain::achievements, achievements(code))
        .set(&abi::Brain::groups, groups())
        .set(&abi::Brain::picks, computes_groups ? picks() : std::vector<Record<abi::Group>>())
        .set(&abi::Brain::channels, channels())
        .set(&abi::Brain::waits_for_signals, std::ranges::any_of(code.actions, waits_for_signal) ||
                                                 std::ranges::any_of(code.options, waits_for_signal))
        .set(&abi::Brain::shows_all_actions, generator_.plan.asks_is_doing)
        .set(&abi::Brain::think_every, address(code.think_every))
        .set(&abi::Brain::longest_think_interval, address(code.longest_think_interval))
        .set(&abi::Brain::first_offer, brain_.actions.size())
        .set(&abi::Brain::facts, fact_names())
        .set(&abi::Brain::column, type_.mind_column.value_or(0))
        .set(&abi::Brain::sleep_column, type_.sleep_column)
        .set(&abi::Brain::is_asked_about, generator_.plan.asks_about_brains)
        .set(&abi::Brain::claims_amounts,
             claims_amount(program_.actions, code.actions) || claims_amount(program_.options, code.options))
        .set(&abi::Brain::plans_claims, plans_claims)
        .set(&abi::Brain::script_digest, generator_.program.script_digest)
        .emit("brain");
  }

 private:
  // Groups are sorted by channel, then by number, with the options that have no number last.
  struct GroupKey {
    size_t channel;
    bool lacks_number;
    int32_t number;

    friend auto operator<=>(const GroupKey&, const GroupKey&) = default;
  };

  GroupKey group_of(const check::Option& option) const {
    const auto channel =
        static_cast<size_t>(std::ranges::find(channels_, option.channel) - channels_.begin());
    return {channel, !option.group, option.group.value_or(0)};
  }
  ptrdiff_t index_of_group(const GroupKey& key) const {
    return std::distance(groups_.begin(), groups_.lower_bound(key));
  }

  Val address(lower::Routine routine) { return generator_.address(routine); }

  std::vector<std::string> fact_names() const {
    std::vector<std::string> names;
    for (const check::MemberId id : program_.classes[type_.id].members) {
      if (program_.members[id].kind == check::MemberKind::Fact) names.push_back(program_.members[id].name);
    }
    return names;
  }

  Val phrase_of(const Expr* expr) {
    return expr == nullptr ? llvm_.zero(Scalar::Pointer) : phrase_at(generator_, expr->span).emit("phrase");
  }

  std::vector<Record<abi::Phrase>> phrases(const std::vector<const Expr*>& conditions) {
    std::vector<Record<abi::Phrase>> records;
    for (const Expr* condition : conditions) records.push_back(phrase_at(generator_, condition->span));
    return records;
  }

  std::vector<Record<abi::Phrase>> phrases(const std::vector<check::Consideration>& considerations) {
    std::vector<Record<abi::Phrase>> records;
    for (const check::Consideration& one : considerations)
      records.push_back(phrase_at(generator_, one.input->span, one.label));
    return records;
  }

  Val rating_table(const check::Rating& rating, lower::Routine rate) {
    if (!rate) return llvm_.zero(Scalar::Pointer);
    return Record<abi::Rating>(llvm_)
        .set(&abi::Rating::rate, address(rate))
        .set(&abi::Rating::conditions, phrases(rating.conditions))
        .set(&abi::Rating::considerations, phrases(rating.considerations))
        .set(&abi::Rating::is_scored, rating.is_scored())
        .emit("rating");
  }

  // What actions and options have in common.
  template <typename Struct, typename Declared>
  Record<Struct> describe(const Declared& declared, const lower::ActivityCode& code) {
    return Record<Struct>(llvm_)
        .set(&Struct::name, declared.name)
        .set(&Struct::was, declared.was)
        .set(&Struct::claims_digest, declared.claims_digest)
        .set(&Struct::literal, generator_.literal(declared.name))
        .set(&Struct::site, generator_.site(declared.span))
        .set(&Struct::record, generator_.record_descriptor(field_infos(code.record)))
        .set(&Struct::variants, address(code.variants))
        .set(&Struct::when, address(code.when))
        .set(&Struct::claim_count, declared.claims.size())
        .set(&Struct::claims, address(code.claims))
        .set(&Struct::start, address(code.start))
        .set(&Struct::tick, address(code.tick))
        .set(&Struct::finish, address(code.finish))
        .set(&Struct::cancel, address(code.cancel))
        .set(&Struct::until, address(code.until))
        .set(&Struct::retry, address(code.retry))
        .set(&Struct::block, block_table(generator_, code.block))
        .set(&Struct::needed_cells, cell_table(llvm_, code.needed_cells))
        .set(&Struct::reads, read_table(llvm_, code.reads));
  }

  Val offer_table(const lower::ActionCode& code, const check::Offer& offer) {
    const std::vector<check::ActionId>& offers = program_.classes[code.object->id].brain.offers;
    std::vector<Val> tags;
    tags.reserve(offer.tags.size());
    for (const std::string& tag : offer.tags) tags.push_back(generator_.literal(tag));
    return Record<abi::Offer>(llvm_)
        .set(&abi::Offer::object_type, code.object->index)
        .set(&abi::Offer::number, std::ranges::find(offers, code.id) - offers.begin())
        .set(&abi::Offer::cell_set, generator_.plan.cell_set(code.object->id))
        .set(&abi::Offer::tags, constant_table(llvm_, "tags", tags))
        .set(&abi::Offer::slots, address(code.slots))
        .set(&abi::Offer::rating, rating_table(offer.rating, code.rate))
        .set(&abi::Offer::ignores_worker, code.ignores_worker)
        .emit("offer");
  }

  Record<abi::Action> action(const lower::ActionCode& code) {
    const check::Action& action = program_.actions[code.id];
    Record<abi::Action> record = describe<abi::Action>(action, code);
    record.set(&abi::Action::interruptible, to_abi(action.interruptible))
        .set(&abi::Action::is_planned, is_plannable(action))
        .set(&abi::Action::is_contended, code.is_contended)
        .set(&abi::Action::duration_follows_reached, code.duration_follows_reached)
        .set(&abi::Action::requirement, address(code.requirement))
        .set(&abi::Action::when_phrase, phrase_of(action.when))
        .set(&abi::Action::requirement_phrase, phrase_of(action.requirement))
        .set(&abi::Action::reached, address(code.reached))
        .set(&abi::Action::duration, address(code.duration))
        .set(&abi::Action::effects, address(code.effects));
    if (action.is_extern)
      record.set(&abi::Action::parameters, generator_.locals_descriptor(action.parameters));
    if (action.is_extern && !action.bindings.empty()) {
      const auto first_binding = code.record.begin() + std::ssize(action.parameters);
      record.set(&abi::Action::bindings,
                 generator_.record_descriptor(field_infos({first_binding, code.record.end()})));
    }
    if (action.offer) record.set(&abi::Action::offer, offer_table(code, *action.offer));
    return record;
  }

  Record<abi::Option> option(const lower::OptionCode& code) {
    const check::Option& option = program_.options[code.id];
    const bool is_rated = option.kind == check::OptionKind::Work && (code.rate || has_scored_offer_);
    Record<abi::Option> record = describe<abi::Option>(option, code);
    record.set(&abi::Option::kind, to_abi(option.kind))
        .set(&abi::Option::group, index_of_group(group_of(option)))
        .set(&abi::Option::channel, group_of(option).channel)
        .set(&abi::Option::preempts, option.preempts)
        .set(&abi::Option::has_hold, option.hold != nullptr)
        .set(&abi::Option::always_wins, code.always_wins)
        .set(&abi::Option::wins_once_committed, code.wins_once_committed)
        .set(&abi::Option::score_best, address(code.score_best))
        .set(&abi::Option::score_ahead, code.score_ahead
                                            ? llvm_.address(scoring_ahead_loop(generator_, *code.score_ahead))
                                            : llvm_.zero(Scalar::Pointer))
        .set(&abi::Option::score, address(code.score))
        .set(&abi::Option::survey, address(code.survey))
        .set(&abi::Option::is_instant, code.is_instant)
        .set(&abi::Option::is_guarded, code.is_guarded)
        .set(&abi::Option::passes_bindings, code.passes_bindings)
        .set(&abi::Option::conditions, phrases(code.conditions))
        .set(&abi::Option::considerations, phrases(option.considerations))
        .set(&abi::Option::combines_mean, option.mean_of != 0)
        .set(&abi::Option::computed_group, address(code.computed_group))
        .set(&abi::Option::group_varies, code.group_varies)
        .set(&abi::Option::is_rated, is_rated)
        .set(&abi::Option::rating, rating_table(option.rating, code.rate))
        .set(&abi::Option::penalty, address(code.penalty))
        .set(&abi::Option::penalty_time, address(code.penalty_time))
        .set(&abi::Option::rest, address(code.rest))
        .set(&abi::Option::terms, address(code.terms))
        .set(&abi::Option::wants, address(code.wants));
    if (code.goal != nullptr) record.set(&abi::Option::domain, domain_table(generator_, type_, *code.goal));
    return record;
  }

  std::vector<Record<abi::Group>> groups() {
    std::vector<Record<abi::Group>> records;
    for (const GroupKey& key : groups_) {
      const std::optional<int32_t> group = key.lacks_number ? std::nullopt : std::optional(key.number);
      std::vector<Val> members;
      for (size_t i = 0; i < brain_.options.size(); ++i) {
        if (group_of(program_.options[brain_.options[i]]) == key)
          members.push_back(llvm_.i32(static_cast<int64_t>(i)));
      }
      records.push_back(
          picking_group(group).set(&abi::Group::options, constant_table(llvm_, "group", members)));
    }
    return records;
  }

  std::vector<Record<abi::Option>> achievements(const lower::BrainCode& code) {
    std::vector<Record<abi::Option>> records;
    for (const lower::AchievementCode& one : code.achievements) {
      records.emplace_back(llvm_)
          .set(&abi::Option::name, std::string("achieve"))
          .set(&abi::Option::site, generator_.site(one.goal->span))
          .set(&abi::Option::kind, abi::OptionKind::Goal)
          .set(&abi::Option::record, generator_.record_descriptor(field_infos(one.record)))
          .set(&abi::Option::domain, domain_table(generator_, type_, *one.goal))
          .set(&abi::Option::is_achievement, true);
    }
    return records;
  }

  Record<abi::Group> picking_group(std::optional<int32_t> number) {
    const check::Pick pick = lower::pick_for(brain_, number);
    return Record<abi::Group>(llvm_)
        .set(&abi::Group::has_number, number.has_value())
        .set(&abi::Group::number, number.value_or(0))
        .set(&abi::Group::pick, to_abi(pick.method))
        .set(&abi::Group::amount, llvm_.f32(pick.amount));
  }

  std::vector<Record<abi::Group>> picks() {
    std::vector<Record<abi::Group>> records;
    for (const check::Pick& pick : brain_.picks) {
      if (pick.group) records.push_back(picking_group(pick.group));
    }
    records.push_back(picking_group(std::nullopt));
    return records;
  }

  std::vector<Record<abi::Channel>> channels() {
    std::vector<Record<abi::Channel>> records;
    for (size_t channel = 0; channel < channels_.size(); ++channel) {
      records.emplace_back(llvm_)
          .set(&abi::Channel::name, channels_[channel])
          .set(&abi::Channel::literal, generator_.literal(channels_[channel]))
          .set(&abi::Channel::first_group, index_of_group({channel, false, INT32_MIN}))
          .set(&abi::Channel::end_group, index_of_group({channel + 1, false, INT32_MIN}));
    }
    return records;
  }

  Generator& generator_;
  LlvmBuilder& llvm_;
  const check::Program& program_;
  const lower::CellType& type_;
  const check::Brain& brain_;
  std::vector<std::string> channels_;
  std::set<GroupKey> groups_;
  bool has_scored_offer_ = false;
};

}  // namespace

Val brain_table(Generator& generator, const lower::CellType& type, const lower::BrainCode& code) {
  return BrainTable(generator, type).emit(code);
}

}  // namespace gai::codegen
