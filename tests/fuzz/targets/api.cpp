// Any sequence of calls gets statuses and nothing worse: also with stale ids, wrong types, calls from inside
// a step, and an allocator that fails. Afterwards the world can be saved, and gives all its memory back. A
// replay of the calls plays to the same hashes.
#include <algorithm>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#include "tests/fuzz/host_values.h"
#include "tests/fuzz/worlds.h"
#include "tests/unit/reload/counting_allocator.h"
#include "tests/unit/replay/tape.h"

namespace gai::fuzz {
namespace {

constexpr const char* kNames[] = {"owl",        "warden", "well",        "pet",  "Owl",
                                  "Villager#7", "",       "caf\xC3\xA9", "\xFF", nullptr};
constexpr const char* kGraphs[] = {"roads", "roads", "roads", "lanes", "nowhere", nullptr};
constexpr const char* kActions[] = {"stroll", "hoot", "chop", nullptr};

class Host {
 public:
  explicit Host(std::string_view input)
      : choices_(input), replay_begins_(input.empty() ? 0 : static_cast<uint8_t>(input.back()) % 8) {}
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() { gai_world_destroy(world_); }

  void play() {
    using Call = void (Host::*)();
    constexpr Call kCalls[] = {
        &Host::step,         &Host::step,         &Host::step,        &Host::start,       &Host::spawn,
        &Host::despawn,      &Host::read,         &Host::write,       &Host::write,       &Host::copy_member,
        &Host::write_global, &Host::send,         &Host::run_snippet, &Host::save,        &Host::load,
        &Host::reload,       &Host::snapshot,     &Host::restore,     &Host::bind_extern, &Host::bind_action,
        &Host::answer,       &Host::steer_brains, &Host::add_nodes,   &Host::edit_edges,  &Host::trace,
        &Host::look,         &Host::use_names};
    create();
    if (replay_begins_ < 4) begin_replay();
    if (!choices_.rarely()) start();
    for (int calls = 0; calls < kMostCalls && choices_.are_left(); ++calls) {
      if (replay_begins_ >= 4 && calls == 2 * replay_begins_) begin_replay();
      const Call call = choices_.one_of(kCalls);
      allowance_.reset();
      if (choices_.below(8) == 7) allowance_ = choices_.below(choices_.flag() ? 256 : 8);
      fails_once_ = allowance_ && choices_.flag();
      values_.emplace(choices_, cells_);
      (this->*call)();
    }
    finish();
    expect_faithful_replay();
  }

  const std::string& replay() const { return tape_.bytes; }

 private:
  static constexpr int kMostCalls = 48;

  // Makes one call of the API, which the allocator may fail.
  template <typename Function, typename... Arguments>
  gai_status call(Function function, Arguments... arguments) {
    if (allowance_) memory_.fails_from = memory_.allocations + *allowance_;
    memory_.fails_up_to = fails_once_ ? memory_.fails_from : INT64_MAX;
    const gai_status status = function(world_, arguments...);
    memory_.fails_from = INT64_MAX;
    require(!was_reentered_, "a world is busy during its own calls");
    return orderly(world_, status);
  }

  // For a call that changes all or nothing.
  template <typename Function, typename... Arguments>
  bool attempt(Function function, Arguments... arguments) {
    const std::optional<uint64_t> before = hash();
    const gai_status status = call(function, arguments...);
    require(status == GAI_OK || status == GAI_ERROR_MEMORY || hash() == before,
            "a refused call changes nothing", gai_world_error(world_));
    return status == GAI_OK;
  }

  std::optional<uint64_t> hash() {
    uint64_t value = 0;
    return orderly(world_, gai_world_hash(world_, &value)) == GAI_OK ? std::optional(value) : std::nullopt;
  }

