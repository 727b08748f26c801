// Tiled's packed layers: little-endian ids of four bytes, perhaps compressed, in Base64.
#include <zlib.h>
#include <zstd.h>

#include "compiler/data/layers.h"

namespace gai::data {
namespace {

using Bytes = std::vector<unsigned char>;

std::optional<Bytes> from_base64(std::string_view text) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  Bytes bytes;
  uint32_t bits = 0;
  unsigned count = 0;
  for (const char letter : text.substr(0, text.find_last_not_of("= \t\n") + 1)) {
    if (letter == ' ' || letter == '\t' || letter == '\n') continue;
    const size_t digit = kAlphabet.find(letter);
    if (digit == std::string_view::npos) return std::nullopt;
    bits = bits << 6U | static_cast<uint32_t>(digit);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes.push_back(static_cast<unsigned char>(bits >> count));
  }
  return bytes;
}

// Both give exactly `size` bytes or nothing, so a small file cannot claim much memory.
std::optional<Bytes> from_deflate(Bytes packed, size_t size) {
  constexpr int kZlibOrGzip = MAX_WBITS + 32;
  Bytes bytes(size);
  z_stream stream{};
  stream.next_in = packed.data();
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = bytes.data();
  stream.avail_out = static_cast<uInt>(size);
  const bool is_whole = inflateInit2(&stream, kZlibOrGzip) == Z_OK &&
                        inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
  inflateEnd(&stream);
  return is_whole ? std::optional(std::move(bytes)) : std::nullopt;
}

std::optional<Bytes> from_zstd(const Bytes& packed, size_t size) {
  Bytes bytes(size);
  const bool is_whole = ZSTD_decompress(bytes.data(), size, packed.data(), packed.size()) == size;
  return is_whole ? std::optional(std::move(bytes)) : std::nullopt;
}

}  // namespace

std::optional<Tiles> tiles_from_base64(const File& file, Tiles tiles, const Text& data,
                                       const Text& compression) {
  const size_t size = size_t{4} * static_cast<size_t>(tiles.width) * static_cast<size_t>(tiles.height);
  std::optional<Bytes> bytes = from_base64(data.text);
  if (!bytes) return refuse_level(file, data.span, "the layer's data is not Base64");
  if (compression.text == "zlib" || compression.text == "gzip") {
    bytes = from_deflate(std::move(*bytes), size);
  } else if (compression.text == "zstd") {
    bytes = from_zstd(*bytes, size);
  } else if (!compression.text.empty()) {
    return refuse_level(file, compression.span,
                        "the compression " + shown(compression.text) + " is not zlib, gzip or zstd");
  }
  if (!bytes || bytes->size() != size)
    return refuse_level(file, data.span, "the layer's data is damaged, or not of the layer's size");
  for (size_t at = 0; at < size; at += 4) {
    uint32_t id = 0;
    for (size_t byte = 4; byte-- > 0;) id = id << 8U | (*bytes)[at + byte];
    tiles.ids.push_back(static_cast<int32_t>(id & kTileIdMask));
  }
  return tiles;
}

}  // namespace gai::data
