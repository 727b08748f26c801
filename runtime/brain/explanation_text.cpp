// An explanation for people. Each line about a part of the script ends with its file and line.
#include <cmath>
#include <utility>

#include "runtime/brain/explanation.h"
#include "runtime/values/number_text.h"

namespace gai::runtime {
namespace {

class TextWriter {
 public:
  TextWriter(std::pmr::string& out, const Explanation& explanation) : out_(out), explanation_(explanation) {}

  [[gnu::cold]] void write() {
    const Explanation& e = explanation_;
    words(e.cell);
    if (!e.has_brain) return words(" has no goals, choices or work").end_line();
    words(" before iteration ").count(e.iteration).words(": ");
    write_heading(e.channels.front());
    if (e.is_paused) words("; paused");
    if (e.next_decision != 0) words("; decides in ").seconds(e.next_decision);
    end_line();
    for (size_t index = 0; index < e.channels.size(); ++index) {
      const ProgressReport& channel = e.channels[index];
      if (index != 0) words("channel ").words(channel.channel).words(": ").write_heading(channel).end_line();
      for (const OptionReport& option : e.options) {
        if (option.option->channel == index) write_option(option);
      }
      if (e.fault != 0 && index == 0)
        words("  fault: ").words(describe(abi::problem_of(e.fault))).end_line(abi::site_of(e.fault));
      write_plan(channel);
      write_steps(channel.steps);
      for (const std::string_view claim : channel.claims) words("  holds ").words(claim).end_line();
    }
  }

 private:
  TextWriter& words(std::string_view text) {
    out_ += text;
    return *this;
  }
  TextWriter& count(int64_t value) {
    append_integer(out_, value);
    return *this;
  }
  // Four decimals are enough to compare, unless they would show nothing.
  TextWriter& number(float value) {
    constexpr double kScale = 1e4;
    const double scaled = (value * kScale) + (value < 0 ? -0.5 : 0.5);
    const bool rounds = std::fabs(scaled) >= 10 && std::fabs(scaled) < 1e9;
    append_float(out_, rounds ? static_cast<float>(static_cast<int32_t>(scaled) / kScale) : value);
    return *this;
  }
  TextWriter& seconds(int64_t microseconds) {
    append_seconds(out_, microseconds);
    return words(" s");
  }
  void end_line() { out_ += '\n'; }
  void end_line(uint32_t site) {
    const abi::Site& place = explanation_.module.sites[site];
    words("  (").words(place.file).words(":").count(place.line).words(")").end_line();
  }

  TextWriter& write_heading(const ProgressReport& channel) {
    if (channel.running == nullptr) return words("idle");
    words("pursues ").words(channel.title);
    if (!channel.job_title.empty()) words(", for ").words(channel.job_title);
    return words(", ").words(channel.phase);
  }

  // A chain of steps is not indented any further, but the branches of a fork are.
  [[gnu::cold]] void write_steps(std::span<const RunningStep> steps) {
    std::pmr::vector<size_t> indents(out_.get_allocator());  // of the steps within the latest at each depth
    for (const RunningStep& step : steps) {
      indents.resize(step.depth);
      const size_t indent = step.depth == 0 ? 2 : indents.back();
      indents.push_back(indent + (step.depth == 0 || step.branch != 0 || step.action == nullptr ? 2 : 0));
      out_.append(indent, ' ');
      if (step.branch != 0) {
        words("branch ").count(step.branch).words(": ");
      } else {
        words(step.depth == 0 ? "doing " : "and in it ");
      }
      const bool is_ended_branch = step.branch != 0 && step.title == "branch";
      if (!is_ended_branch) words(step.title).words(": ");
      words(step.phase);
      if (step.elapsed != 0) words(", running for ").seconds(step.elapsed);
      if (step.remaining != 0) words(", ").seconds(step.remaining).words(" left");
      const char* separator = " of ";
      for (const PlanStepReport& planned : step.plan) {
        if (!planned.is_finished) words(std::exchange(separator, ", ")).words(planned.title);
      }
      for (const LocalReport& local : step.locals)
        words(&local == step.locals.data() ? "; with " : ", ")
            .words(local.name)
            .words(" = ")
            .words(local.value);
      end_line(step.call_site);
    }
  }

