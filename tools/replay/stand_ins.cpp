#include "tools/replay/stand_ins.h"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/brain/log.h"
#include "runtime/replay/keys.h"
#include "runtime/values/weight.h"

namespace gai::replay {

StandIns::StandIns(gai_world& world, const CellMap& cells, runtime::Memory& memory)
    : world_(world), cells_(cells), arena_(memory), results_(&memory) {
  forget_results();
}

// Bindings

void StandIns::set_bindings(Decoder in) {
  constexpr size_t kMostBindings = 65'536;
  bindings_.clear();
  while (!in.at_end()) {
    expect_intact(bindings_.size() < kMostBindings, "it has too many bindings");
    bindings_.push_back({in.flag(), std::string(in.text()), std::string(in.text())});
  }
  bind();
}

void StandIns::bind_one(const Binding& binding) {
  gai_status status = GAI_OK;
  if (binding.is_action) {
    status = gai_bind_action(&world_, binding.name.c_str(), binding.signature.c_str());
  } else {
    const auto user = users_.try_emplace(binding.name, this);
    const gai_extern function{binding.name.c_str(), binding.signature.c_str(), call, &user.first->second,
                              false};
    status = gai_bind_extern(&world_, &function);
    if (status != GAI_OK && user.second) users_.erase(user.first);
  }
  // A script that has dropped it asks the game nothing.
  if (status != GAI_OK && status != GAI_ERROR_NOT_FOUND)
    throw Misfit(fmt::format("the game binds `{}`, but {}", binding.name, gai_world_error(&world_)));
}

void StandIns::bind() {
  const gai_schema& schema = world_.catalogue().schema();
  for (const gai_action_info& action : std::span(schema.actions, schema.action_count))
    gai_unbind_action(&world_, action.name);
  for (const gai_extern_info& function : std::span(schema.externs, schema.extern_count)) {
    const gai_extern none{.name = function.name};
    gai_bind_extern(&world_, &none);
  }
  for (const Binding& binding : bindings_) bind_one(binding);
}

void StandIns::bind_every_action() {
  const gai_schema& schema = world_.catalogue().schema();
  std::map<std::string, std::string> signatures;
  for (const gai_action_info& action : std::span(schema.actions, schema.action_count)) {
    std::string& known = signatures[action.name];
    known.append(known.empty() ? "" : "|").append(action.signature);
  }
  for (const auto& [name, signature] : signatures) gai_bind_action(&world_, name.c_str(), signature.c_str());
}

// Results

void StandIns::set_results(Decoder in) {
  forget_results();
  // The entry may be the last of its chunk.
  const std::span rest = in.take_rest();
  if (rest.empty()) return;
  Decoder copy({static_cast<const uint8_t*>(arena_.copy(rest.data(), rest.size())), rest.size()});
  while (!copy.at_end()) results_.push_back({copy.fixed<uint64_t>(), copy.sized()});
  std::ranges::sort(results_, {}, &Result::key);
}

void StandIns::forget_results() {
  results_.clear();
  arena_.reset();
  weight_left_ = world_.def.limits.total_steps;
  misses_ = 0;
  examples_.clear();
}

void StandIns::call(gai_world* world, void* user, const void* arguments, void* result) {
  const auto bound = std::ranges::find(world->externs, user, &api::BoundExtern::user);
  (*static_cast<StandIns**>(user))->answer(*bound->declared, arguments, result);
}

// Any other exception than NoRecordedResult is the fault that the game's own function caused.
void StandIns::answer(const abi::Extern& called, const void* arguments, void* result) {
  const std::scoped_lock lock(mutex_);
  if (runtime::holds_lists(*called.arguments)) {
    const auto weight =
        runtime::weigh(*called.arguments, arguments, std::min(weight_left_, runtime::kHeaviestValue));
    weight_left_ = weight ? weight_left_ - *weight : 0;
    if (!weight) miss(called, nullptr, 0);
  }
  const uint64_t key = key_of_call(called, arguments, cells_);
  const auto found = std::ranges::lower_bound(results_, key, {}, &Result::key);
  if (found == results_.end() || found->key != key) {
    if (called.result == nullptr) return;
    miss(called, arguments, key);
  }
  if (found->bytes.empty() || called.result == nullptr) throw std::runtime_error("it failed in the game");
  try {
    if (found->value == nullptr)
      found->value = Decoder(found->bytes).value(*called.result, {&world_, cells_, arena_});
  } catch (const Misfit&) {
    miss(called, arguments, key);  // The result is a cell that this world lacks.
  }
  runtime::copy_bytes(result, found->value, called.result->size);
}

void StandIns::miss(const abi::Extern& called, const void* arguments, uint64_t key) {
  ++misses_;
  auto example = std::ranges::find(examples_, called.site, &Miss::site);
  if (example == examples_.end()) example = examples_.insert(example, {called.site, UINT64_MAX, called.name});
  if (arguments != nullptr && key < example->key) {
    std::pmr::string text;
    runtime::append_call(text, called.name, *called.arguments, arguments, world_.core.names());
    *example = {called.site, key, std::string(text)};
  }
  throw api::NoRecordedResult{};
}

std::string StandIns::missed_call(const gai_location& at) const {
  for (const Miss& miss : examples_) {
    const gai_location declared = world_.catalogue().location_of(miss.site);
    if (declared.line == at.line && std::string_view(declared.file) == at.file) return miss.call;
  }
  return examples_.front().call;
}

}  // namespace gai::replay
