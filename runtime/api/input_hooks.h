// The hooks through which the writer of a replay (runtime/replay) hears of all that a host does to a world. A
// call of the API that can change a world must use one. Without a replay, each costs a test for a null
// pointer, and a game that writes none links none of the writer.
#pragma once

#include <span>

#include "gai/gai.h"
#include "runtime/abi/module.h"
#include "runtime/abi/services.h"

namespace gai::api {

// A call whose outcome is written only as it ends.
enum class Call : uint8_t { Other, Start, Step, Spawn, HostCode, Load, Reload };

class InputHooks {
 public:
  // Comes before the call runs any script code, but only after a load or a reload has succeeded.
  virtual void call_is(Call call, float dt = 0) noexcept = 0;
  // Comes at the end of every call.
  virtual void call_ends(gai_status status) noexcept = 0;

  // From any thread. It has not succeeded if the host's function threw, or gave an invalid value.
  virtual void extern_returned(const abi::Extern& called, const void* arguments, const void* result,
                               bool has_succeeded) noexcept = 0;
  // Comes before the answer is taken.
  virtual void answering(gai_token token, gai_answer answer) noexcept = 0;

  // Each of these comes after its change has been made.
  virtual void bindings_changed() noexcept = 0;
  virtual void budgets_changed() noexcept = 0;
  virtual void spawned(gai_cell cell, std::span<const gai_init> vars) noexcept = 0;
  virtual void despawned(gai_cell cell) noexcept = 0;
  virtual void wrote_member(std::span<const gai_cell> cells, gai_member member) noexcept = 0;
  virtual void wrote_global(uint32_t index) noexcept = 0;
  virtual void sent(std::span<const gai_cell> cells, uint32_t signal, const void* arguments) noexcept = 0;
  virtual void paused(gai_cell cell, bool is_paused) noexcept = 0;
  virtual void added_node(uint32_t graph, const gai_node& node) noexcept = 0;
  virtual void added_edge(uint32_t graph, const gai_edge& edge) noexcept = 0;
  virtual void removed_edge(uint32_t graph, int32_t a, int32_t b) noexcept = 0;
  virtual void edited_node(uint32_t graph, abi::GraphEdit edit, int32_t node, float factor) noexcept = 0;
  virtual void took_snapshot(const gai_snapshot* snapshot) noexcept = 0;
  virtual void restored(const gai_snapshot* snapshot) noexcept = 0;

 protected:
  ~InputHooks() = default;
};

// A replay's stand-in for an extern fn throws this for a call that the game never got.
struct NoRecordedResult {};

}  // namespace gai::api
