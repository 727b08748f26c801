#include "runtime/trace/brain_capture.h"

#include <bit>
#include <cmath>

#include "runtime/trace/curves.h"

namespace gai::runtime::trace {
namespace {

// Scores are only displayed, so they are rounded to five digits, which saves a byte for each change.
Word rounded(float number) {
  constexpr int kDroppedBits = 7;
  const Word half = std::isfinite(number) ? 1U << (kDroppedBits - 1) : 0;
  return (std::bit_cast<Word>(number) + half) >> kDroppedBits;
}

void describe_running(Words& words, BlobEncoder& encoder, const Channel& channel, const abi::Brain& brain) {
  if (!channel.option) return;
  const abi::Option& option = brain.options[*channel.option];
  words = {encoder.call(option.name, *option.record, channel.option_record()), encoder.site(option.site)};
  if (!channel.offer) return;
  const abi::Action& offer = brain.actions[*channel.offer];
  words.insert(words.end(),
               {encoder.call(offer.name, *offer.record, &channel.object, 1), encoder.site(offer.site)});
}

void describe_plan(Words& words, BlobEncoder& encoder, const Channel& channel, const abi::Brain& brain) {
  for (const PlannedStep& step : channel.root.plan) {
    const abi::Action& action = brain.actions[step.action];
    words.insert(words.end(),
                 {encoder.call(action.name, *action.record, channel.root.records.at(step.record)),
                  encoder.site(action.site), rounded(step.cost)});
  }
  if (!channel.option || brain.options[*channel.option].kind != abi::OptionKind::Choice) return;
  for (const abi::Node& node : brain.options[*channel.option].block.nodes) {
    if (node.kind != abi::NodeKind::Perform) continue;
    const abi::Action& action = brain.actions[node.subject];
    words.insert(words.end(), {encoder.recording.text(action.name), encoder.site(action.site), rounded(NAN)});
  }
}

// Of the list that `describe_plan` gives.
Word count_finished_steps(const Channel& channel, const abi::Brain& brain) {
  const Cursor& cursor = channel.root.cursor;
  if (!channel.option || !cursor.is_at_node()) return channel.root.plan_step;
  const abi::Node* first = brain.options[*channel.option].block.nodes.begin();
  const abi::Node* end = first + cursor.node + (cursor.state == CursorState::Ended ? 1 : 0);
  return static_cast<Word>(std::ranges::count(first, end, abi::NodeKind::Perform, &abi::Node::kind));
}

Blob name_pool(BlobEncoder& encoder, const ClaimKey& key) {
  if ((key.pool & ClaimKey::kOffer) != 0) return encoder.recording.text("a slot");
  if (key.pool == 0) return 0;
  return encoder.value({.kind = abi::Kind::Tag, .size = sizeof key.pool}, &key.pool);
}

}  // namespace

Blob describe_options(BlobEncoder& encoder, const abi::Brain& brain) {
  Recording& recording = encoder.recording;
  Words words(&recording.memory());
  for (const abi::Option& option : brain.options) {
    Words considerations(&recording.memory());
    for (const abi::Phrase& phrase : option.considerations)
      considerations.insert(considerations.end(), {recording.text(phrase.text), encoder.site(phrase.site)});
    const abi::Group& group = brain.groups[option.group];
    words.insert(words.end(), {recording.text(option.name), recording.text(kind_name(option.kind)),
                               encoder.site(option.site), option.group, group.has_number,
                               static_cast<Word>(group.number), recording.tuple(considerations)});
  }
  return recording.tuple(words);
}

void capture_activity(Track* tracks, BlobEncoder& encoder, const Mind& mind, const abi::Brain& brain,
                      Words& words) {
  Recording& recording = encoder.recording;
  const auto put = [&](BrainTrack track) {
    recording.set(tracks[track], recording.tuple(words));
    words.clear();
  };
  const Channel& channel = mind.main;
  words.clear();
  describe_running(words, encoder, channel, brain);
  put(kRunningTrack);

  for (const Task& task : channel.root.tasks) {
    const abi::Action& action = brain.actions[task.action];
    words.insert(words.end(),
                 {encoder.call(action.name, *action.record, channel.root.records.at(task.record)),
                  encoder.site(action.site), static_cast<Word>(task.phase)});
  }
  put(kTasksTrack);

  describe_plan(words, encoder, channel, brain);
  put(kPlanTrack);
  recording.set(tracks[kStepTrack], count_finished_steps(channel, brain));

  for (const Hold& hold : channel.root.holds)
    words.insert(words.end(), {encoder.cell(hold.key.cell), name_pool(encoder, hold.key)});
  put(kClaimsTrack);
}

// The words of one combination keep their places from one decision to the next, so few of them change.
void capture_option(ListTrack& list, BlobEncoder& encoder, Turn& turn, const OptionReport& report,
                    std::span<Blob> curves, Words& words) {
  Recording& recording = encoder.recording;
  words = {static_cast<Word>(report.combinations), static_cast<Word>(report.best.size())};
  for (const CombinationReport& one : report.best) {
    words.insert(words.end(),
                 {recording.text(one.title), static_cast<Word>(one.verdict), recording.text(one.reason),
                  one.reason_site ? encoder.site(*one.reason_site) : 0, one.is_running ? 1U : 0U,
                  one.is_scored ? 1U : 0U});
    if (!one.is_scored) continue;
    // The fresh score is the product of the weight and the outputs.
    for (const float number : {one.score, one.weight, one.penalty, one.momentum.held, one.momentum.inertia})
      words.push_back(rounded(number));
    fit_curves(curves, recording, turn, *report.option, one.readings);
    for (size_t index = 0; index < one.readings.size(); ++index) {
      const abi::Reading& reading = one.readings[index];
      words.insert(words.end(), {curves[index], rounded(reading.input), rounded(reading.normalised),
                                 rounded(reading.output)});
    }
  }
  words.push_back(static_cast<Word>(report.offers));
  for (const OfferReport& offer : report.nearest_offers) {
    words.insert(words.end(),
                 {recording.text(offer.offer->name), encoder.site(offer.offer->site),
                  recording.text(offer.object), rounded(offer.distance),
                  offer.verdict == OfferVerdict::Open ? 0 : recording.text(describe(offer.verdict))});
  }
  recording.set(list, words);
}

}  // namespace gai::runtime::trace