  gai_module* any_module() { return sample_modules()[choices_.below(sample_modules().size())].get(); }
  // Sometimes another version's, whose handles may be stale.
  const gai_schema& schema() {
    return *gai_module_schema(choices_.rarely() ? any_module() : gai_world_module(world_));
  }
  const gai_cell_type_info& any_type() {
    const gai_schema& chosen = schema();
    return chosen.cell_types[choices_.below(chosen.cell_type_count)];
  }
  const gai_member_info& member_for(gai_cell cell) {
    const gai_cell_type_info* type = gai_cell_type_of(world_, cell);
    if (type == nullptr || choices_.rarely()) type = &any_type();
    return type->members[choices_.below(type->member_count)];
  }
  gai_kind kind_for(const gai_type& type) {
    return choices_.rarely() ? static_cast<gai_kind>(choices_.below(16)) : type.kind;
  }
  size_t size_for(const gai_type& type) { return choices_.rarely() ? type.size / 2 : type.size; }
  std::vector<gai_cell> some_cells() {
    std::vector<gai_cell> cells(choices_.flag() ? 1 : choices_.below(4));
    for (gai_cell& cell : cells) cell = values_->cell();
    return cells;
  }

  void create() {
    gai_world_def def = memory_.world_def();
    def.limits = tight_limits();
    if (choices_.rarely()) def.limits.memory_bytes = size_t{4096} * (1 + choices_.below(256));
    if (choices_.rarely())
      def.limits.cells = def.limits.signals = 1 + static_cast<int32_t>(choices_.below(32));
    if (choices_.rarely())
      def.limits.list_length = def.limits.effects = 1 + static_cast<int32_t>(choices_.below(8));
    if (choices_.rarely()) memory_.fails_from = choices_.below(256);
    def.skip_setup = choices_.rarely();
    is_cramped_ = def.limits.memory_bytes != tight_limits().memory_bytes;
    gai_error_info error;
    const gai_status status = gai_world_create(any_module(), &def, &world_, &error);
    memory_.fails_from = INT64_MAX;
    if (status == GAI_OK) return;
    require(status == GAI_ERROR_MEMORY && memory_.bytes == 0, "a world that fails leaves nothing",
            error.message);
    def.limits = tight_limits();
    require(gai_world_create(any_module(), &def, &world_, &error) == GAI_OK, "a world is made",
            error.message);
  }

  void finish() {
    gai_bytes bytes{};
    if (hash() && !is_cramped_) {
      require(gai_world_save(world_, &bytes) == GAI_OK, "a world can be saved", gai_world_error(world_));
      const std::string save(bytes.data, bytes.size);
      const gai_status status = orderly(world_, gai_world_load(world_, save.data(), save.size()));
      require(status != GAI_ERROR_FILE, "a world's own save is sound", gai_world_error(world_));
    }
    require(gai_world_destroy(std::exchange(world_, nullptr)) == GAI_OK, "a world can be destroyed");
    snapshot_.reset();
    require(memory_.bytes == 0, "all memory comes back");
  }

  void begin_replay() {
    const gai_replay_def def = tape_.def();
    if (orderly(world_, gai_replay_begin(world_, nullptr, &def)) != GAI_OK) tape_.bytes.clear();
  }

  void expect_faithful_replay() const {
    // What a world can do at the edge of its memory depends on all that has been read from it.
    if (tape_.bytes.empty() || is_cramped_) return;
    replay::PlayerSettings settings = tape_.under(sample_modules().front());
    settings.module_for = [](size_t /*number*/, const api::Script& script) {
      return api::share(*std::ranges::find_if(sample_modules(), [&](const Module& module) {
                           return replay::is_same_script(script, *module.get()->script);
                         })->get());
    };
    replay::Player player(settings);
    test::play_to_end(player);
    require(player.ending()->kind == replay::Ending::Kind::Whole, "a replay plays to its end",
            player.ending()->reason);
    require(!player.mismatch(), "a replay plays to the same hashes");
  }

  void note_cells() {
    gai_cell_type all{};
    gai_find_cell_type(gai_world_module(world_), "Cell", &all, nullptr);
    gai_cell cells[32];
    size_t count = 0;
    orderly(world_, gai_list_cells(world_, all, cells, std::size(cells), &count));
    for (const gai_cell cell : std::span(cells, std::min(count, std::size(cells)))) {
      if (std::ranges::count(cells_, cell.id, &gai_cell::id) == 0) cells_.push_back(cell);
    }
  }

