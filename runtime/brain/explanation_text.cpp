// An explanation for people. Each line about a part of the script ends with its file and line.
#include <cmath>

#include "runtime/brain/explanation.h"
#include "runtime/values/number_text.h"

namespace gai::runtime {
namespace {

class TextWriter {
 public:
  TextWriter(std::pmr::string& out, const Explanation& explanation) : out_(out), explanation_(explanation) {}

  void write() {
    const Explanation& e = explanation_;
    words(e.cell);
    if (!e.has_brain) return words(" has no goals, choices or work").end_line();
    words(" before iteration ").count(e.iteration).words(": ");
    if (e.running == nullptr) {
      words("idle");
    } else {
      words("pursues ").words(e.running_title);
      if (!e.task_title.empty()) words(", for ").words(e.task_title);
      words(", ").words(e.running_phase);
    }
    if (e.is_paused) words("; paused");
    if (e.next_decision != 0) words("; decides in ").seconds(e.next_decision);
    end_line();

    for (const OptionReport& option : e.options) write_option(option);
    if (e.fault != 0)
      words("  fault: ").words(describe(abi::problem_of(e.fault))).end_line(abi::site_of(e.fault));
    write_plan();
    for (const TaskReport& task : e.tasks) {
      words(&task == e.tasks.data() ? "  doing " : "    and in it ")
          .words(task.title)
          .words(": ")
          .words(task.phase);
      if (task.elapsed != 0) words(", running for ").seconds(task.elapsed);
      if (task.remaining != 0) words(", ").seconds(task.remaining).words(" left");
      end_line(task.action->site);
    }
    for (const std::string_view claim : e.claims) words("  holds ").words(claim).end_line();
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

  void write_option(const OptionReport& report) {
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
          .words(report.nearest_offers.empty() || !report.nearest_offers.front().score
                     ? " offers further away"
                     : " more offers")
          .end_line();
    }
  }

  void write_factors(const abi::Option& option, const CombinationReport& combination) {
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
    const abi::Phrase* blamed = offer.verdict == OfferVerdict::WhenFalse ? offer.offer->when_phrase : nullptr;
    if (offer.verdict == OfferVerdict::RequiresFalse) blamed = offer.offer->requirement_phrase;
    if (offer.verdict == OfferVerdict::WorkWhenFalse)
      blamed = &offer.ratings[0].declared->conditions[offer.ratings[0].result.failed - 1];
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

  void write_plan() {
    const std::span<const StepReport> plan = explanation_.plan;
    if (plan.empty()) return;
    float total = 0;
    for (const StepReport& step : plan) total += step.cost;
    words("  plan, at cost ")
        .number(total)
        .words(explanation_.may_be_cheaper ? " (a cheaper one may exist):" : ":")
        .end_line();
    const auto current = std::ranges::find(plan, false, &StepReport::is_finished) - plan.begin();
    for (int64_t index = 0; index < std::ssize(plan); ++index) {
      const StepReport& step = plan[index];
      words("    ").count(index + 1).words(". ").words(step.title).words(": cost ").number(step.cost);
      if (step.is_finished) words(", finished");
      if (index == current)
        words(", ").words(explanation_.tasks.empty() ? "due" : explanation_.tasks.front().phase);
      end_line(step.action->site);
    }
  }

  std::pmr::string& out_;
  const Explanation& explanation_;
};

}  // namespace

void append_explanation_text(std::pmr::string& out, const Explanation& explanation) {
  TextWriter(out, explanation).write();
}

}  // namespace gai::runtime