  [[gnu::cold]] void write_option(const OptionReport& report) {
    const abi::Option& option = *report.option;
    for (const CombinationReport& combination : report.best) {
      const bool is_first = &combination == report.best.data();
      words(combination.verdict == Verdict::Chosen ? "> " : "  ");
      words(is_first ? kind_name(option.kind) : "  or").words(" ").words(combination.title);
      if (combination.group != kNoGroup && (is_first || option.group_varies != 0))
        words(", group ").count(combination.group);
      words(": ");
      if (combination.is_scored) words("score ").number(combination.score).words(", ");
      words(combination.reason).end_line(combination.reason_site ? *combination.reason_site : option.site);
      if (combination.is_scored) write_factors(option, combination);
    }
    if (report.combinations > report.best.size()) {
      words("    and ")
          .count(static_cast<int64_t>(report.combinations - report.best.size()))
          .words(" more combinations")
          .end_line();
    }
    for (const OfferReport& offer : report.nearest_offers) write_offer(offer);
    if (report.offers > report.nearest_offers.size()) {
      words("      and ")
          .count(static_cast<int64_t>(report.offers - report.nearest_offers.size()))
          .words(" more offers")
          .end_line();
    }
  }

  [[gnu::cold]] void write_factors(const abi::Option& option, const CombinationReport& combination) {
    const Momentum& momentum = combination.momentum;
    const bool is_held = momentum.held > std::max(combination.fresh, 0.0F);
    if (combination.readings.empty() && !combination.job_score && !is_held && momentum.inertia == 0 &&
        combination.penalty == 0)
      return;
    words(option.kind == abi::OptionKind::Goal ? "      priority " : "      weight ")
        .number(combination.weight);
    if (combination.job_score) words(", its job ").number(*combination.job_score);
    if (option.combines_mean != 0) words(", with the mean of its considerations");
    if (is_held) words(", fresh ").number(combination.fresh).words(" but held at ").number(momentum.held);
    if (momentum.inertia != 0) words(", inertia ").number(momentum.inertia);
    if (combination.penalty != 0) words(", penalty ").number(combination.penalty);
    end_line();
    write_readings("      ", option.considerations, combination.readings);
  }

  void write_readings(const char* indent, abi::Array<abi::Phrase> considerations,
                      std::span<const abi::Reading> readings) {
    for (size_t index = 0; index < readings.size(); ++index) {
      const abi::Reading& reading = readings[index];
      words(indent).words(considerations[index].text).words(": input ").number(reading.input);
      words(", normalised ").number(reading.normalised).words(", output ").number(reading.output);
      end_line(considerations[index].site);
    }
  }

  void write_offer(const OfferReport& offer) {
    words("      offer ").words(offer.offer->name).words(" of ").words(offer.object);
    words(", ").number(offer.distance).words(" away: ").words(describe(offer.verdict));
    const abi::Phrase* blamed = offer.false_condition();
    if (offer.score) words(", score ").number(*offer.score);
    for (const JobRating& rating : offer.ratings) {
      if (rating.result.weight != 1) words(", weight ").number(rating.result.weight);
    }
    if (blamed != nullptr) words(": `").words(blamed->text).words("`");
    if (!offer.holders.empty())
      words("; ").count(std::ssize(offer.holders)).words(" of ").count(offer.slots).words(" slots held by ");
    for (const std::string_view& holder : offer.holders)
      words(&holder == offer.holders.data() ? "" : ", ").words(holder);
    end_line(blamed != nullptr ? blamed->site : offer.offer->site);
    for (const JobRating& rating : offer.ratings)
      write_readings("        ", rating.declared->considerations, rating.readings);
  }

  void write_plan(const ProgressReport& channel) {
    const std::span<const PlanStepReport> plan = channel.plan;
    if (plan.empty()) return;
    float total = 0;
    for (const PlanStepReport& step : plan) total += step.cost;
    words("  plan, at cost ")
        .number(total)
        .words(channel.may_be_cheaper ? " (a cheaper one may exist):" : ":")
        .end_line();
    const auto current = std::ranges::find(plan, false, &PlanStepReport::is_finished) - plan.begin();
    for (int64_t index = 0; index < std::ssize(plan); ++index) {
      const PlanStepReport& step = plan[index];
      words("    ").count(index + 1).words(". ").words(step.title).words(": cost ").number(step.cost);
      if (step.is_finished) words(", finished");
      if (index == current) words(", ").words(channel.steps.empty() ? "due" : channel.steps.front().phase);
      end_line(step.action->site);
    }
  }

  std::pmr::string& out_;
  const Explanation& explanation_;
};

}  // namespace

// Cold, so that the writer is compiled for size.
[[gnu::cold]] void append_explanation_text(std::pmr::string& out, const Explanation& explanation) {
  TextWriter(out, explanation).write();
}

}  // namespace gai::runtime