  void read_output() {
    const char* text = nullptr;
    const gai_events events = gai_world_events(world_);
    for (const gai_event& event : std::span(events.items, events.count)) {
      orderly(world_, gai_format_value(world_, event.arguments, GAI_FORMAT_JSON, &text));
    }
    const gai_action_events actions = gai_world_action_events(world_);
    for (const gai_action_event& event : std::span(actions.items, actions.count)) {
      tokens_.push_back(event.token);
      heard_ = event.name;
      orderly(world_, gai_format_value(world_, event.arguments, GAI_FORMAT_TEXT, &text));
    }
    const gai_prints prints = gai_world_prints(world_);
    for (const gai_print& print : std::span(prints.items, prints.count)) heard_ = print.text;
    const gai_faults faults = gai_world_faults(world_);
    for (const gai_fault& fault : std::span(faults.items, faults.count)) {
      heard_ = std::string(fault.message) + fault.cell_name + fault.location.file;
    }
    if (const gai_fault* failure = gai_world_failure(world_)) heard_ = failure->message;
    const gai_changes changes = gai_world_changes(world_);
    for (const gai_change& change : std::span(changes.items, changes.count)) heard_ = change.message;
  }

  // ---- The calls ----

  void start() {
    call(gai_world_start);
    note_cells();
  }

  void step() {
    if (choices_.rarely()) gai_world_interrupt(world_);
    call(gai_step, choices_.number());
    read_output();
    note_cells();
  }

  void spawn() {
    const gai_cell_type_info& type = any_type();
    std::vector<gai_init> vars;
    for (const gai_member_info& member : std::span(type.members, type.member_count)) {
      if (member.required == choices_.rarely()) continue;
      vars.push_back(
          {member.handle, kind_for(*member.type), values_->make(*member.type), size_for(*member.type)});
    }
    gai_cell cell{};
    if (attempt(gai_spawn, type.handle, vars.data(), vars.size(), &cell)) cells_.push_back(cell);
  }

  void despawn() {
    const gai_cell cell = values_->cell();
    if (attempt(gai_despawn, cell)) require(!gai_cell_exists(world_, cell), "a despawned cell is gone");
  }

  void read() {
    const std::vector<gai_cell> cells = some_cells();
    const gai_member_info& member = member_for(cells.empty() ? gai_cell{} : cells.front());
    const gai_type& type = *member.type;
    const gai_kind kind = kind_for(type);
    const std::optional<uint64_t> before = hash();
    call(gai_get_many, cells.data(), cells.size(), member.handle, kind, values_->zeros(type, cells.size()),
         size_for(type), type.size);
    require(hash() == before, "reading changes nothing");
  }

  void write() {
    const std::vector<gai_cell> cells = some_cells();
    const gai_member_info& member = member_for(cells.empty() ? gai_cell{} : cells.front());
    const gai_type& type = *member.type;
    const gai_kind kind = kind_for(type);
    const size_t size = size_for(type);
    const size_t stride = choices_.flag() ? type.size : 0;
    attempt(gai_set_many, cells.data(), cells.size(), member.handle, kind, values_->make(type, cells.size()),
            size, stride);
  }

  // Hands the world a value that points into the world itself.
  void copy_member() {
    const gai_cell from = values_->cell();
    const gai_member_info& member = member_for(from);
    const gai_type& type = *member.type;
    void* value = values_->zeros(type);
    if (call(gai_get, from, member.handle, type.kind, value, type.size) != GAI_OK) return;
    const gai_cell targets[] = {from, values_->cell()};
    call(gai_set_many, targets, 1 + choices_.below(2), member.handle, type.kind, value, type.size, 0);
  }

