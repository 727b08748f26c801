#include "runtime/trace/brain_capture.h"

#include <bit>
#include <cmath>

#include "runtime/trace/curves.h"

namespace gai::runtime::trace {
namespace {

void describe_running(Words& words, BlobEncoder& encoder, const Channel& channel, const abi::Brain& brain,
                      const ProgressReport& report) {
  if (report.running == nullptr) return;
  Recording& recording = encoder.recording;
  words = {recording.text(report.title), encoder.site(report.running->site), channel.is_committed ? 1U : 0U};
  if (channel.offer)
    words.insert(words.end(),
                 {recording.text(report.job_title), encoder.site(brain.actions[*channel.offer].site), 0});
}

void add_plan(Words& words, BlobEncoder& encoder, std::span<const PlanStepReport> plan) {
  for (const PlanStepReport& step : plan)
    words.insert(words.end(),
                 {encoder.recording.text(step.title), encoder.site(step.action->site), rounded(step.cost)});
}

Word count_finished(std::span<const PlanStepReport> plan) {
  return static_cast<Word>(std::ranges::count(plan, true, &PlanStepReport::is_finished));
}

// For each step: a title, a site, a phase, its depth, its branch, the second at which a `wait` or a
// `duration` ends or 0, a tuple of its locals' names and values, and for `achieve` a plan and the step that
// is due. None of these changes while a step just goes on.
void describe_tree(Words& words, BlobEncoder& encoder, const ProgressReport& report) {
  Recording& recording = encoder.recording;
  for (const RunningStep& step : report.steps) {
    const size_t first = words.size();
    for (const LocalReport& local : step.locals)
      words.insert(words.end(), {recording.text(local.name), recording.text(local.value)});
    const Blob locals = recording.tuple(std::span(words).subspan(first));
    words.resize(first);
    add_plan(words, encoder, step.plan);
    const Blob plan = recording.tuple(std::span(words).subspan(first));
    words.resize(first);
    const bool has_end = step.remaining != 0;
    const auto end = static_cast<float>(static_cast<double>(encoder.state.view.time + step.remaining) / 1e6);
    words.insert(
        words.end(),
        {recording.text(step.title), encoder.site(step.call_site), recording.text(step.phase), step.depth,
         step.branch, has_end ? std::bit_cast<Word>(end) : 0, locals, plan, count_finished(step.plan)});
  }
}

// Whether its calls run in source order, each once, so that the rest of them can be listed.
bool is_plain_list(const abi::Block& block) {
  return std::ranges::all_of(block.nodes, [&](const abi::Node& node) {
    const auto next = static_cast<uint32_t>(&node - block.nodes.begin()) + 1;
    return node.kind == abi::NodeKind::End ||
           (node.kind == abi::NodeKind::Perform && node.next == next && node.on_failure == abi::kNoNode);
  });
}

// Gives how many of the steps are finished.
Word describe_plan(Words& words, BlobEncoder& encoder, const Channel& channel, const abi::Brain& brain,
                   const ProgressReport& report) {
  Recording& recording = encoder.recording;
  add_plan(words, encoder, report.plan);
  const abi::Option* option = report.running;
  if (option == nullptr || option->kind != abi::OptionKind::Choice || !is_plain_list(option->block))
    return count_finished(report.plan);

  for (const abi::Node& node : option->block.nodes) {
    if (node.kind != abi::NodeKind::Perform) continue;
    const abi::Action& action = brain.actions[node.subject];
    words.insert(words.end(), {recording.text(action.name), encoder.site(action.site), rounded(NAN)});
  }
  const Cursor& cursor = channel.root.cursor;
  return cursor.is_at_node() ? cursor.node + (cursor.state == CursorState::Ended ? 1 : 0) : 0;
}

Blob name_pool(BlobEncoder& encoder, const ClaimKey& key) {
  if ((key.pool & ClaimKey::kOffer) != 0) return encoder.recording.text("a slot");
  if (key.pool == 0) return 0;
  return encoder.value({.kind = abi::Kind::Tag, .size = sizeof key.pool}, &key.pool);
}

// A refused offer has the site of the condition that is false, if there is one.
void add_offers(Words& words, BlobEncoder& encoder, const OptionReport& report) {
  Recording& recording = encoder.recording;
  words.insert(words.end(), {static_cast<Word>(report.offers), recording.text(report.accepted_tags),
                             rounded(report.range)});
  for (const OfferReport& offer : report.nearest_offers) {
    const abi::Phrase* condition = offer.false_condition();
    words.insert(
        words.end(),
        {recording.text(offer.offer->name),
         encoder.site(condition != nullptr ? condition->site : offer.offer->site),
         recording.text(offer.object), rounded(offer.distance), rounded(offer.score.value_or(NAN)),
         offer.is_taken ? 1U : 0U, static_cast<Word>(offer.verdict), recording.text(describe(offer.verdict)),
         condition != nullptr ? recording.text(condition->text) : 0, recording.text(offer.tags)});
  }
}

}  // namespace

Blob describe_options(BlobEncoder& encoder, const abi::Brain& brain) {
  Recording& recording = encoder.recording;
  Words words(&recording.memory());
  for (const abi::Option& option : brain.options) {
    Words considerations(&recording.memory());
    for (const abi::Phrase& phrase : option.considerations)
      considerations.insert(considerations.end(), {recording.text(phrase.text), encoder.site(phrase.site)});
    words.insert(words.end(), {recording.text(option.name), recording.text(kind_name(option.kind)),
                               encoder.site(option.site), option.channel, option.combines_mean,
                               recording.tuple(considerations)});
  }
  return recording.tuple(words);
}

Blob describe_channels(Recording& recording, const abi::Brain& brain) {
  Words names(&recording.memory());
  for (const auto& channel : brain.channels) names.push_back(recording.text(channel.name));
  return recording.tuple(names);
}

void capture_activity(Track* tracks, BlobEncoder& encoder, const Channel& channel, const abi::Brain& brain,
                      const ProgressReport& report, Words& words) {
  Recording& recording = encoder.recording;
  const auto put = [&](BrainTrack track) {
    recording.set(tracks[track], recording.tuple(words));
    words.clear();
  };
  words.clear();
  describe_running(words, encoder, channel, brain, report);
  put(kRunningTrack);
  describe_tree(words, encoder, report);
  put(kTreeTrack);
  recording.set(tracks[kStepTrack], describe_plan(words, encoder, channel, brain, report));
  put(kPlanTrack);

  for_each_branch(channel.root, [&](const Branch& branch) {
    for (const Hold& hold : branch.holds) {
      if (!hold.is_shared)
        words.insert(words.end(), {encoder.cell(hold.key.cell), name_pool(encoder, hold.key),
                                   static_cast<Word>(hold.amount)});
    }
  });
  put(kClaimsTrack);
}

// The words of one combination keep their places from one decision to the next, so few of them change.
void capture_option(ListTrack& list, BlobEncoder& encoder, Turn& turn, const OptionReport& report,
                    std::span<Blob> curves, const RunnersUp& earlier, Words& words) {
  Recording& recording = encoder.recording;
  const int64_t group = report.best.front().group;
  words = {static_cast<Word>(report.combinations), static_cast<Word>(report.best.size()),
           group != kNoGroup ? 1U : 0U, static_cast<Word>(group)};
  for (const CombinationReport& one : report.best) {
    words.insert(words.end(),
                 {recording.text(one.title), static_cast<Word>(one.verdict), recording.text(one.reason),
                  one.reason_site ? encoder.site(*one.reason_site) : 0, one.is_running ? 1U : 0U,
                  one.is_scored ? 1U : 0U, earlier.recall(recording, *report.option, one.key)});
    if (!one.is_scored) continue;
    // The fresh score follows from the weight, the outputs and the job's score.
    for (const float number : {one.score, one.weight, one.penalty, one.momentum.held, one.momentum.inertia,
                               one.job_score.value_or(1)})
      words.push_back(rounded(number));
    fit_curves(curves, recording, turn, *report.option, one.readings);
    for (size_t index = 0; index < one.readings.size(); ++index) {
      const abi::Reading& reading = one.readings[index];
      words.insert(words.end(), {curves[index], rounded(reading.input), rounded(reading.normalised),
                                 rounded(reading.output)});
    }
  }
  add_offers(words, encoder, report);
  recording.set(list, words);
}

}  // namespace gai::runtime::trace
