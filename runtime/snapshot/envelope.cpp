#include "runtime/snapshot/envelope.h"

#include <algorithm>
#include <bit>

#include "runtime/values/layout.h"

namespace gai::runtime {
namespace {

constexpr std::array<uint8_t, 8> kSignature = {'G', 'A', 'I', 'S', 'A', 'V', 'E', 0};
constexpr size_t kLengthOffset = kSaveHeaderSize - sizeof(uint64_t);
constexpr size_t kChecksumSize = sizeof(uint32_t);

// Table n has the CRC of a byte that n zeros follow, so that several bytes can be looked up at once.
constexpr size_t kBytesAtOnce = 8;
constexpr auto kCrcOfByte = [] {
  std::array<std::array<uint32_t, 256>, kBytesAtOnce> tables{};
  for (uint32_t byte = 0; byte < tables[0].size(); ++byte) {
    uint32_t crc = byte;
    for (std::array<uint32_t, 256>& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xedb88320);
      table[byte] = crc;
    }
  }
  return tables;
}();

}  // namespace

uint32_t crc32(std::span<const uint8_t> bytes) {
  static_assert(std::endian::native == std::endian::little);
  uint32_t crc = UINT32_MAX;
  for (; bytes.size() >= kBytesAtOnce; bytes = bytes.subspan(kBytesAtOnce)) {
    const uint64_t word = load<uint64_t>(bytes.data()) ^ crc;
    crc = 0;
    for (size_t i = 0; i < kBytesAtOnce; ++i)
      crc ^= kCrcOfByte[kBytesAtOnce - 1 - i][(word >> (8 * i)) & 0xff];
  }
  for (const uint8_t byte : bytes) crc = (crc >> 8) ^ kCrcOfByte[0][(crc ^ byte) & 0xff];
  return ~crc;
}

void begin_envelope(Bytes& bytes) {
  bytes.assign(kSignature.begin(), kSignature.end());
  ByteWriter out(bytes);
  out.u32(kSaveVersion);
  out.u64(0);
}

void seal(Bytes& bytes) {
  const uint64_t length = bytes.size() + kChecksumSize;
  for (size_t index = 0; index < sizeof length; ++index) {
    bytes[kLengthOffset + index] = static_cast<uint8_t>(length >> (8 * index));
  }
  ByteWriter(bytes).u32(crc32(bytes));
}

uint64_t announced_size(std::span<const uint8_t> start) {
  using enum Rejection::Reason;
  if (start.empty()) reject(Damaged, "%s", "the save is empty");
  const std::span signature = start.first(std::min(start.size(), kSignature.size()));
  if (!std::equal(signature.begin(), signature.end(), kSignature.begin())) {
    reject(Damaged, "%s", "this is not a GAI save");
  }
  if (start.size() < kSaveHeaderSize) reject(Damaged, "%s", "the save is cut short");

  ByteReader in(start.subspan(kSignature.size()));
  const uint32_t version = in.u32();
  if (version > kSaveVersion) {
    reject(Newer, "the save is from a newer GAI: its format is version %u, and this one reads up to %u",
           version, kSaveVersion);
  }
  const uint64_t size = in.u64();
  expect_valid(version != 0 && size >= kSaveHeaderSize + kChecksumSize, "its header makes no sense");
  return size;
}

SaveContents open_envelope(std::span<const uint8_t> save) {
  const uint64_t size = announced_size(save);
  if (save.size() < size) {
    reject(Rejection::Reason::Damaged, "the save is cut short: it has %zu of its %llu bytes", save.size(),
           static_cast<unsigned long long>(size));
  }
  expect_valid(save.size() == size, "other bytes follow it");
  const std::span covered = save.first(save.size() - kChecksumSize);
  expect_valid(ByteReader(save.last(kChecksumSize)).u32() == crc32(covered), "its checksum is wrong");
  return {covered.subspan(kSaveHeaderSize), ByteReader(save.subspan(kSignature.size())).u32()};
}

}  // namespace gai::runtime