  void write_global() {
    const gai_schema& chosen = schema();
    const gai_global_info& global = chosen.globals[choices_.below(chosen.global_count)];
    const gai_kind kind = kind_for(*global.type);
    const size_t size = size_for(*global.type);
    attempt(gai_set_global, global.handle, kind, values_->make(*global.type), size);
  }

  void send() {
    const gai_schema& chosen = schema();
    if (chosen.signal_count == 0) return;
    const gai_signal_info& signal = chosen.signals[choices_.below(chosen.signal_count)];
    const std::vector<gai_cell> cells = some_cells();
    const size_t size = size_for(*signal.arguments);
    attempt(gai_send, cells.data(), cells.size(), signal.handle, values_->make(*signal.arguments), size);
  }

  void run_snippet() {
    gai_value result{};
    const char* text = nullptr;
    if (call(gai_run_snippet, choices_.below(6), &result) == GAI_OK)
      call(gai_format_value, result, GAI_FORMAT_CODE, &text);
    read_output();
  }

  void save() {
    gai_bytes bytes{};
    if (attempt(gai_world_save, &bytes)) save_.assign(bytes.data, bytes.size);
  }

  template <typename Function, typename... Arguments>
  void replace_state(Function function, Arguments... arguments) {
    const std::optional<uint64_t> before = hash();
    require(call(function, arguments...) == GAI_OK || hash() == before,
            "a failed load or reload changes nothing", gai_world_error(world_));
    read_output();
    note_cells();
  }

  void load() {
    replace_state(gai_world_load, save_.data(), choices_.rarely() ? save_.size() / 2 : save_.size());
  }

  void reload() {
    if (choices_.flag()) gai_world_prepare_reload(world_, any_module(), nullptr);
    replace_state(gai_world_reload, any_module());
  }

  void snapshot() {
    gai_snapshot* made = nullptr;
    if ((snapshot_ == nullptr || choices_.rarely()) && call(gai_snapshot_create, &made) == GAI_OK)
      snapshot_.reset(made);
    snapshot_hash_ = attempt(gai_world_snapshot, snapshot_.get()) ? hash() : std::nullopt;
  }

  void restore() {
    if (attempt(gai_world_restore, snapshot_.get()) && snapshot_hash_) {
      require(hash() == snapshot_hash_, "a restore brings the state back");
    }
    read_output();
  }

  // It tries to change the world from inside a step, and gives any result.
  static void answer_extern(gai_world* world, void* user, const void* /*arguments*/, void* result) {
    auto& [host, type] = *static_cast<std::pair<Host*, const gai_type*>*>(user);
    host->was_reentered_ |=
        gai_step(world, 1) != GAI_ERROR_BUSY || gai_world_destroy(world) != GAI_ERROR_BUSY;
    std::memcpy(result, host->values_->make(*type), type->size);
  }

  void bind_extern() {
    const gai_schema& chosen = schema();
    if (chosen.extern_count == 0) return;
    const gai_extern_info& info = chosen.externs[choices_.below(chosen.extern_count)];
    const gai_extern binding{info.name, choices_.rarely() ? "() -> int" : info.signature,
                             choices_.rarely() ? nullptr : answer_extern,
                             &externs_.emplace_back(this, info.result)};
    attempt(gai_bind_extern, &binding);
  }

  void bind_action() {
    const char* name = choices_.one_of(kActions);
    choices_.below(4) == 3 ? call(gai_unbind_action, name) : call(gai_bind_action, name, nullptr);
  }

  void answer() {
    const gai_token token = choices_.one_of(tokens_);
    call(gai_answer_action, token, choices_.flag() ? GAI_ANSWER_FAILED : GAI_ANSWER_DONE);
  }

  void steer_brains() {
    const auto listen = [](void* user, const gai_log_line* line) {
      *static_cast<std::string*>(user) = line->text;
    };
    const gai_cell cell = values_->cell();
    switch (choices_.below(3)) {
      case 0: attempt(gai_pause_brain, cell, choices_.flag()); break;
      case 1:
        attempt(gai_set_decision_budget, choices_.integer());
        attempt(gai_set_planning_budget, choices_.integer() % GAI_DEFAULT_PLANNING_BUDGET);
        break;
      default: attempt(gai_set_log, choices_.below(5), +listen, &heard_); break;
    }
  }

