#include "runtime/trace/page.h"

#include "runtime/trace/recorder.h"

namespace gai::runtime::trace {
namespace {

// Encodes Base64 without padding, which browsers do not need.
class Base64Sink final : public Sink {
 public:
  explicit Base64Sink(std::pmr::vector<uint8_t>& out) : out_(out) {}

  void write(std::span<const uint8_t> bytes) override {
    for (const uint8_t byte : bytes) {
      bits_ = bits_ << 8 | byte;
      for (count_ += 8; count_ >= 6; count_ -= 6) put(bits_ >> (count_ - 6));
    }
  }
  void flush() {
    if (count_ != 0) put(bits_ << (6 - count_));
  }

 private:
  void put(uint32_t bits) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    out_.push_back(static_cast<uint8_t>(kDigits[bits % kDigits.size()]));
  }

  std::pmr::vector<uint8_t>& out_;
  uint32_t bits_ = 0;
  uint32_t count_ = 0;
};

size_t empty_page_size() { return page_head().size() + page_tail().size(); }

}  // namespace

size_t page_size(size_t recording_bytes) { return empty_page_size() + ((recording_bytes + 2) / 3 * 4); }
size_t room_in_page(size_t page_bytes) { return (page_bytes - empty_page_size()) / 4 * 3; }

void write_page(std::pmr::vector<uint8_t>& page, const Recorder& recorder) {
  page.reserve(page_size(recorder.summary().bytes));
  page.assign(page_head().begin(), page_head().end());
  Base64Sink sink(page);
  recorder.write(sink);
  sink.flush();
  page.insert(page.end(), page_tail().begin(), page_tail().end());
}

}  // namespace gai::runtime::trace
