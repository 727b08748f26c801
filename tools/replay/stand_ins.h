// Stands in for the game's side of extern fns and actions: binds what the game had bound, and gives each call
// the result that the game gave it.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/api/world.h"
#include "tools/replay/cell_map.h"
#include "tools/replay/decoder.h"

namespace gai::replay {

class StandIns {
 public:
  StandIns(gai_world& world, const CellMap& cells, runtime::Memory& memory);

  // Takes a Bindings entry.
  void set_bindings(Decoder in);
  // Binds those of them that the world's script has, and nothing else. Throws a Misfit for another signature.
  void bind();
  // A load takes an action from the host unless that is bound, while the game may have unbound one that runs.
  void bind_every_action();

  // Takes a Results entry, which holds until `forget_results`.
  void set_results(Decoder in);
  void forget_results();

  // The calls since then that the game never got. Only some of them matter: an explanation, or a vector's
  // idle lane, may ask what the cell itself does not.
  uint64_t misses() const { return misses_; }
  // One of them, of the extern fn that is declared at this place, as in "can_see(a: point(1, 2))".
  std::string missed_call(const gai_location& at) const;

 private:
  struct Binding {
    bool is_action;
    std::string name;
    std::string signature;
  };
  struct Result {
    uint64_t key;
    std::span<const uint8_t> bytes;  // empty if the game's function failed
    const void* value = nullptr;     // once it has been decoded
  };
  struct Miss {
    uint32_t site;
    uint64_t key;
    std::string call;
  };

  static void call(gai_world* world, void* user, const void* arguments, void* result);
  void answer(const abi::Extern& called, const void* arguments, void* result);
  [[noreturn]] void miss(const abi::Extern& called, const void* arguments, uint64_t key);
  void bind_one(const Binding& binding);

  gai_world& world_;
  const CellMap& cells_;
  std::vector<Binding> bindings_;
  // Each extern fn has a `user` of its own, by which a call finds its declaration.
  std::map<std::string, StandIns*> users_;

  std::mutex mutex_;  // of all that follows
  runtime::Arena arena_;
  std::pmr::vector<Result> results_;  // by key
  int64_t weight_left_ = 0;           // of arguments with lists, so that hashing them has an end
  std::atomic<uint64_t> misses_ = 0;
  std::vector<Miss> examples_;  // for each extern fn, the miss with the lowest key
};

}  // namespace gai::replay
