// An explanation for programs. Times are seconds, and a number that is not finite is null.
#include <array>
#include <cmath>
#include <iterator>

#include "runtime/brain/explanation.h"
#include "runtime/values/number_text.h"
#include "runtime/values/text.h"

namespace gai::runtime {
namespace {

constexpr std::array kVerdictNames{
    "chosen",     "outscored",   "not_drawn",      "cannot_interrupt", "no_plan",  "limit_reached",
    "no_offer",   "already_met", "action_barred",  "claim_taken",      "retrying", "resting",
    "zero_score", "when_false",  "no_combination", "shut_out",         "faulted",  "thinking"};
static_assert(kVerdictNames.size() == static_cast<size_t>(Verdict::Thinking) + 1);

constexpr std::array kOfferVerdictNames{
    "open",         "not_accepted",  "out_of_range",    "when_false", "requires_false",
    "no_free_slot", "claim_taken",   "retrying",        "no_variant", "cell_gone",
    "faulted",      "failed_before", "work_when_false", "zero_score"};
static_assert(kOfferVerdictNames.size() == static_cast<size_t>(OfferVerdict::ZeroScore) + 1);

class JsonWriter {
 public:
  JsonWriter(std::pmr::string& out, const Explanation& explanation) : out_(out), explanation_(explanation) {}

  void write() {
    const Explanation& e = explanation_;
    object([&] {
      text("cell", e.cell);
      count("iteration", e.iteration);
      flag("has_brain", e.has_brain);
      flag("paused", e.is_paused);
      seconds("next_decision", e.next_decision);
      write_progress(e.channels.empty() ? ProgressReport{} : e.channels.front());
      if (e.channels.size() > 1) {
        objects("channels", e.channels, [&](const ProgressReport& channel) {
          text("name", channel.channel);
          write_progress(channel);
        });
      }
      objects("options", e.options, [&](const OptionReport& option) { write_option(option); });
      nullable("fault", e.fault != 0, [&] {
        text("message", describe(abi::problem_of(e.fault)));
        source("source", abi::site_of(e.fault));
      });
    });
  }

 private:
  void write_progress(const ProgressReport& channel) {
    nullable("pursuing", channel.running != nullptr, [&] {
      heading(*channel.running, channel.title);
      text("phase", channel.phase);
      if (!channel.job_title.empty()) text("offer", channel.job_title);
    });
    std::pmr::vector<RunningStep> actions(out_.get_allocator());
    std::ranges::copy_if(channel.steps, std::back_inserter(actions),
                         [](const RunningStep& step) { return step.action != nullptr; });
    objects<RunningStep>("actions", actions, [&](const RunningStep& step) {
      heading(*step.action, step.title);
      write_timing(step);
    });
    objects("steps", channel.steps, [&](const RunningStep& step) { write_step(step); });
    if (channel.may_be_cheaper) flag("cheaper_plan_may_exist", true);
    write_plan(channel.plan);
    texts("claims", channel.claims);
  }

  void write_plan(std::span<const PlanStepReport> plan) {
    objects("plan", plan, [&](const PlanStepReport& step) {
      heading(*step.action, step.title);
      number("cost", step.cost);
      flag("finished", step.is_finished);
    });
  }

  void write_timing(const RunningStep& step) {
    text("phase", step.phase);
    seconds("elapsed", step.elapsed);
    seconds("remaining", step.remaining);
  }

  void write_step(const RunningStep& step) {
    text("kind", step.kind);
    text("title", step.title);
    source("source", step.call_site);
    count("depth", step.depth);
    if (step.branch != 0) count("branch", step.branch);
    write_timing(step);
    if (!step.plan.empty()) write_plan(step.plan);
    objects("locals", step.locals, [&](const LocalReport& local) {
      text("name", local.name);
      text("value", local.value);
    });
  }

