#include "tools/replay/reader.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/snapshot/envelope.h"

namespace gai::replay {

Reader::Reader(const Source& source, size_t most_bytes)
    : stream_(source()), most_bytes_(std::min(most_bytes, kLargestChunk)) {
  const bool has_signature = read(kSignature.size());
  if (bytes_.empty()) throw std::runtime_error("the file is empty");
  if (!std::equal(bytes_.begin(), bytes_.end(), kSignature.begin()))
    throw std::runtime_error("this is not a GAI replay");
  const char* const too_short = "the replay is cut short before its first frame";
  if (!has_signature || !read(sizeof(uint32_t))) throw std::runtime_error(too_short);
  const auto version = Decoder(bytes_).fixed<uint32_t>();
  if (version > kVersion) {
    throw std::runtime_error(
        fmt::format("the replay is from a newer GAI: its format is version {}, and this one reads up to {}",
                    version, kVersion));
  }
  try {
    expect_intact(version != 0, "its header makes no sense");
    const std::optional<RawEntry> first = next();
    if (!first) throw std::runtime_error(too_short);
    expect_intact(first->kind == Entry::World, "it does not begin with its world");
    read_header(first->contents);
  } catch (const Damage& damage) {
    throw std::runtime_error(fmt::format("the replay is damaged: {}", damage.what()));
  }
}

void Reader::read_header(Decoder in) {
  header_.release = in.text();
  header_.label = in.text();
  header_.seed = in.fixed<uint64_t>();
  header_.skip_setup = in.flag();
  gai_limits& limits = header_.limits;
  for (int32_t* limit : {&limits.recursion_depth, &limits.cell_steps, &limits.host_steps, &limits.cells,
                         &limits.list_length, &limits.effects, &limits.signals}) {
    *limit = static_cast<int32_t>(in.number(INT32_MAX));
    expect_intact(*limit > 0, "a limit is 0");
  }
  limits.total_steps = static_cast<int64_t>(in.number(INT64_MAX));
  limits.memory_bytes = in.number(SIZE_MAX);
  expect_intact(limits.total_steps > 0 && limits.memory_bytes > 0, "a limit is 0");
}

// The buffer grows only as bytes arrive, so a false size takes no memory.
bool Reader::read(size_t size) {
  constexpr size_t kPiece = size_t{1} << 20;
  bytes_.clear();
  while (bytes_.size() < size && stream_->good()) {
    const size_t had = bytes_.size();
    bytes_.resize(had + std::min(size - had, kPiece));
    stream_->read(reinterpret_cast<char*>(&bytes_[had]), static_cast<std::streamsize>(bytes_.size() - had));
    bytes_.resize(had + static_cast<size_t>(stream_->gcount()));
  }
  if (stream_->bad()) throw std::runtime_error("the replay cannot be read");
  return bytes_.size() == size;
}

bool Reader::read_chunk() {
  if (!read(kChunkHeaderSize)) return false;
  Decoder header(bytes_);
  const auto size = header.fixed<uint32_t>();
  expect_intact(header.fixed<uint32_t>() == ~size, "a frame's size is wrong");
  expect_intact(size <= most_bytes_, "a frame is larger than the limit `memory_bytes`");
  if (!read(size + sizeof(uint32_t))) return false;
  Decoder whole(bytes_);
  const std::span entries = whole.take(size);
  expect_intact(whole.fixed<uint32_t>() == runtime::crc32(entries), "a frame's checksum is wrong");
  chunk_ = Decoder(entries);
  return true;
}

std::optional<RawEntry> Reader::next() {
  while (chunk_.at_end()) {
    if (!read_chunk()) return std::nullopt;
  }
  const auto kind = chunk_.fixed<Entry>();
  expect_intact(kind <= Entry::End, "an entry is of no known kind");
  return RawEntry{kind, Decoder(chunk_.sized())};
}

api::Script read_script_files(Decoder in) {
  constexpr size_t kMostFiles = 100'000;
  api::Script script;
  while (!in.at_end()) {
    expect_intact(script.size() < kMostFiles, "its script has too many files");
    const std::string path(in.text());
    script.push_back({path, std::make_shared<const std::string>(in.bytes())});
  }
  return script;
}

// The paths do not count, as the game and the command seldom run in one folder.
bool is_same_script(const api::Script& a, const api::Script& b) {
  return std::ranges::equal(a, b, [](const api::ScriptFile& one, const api::ScriptFile& other) {
    return *one.bytes == *other.bytes;
  });
}

Outline outline_of(const Source& source, size_t most_bytes, const api::Script* wanted) {
  Reader reader(source, most_bytes);
  Outline outline{reader.header()};
  try {
    for (auto entry = reader.next(); entry && entry->kind != Entry::End; entry = reader.next()) {
      if (entry->kind == Entry::Step) {
        const auto iteration = static_cast<int32_t>(entry->contents.number(UINT32_MAX));
        outline.last_iteration = std::max(outline.last_iteration, iteration);
        ++outline.steps;
      } else if (entry->kind == Entry::Script) {
        const api::Script script = read_script_files(entry->contents);
        ++outline.scripts;
        outline.has_files = !script.empty();
        outline.has_wanted = outline.has_wanted || (wanted != nullptr && is_same_script(script, *wanted));
      }
    }
  } catch (const Damage&) {
    return outline;  // The player reports it, once it has played all that comes before.
  }
  return outline;
}

}  // namespace gai::replay
