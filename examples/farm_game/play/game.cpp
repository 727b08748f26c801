#include "play/game.h"

#include <algorithm>
#include <filesystem>
#include <span>

#include "farm/steward.h"
#include "farm/survey.h"

namespace farm_game {
namespace {

constexpr int kNoticesKept = 4;
// After a stall the farm falls behind, rather than stall again to catch up.
constexpr float kLongestFrameSeconds = 0.25F;

std::string slot_name(int slot) { return "slot " + std::to_string(slot + 1); }

std::string describe(const gai_fault& fault) {
  const std::string file = std::filesystem::path(fault.location.file).filename().string();
  return file + ":" + std::to_string(fault.location.line) + ": " + fault.message;
}

}  // namespace

Game::Game(std::unique_ptr<Scripts> scripts, std::string save_folder)
    : scripts_(std::move(scripts)), world_(scripts_->first_version()), save_folder_(std::move(save_folder)) {
  world_.start();
  scene_ = survey(world_, {});
  std::error_code ignored;
  for (int slot = 0; slot < kSlotCount; ++slot)
    has_save_[slot] = std::filesystem::exists(path_of(slot), ignored);
}

// An edit may compile and yet take away something that the game uses. The next edit can mend that.
template <typename Work>
void Game::attempt(const Work& work) {
  try {
    work();
  } catch (const gai::Error& error) {
    misfit_ = std::string("error: the scripts do not fit the game: ") + error.what();
  }
}

void Game::update(float seconds) {
  for (Notice& notice : notices_) notice.age += seconds;
  std::erase_if(notices_, [](const Notice& notice) { return notice.age > Notice::kSeconds; });
  camera.keep_over(scene_.size);
  follow_edits();
  if (is_halted()) return;
  attempt([&] {
    advance(std::min(seconds, kLongestFrameSeconds));
    look();
  });
}

void Game::follow_edits() {
  const std::optional<Edit> edit = scripts_->follow_edits(world_);
  if (!edit) return;
  edit_error_ = edit->error;
  if (!edit_error_.empty()) return;
  misfit_.clear();
  note({"Scripts reloaded"});
  note_losses();
  attempt([&] { scene_ = survey(world_, {}); });
}

void Game::advance(float seconds) {
  if (is_paused) {
    if (has_orders_) step(0);  // Orders are signals, which only a step delivers.
    return;
  }
  lag_ += seconds * static_cast<float>(speed);
  while (lag_ >= kStepSeconds) {
    lag_ -= kStepSeconds;
    step(kStepSeconds);
  }
}

void Game::step(float dt) {
  world_.step(dt);
  has_orders_ = false;
  for (const gai_print& print : world_.prints()) note({.text = print.text, .is_print = true});
  for (const gai_fault& fault : world_.faults()) note({describe(fault), true});
  for (const Refusal& refusal : Steward(world_).refusals()) note({refusal.reason, true, refusal.tile});
  scene_ = survey(world_, scene_);
}

void Game::look() {
  preview_.reset();
  inspection_.reset();
  if (tool && *tool >= std::ssize(scene_.blueprints)) tool.reset();
  if (tool && pointer) {
    const Tile tile = Tile::at(camera.to_farm(*pointer));
    preview_ = {tile, Steward(world_).objection(*tool, tile)};
  }
  if (!world_.exists(selected)) selected = {};
  if (selected.id != 0) inspection_ = inspect(world_, selected);
}

gai_cell Game::hovered() const {
  return pointer && !tool ? scene_.pick(camera.to_farm(*pointer), blend()) : gai_cell{};
}

void Game::place(Tile tile) {
  if (!tool) return;
  attempt([&] { Steward(world_).place(*tool, tile); });
  has_orders_ = true;
}

void Game::upgrade() {
  const Thing* thing = scene_.thing(target());
  if (thing == nullptr) return;
  attempt([&] { Steward(world_).upgrade(Tile::at(thing->pos)); });
  has_orders_ = true;
}

void Game::remove() {
  const gai_cell cell = target();
  if (!world_.exists(cell)) return;
  attempt([&] {
    const Thing* thing = scene_.thing(cell);
    thing != nullptr ? Steward(world_).demolish(Tile::at(thing->pos)) : world_.despawn(cell);
  });
  has_orders_ = true;
}

void Game::save(int slot) {
  std::error_code ignored;  // The save says what is wrong.
  std::filesystem::create_directories(save_folder_, ignored);
  if (gai_world_save_file(world_.get(), path_of(slot).c_str()) != GAI_OK) {
    return note({gai_world_error(world_.get()), true});
  }
  has_save_.at(slot) = true;
  note({"Saved to " + slot_name(slot)});
}

void Game::load(int slot) {
  if (!has_save(slot)) return note({"There is no save in " + slot_name(slot), true});
  if (gai_world_load_file(world_.get(), path_of(slot).c_str()) != GAI_OK) {
    return note({gai_world_error(world_.get()), true});
  }
  selected = {};  // Its id may be another cell's in the save.
  notices_.clear();
  note({"Loaded " + slot_name(slot)});
  note_losses();
  attempt([&] { scene_ = survey(world_, {}); });
}

void Game::note(Notice notice) {
  // A fault tends to come again in every step.
  std::erase_if(notices_,
                [&](const Notice& old) { return old.text == notice.text && old.tile == notice.tile; });
  // Prints are counted apart, or a busy farm's would push out what the player must read.
  const auto is_alike = [&](const Notice& old) { return old.is_print == notice.is_print; };
  if (std::ranges::count_if(notices_, is_alike) == kNoticesKept)
    notices_.erase(std::ranges::find_if(notices_, is_alike));
  notices_.push_back(std::move(notice));
}

void Game::note_losses() {
  const gai_changes changes = gai_world_changes(world_.get());
  for (const gai_change& change : std::span(changes.items, changes.count)) {
    if (change.kind == GAI_CHANGE_DROPPED) note({change.message, true});
  }
}

std::string Game::path_of(int slot) const {
  return (std::filesystem::path(save_folder_) / ("slot" + std::to_string(slot + 1) + ".save")).string();
}

}  // namespace farm_game
