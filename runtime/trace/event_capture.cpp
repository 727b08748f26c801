#include "runtime/trace/event_capture.h"

namespace gai::runtime::trace {
namespace {

void note_event(CellCapture::Entry& entry, BlobEncoder& encoder, EventKind kind, const char* verb, Blob title,
                Blob why, Blob site) {
  CellCapture::add_event(entry, static_cast<Word>(kind), encoder.recording.text(verb), title, why, site);
}

Blob title_of_signal(BlobEncoder& encoder, uint32_t index, const void* arguments) {
  const abi::Signal& signal = encoder.state.module.signals[index];
  return encoder.call(signal.name, *signal.arguments, arguments);
}

Blob site_of_handler(BlobEncoder& encoder, const QueuedSignal& queued) {
  const abi::CellType& type =
      encoder.state.module.cell_types[encoder.state.cells.slot(queued.receiver).cell_type];
  const abi::Handler* handler = std::ranges::find(type.handlers, queued.signal, &abi::Handler::signal);
  return handler != type.handlers.end() ? encoder.site(handler->site) : 0;
}

// The sender is named now, as it may be gone by the time that the signal arrives.
void capture_sent(CellCapture& cells, BlobEncoder& encoder, const Effect& effect,
                  CellCapture::Entry* sender) {
  const std::span<const abi::Ref> receivers(effect.receivers, static_cast<size_t>(effect.a));
  for (const abi::Ref receiver : receivers) {
    CellCapture::Entry* entry = cells.find(receiver, encoder.recording.frame());
    if (entry != nullptr && entry->senders.size() < CellCapture::kMostEvents)
      entry->senders.push_back(encoder.cells("from ", {&effect.writer, 1}));
  }
  if (sender == nullptr || !sender->has_room_for_messages()) return;
  note_event(*sender, encoder, EventKind::Send, "sends",
             title_of_signal(encoder, effect.index, effect.payload), encoder.cells("to ", receivers),
             encoder.site(effect.site));
}

}  // namespace

// A cell's signals are queued in the order of sending, so those of other cells come before the host's.
void capture_received(CellCapture& cells, BlobEncoder& encoder, bool knows_senders) {
  Recording& recording = encoder.recording;
  for (const QueuedSignal& queued : encoder.state.signals.queued()) {
    CellCapture::Entry* entry = cells.find(queued.receiver, recording.frame());
    if (entry == nullptr || !entry->has_room_for_messages()) continue;
    Blob sender = 0;
    if (knows_senders) {
      const size_t index = entry->event_count();
      sender = index < entry->senders.size() ? entry->senders[index] : recording.text("from the game");
    }
    note_event(*entry, encoder, EventKind::Signal, "receives",
               title_of_signal(encoder, queued.signal, queued.arguments), sender,
               site_of_handler(encoder, queued));
  }
  cells.forget_senders();
}

bool is_captured(const Effect& effect) {
  using enum Effect::Kind;
  return effect.kind == Send || effect.kind == Emit || effect.kind == Print || effect.kind == Despawn;
}

void capture_effect(CellCapture& cells, BlobEncoder& encoder, const Effect& effect) {
  const int32_t frame = encoder.recording.frame();
  if (effect.kind == Effect::Kind::Despawn) {
    if (CellCapture::Entry* target = cells.find(effect.target, frame))
      CellCapture::capture_results(*target, encoder);
    return;
  }
  CellCapture::Entry* writer = cells.find(effect.writer, frame);
  if (effect.kind == Effect::Kind::Send) return capture_sent(cells, encoder, effect, writer);
  if (writer == nullptr || !writer->has_room_for_messages()) return;
  if (effect.kind == Effect::Kind::Emit) {
    note_event(*writer, encoder, EventKind::Emit, "emits",
               title_of_signal(encoder, effect.index, effect.payload), 0, encoder.site(effect.site));
  } else {
    note_event(*writer, encoder, EventKind::Print, "prints", 0, encoder.line(*effect.printed, effect.payload),
               encoder.site(effect.site));
  }
}

void capture_faults(CellCapture& cells, BlobEncoder& encoder, std::span<const FaultReport> faults) {
  for (const FaultReport& fault : faults) {
    CellCapture::Entry* entry = cells.find(fault.cell, encoder.recording.frame());
    if (entry == nullptr) continue;
    note_event(*entry, encoder, EventKind::Fault, "faults", 0,
               encoder.recording.text(describe(abi::problem_of(fault.fault))),
               encoder.site(abi::site_of(fault.fault)));
  }
}

}  // namespace gai::runtime::trace
