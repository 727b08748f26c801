#include "runtime/snapshot/saved_searches.h"

namespace gai::runtime {
namespace {

constexpr std::array kWordKinds = {Transcript::Kind::Plain, Transcript::Kind::Cell, Transcript::Kind::Symbol};

std::span<RunningSearch> free_lanes(Arena& arena) {
  const std::span searches(arena.take_array<RunningSearch>(kSearchLanes), kSearchLanes);
  for (RunningSearch& search : searches) std::construct_at(&search, arena);
  return searches;
}

void read_transcript(ByteReader& in, ValueReader& values, Transcript& transcript) {
  constexpr uint64_t kLeastBytesOfWord = 5;
  const uint32_t count = in.count(kLeastBytesOfWord);
  transcript.words.reserve(count);
  transcript.kinds.reserve(count);
  for (uint32_t i = 0; i < count; ++i) {
    const Transcript::Kind kind = in.one_of(kWordKinds);
    if (kind == Transcript::Kind::Symbol) {
      transcript.add(values.read_symbol(), kind);
    } else {
      transcript.add(kind == Transcript::Kind::Cell ? values.read_any_ref() : in.u64(), kind);
    }
  }
}

}  // namespace

void write_searches(ByteWriter& out, ValueWriter& values, std::span<const RunningSearch> searches) {
  for (const RunningSearch& search : searches) {
    out.u64(search.cell);
    if (search.cell == 0) continue;
    out.u32(search.option);
    out.u64(search.granted);
    out.u64(search.planned_after);
    const Transcript& transcript = search.transcript;
    out.count(transcript.words.size());
    for (size_t i = 0; i < transcript.words.size(); ++i) {
      out.one_of(kWordKinds, transcript.kinds[i]);
      if (transcript.kinds[i] == Transcript::Kind::Symbol) {
        values.write_symbol(static_cast<abi::Symbol>(transcript.words[i]));
      } else {
        out.u64(transcript.words[i]);
      }
    }
  }
}

std::span<const RunningSearch> read_searches(ByteReader& in, ValueReader& values, Arena& arena) {
  const std::span searches = free_lanes(arena);
  for (RunningSearch& search : searches) {
    search.cell = values.read_any_ref();
    if (search.cell == 0) continue;
    search.option = in.u32();
    search.granted = static_cast<PlanningWork>(in.u64());
    search.planned_after = static_cast<PlanningWork>(in.u64());
    expect_valid(
        search.planned_after >= 0 && search.planned_after <= search.granted && search.granted <= kEndlessWork,
        "a search has done an impossible amount of work");
    read_transcript(in, values, search.transcript);
  }
  return searches;
}

std::span<const RunningSearch> image_of_searches(const SearchQueue& queue, Arena& arena) {
  const std::span searches = free_lanes(arena);
  for (uint32_t lane = 0; lane < kSearchLanes; ++lane) searches[lane] = queue.running(lane);
  return searches;
}

}  // namespace gai::runtime
