// Records the selected cells, each as one subject. A cell's tracks are its events, its members, its node in
// each graph and, if it has a brain, the BrainTracks of each channel.
#pragma once

#include "runtime/trace/brain_capture.h"
#include "runtime/trace/overlays.h"
#include "runtime/trace/selection.h"

namespace gai::runtime::trace {

// These continue the numbering of BrainEventKind.
enum class EventKind : uint8_t { Signal = 5, Emit, Fault, Despawn };

class CellCapture {
 public:
  struct ChannelEntry {
    bool was_idle = false;  // after its latest explained decision

    // The rest is about the frame that is being recorded.
    Blob ended_option = 0;
    Blob ended_action = 0;
    Decided decided = Decided::No;
  };

  struct Entry {
    explicit Entry(std::pmr::memory_resource* memory)
        : curves(memory), events(memory), channels(memory), overlays(memory) {}

    Subject* subject = nullptr;
    abi::Ref cell = 0;
    Words curves;  // of all its options' considerations
    Words events;  // of the open frame: a kind, a verb, a title, a reason and a site for each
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
  // Records what each cell did in the frame. Call it at the end of each.
  void capture_outcomes(BlobEncoder& encoder);
  void capture_overlays(Recording& recording);  // at the end of each iteration

 private:
  struct Type {
    Blob layout = 0;
    size_t tracks = 0;
    bool is_selected = false;
  };

  void capture_cell(BlobEncoder& encoder, uint32_t type, int32_t row);
  Subject& subject_of(BlobEncoder& encoder, uint32_t type, int32_t row);
  void capture_channel(Entry& entry, BlobEncoder& encoder, uint32_t index);

  const Selection& selection_;
  std::pmr::vector<Type> types_;
  std::pmr::unordered_map<uint32_t, Entry> entries_;            // by slot
  std::pmr::vector<Entry*> present_{entries_.get_allocator()};  // in the open frame
  Words words_;
  Arena reports_;  // holds one ProgressReport at a time
};

}  // namespace gai::runtime::trace
