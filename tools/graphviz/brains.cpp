// The picture of a brain: its options and actions, and the state through which plans join them.
#include <algorithm>

#include "compiler/lower/tree.h"
#include "tools/graphviz/draw.h"
#include "tools/graphviz/state.h"

namespace gai::tools::graphviz {
namespace {

struct DrawnStep {
  const check::Expr* code;
  const char* circumstance;  // the innermost that decides whether it runs
};

// The steps and `commit`s of a `do` in source order, without those inside forks.
void list_steps(const check::Expr& code, const char* circumstance, std::vector<DrawnStep>& steps) {
  using check::Op;
  if (code.op == Op::OnExit) return;
  if (code.is(check::Family::Step) && code.op != Op::TryElse) return steps.push_back({&code, circumstance});
  for (size_t at = 0; at < code.operands.size(); ++at) {
    if (code.op == Op::While || code.op == Op::For) circumstance = ", in a loop";
    if (code.op == Op::If || code.op == Op::IfLet) circumstance = ", on a condition";
    if (code.op == Op::TryElse && at == 1) circumstance = ", after a failure";
    list_steps(code[at], circumstance, steps);
  }
}

class BrainPicture {
 public:
  BrainPicture(const check::Program& program, const source::Sources& sources, check::ClassId id, Dot& dot)
      : program_(program), sources_(sources), id_(id), type_(program.classes[id]), dot_(dot) {}

  void draw() {
    for (const check::OptionId id : type_.brain.options) draw_option(program_.options[id]);
    for (const check::ActionId id : type_.brain.actions) draw_action(id);
    for (const check::ActionId id : type_.brain.offers) draw_action(id);
    for (const StateId id : std::set(shown_)) draw_derivation(id);
  }

 private:
  using Label = std::vector<std::string>;

  std::string group() const { return "the brain of " + type_.name; }
  std::string text_of(const check::Expr* code) const { return std::string(sources_.text(code->span)); }

  void add_clause(Label& label, const std::string& keyword, const check::Expr* code) const {
    if (code != nullptr) label.push_back(keyword + " " + text_of(code));
  }
  void add_considerations(Label& label, const std::vector<check::Consideration>& considerations) const {
    for (const check::Consideration& one : considerations)
      label.push_back("consider " + (one.label.empty() ? text_of(one.input) : one.label));
  }
  void add_rating(Label& label, const check::Rating& rating) const {
    for (const check::Expr* condition : rating.conditions) add_clause(label, "when", condition);
    add_clause(label, "weight", rating.weight);
    add_considerations(label, rating.considerations);
  }
  static void add_layers(Label& label, const std::vector<std::string>& layers) {
    for (const std::string& layer : layers) label.push_back("layer " + layer);
  }

  void draw_option(const check::Option& option) {
    const bool is_goal = option.kind == check::OptionKind::Goal;
    const bool is_work = option.kind == check::OptionKind::Work;
    const std::string title = (is_goal ? "goal " : is_work ? "work " : "choice ") + option.name;
    const std::string key = type_.name + ": " + title;
    Label label{title};
    if (option.group) label.push_back("group " + std::to_string(*option.group));
    add_clause(label, "group", option.computed_group);
    if (option.channel != check::kMainChannel) label.push_back("channel " + option.channel);
    if (option.preempts) label.emplace_back("preempts");
    add_clause(label, is_goal ? "priority" : "weight", option.weight);
    add_clause(label, "when", option.when);
    add_clause(label, "wants", option.wants);
    add_clause(label, "accepts", option.accepts);
    add_considerations(label, option.considerations);
    add_rating(label, option.rating);
    if (option.mean_of != 0) label.emplace_back("combine mean");
    add_layers(label, option.layers);
    dot_.node(key, group(), is_goal ? Shape::Goal : Shape::Choice, label);
    draw_reads(option.wants, key);
    draw_steps(option.body, key);
    if (takes_offers(option)) draw_offers_for(key);
  }

  std::string draw_action(check::ActionId id) {
    const check::Action& action = program_.actions[id];
    const bool is_own = action.owner == id_ || lower::includes(program_, id_, action.owner);
    const std::string name =
        is_own && !action.is_replaced ? action.name : program_.classes[action.owner].name + "." + action.name;
    std::string key = type_.name + ": action " + name;
    // A behaviour and its extensions may each have a version.
    if (action.is_replaced)
      key += " at " + std::to_string(static_cast<uint32_t>(action.span.file)) + ":" +
             std::to_string(action.span.begin);
    if (dot_.has(key)) return key;

    Label label{(action.offer ? "offer " : action.is_extern ? "extern " : "") + name};
    if (action.offer) {
      for (const std::string& tag : action.offer->tags) label.push_back("tag #" + tag);
      add_rating(label, action.offer->rating);
    }
    add_clause(label, "when", action.when);
    add_clause(label, "requires", action.requirement);
    add_clause(label, "cost", action.cost);
    add_layers(label, action.layers);
    dot_.node(key, group(), action.offer ? Shape::Offer : Shape::Action, label);
    draw_reads(action.requirement, key);
    for (const check::Expr* write : action.effects) draw_write(*write, key, Stroke::Plain);
    for (const check::Expr* write : action.predicts) draw_write(*write, key, Stroke::Dashed);
    draw_steps(action.body, key);
    return key;
  }