  // The highest node decides how much memory a graph takes.
  int32_t any_node() {
    const int32_t node = choices_.integer();
    return node == 1 << 22 ? node + 1 : node;
  }

  void add_nodes() {
    snapshot_hash_.reset();  // A restore leaves what the host has built.
    std::vector<gai_node> nodes(choices_.below(6));
    for (gai_node& node : nodes)
      node = {any_node(), !choices_.rarely(), {choices_.number(), choices_.number(), 0}};
    call(gai_add_nodes, choices_.one_of(kGraphs), nodes.data(), nodes.size());
  }

  void edit_edges() {
    snapshot_hash_.reset();
    const char* graph = choices_.one_of(kGraphs);
    const gai_edge edge{any_node(), any_node(), choices_.rarely(), choices_.flag(), choices_.number()};
    choices_.below(4) == 3 ? call(gai_remove_edge, graph, edge.from, edge.to)
                           : call(gai_add_edges, graph, &edge, 1);
  }

  void trace() {
    const std::vector<gai_cell> cells = some_cells();
    const char* name = choices_.one_of(kNames);
    gai_trace_def def = gai_default_trace_def();
    def.max_bytes = GAI_TRACE_LEAST_BYTES;
    if (choices_.flag()) {
      def.cells = cells.data();
      def.cell_count = static_cast<uint32_t>(cells.size());
      def.names = &name;
      def.name_count = choices_.below(2);
      def.first_iteration = choices_.integer();
      def.last_iteration = choices_.integer();
    }
    gai_bytes page{};
    switch (choices_.below(4)) {
      case 0: call(gai_trace_page, &page); break;
      case 1: call(gai_trace_discard); break;
      default: call(gai_trace_start, &def); break;
    }
    require(page.size <= GAI_TRACE_LEAST_BYTES, "a page keeps to its bound");
  }

  void look() {
    const std::optional<uint64_t> before = hash();
    call([](gai_world* world) {
      look_at(world);
      return GAI_OK;
    });
    require(hash() == before, "looking changes nothing");
  }

  void use_names() {
    const char* name = choices_.one_of(kNames);
    gai_string string{};
    if (call(gai_intern, name, &string) == GAI_OK) {
      require(std::strcmp(gai_string_text(world_, string), name) == 0, "a string keeps its text");
    }
    gai_cell cell{};
    const char* text = nullptr;
    call(gai_named_cell, name, &cell);
    call(gai_format_cell, values_->cell(), &text);
  }

  Choices choices_;
  int replay_begins_;  // before the start if it is below 4
  test::Tape tape_;
  test::CountingAllocator memory_;
  std::optional<int64_t> allowance_;  // how many allocations of each call succeed
  bool fails_once_ = false;
  bool is_cramped_ = false;
  bool was_reentered_ = false;
  gai_world* world_ = nullptr;
  std::vector<gai_cell> cells_;
  std::vector<gai_token> tokens_{{0}, {1}};
  std::optional<HostValues> values_{std::in_place, choices_, cells_};
  std::deque<std::pair<Host*, const gai_type*>> externs_;
  std::string save_;
  Snapshot snapshot_;
  std::optional<uint64_t> snapshot_hash_;
  std::string heard_;  // Copying a text makes the sanitizer check it.
};

void make_calls(std::string_view input) { Host(input).play(); }

Inputs random_calls() {
  Random random;
  Inputs seeds(64, std::string(250, '\0'));
  for (std::string& seed : seeds)
    std::ranges::generate(seed, [&] { return static_cast<char>(random() >> 8); });
  return seeds;
}

}  // namespace

std::string replay_of_calls(std::string_view input) {
  Host host(input);
  host.play();
  return host.replay();
}

const Fuzzer kApiFuzzer{"api", make_calls, random_calls, nullptr};

}  // namespace gai::fuzz
