// The C API for C++17: owners that clean up, errors as exceptions, and accessors that know their type. Each
// class gives its C handle through `get`, so the two styles mix.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "gai/gai.h"

// Unreal defines `check` as a macro.
#pragma push_macro("check")
#undef check

namespace gai {

class Error : public std::runtime_error {
 public:
  Error(gai_status status, const char* message) : std::runtime_error(message), status_(status) {}
  gai_status status() const { return status_; }

 private:
  gai_status status_;
};

// The kind that a C++ type stands for. Specialise it for a type of your own, such as a vector of two floats.
template <typename T>
inline constexpr gai_kind kKindOf = std::is_enum_v<T> ? GAI_ENUM : GAI_STRUCT;
template <>
inline constexpr gai_kind kKindOf<bool> = GAI_BOOL;
template <>
inline constexpr gai_kind kKindOf<int32_t> = GAI_INT;
template <>
inline constexpr gai_kind kKindOf<float> = GAI_FLOAT;
template <>
inline constexpr gai_kind kKindOf<int64_t> = GAI_INSTANT;
template <>
inline constexpr gai_kind kKindOf<gai_string> = GAI_STRING;
template <>
inline constexpr gai_kind kKindOf<gai_vec2> = GAI_VEC2;
template <>
inline constexpr gai_kind kKindOf<gai_vec3> = GAI_VEC3;
template <>
inline constexpr gai_kind kKindOf<gai_cell> = GAI_CELL;
template <>
inline constexpr gai_kind kKindOf<gai_list> = GAI_LIST;

// A pointer and a count, for a range-based `for`.
template <typename T>
class Items {
 public:
  Items(const T* data, size_t size) : data_(data), size_(size) {}

  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T& operator[](size_t index) const { return data_[index]; }

 private:
  const T* data_;
  size_t size_;
};

// A var's value for World::spawn. It points at `value`.
template <typename T>
gai_init init(gai_member member, const T& value) {
  return {member, kKindOf<T>, &value, sizeof(T)};
}

namespace detail {

template <auto Destroy>
struct Deleter {
  template <typename T>
  void operator()(T* object) const {
    Destroy(object);
  }
};

// Calls a function whose last two parameters are its result and a gai_error_info.
template <typename Result, typename Function, typename... Arguments>
Result checked(Function function, Arguments... arguments) {
  Result result{};
  gai_error_info error;
  if (function(arguments..., &result, &error) != GAI_OK) throw Error(error.status, error.message);
  return result;
}

}  // namespace detail

class Module {
 public:
  explicit Module(gai_module* owned) : module_(owned) {}
  explicit Module(const gai_module_def& def)
      : Module(detail::checked<gai_module*>(gai_module_create, &def)) {}

  static Module from_table(const gai_table& table) {
    gai_module_def def = gai_default_module_def();
    def.table = &table;
    return Module(def);
  }
  static Module from_library(const char* path, const char* symbol = nullptr) {
    gai_module_def def = gai_default_module_def();
    def.library = path;
    def.symbol = symbol;
    return Module(def);
  }

  gai_module* get() const { return module_.get(); }
  const gai_schema& schema() const { return *gai_module_schema(get()); }

  gai_cell_type cell_type(const char* name) const {
    return detail::checked<gai_cell_type>(gai_find_cell_type, get(), name);
  }
  gai_member member(const char* owner, const char* name, const char* type = nullptr) const {
    return detail::checked<gai_member>(gai_find_member, get(), owner, name, type);
  }
  gai_global global(const char* name, const char* type = nullptr) const {
    return detail::checked<gai_global>(gai_find_global, get(), name, type);
  }
  gai_signal signal(const char* name, const char* type = nullptr) const {
    return detail::checked<gai_signal>(gai_find_signal, get(), name, type);
  }

 private:
  std::unique_ptr<gai_module, detail::Deleter<gai_module_destroy>> module_;
};

// Made by World::snapshot.
using Snapshot = std::unique_ptr<gai_snapshot, detail::Deleter<gai_snapshot_destroy>>;

class World {
 public:
  explicit World(const Module& module, const gai_world_def& def = gai_default_world_def())
      : World(module.get(), def) {}
  explicit World(gai_module* module, const gai_world_def& def = gai_default_world_def())
      : world_(detail::checked<gai_world*>(gai_world_create, module, &def)) {}

  gai_world* get() const { return world_.get(); }
  const gai_schema& schema() const { return *gai_module_schema(gai_world_module(get())); }
  // Throws unless a C call on this world succeeded.
  void check(gai_status status) const {
    if (status != GAI_OK) throw Error(status, gai_world_error(get()));
  }

  void bind(const gai_extern& binding) { check(gai_bind_extern(get(), &binding)); }
  void start() { check(gai_world_start(get())); }
  void step(float dt) { check(gai_step(get(), dt)); }

  int32_t iteration() const { return gai_world_iteration(get()); }
  int64_t time() const { return gai_world_time(get()); }
  uint64_t hash() { return result_of<uint64_t>(gai_world_hash); }

