// Records the selected cells, each as one subject. A cell's tracks are its events, its members, its node in
// each graph, its route if it has one and, if it has a brain, the BrainTracks of each channel.
#pragma once

#include "runtime/trace/brain_capture.h"
#include "runtime/trace/overlays.h"
#include "runtime/trace/selection.h"

namespace gai::runtime::trace {

// These continue the numbering of BrainEventKind.
enum class EventKind : uint8_t { Signal = 5, Emit, Fault, Despawn, Send, Print };

class CellCapture {
 public:
  static constexpr size_t kWordsOfEvent = 5;
  // Of a cell in an iteration. Past it, signals, `emit`s and prints are left out.
  static constexpr size_t kMostEvents = 64;

  struct ChannelEntry {
    bool was_idle = false;  // after its latest explained decision

    // The rest is about the frame that is being recorded.
    Blob ended_option = 0;
    Blob ended_action = 0;
    Decided decided = Decided::No;
  };

  struct Entry {
    explicit Entry(std::pmr::memory_resource* memory)
        : curves(memory),
          events(memory),
          senders(memory),
          runners_up(memory),
          channels(memory),
          overlays(memory) {}

    size_t event_count() const { return events.size() / kWordsOfEvent; }
    bool has_room_for_messages() const { return event_count() < kMostEvents; }

    Subject* subject = nullptr;
    abi::Ref cell = 0;
    Words curves;   // of all its options' considerations
    Words events;   // of the open frame: a kind, a verb, a title, a reason and a site for each
    Words senders;  // of the signals that are on their way to it
    std::pmr::vector<RunnersUp> runners_up;  // of each option
    bool has_results = false;                // in the open frame
    std::pmr::vector<ChannelEntry> channels;
    Overlays overlays;
  };

  CellCapture(std::pmr::memory_resource& memory, const Selection& selection)
      : selection_(selection), types_(&memory), entries_(&memory), words_(&memory), reports_(memory) {}

  // Call this for each new State. A cell stays the same subject if its type has the same layout as before.
  void describe_types(BlobEncoder& encoder);

  void capture_state(BlobEncoder& encoder);
  // Null unless the cell was captured for the open frame.
  Entry* find(abi::Ref cell, int32_t frame);
  static void add_event(Entry& entry, Word kind, Blob verb, Blob title, Blob why, Blob site);
  void add_decision(Entry& entry, BlobEncoder& encoder, Turn& turn, const Explanation& explanation);
  void forget_senders();
  // A frame has the results that its own iteration computes. Call this before a cell is despawned; those of
  // the others are recorded with their outcomes.
  static void capture_results(Entry& entry, BlobEncoder& encoder);
  // Records what each cell did in the frame. Call it at the end of each.
  void capture_outcomes(BlobEncoder& encoder);
  void capture_overlays(Recording& recording);  // at the end of each iteration

 private:
  struct Type {
    Blob layout = 0;
    size_t tracks = 0;
    bool is_selected = false;
    MaybeIndex route{};  // the column
  };

  void capture_cell(BlobEncoder& encoder, uint32_t type, int32_t row);
  Subject& subject_of(BlobEncoder& encoder, uint32_t type, int32_t row);
  void capture_channel(Entry& entry, BlobEncoder& encoder, uint32_t index);

  const Selection& selection_;
  std::pmr::vector<Type> types_;
  std::pmr::unordered_map<uint32_t, Entry> entries_;            // by slot
  std::pmr::vector<Entry*> present_{entries_.get_allocator()};  // in the open frame
  Words words_;
  size_t room_for_runners_up_ = size_t{4} << 20;  // in words
  Arena reports_;                                 // holds one ProgressReport at a time
};

}  // namespace gai::runtime::trace
