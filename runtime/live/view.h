// Writes, as JSON, what the page shows of the present beside the recording. live.js has the types.
#pragma once

#include "runtime/live/breakpoints.h"
#include "runtime/live/tipping_points.h"

namespace gai::live {

// Builds an object or an array from values that are JSON already.
class JsonList {
 public:
  JsonList& add(std::string_view json);
  JsonList& add(std::string_view key, std::string_view json);
  JsonList& text(std::string_view key, std::string_view text) { return add(key, quote(text)); }
  JsonList& flag(std::string_view key, bool value) { return add(key, value ? "true" : "false"); }
  JsonList& number(std::string_view key, uint64_t value) { return add(key, std::to_string(value)); }

  std::string object() const { return "{" + items_ + "}"; }
  std::string array() const { return "[" + items_ + "]"; }
  static std::string quote(std::string_view text);

 private:
  std::string items_;
};

// The vars and lazy vals of a cell, or with 0 those of the world.
std::string describe_variables(gai_world& world, abi::Ref cell);
// Those that the cell's type handles come first.
std::string describe_signals(gai_world& world, abi::Ref cell);
std::string describe_startable_names(const abi::Module& module);
std::string describe_breakpoints(const Breakpoints& breakpoints, const abi::Module& module);
std::string describe_tipping_points(const TippingPoints& points, const abi::Brain& brain);

}  // namespace gai::live
