// Random numbers are counter-based: a draw is a hash of a key and of its number in the stream. The formulas
// are templates, so that the runtime computes with integers what the compiler emits as instructions.
#pragma once

#include <cstdint>

namespace gai::abi {

// `Word` is 64 bits wide and wraps; `constant` makes one from a uint64_t.
template <typename Word, typename Constant>
Word scramble(Word x, Constant constant) {
  x = (x ^ (x >> 32)) * constant(0xd6e8feb86659fd93);
  x = (x ^ (x >> 32)) * constant(0xd6e8feb86659fd93);
  return x ^ (x >> 32);
}

// The part of a key that all cells share, so that a kernel computes it only once.
template <typename Word, typename Constant>
Word stream_key(Word seed, Word stream, Word iteration, Constant constant) {
  const Word of_stream = scramble(scramble(seed + constant(0x9e3779b97f4a7c15), constant) ^ stream, constant);
  return scramble(of_stream + iteration, constant);
}

// `serial` is 0 where there is no cell.
template <typename Word, typename Constant>
Word cell_key(Word of_stream, Word serial, Constant constant) {
  return scramble(of_stream + serial * constant(0xbf58476d1ce4e5b9), constant);
}

template <typename Word, typename Constant>
Word random_key(Word seed, Word stream, Word iteration, Word serial, Constant constant) {
  return cell_key(stream_key(seed, stream, iteration, constant), serial, constant);
}

// Gives 64 random bits. A float in [0, 1) is the top 24 bits divided by 2^24.
template <typename Word, typename Constant>
Word random_bits(Word key, Word draw, Constant constant) {
  return scramble(key + draw * constant(0x9e3779b97f4a7c15), constant);
}

constexpr uint64_t as_word(uint64_t value) { return value; }

inline uint64_t random_key(uint64_t seed, uint64_t stream, uint64_t iteration, uint64_t serial) {
  return random_key(seed, stream, iteration, serial, as_word);
}

// The fixed streams. A lazy val's stream is instead a hash of its name, so that adding one lazy val does not
// change the numbers of another.
inline constexpr uint64_t kHostStream = 1;
inline constexpr uint64_t kUpdateStream = 2;
inline constexpr uint64_t kBrainStream = 3;
inline constexpr uint64_t kFirstHandlerStream = 1 << 16;  // plus how many handlers the cell ran before

}  // namespace gai::abi
