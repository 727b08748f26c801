#include "runtime/trace/cell_capture.h"

#include "runtime/brain/brains.h"
#include "runtime/trace/members.h"

namespace gai::runtime::trace {
namespace {

// The list of points called `route`, as a walker has, which the map draws.
MaybeIndex find_route(const Cells& cells, uint32_t type) {
  for (uint32_t column = cells.first_column(type); column < cells.end_column(type); ++column) {
    const abi::Column& schema = cells.schema(column);
    if (!holds_value(schema) || std::string_view(schema.name) != "route" ||
        schema.type->kind != abi::Kind::List)
      continue;
    const abi::Kind element = schema.type->element->kind;
    if (element == abi::Kind::Point || element == abi::Kind::Point3) return MaybeIndex(column);
  }
  return {};
}

// Records the members of one role, and gives the track after the last member's.
Track* capture_members(Subject& subject, BlobEncoder& encoder, abi::Role role, uint32_t type, int32_t row) {
  const Cells& cells = encoder.state.cells;
  Track* track = subject.tracks.data() + 1;
  for (uint32_t column = cells.first_column(type); column < cells.end_column(type); ++column) {
    const abi::Column& schema = cells.schema(column);
    if (schema.role == role) {
      track = capture_member(track, encoder, *schema.type, cells.at(column, row));
    } else if (holds_value(schema)) {
      track += count_tracks(*schema.type);
    }
  }
  return track;
}

}  // namespace

// A layout is the type's name and site, tuples of its members, the graphs' names, its options and its
// channels, and how many coordinates a point of its route has, or 0.
void CellCapture::describe_types(BlobEncoder& encoder) {
  Recording& recording = encoder.recording;
  const abi::Module& module = encoder.state.module;
  words_.clear();
  for (const abi::Graph& graph : module.graphs) words_.push_back(recording.text(graph.name));
  const Blob graphs = recording.tuple(words_);

  types_.clear();
  for (const abi::CellType& type : module.cell_types) {
    const Cells& cells = encoder.state.cells;
    const MaybeIndex route = find_route(cells, static_cast<uint32_t>(types_.size()));
    size_t tracks = 1 + module.graphs.size + (route ? 1 : 0) +
                    (type.brain != nullptr ? size_t{kBrainTracks} * type.brain->channels.size : 0);
    words_.clear();
    for (const abi::Column& column : type.columns) {
      if (!holds_value(column)) continue;
      const MemberRole role = column.role == abi::Role::Var ? MemberRole::Var : MemberRole::Result;
      tracks += describe_member(words_, encoder, column.name, role, encoder.site(column.site), *column.type);
    }
    const Blob layout =
        recording.tuple({recording.text(type.name), encoder.site(type.site), recording.tuple(words_), graphs,
                         type.brain != nullptr ? describe_options(encoder, *type.brain) : 0,
                         type.brain != nullptr ? describe_channels(recording, *type.brain) : 0,
                         route ? static_cast<Word>(float_count(*cells.schema(*route).type->element)) : 0});
    types_.push_back({layout, tracks, selection_.has_all_of(type), route});
  }
}

void CellCapture::capture_state(BlobEncoder& encoder) {
  const Cells& cells = encoder.state.cells;
  present_.clear();
  for (uint32_t type = 0; type < cells.type_count(); ++type) {
    for (int32_t row = 0; row < cells.count(type); ++row) {
      if (types_[type].is_selected || selection_.has(cells.identity_of(cells.refs(type)[row])))
        capture_cell(encoder, type, row);
    }
  }
}

Subject& CellCapture::subject_of(BlobEncoder& encoder, uint32_t type, int32_t row) {
  Recording& recording = encoder.recording;
  const abi::Ref cell = encoder.state.cells.refs(type)[row];
  const auto serial = static_cast<Word>(encoder.state.cells.serials(type)[row]);
  Entry& entry = entries_.try_emplace(slot_of(cell), &recording.memory()).first->second;
  present_.push_back(&entry);
  entry.cell = cell;
  entry.has_results = false;
  const Subject* known = entry.subject;
  if (known != nullptr && known->serial != serial) entry.senders.clear();
  if (known != nullptr && known->serial == serial && known->layout == types_[type].layout &&
      known->last_frame == recording.frame() - 1)
    return *entry.subject;

  const abi::Brain* brain = encoder.state.module.cell_types[type].brain;
  const size_t options = brain != nullptr ? brain->options.size : 0;
  entry.subject = &recording.add_subject(SubjectKind::Cell, encoder.cell(cell), types_[type].layout,
                                         types_[type].tracks, options + Overlays::kLists);
  entry.subject->serial = serial;
  entry.channels.assign(brain != nullptr ? brain->channels.size : 0, {});
  entry.curves.clear();
  entry.overlays.clear();
  for (const RunnersUp& earlier : entry.runners_up) room_for_runners_up_ += earlier.capacity();
  entry.runners_up.clear();
  for (size_t option = 0; option < options; ++option) {
    entry.curves.resize(entry.curves.size() + brain->options[option].considerations.size);
    entry.runners_up.emplace_back(&recording.memory());
  }
  return *entry.subject;
}

void CellCapture::capture_cell(BlobEncoder& encoder, uint32_t type, int32_t row) {
  const State& state = encoder.state;
  Subject& subject = subject_of(encoder, type, row);
  subject.last_frame = encoder.recording.frame();
  Track* track = capture_members(subject, encoder, abi::Role::Var, type, row);
  const uint32_t slot = slot_of(state.cells.refs(type)[row]);
  for (uint32_t graph = 0; graph < state.graphs.size(); ++graph)
    encoder.recording.set(*track++, static_cast<Word>(state.graphs.refs(graph).node_of(slot)) + 1);
  if (const MaybeIndex route = types_[type].route)
    encoder.recording.set(*track,
                          encoder.points(*state.cells.schema(*route).type, state.cells.at(*route, row)));
}

void CellCapture::capture_results(Entry& entry, BlobEncoder& encoder) {
  const Cells& cells = encoder.state.cells;
  if (!cells.is_alive(entry.cell) || std::exchange(entry.has_results, true)) return;
  const abi::Slot& slot = cells.slot(entry.cell);
  capture_members(*entry.subject, encoder, abi::Role::Result, slot.cell_type, slot.row);
}

void CellCapture::forget_senders() {
  for (Entry* entry : present_) entry->senders.clear();
}

CellCapture::Entry* CellCapture::find(abi::Ref cell, int32_t frame) {
  const auto found = entries_.find(slot_of(cell));
  if (found == entries_.end()) return nullptr;
  Entry& entry = found->second;
  return entry.cell == cell && entry.subject->last_frame == frame ? &entry : nullptr;
}

void CellCapture::add_event(Entry& entry, Word kind, Blob verb, Blob title, Blob why, Blob site) {
  entry.events.insert(entry.events.end(), {kind, verb, title, why, site});
}

void CellCapture::add_decision(Entry& entry, BlobEncoder& encoder, Turn& turn,
                               const Explanation& explanation) {
  ChannelEntry& channel = entry.channels[turn.channel_index];
  channel.decided = explanation.fault != 0 ? Decided::Faulted : Decided::Explained;
  channel.was_idle = true;
  for (const OptionReport& report : explanation.options) {
    size_t first_curve = 0;
    for (const abi::Option* option = turn.brain.options.begin(); option != report.option; ++option)
      first_curve += option->considerations.size;
    const auto index = static_cast<size_t>(report.option - turn.brain.options.begin());
    capture_option(entry.subject->lists[index], encoder, turn, report,
                   std::span(entry.curves).subspan(first_curve), entry.runners_up[index], words_);
    entry.runners_up[index].remember(report, room_for_runners_up_);
    channel.was_idle &= report.best.front().verdict != Verdict::Chosen;
  }
}

void CellCapture::capture_channel(Entry& entry, BlobEncoder& encoder, uint32_t index) {
  Recording& recording = encoder.recording;
  ChannelEntry& seen = entry.channels[index];
  Track* tracks =
      std::to_address(entry.subject->tracks.end()) - ((entry.channels.size() - index) * kBrainTracks);
  Blob option = std::exchange(seen.ended_option, 0);
  Blob action = std::exchange(seen.ended_action, 0);
  if (Mind* mind = brains_of(encoder.state).find(entry.cell)) {
    const abi::Brain& brain = brains_of(encoder.state).brain_of(entry.cell);
    const Channel& channel = mind->channel(brain, index);
    reports_.reset();
    capture_activity(tracks, encoder, channel, brain,
                     report_progress(encoder.state, *mind, brain, index, reports_), words_);
    if (channel.option) option = recording.text(brain.options[*channel.option].name);
    if (channel.root.action() && action == 0)
      action = recording.text(brain.actions[*channel.root.action()].name);
  } else {  // the cell is gone, so it shows what it was last running
    if (option == 0) option = tracks[kOptionTrack].value;
    if (action == 0) action = tracks[kActionTrack].value;
  }
  recording.set(tracks[kOptionTrack], option);
  recording.set(tracks[kActionTrack], action);
  recording.set(tracks[kDecisionTrack], static_cast<Word>(std::exchange(seen.decided, Decided::No)));
}

void CellCapture::capture_overlays(Recording& recording) {
  for (Entry* entry : present_) entry->overlays.capture(recording, *entry->subject);
}

void CellCapture::capture_outcomes(BlobEncoder& encoder) {
  Recording& recording = encoder.recording;
  for (Entry* entry : present_) {
    capture_results(*entry, encoder);
    if (!encoder.state.cells.is_alive(entry->cell))
      add_event(*entry, static_cast<Word>(EventKind::Despawn), recording.text("despawns"), 0, 0, 0);
    recording.set(entry->subject->tracks[0], recording.tuple(entry->events));
    entry->events.clear();
    for (uint32_t index = 0; index < entry->channels.size(); ++index) capture_channel(*entry, encoder, index);
  }
}

}  // namespace gai::runtime::trace