  // `verb` labels the arrows, with each step's number if there are several.
  void draw_steps(const check::Expr* code, const std::string& from, const std::string& verb = "do") {
    std::vector<DrawnStep> steps;
    if (code != nullptr) list_steps(*code, "", steps);
    for (size_t at = 0; at < steps.size(); ++at) {
      const std::string number = steps.size() > 1 ? " " + std::to_string(at + 1) : "";
      dot_.edge(from, draw_step(*steps[at].code), Stroke::Bold, verb + number + steps[at].circumstance);
    }
  }

  std::string draw_step(const check::Expr& step) {
    if (step.op == check::Op::Perform) return draw_action(step.as<check::ActionId>());
    std::string key = type_.name + ": step " + std::to_string(++step_count_);
    const bool is_fork = step.op == check::Op::Together || step.op == check::Op::Race;
    dot_.node(key, group(), Shape::Step, {is_fork ? std::string(step.operation().name) : text_of(&step)});
    if (step.op == check::Op::Achieve) draw_reads(step.operands[0], key);
    for (size_t at = 0; is_fork && at < step.operands.size(); ++at) {
      const std::string branch = "branch " + std::to_string(at + 1);
      draw_steps(step[at].operands[0], key, branch + ": do");
      if (step[at].operands.size() > 1) draw_steps(step[at].operands[1], key, "if " + branch + " wins: do");
    }
    return key;
  }

  // Which of them it accepts is known only as it runs.
  void draw_offers_for(const std::string& work) {
    std::set<std::string> drawn;
    for (const check::Class& object : program_.classes) {
      for (const check::ActionId id : object.brain.offers) {
        const auto worker = lower::class_of(program_.locals[program_.actions[id].parameters.front()].type);
        if (worker && !lower::includes(program_, id_, *worker)) continue;
        const std::string offer = draw_action(lower::as_run_by(program_, id, id_));
        if (drawn.insert(offer).second) dot_.edge(work, offer, Stroke::Faint);
      }
    }
  }

  std::string draw_state(StateId id) {
    const State state = state_of(program_, id);
    const auto* member = std::get_if<check::MemberId>(&id);
    const bool is_own = member != nullptr && std::ranges::find(type_.members, *member) != type_.members.end();
    std::string key = type_.name + ": " + state.full_name();
    dot_.node(key, group(), state.shape, {is_own ? state.name : state.full_name()});
    shown_.insert(id);
    return key;
  }

  void draw_reads(const check::Expr* condition, const std::string& reader) {
    for (const StateId id : state_read_by(program_, condition)) dot_.edge(draw_state(id), reader);
  }

  void draw_write(const check::Expr& write, const std::string& action, Stroke stroke) {
    const check::Expr& root = lower::root_of(write[0]);
    const StateId id = root.op == check::Op::Member ? StateId(root.as<check::MemberId>())
                                                    : StateId(root.as<check::GlobalId>());
    dot_.edge(action, draw_state(id), stroke, text_of(&write));
  }

  // A plan changes a lazy val through what it is derived from.
  void draw_derivation(StateId id) {
    std::set<StateId> seen;
    for (std::vector<StateId> due{id}; !due.empty();) {
      const check::Expr* derivation = state_of(program_, due.back()).derivation;
      due.pop_back();
      for (const StateId input : state_read_by(program_, derivation)) {
        if (shown_.contains(input)) {
          dot_.edge(draw_state(input), draw_state(id), Stroke::Faint);
        } else if (seen.insert(input).second) {
          due.push_back(input);
        }
      }
    }
  }

  const check::Program& program_;
  const source::Sources& sources_;
  check::ClassId id_;
  const check::Class& type_;
  Dot& dot_;
  std::set<StateId> shown_;
  int step_count_ = 0;
};

}  // namespace

void draw_brains(const check::Program& program, const source::Sources& sources,
                 std::optional<check::ClassId> only, Dot& dot) {
  // A behaviour is shown in the types that include it, and an offer with those who can take it.
  const std::vector<check::ClassId> all = program.classes.ids();
  for (const check::ClassId id : all) {
    const check::Brain& brain = program.classes[id].brain;
    const bool is_included = std::ranges::any_of(
        all, [&](check::ClassId other) { return other != id && lower::includes(program, other, id); });
    if (only ? id == *only : !is_included && !(brain.options.empty() && brain.actions.empty())) {
      BrainPicture(program, sources, id, dot).draw();
    }
  }
}

}  // namespace gai::tools::graphviz
