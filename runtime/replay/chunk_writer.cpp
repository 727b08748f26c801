#include "runtime/replay/chunk_writer.h"

#include <algorithm>
#include <cinttypes>

#include "runtime/api/errors.h"
#include "runtime/snapshot/envelope.h"

namespace gai::replay {
namespace {

constexpr size_t kLongestProblem = 200;
constexpr size_t kRoomForEnd = kLongestProblem + 32;

}  // namespace

ChunkWriter::ChunkWriter(const char* path, const gai_replay_def& def, std::pmr::memory_resource& memory)
    : def_(def), out_(memory) {
  if (path != nullptr) file_.emplace(path);
  def_.max_bytes -= std::min<uint64_t>(def_.max_bytes, kRoomForEnd);
  out_.raw(kSignature.data(), kSignature.size());
  out_.fixed(kVersion);
  deliver(out_.bytes());
  begin_chunk();
}

void ChunkWriter::begin_chunk() {
  out_.truncate(0);
  out_.fixed(uint64_t{0});
}

void ChunkWriter::deliver(std::span<const uint8_t> bytes) {
  if (written_ + bytes.size() > def_.max_bytes) {
    api::refuse(GAI_ERROR_LIMIT, "it would pass its limit of %" PRIu64 " bytes",
                def_.max_bytes + kRoomForEnd);
  }
  has_failed_ = true;
  if (file_) {
    file_->write(bytes);
  } else if (!def_.write(def_.user, bytes.data(), bytes.size())) {
    api::refuse(GAI_ERROR_FILE, "the game's `write` has failed");
  }
  has_failed_ = false;
  written_ += bytes.size();
}

void ChunkWriter::flush() {
  const auto size = static_cast<uint32_t>(out_.size() - kChunkHeaderSize);
  if (size == 0) return;
  runtime::store(out_.bytes().data(), std::array{size, ~size});
  out_.fixed(runtime::crc32(out_.bytes().subspan(kChunkHeaderSize)));
  deliver(out_.bytes());
  begin_chunk();
}

void ChunkWriter::close(const char* problem) {
  if (!has_failed_) {
    def_.max_bytes += kRoomForEnd;
    begin_chunk();
    add(Entry::End, [&](Encoder& out) { out.text(std::string_view(problem).substr(0, kLongestProblem)); });
    flush();
  }
  file_.reset();
}

}  // namespace gai::replay
