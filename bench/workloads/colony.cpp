// colony.gai by hand. The job board is worked out again only for an item whose stacks have changed, and only
// an idle colonist looks at jobs. Nobody is drafted, as the game has no player.
#include <algorithm>
#include <utility>

#include "bench/workloads/games/economy.h"
#include "bench/workloads/games/walking.h"

namespace gai::bench {
namespace colony {

using namespace games;

constexpr float kReach = 1.5F;
constexpr float kSpeed = 4;
constexpr int kWallBlocks = 2;
constexpr int kRetryTime = 5 * kSecond;
constexpr int kTallyInterval = 7;

// A row of needs.csv
struct Need {
  float loss;  // in a second
  float low;
  int restore_time;
};

constexpr Need kFood{100.0F / 240, 30, 3 * kSecond};
constexpr Need kRest{100.0F / 400, 20, 30 * kSecond};

// The columns of `kStart`. Most have several values for each thing, of which the first two are its place.
enum Start { kWidth, kCosts, kColonists, kBeds, kStockpiles, kBlueprints, kDigMarks, kBenches, kPlants };

constexpr const char* kStart = R"(
  [[1.0 * TERRAIN.width],
   (0..TERRAIN.ids.len()).map(node =>
     if !land.is_open(node) { 0.0 } else if terrain_at(node) == Tile.marsh { 3.0 } else { 1.0 }),
   all(Colonist).flat_map(who => [who.pos.x, who.pos.y, 1.0 * who.needs[Need.food]!, 1.0 * who.needs[Need.rest]!] +
     [#build, #dig, #craft, #gather, #haul].map(job => 1.0 * (who.priorities[job] ?? 0))),
   all(Bed).flat_map(bed => [bed.pos.x, bed.pos.y]),
   all(Stockpile).flat_map(pile => [pile.pos.x, pile.pos.y, 1.0 * all(Item).index_of(pile.item)!, 1.0 * pile.capacity]),
   all(Blueprint).flat_map(wall => [wall.pos.x, wall.pos.y]),
   all(DigMark).flat_map(mark => [mark.pos.x, mark.pos.y]),
   all(Bench).flat_map(bench => [
     bench.pos.x, bench.pos.y, 1.0 * all(Item).index_of(bench.bins[0].item)!, bench.bins[0].capacity / 2.0,
     bench.recipe.time, 1.0 * all(Item).index_of(bench.recipe.output)!, 1.0 * bench.recipe.amount,
     1.0 * bench.recipe.stock_up_to]),
   all(Plant).flat_map(plant => [plant.pos.x, plant.pos.y, 1.0 * all(Item).index_of(plant.crop)!])])";

// The values of one thing in such a column
struct Record {
  const float* values;

  Vec pos() const { return {values[0], values[1]}; }
  int number(int at) const { return static_cast<int>(values[at]); }
  Item item(int at) const { return static_cast<Item>(number(at)); }
};

void each_record(const Column& column, size_t width, auto visit) {
  for (size_t at = 0; at < column.size(); at += width) visit(Record{&column[at]});
}

enum class Task : uint8_t { Idle, Eat, Sleep, Haul, Work };
// Walking to the task's first place, being busy there, and what follows
enum class Stage : uint8_t { Go, Stay, Deliver, Chew };

struct Colonist {
  int body;
  float food;
  float rest;
  std::vector<Job> jobs;  // the most urgent first
  int looks_from[kJobCount] = {};
  bool decides_now = true;

  Task task = Task::Idle;
  Stage stage = Stage::Go;
  int resumes = 0;
  Job job = kHaul;
  int object = 0;  // the bed, the site, or the stack to fetch from
  int sink = 0;
  int amount = 0;  // that it is to fetch
  int load = 0;
};

class Peer final : public Side {
 public:
  explicit Peer(const State& start) : map_(static_cast<int>(start[kWidth][0]), start[kCosts]) {
    each_record(start[kColonists], 4 + kJobCount, [&](Record who) { add_colonist(who); });
    each_record(start[kBeds], 2, [&](Record bed) { beds_.push_back({.pos = bed.pos()}); });
    each_record(start[kStockpiles], 4, [&](Record pile) {
      economy_.add_stack({pile.pos(), pile.item(2), kStored, pile.number(3)});
    });
    add_sites(start);
  }

  void step() override {
    walkers_.begin_step();
    if (now() % kTallyInterval == 0) tally();
    for (Colonist& colonist : colonists_) {
      const bool has_turn = (now() + colonist.body) % kSecond == 0;
      if (has_turn) {
        colonist.food = std::max(0.0F, colonist.food - kFood.loss);
        colonist.rest = std::max(0.0F, colonist.rest - kRest.loss);
      }
      if (std::exchange(colonist.decides_now, false) || has_turn) decide(colonist);
      if (colonist.task != Task::Idle && now() >= colonist.resumes) advance(colonist);
    }
    walkers_.end_step();
  }

  State state() override {
    const std::vector<int> counts{economy_.finished(kBuild), economy_.finished(kDig),
                                  economy_.finished(kGather), economy_.produced(kMeal), economy_.used(kMeal)};
    Column outcomes = converted<float>(counts);
    for (const float sum : {walked_, hauling_, sleeping_}) outcomes.push_back(sum * kTallyInterval * kDt);
    return {outcomes};
  }

 private:
  int now() const { return walkers_.now(); }

  void add_colonist(Record who) {
    Colonist colonist{walkers_.add(who.pos(), kSpeed), who.values[2], who.values[3]};
    for (int job = 0; job < kJobCount; ++job) {
      if (who.number(4 + job) != 0) colonist.jobs.push_back(static_cast<Job>(job));
    }
    std::ranges::sort(colonist.jobs, {}, [&](Job job) { return who.number(4 + job); });
    colonists_.push_back(std::move(colonist));
  }

  void add_sites(const State& start) {
    each_record(start[kBlueprints], 2, [&](Record wall) {
      const int blocks = economy_.add_stack({wall.pos(), kBlock, kNeeded, kWallBlocks});
      economy_.sites(kBuild).push_back(
          {.pos = wall.pos(), .duration = 3 * kSecond, .input = blocks, .input_amount = kWallBlocks});
    });
    each_record(start[kDigMarks], 2,
                [&](Record mark) { economy_.sites(kDig).push_back({mark.pos(), 5 * kSecond, kStone, 2}); });
    each_record(start[kBenches], 8, [&](Record bench) {
      const int bin = economy_.add_stack({bench.pos(), bench.item(2), kNeeded, 2 * bench.number(3)});
      economy_.sites(kCraft).push_back({bench.pos(), bench.number(4) * kSecond, bench.item(5),
                                        bench.number(6), bench.number(7), bin, bench.number(3)});
    });
    each_record(start[kPlants], 3, [&](Record plant) {
      economy_.sites(kGather).push_back({plant.pos(), 3 * kSecond, plant.item(2), 8, 100});
    });
  }

  // Deciding

  void decide(Colonist& colonist) {
    if (colonist.task == Task::Eat || colonist.task == Task::Sleep) return;
    if (colonist.food < kFood.low && take_meal(colonist)) return;
    if (colonist.rest < kRest.low && take_bed(colonist)) return;
    if (colonist.task != Task::Idle) return;
    for (const Job job : colonist.jobs) {
      if (job == kHaul ? take_haul(colonist) : take_work(colonist, job)) return;
    }
  }

  // A claim takes an iteration.
  void begin(Colonist& colonist, Task task, int object) {
    let_go(colonist);
    colonist.task = task;
    colonist.object = object;
    go_to(colonist, Stage::Go, 1);
  }

  void go_to(Colonist& colonist, Stage stage, int delay) const {
    colonist.stage = stage;
    colonist.resumes = now() + delay;
  }

  // Ends the task, gives up its claims and drops its load.
  void let_go(Colonist& colonist) {
    const Task task = std::exchange(colonist.task, Task::Idle);
    if (task == Task::Sleep) beds_[colonist.object].is_taken = false;
    if (task == Task::Work) site_of(colonist).is_taken = false;
    if (task == Task::Haul) economy_.edit_stack(colonist.sink).incoming -= colonist.amount;
    if (task != Task::Haul && task != Task::Eat) return;
    if (colonist.stage <= Stage::Stay) economy_.edit_stack(colonist.object).promised -= colonist.amount;
    if (colonist.load > 0)
      economy_.drop(economy_.stack(colonist.object).item, std::exchange(colonist.load, 0),
                    walkers_.pos(colonist.body));
  }

  void end(Colonist& colonist) {
    let_go(colonist);
    colonist.decides_now = true;
  }

  void begin_fetch(Colonist& colonist, Task task, int stack, int amount) {
    begin(colonist, task, stack);
    colonist.amount = amount;
    economy_.edit_stack(stack).promised += amount;
  }

  bool take_meal(Colonist& colonist) {
    const Vec pos = walkers_.pos(colonist.body);
    std::optional<int> food = economy_.nearest_source(kMeal, pos);
    if (!food) food = economy_.nearest_source(kBerries, pos);
    if (food) begin_fetch(colonist, Task::Eat, *food, 1);
    return food.has_value();
  }

  bool take_haul(Colonist& colonist) {
    const std::optional<Haul> haul = economy_.best_haul(walkers_.pos(colonist.body));
    if (!haul) return false;
    begin_fetch(colonist, Task::Haul, haul->from, economy_.amount_for(*haul));
    colonist.sink = haul->to;
    economy_.edit_stack(haul->to).incoming += colonist.amount;
    return true;
  }

  // Takes the nearest site that is free and suits.
  bool take_site(Colonist& colonist, Task task, std::vector<Site>& sites, auto suits) {
    const Vec pos = walkers_.pos(colonist.body);
    Site* nearest = nullptr;
    float least = INFINITY;
    for (Site& site : sites) {
      const float square = dot(site.pos - pos, site.pos - pos);
      if (square >= least || site.is_taken || !suits(site)) continue;
      nearest = &site;
      least = square;
    }
    if (nearest == nullptr) return false;
    begin(colonist, task, static_cast<int>(nearest - sites.data()));
    nearest->is_taken = true;
    return true;
  }

  bool take_bed(Colonist& colonist) {
    return take_site(colonist, Task::Sleep, beds_, [](const Site&) { return true; });
  }

  bool take_work(Colonist& colonist, Job job) {
    if (now() < colonist.looks_from[job]) return false;
    const auto suits = [&](const Site& site) {
      return economy_.is_open(site, now()) && walkers_.can_get_near(colonist.body, site.pos, kReach);
    };
    colonist.job = job;
    if (take_site(colonist, Task::Work, economy_.sites(job), suits)) return true;
    colonist.looks_from[job] = now() + kRetryTime;
    return false;
  }

  // Acting

  Site& site_of(const Colonist& colonist) { return economy_.sites(colonist.job)[colonist.object]; }

  // A walk that fails ends the task.
  bool has_arrived(Colonist& colonist, Vec place) {
    const Walk walk = walkers_.walk(colonist.body, place, kReach);
    if (walk == Walk::Failed) end(colonist);
    return walk == Walk::Arrived;
  }

  void advance(Colonist& colonist) {
    if (colonist.task == Task::Work) return work(colonist);
    if (colonist.task == Task::Sleep) return sleep(colonist);
    switch (colonist.stage) {
      case Stage::Go:
        if (has_arrived(colonist, economy_.stack(colonist.object).pos)) go_to(colonist, Stage::Stay, 3);
        return;
      case Stage::Stay: return pick_up(colonist);
      case Stage::Deliver:
        if (!has_arrived(colonist, economy_.stack(colonist.sink).pos)) return;
        economy_.edit_stack(colonist.sink).count += std::exchange(colonist.load, 0);
        return end(colonist);
      case Stage::Chew:
        colonist.food = 100;
        economy_.use_up(economy_.stack(colonist.object).item, std::exchange(colonist.load, 0));
        return end(colonist);
    }
  }

  void pick_up(Colonist& colonist) {
    Stack& stack = economy_.edit_stack(colonist.object);
    stack.count -= colonist.amount;
    stack.promised -= colonist.amount;
    colonist.load = colonist.amount;
    if (colonist.task == Task::Haul) return go_to(colonist, Stage::Deliver, 1);
    go_to(colonist, Stage::Chew, 1 + kFood.restore_time);
  }

  void sleep(Colonist& colonist) {
    if (colonist.stage == Stage::Stay) {
      colonist.rest = 100;
      end(colonist);
    } else if (walkers_.walk(colonist.body, beds_[colonist.object].pos) != Walk::GoesOn) {
      go_to(colonist, Stage::Stay, 1 + kRest.restore_time);
    }
  }

  void work(Colonist& colonist) {
    Site& site = site_of(colonist);
    const bool is_harvesting = colonist.job == kGather && colonist.stage == Stage::Stay;
    if (!is_harvesting && !economy_.is_open(site, now())) {
      colonist.looks_from[colonist.job] = now() + kRetryTime;
      end(colonist);
    } else if (colonist.stage == Stage::Stay) {
      economy_.finish(colonist.job, site, walkers_.pos(colonist.body), now());
      end(colonist);
    } else if (has_arrived(colonist, site.pos)) {
      go_to(colonist, Stage::Stay, site.duration);
    }
  }

  void tally() {
    for (const Colonist& colonist : colonists_) {
      walked_ += length(walkers_.velocity(colonist.body));
      hauling_ += colonist.task == Task::Haul ? 1.0F : 0.0F;
      sleeping_ += colonist.task == Task::Sleep ? 1.0F : 0.0F;
    }
  }

  TileMap map_;
  Walkers walkers_{map_};
  Economy economy_{map_};
  std::vector<Site> beds_;
  std::vector<Colonist> colonists_;
  float walked_ = 0;
  float hauling_ = 0;
  float sleeping_ = 0;
};

}  // namespace colony

Workload colony_workload() {
  return {.name = "colony",
          .script = "colony",
          .size = 0,
          .tiny_size = 0,
          .steps = 150,
          .agreement = Agreement::Outcomes,
          .make_peer = make_side<colony::Peer>,
          .more_columns = colony::kStart,
          .outcomes = {
              {"walls built", "(used[Item.block] ?? 0) / 2", 0.15},
              {"tiles dug", "(produced[Item.stone] ?? 0) / 2", 0.15},
              {"plants harvested", "((produced[Item.berries] ?? 0) + (produced[Item.wood] ?? 0)) / 8", 0.15},
              {"meals cooked", "produced[Item.meal] ?? 0", 0.15},
              {"meals eaten", "used[Item.meal] ?? 0", 0.15},
              {"tiles walked", "tally.walked", 0.15},
              {"seconds hauling", R"(tally.seconds["haul"] ?? 0)", 0.15},
              {"seconds asleep", R"(tally.seconds["sleep"] ?? 0)", 0.15},
          }};
}

}  // namespace gai::bench