  void write_option(const OptionReport& report) {
    const abi::Option& option = *report.option;
    text("name", option.name);
    text("kind", kind_name(option.kind));
    source("source", option.site);
    if (explanation_.channels.size() > 1) text("channel", explanation_.channels[option.channel].channel);
    if (report.best.front().group != kNoGroup) count("group", report.best.front().group);
    number("score", report.best.front().score);
    text("verdict", kVerdictNames[static_cast<size_t>(report.best.front().verdict)]);
    number("last_score", report.last_score);
    count("combination_count", static_cast<int64_t>(report.combinations));
    objects("combinations", report.best,
            [&](const CombinationReport& one) { write_combination(option, one); });
    if (option.kind != abi::OptionKind::Work) return;
    count("offer_count", static_cast<int64_t>(report.offers));
    objects("offers", report.nearest_offers, [&](const OfferReport& offer) {
      text("name", offer.offer->name);
      source("source", offer.offer->site);
      text("object", offer.object);
      number("distance", offer.distance);
      text("verdict", kOfferVerdictNames[static_cast<size_t>(offer.verdict)]);
      text("reason", describe(offer.verdict));
      count("slots", offer.slots);
      texts("holders", offer.holders);
      if (!offer.score) return;
      number("score", *offer.score);
      objects("ratings", offer.ratings, [&](const JobRating& rating) {
        number("weight", rating.result.weight);
        write_readings(rating.declared->considerations, rating.readings);
      });
    });
  }

  void write_combination(const abi::Option& option, const CombinationReport& combination) {
    text("title", combination.title);
    text("verdict", kVerdictNames[static_cast<size_t>(combination.verdict)]);
    text("reason", combination.reason);
    if (combination.reason_site) source("reason_source", *combination.reason_site);
    flag("running", combination.is_running);
    if (!combination.is_scored) return;
    number("score", combination.score);
    number("fresh", combination.fresh);
    number("weight", combination.weight);
    number("held", combination.momentum.held);
    number("inertia", combination.momentum.inertia);
    number("penalty", combination.penalty);
    if (option.group_varies != 0) count("group", combination.group);
    if (combination.job_score) number("job_score", *combination.job_score);
    write_readings(option.considerations, combination.readings);
  }

  void write_readings(abi::Array<abi::Phrase> considerations, std::span<const abi::Reading> readings) {
    objects("considerations", readings, [&](const abi::Reading& reading) {
      const abi::Phrase& phrase = considerations[&reading - readings.data()];
      text("label", phrase.text);
      source("source", phrase.site);
      number("input", reading.input);
      number("normalised", reading.normalised);
      number("output", reading.output);
    });
  }

  template <typename Declared>
  void heading(const Declared& declared, std::string_view title) {
    text("name", declared.name);
    text("title", title);
    source("source", declared.site);
  }

  void source(const char* name, uint32_t site) {
    const abi::Site& place = explanation_.module.sites[site];
    key(name);
    object([&] {
      text("file", place.file);
      count("line", place.line);
      count("column", place.column);
    });
  }

  void separate() {
    if (out_.back() != '{' && out_.back() != '[') out_ += ',';
  }
  std::pmr::string& key(const char* name) {
    separate();
    return out_.append("\"").append(name).append("\":");
  }
  void text(const char* name, std::string_view value) { append_json_string(key(name), value); }
  void count(const char* name, int64_t value) { append_integer(key(name), value); }
  void seconds(const char* name, int64_t microseconds) { append_seconds(key(name), microseconds); }
  void flag(const char* name, bool value) { key(name) += value ? "true" : "false"; }
  void number(const char* name, float value) {
    if (std::isfinite(value)) return append_float(key(name), value);
    key(name) += "null";
  }

  template <typename Fields>
  void object(const Fields& fields) {
    out_ += '{';
    fields();
    out_ += '}';
  }
  template <typename Fields>
  void nullable(const char* name, bool is_there, const Fields& fields) {
    key(name);
    if (is_there) return object(fields);
    out_ += "null";
  }
  template <typename Item, typename Write>
  void list(const char* name, std::span<const Item> items, const Write& write_item) {
    key(name) += '[';
    for (const Item& item : items) {
      separate();
      write_item(item);
    }
    out_ += ']';
  }
  template <typename Item, typename Fields>
  void objects(const char* name, std::span<const Item> items, const Fields& fields) {
    list(name, items, [&](const Item& item) { object([&] { fields(item); }); });
  }
  void texts(const char* name, std::span<const std::string_view> items) {
    list(name, items, [&](std::string_view item) { append_json_string(out_, item); });
  }

  std::pmr::string& out_;
  const Explanation& explanation_;
};

}  // namespace

// Cold, so that the writer is compiled for size.
[[gnu::cold]] void append_explanation_json(std::pmr::string& out, const Explanation& explanation) {
  JsonWriter(out, explanation).write();
}

}  // namespace gai::runtime
