// Every number is written as a LEB128 varint: in groups of seven bits, the lowest first.
#include "runtime/trace/recording.h"

#include <algorithm>
#include <array>
#include <iterator>

namespace gai::runtime::trace {
namespace {

constexpr size_t kLongestNumber = 5;
constexpr size_t kHeaderRoom = 16 * kLongestNumber;
constexpr size_t kSubjectRoom = 8 * kLongestNumber;

template <typename Out>
Out encode_number(uint64_t number, Out out) {
  for (; number >= 0x80; number >>= 7) *out++ = static_cast<uint8_t>(number | 0x80);
  *out++ = static_cast<uint8_t>(number);
  return out;
}

void push_number(std::pmr::vector<uint8_t>& bytes, uint64_t number) {
  encode_number(number, std::back_inserter(bytes));
}

void write_number(Sink& sink, uint64_t number) {
  std::array<uint8_t, 2 * kLongestNumber> bytes{};
  sink.write({bytes.data(), encode_number(number, bytes.data())});
}

// Zigzag encoding: a difference that is small in either direction becomes a small unsigned number.
Word zigzag(Word difference) { return difference << 1 ^ (0 - (difference >> 31)); }

}  // namespace

Recording::Recording(std::pmr::memory_resource& memory, size_t room)
    : memory_(memory),
      room_(room),
      used_(kHeaderRoom),
      whole_{.bytes = kHeaderRoom},
      blob_bytes_(memory),
      blobs_(1, &memory),
      blob_numbers_(&memory),
      subjects_(&memory),
      encoded_(&memory) {}

void Recording::charge(size_t bytes) {
  used_ += bytes;
  if (used_ > room_) throw RecordingFull{};
}

Blob Recording::text(std::string_view text) {
  if (text.empty()) return 0;
  if (const auto known = blob_numbers_.find(text); known != blob_numbers_.end()) return known->second;
  charge(text.size() + (text.size() < 0x80 ? 1 : kLongestNumber));
  blobs_.push_back(blob_bytes_.copy_text(text));
  return blob_numbers_[blobs_.back()] = static_cast<Blob>(blobs_.size() - 1);
}

Blob Recording::tuple(std::span<const Word> words) {
  encoded_.clear();
  for (const Word word : words) push_number(encoded_, word);
  return text({reinterpret_cast<const char*>(encoded_.data()), encoded_.size()});
}

Subject& Recording::add_subject(SubjectKind kind, Blob name, Blob layout, size_t tracks, size_t lists) {
  charge(kSubjectRoom + tracks + lists);
  Subject subject{kind,
                  name,
                  layout,
                  0,
                  frame_,
                  frame_,
                  std::pmr::vector<Track>(&memory_),
                  std::pmr::vector<ListTrack>(&memory_)};
  subject.tracks.reserve(tracks);
  subject.lists.reserve(lists);
  while (subject.tracks.size() < tracks) subject.tracks.emplace_back(&memory_);
  while (subject.lists.size() < lists) subject.lists.emplace_back(&memory_);
  return subjects_.emplace_back(std::move(subject));
}

// Returns for how many frames the track has not changed.
Word Recording::begin_entry(Track& track) {
  const auto pause = static_cast<Word>(frame_ - track.frame - 1);
  track.frame = frame_;
  track.size_before = static_cast<uint32_t>(track.bytes.size());
  if (track.bytes.empty()) charge(kLongestNumber - 1);  // for its length
  return pause;
}

void Recording::retract(Track& track) {
  used_ -= track.bytes.size() - track.size_before;
  track.bytes.resize(track.size_before);
  track.frame = track.frame_before;
  track.value = track.value_before;
  track.slope = track.slope_before;
}

// An entry is how far the change is from the expected one, with a bit that says whether a pause follows. A
// float that moves steadily thus takes a byte.
void Recording::append(Track& track, Word value) {
  if (track.frame == frame_) retract(track);
  if (value == track.value) return;
  track.frame_before = track.frame;
  track.value_before = track.value;
  track.slope_before = track.slope;
  const Word pause = begin_entry(track);
  const Word change = value - track.value;
  const Word surprise = change - (pause == 0 ? track.slope : 0);
  push_number(track.bytes, uint64_t{zigzag(surprise)} << 1 | (pause != 0 ? 1 : 0));
  if (pause != 0) push_number(track.bytes, pause);
  track.value = value;
  track.slope = change;
  charge(track.bytes.size() - track.size_before);
}

// An entry is the frames since the one before and the length, then runs: so many words that stay, so many
// that change, and their changes. A frame may have several entries, as a cell that loses a claim decides
// again at once.
void Recording::set(ListTrack& track, std::span<const Word> words) {
  if (std::ranges::equal(words, track.words)) return;
  const size_t size_before = track.bytes.size();
  push_number(track.bytes, track.frame == frame_ ? 0 : begin_entry(track) + 1);
  push_number(track.bytes, words.size());
  track.words.resize(words.size());
  for (size_t next = 0; next < words.size();) {
    size_t first = next;
    while (first < words.size() && words[first] == track.words[first]) ++first;
    push_number(track.bytes, first - next);
    next = first;
    while (next < words.size() && words[next] != track.words[next]) ++next;
    push_number(track.bytes, next - first);
    for (size_t index = first; index < next; ++index)
      push_number(track.bytes, zigzag(words[index] - track.words[index]));
  }
  std::ranges::copy(words, track.words.begin());
  charge(track.bytes.size() - size_before);
}

void Recording::close_frame() {
  whole_ = {used_, blobs_.size(), subjects_.size()};
  ++frame_;
}

void Recording::write_with_open_frame(Sink& sink, std::span<const Word> header) {
  const Extent closed = whole_;
  const auto reopen = [&] {
    whole_ = closed;
    --frame_;
    for (Subject& subject : subjects_) subject.last_frame = std::min(subject.last_frame, frame_ - 1);
  };
  close_frame();
  try {
    write(sink, header);
  } catch (...) {
    reopen();
    throw;
  }
  reopen();
}

void Recording::write_track(Sink& sink, const Track& track) const {
  const size_t size = track.frame == frame_ ? track.size_before : track.bytes.size();
  write_number(sink, size);
  sink.write(std::span(track.bytes).first(size));
}

void Recording::write(Sink& sink, std::span<const Word> header) const {
  for (const Word word : header) write_number(sink, word);
  write_number(sink, frame_);
  write_number(sink, whole_.blobs);
  for (size_t index = 0; index < whole_.blobs; ++index) {
    write_number(sink, blobs_[index].size());
    sink.write({reinterpret_cast<const uint8_t*>(blobs_[index].data()), blobs_[index].size()});
  }
  // A subject has no frame if it came and went while one was open.
  const auto has_frames = [](const Subject& subject) { return subject.first_frame <= subject.last_frame; };
  const auto end = subjects_.begin() + static_cast<ptrdiff_t>(whole_.subjects);
  write_number(sink, static_cast<uint64_t>(std::count_if(subjects_.begin(), end, has_frames)));
  for (size_t index = 0; index < whole_.subjects; ++index) {
    const Subject& subject = subjects_[index];
    if (!has_frames(subject)) continue;
    for (const Word word :
         {static_cast<Word>(subject.kind), subject.name, subject.layout, subject.serial,
          static_cast<Word>(subject.first_frame), static_cast<Word>(std::min(subject.last_frame, frame_ - 1)),
          static_cast<Word>(subject.tracks.size()), static_cast<Word>(subject.lists.size())}) {
      write_number(sink, word);
    }
    for (const Track& track : subject.tracks) write_track(sink, track);
    for (const Track& track : subject.lists) write_track(sink, track);
  }
}

}  // namespace gai::runtime::trace
