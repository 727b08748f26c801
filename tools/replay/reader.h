// Takes a replay apart into its entries. It holds one chunk at a time, so a long file needs no more memory
// than a short one.
#pragma once

#include <functional>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gai/world.h"
#include "runtime/api/module.h"
#include "runtime/replay/format.h"
#include "tools/replay/decoder.h"

namespace gai::replay {

// Opens the replay anew, at its first byte. Comparing two scripts reads it several times.
using Source = std::function<std::unique_ptr<std::istream>()>;

// The first entry.
struct Header {
  std::string release;  // of the GAI that wrote it
  std::string label;
  uint64_t seed = 0;
  bool skip_setup = false;
  gai_limits limits{};  // without `stack_bytes`
};

struct RawEntry {
  Entry kind;
  Decoder contents;  // valid until the next entry is read
};

class Reader {
 public:
  // Throws if it is no replay, or one of a newer format. A chunk may take `most_bytes`.
  Reader(const Source& source, size_t most_bytes);

  const Header& header() const { return header_; }
  // Gives nothing once no whole chunk is left. Throws Damage.
  std::optional<RawEntry> next();

 private:
  bool read(size_t size);
  bool read_chunk();
  void read_header(Decoder in);

  std::unique_ptr<std::istream> stream_;
  size_t most_bytes_;
  std::vector<uint8_t> bytes_;
  Decoder chunk_;
  Header header_;
};

// The contents of a Script entry. There are no files if the game had only a built module.
api::Script read_script_files(Decoder in);
bool is_same_script(const api::Script& a, const api::Script& b);

// What has to be known of a replay before it is played. It covers what comes before any damage.
struct Outline {
  Header header;
  int64_t steps = 0;
  int32_t last_iteration = 0;
  size_t scripts = 0;  // one, and one more for each reload
  bool has_files = false;
  bool has_wanted = false;  // one of its scripts is the one that was asked for
};

// `wanted` may be null.
Outline outline_of(const Source& source, size_t most_bytes, const api::Script* wanted);

}  // namespace gai::replay