  gai_cell spawn(gai_cell_type type, std::initializer_list<gai_init> vars = {}) {
    return result_of<gai_cell>(gai_spawn, type, vars.begin(), vars.size());
  }
  void despawn(gai_cell cell) { check(gai_despawn(get(), cell)); }
  bool exists(gai_cell cell) const { return gai_cell_exists(get(), cell); }
  gai_cell cell(const char* name) { return result_of<gai_cell>(gai_named_cell, name); }
  std::vector<gai_cell> cells(gai_cell_type type) {
    std::vector<gai_cell> all(result_of<size_t>(gai_list_cells, type, nullptr, size_t{0}));
    result_of<size_t>(gai_list_cells, type, all.data(), all.size());
    return all;
  }
  std::vector<gai_cell> cells() {
    return cells(detail::checked<gai_cell_type>(gai_find_cell_type, gai_world_module(get()), "Cell"));
  }

  template <typename T>
  T read(gai_cell cell, gai_member member) {
    T value{};
    check(gai_get(get(), cell, member, kKindOf<T>, &value, sizeof(T)));
    return value;
  }
  template <typename T>
  T read(gai_global global) {
    T value{};
    check(gai_get_global(get(), global, kKindOf<T>, &value, sizeof(T)));
    return value;
  }
  template <typename T>
  void write(gai_cell cell, gai_member member, const T& value) {
    check(gai_set(get(), cell, member, kKindOf<T>, &value, sizeof(T)));
  }
  template <typename T>
  void write(gai_global global, const T& value) {
    check(gai_set_global(get(), global, kKindOf<T>, &value, sizeof(T)));
  }

  void send(gai_cell cell, gai_signal signal) { check(gai_send(get(), &cell, 1, signal, nullptr, 0)); }
  template <typename Arguments>
  void send(gai_cell cell, gai_signal signal, const Arguments& arguments) {
    check(gai_send(get(), &cell, 1, signal, &arguments, sizeof(Arguments)));
  }

  Items<gai_event> events() const { return items_of(gai_world_events(get())); }
  Items<gai_action_event> action_events() const { return items_of(gai_world_action_events(get())); }
  Items<gai_print> prints() const { return items_of(gai_world_prints(get())); }
  Items<gai_fault> faults() const { return items_of(gai_world_faults(get())); }

  std::string save() {
    const auto bytes = result_of<gai_bytes>(gai_world_save);
    return {bytes.data, bytes.size};
  }
  void load(std::string_view bytes) { check(gai_world_load(get(), bytes.data(), bytes.size())); }
  void start_trace(const gai_trace_def& def = gai_default_trace_def()) {
    check(gai_trace_start(get(), &def));
  }
  void write_trace(const char* path) { check(gai_trace_write(get(), path)); }
  void begin_replay(const char* path, const gai_replay_def& def = gai_default_replay_def()) {
    check(gai_replay_begin(get(), path, &def));
  }
  void end_replay() { check(gai_replay_end(get())); }
  gai_replay_report replay_status() const { return gai_replay_status(get()); }
  void save_file(const char* path) { check(gai_world_save_file(get(), path)); }
  void load_file(const char* path) { check(gai_world_load_file(get(), path)); }
  void reload(const Module& module) { reload(module.get()); }
  void reload(gai_module* module) { check(gai_world_reload(get(), module)); }
  Items<gai_change> changes() const { return items_of(gai_world_changes(get())); }

  // Makes the snapshot if it is null, and otherwise reuses its memory.
  void snapshot(Snapshot& into) {
    if (into == nullptr) into.reset(result_of<gai_snapshot*>(gai_snapshot_create));
    check(gai_world_snapshot(get(), into.get()));
  }
  void restore(const Snapshot& snapshot) { check(gai_world_restore(get(), snapshot.get())); }

  gai_string intern(const char* text) { return result_of<gai_string>(gai_intern, text); }
  const char* text(gai_string string) const { return gai_string_text(get(), string); }
  void bind_action(const char* name, const char* signature = nullptr) {
    check(gai_bind_action(get(), name, signature));
  }
  void answer(gai_token token, gai_answer how = GAI_ANSWER_DONE) {
    check(gai_answer_action(get(), token, how));
  }
  void pause_brain(gai_cell cell, bool paused = true) { check(gai_pause_brain(get(), cell, paused)); }
  void set_decision_budget(int32_t decisions) { check(gai_set_decision_budget(get(), decisions)); }
  void set_planning_budget(int64_t work) { check(gai_set_planning_budget(get(), work)); }
  gai_brain_status brain_status(gai_cell cell) {
    return result_of<gai_brain_status>(gai_get_brain_status, cell);
  }
  int32_t claimed(gai_cell cell, const char* tag = nullptr) {
    return result_of<int32_t>(gai_get_claimed, cell, tag);
  }
  std::string explain(gai_cell cell, gai_format style = GAI_FORMAT_TEXT) {
    return result_of<const char*>(gai_explain, cell, style);
  }

  std::string format(gai_cell cell) { return result_of<const char*>(gai_format_cell, cell); }
  std::string format(gai_value value, gai_format style = GAI_FORMAT_TEXT) {
    return result_of<const char*>(gai_format_value, value, style);
  }

 private:
  template <typename Result, typename Function, typename... Arguments>
  Result result_of(Function function, Arguments... arguments) {
    Result result{};
    check(function(get(), arguments..., &result));
    return result;
  }

  template <typename Array>
  static auto items_of(Array array) -> decltype(Items(array.items, array.count)) {
    return {array.items, array.count};
  }

  std::unique_ptr<gai_world, detail::Deleter<gai_world_destroy>> world_;
};

}  // namespace gai

#pragma pop_macro("check")
