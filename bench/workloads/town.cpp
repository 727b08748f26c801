// town.gai by hand. Only brigands are ever enemies, so the few brigands look for the guards round them, and
// not the other way. A guard whom nothing disturbs is passed over until his timetable needs him, and all move
// in one vectorised loop. It leaves out the flight between two enemies, which takes a wounded guard and two
// brigands.
#include <utility>

#include "bench/workloads/uniform_grid.h"

namespace gai::bench {
namespace town {

// Times are in iterations.
constexpr int kSecond = 10;
constexpr int kDay = 60 * kSecond;
constexpr int kThinkInterval = 2;
constexpr int kWaryUntil = 15 * kSecond;  // from the last sighting
constexpr int kNobody = -1;

constexpr float kSight = 8;  // also the range of a warning
constexpr float kAlertSight = 12;
constexpr float kEarshot = 10;
constexpr float kAttackRange = 4;
constexpr float kReach = 1;
constexpr float kInertia = 0.2F;
constexpr float kGuardStride = 2 * kDt;
constexpr float kBrigandStride = 4 * kDt;
constexpr float kGuardBlow = 25;
constexpr float kBrigandBlow = 20;
constexpr float kCourage = 90;
constexpr float kOpinionOfUnderworld = -50;

// The options, the most urgent first. `Strike` is the second step of `Attack`.
enum class Task : uint8_t { Down, Stagger, Flee, Attack, Strike, Warn, Cower, Search, Walk, Idle };
enum class Awareness : uint8_t { Unaware, Seen, Lost, Wary };

struct Person {
  Vec pos;
  Vec place;  // of the present appointment
  float health = 100;
  int next_shift = 0;  // the iteration in which the appointment changes
  int ends = 0;        // that in which a timed task does
  Task task = Task::Idle;
  bool decides_now = true;

  bool is_in_place() const { return dot(pos - place, pos - place) <= 1; }
};

struct Guard : Person {
  Awareness awareness = Awareness::Unaware;
  int first_sighting = kNobody;
  int staggered_until = 0;
  int cower_until = 0;
  int foe = kNobody;  // the task's target
  int quarry = kNobody;
  int last_seen_at = 0;
  Vec last_seen_pos{};
};

struct Timetable {
  float first_hour;
  Vec places[3];

  void follow(Person& person, int now) const {
    const float hour = std::fmod(30 - first_hour + static_cast<float>(now % kDay) * 24 / kDay, 24.0F);
    const int shift = static_cast<int>(hour / 8);
    person.place = places[shift];
    person.next_shift =
        now + static_cast<int>(std::ceil((static_cast<float>(shift + 1) * 8 - hour) * kDay / 24));
  }
};

// A brigand on his feet near a guard, in a list of that guard's
struct Sighting {
  int brigand;
  float gap;
  int next;
};

struct Grudge {
  int brigand;
  float opinion;
};

// What passes between a guard and a brigand. It arrives in the next iteration.
struct Message {
  enum Kind { kWarning, kBlow, kRiposte, kCry } kind;
  int guard;
  int brigand;
};

[[gnu::noinline]] void move_guards(size_t count, const float* __restrict goal_x,
                                   const float* __restrict goal_y, float* __restrict x, float* __restrict y) {
  for (size_t i = 0; i < count; ++i) {
    const Vec moved = move_towards({x[i], y[i]}, {goal_x[i], goal_y[i]}, kGuardStride);
    x[i] = moved.x;
    y[i] = moved.y;
  }
}

class Peer final : public Side {
 public:
  explicit Peer(const State& start)
      : grid_(static_cast<size_t>(start[0][0]), std::sqrt(25 * start[0][0]), kAlertSight) {
    for (size_t i = 0; i < start[1].size(); ++i) {
      const auto point = [&](int column) { return Vec{start[column][i], start[column + 1][i]}; };
      timetables_.push_back({start[3][i], {point(4), point(6), point(8)}});
      Person& person = std::ssize(guards_) < grid_.size() ? guards_.emplace_back() : brigands_.emplace_back();
      person.pos = point(1);
    }
    grudges_.resize(guards_.size());
    wakes_at_.resize(guards_.size());
    awake_.resize(guards_.size() + 1);
    x_.assign(start[1].begin(), start[1].begin() + grid_.size());
    y_.assign(start[2].begin(), start[2].begin() + grid_.size());
    goal_x_ = x_;
    goal_y_ = y_;
  }

  void step() override {
    grid_.rebuild(x_, y_);
    std::swap(inbox_, outbox_);
    outbox_.clear();
    for (const Message& message : inbox_) deliver(message);
    find_sightings();
    int awake_count = 0;
    for (int i = 0, now = now_; i < std::ssize(wakes_at_); ++i) {
      awake_[awake_count] = i;
      awake_count += wakes_at_[i] <= now;
    }
    for (int k = 0; k < awake_count; ++k) step_guard(awake_[k]);
    move_guards(x_.size(), goal_x_.data(), goal_y_.data(), x_.data(), y_.data());
    for (int i = 0; i < std::ssize(brigands_); ++i) step_brigand(i);
    for (size_t i = now_ % kSecond; i < guards_.size(); i += kSecond)
      guards_[i].health = std::min(100.0F, guards_[i].health + 2);
    ++now_;
  }

  State state() override {
    const auto count = [&](auto test) { return static_cast<float>(std::ranges::count_if(guards_, test)); };
    float grudges = 0;
    for (const std::vector<Grudge>& own : grudges_) grudges += static_cast<float>(own.size());
    return {{warnings_, blows_, knockouts_, grudges,
             count([](const Guard& guard) { return guard.awareness != Awareness::Unaware; }),
             count([](const Guard& guard) { return guard.task == Task::Search; }),
             count([](const Guard& guard) { return guard.task == Task::Walk; })}};
  }

 private:
  void deliver(const Message& message) {
    Guard& guard = guards_[message.guard];
    Person& brigand = brigands_[message.brigand];
    switch (message.kind) {
      case Message::kWarning: ++warnings_; break;
      case Message::kBlow:
        ++blows_;
        brigand.health = std::max(0.0F, brigand.health - kGuardBlow);
        if (brigand.health > 0) outbox_.push_back({Message::kRiposte, message.guard, message.brigand});
        break;
      case Message::kRiposte:
        guard.health = std::max(0.0F, guard.health - kBrigandBlow);
        guard.staggered_until = now_ + kSecond / 2;
        resent(message.guard, message.brigand, kBrigandBlow);
        grid_.each_within({x_[message.guard], y_[message.guard]}, kEarshot, [&](int friend_of_his, float) {
          if (friend_of_his != message.guard)
            outbox_.push_back({Message::kCry, friend_of_his, message.brigand});
        });
        break;
      case Message::kCry:
        if (guard.health > 0) resent(message.guard, message.brigand, kBrigandBlow / 2);
        break;
    }
    (message.kind <= Message::kBlow ? brigand : guard).decides_now = true;
    wakes_at_[message.guard] = now_;
  }

  // No grudge outweighs the watch's opinion so far as to make a nemesis, so decisions need not read them.
  void resent(int guard, int brigand, float harm) {
    std::vector<Grudge>& own = grudges_[guard];
    const auto old = std::ranges::find(own, brigand, &Grudge::brigand);
    Grudge& grudge = old != own.end() ? *old : own.emplace_back(brigand, kOpinionOfUnderworld);
    grudge.opinion = std::max(-100.0F, grudge.opinion - 4 * harm);
  }

  void find_sightings() {
    sightings_.clear();
    for (int brigand = 0; brigand < std::ssize(brigands_); ++brigand) {
      if (brigands_[brigand].health == 0) continue;
      grid_.each_within(brigands_[brigand].pos, kAlertSight, [&](int guard, float square) {
        const int next = std::exchange(guards_[guard].first_sighting, static_cast<int>(sightings_.size()));
        sightings_.push_back({brigand, std::sqrt(square), next});
        wakes_at_[guard] = now_;
      });
    }
  }

  void each_sighting(const Guard& guard, float range, auto visit) const {
    for (int at = guard.first_sighting; at != kNobody; at = sightings_[at].next) {
      if (sightings_[at].gap <= range) visit(sightings_[at]);
    }
  }

  bool decides(Person& person, int index) const {
    return std::exchange(person.decides_now, false) || (now_ + index) % kThinkInterval == 0;
  }

  void step_guard(int i) {
    Guard& guard = guards_[i];
    if (now_ >= guard.next_shift) timetables_[i].follow(guard, now_);
    guard.pos = {x_[i], y_[i]};
    const bool has_decided = decides(guard, i);
    if (has_decided) decide(guard, i);
    const Vec goal = act(guard, i);
    goal_x_[i] = goal.x;
    goal_y_[i] = goal.y;
    watch(guard);
    const bool sees_nobody = std::exchange(guard.first_sighting, kNobody) == kNobody;
    if (has_decided && sees_nobody && guard.task >= Task::Walk) wakes_at_[i] = next_concern(guard);
  }

  // The first iteration in which a guard who is left alone may decide otherwise
  int next_concern(const Guard& guard) const {
    if (guard.awareness == Awareness::Lost) return now_;
    const int calms_at = guard.awareness == Awareness::Wary ? guard.last_seen_at + kWaryUntil : INT32_MAX;
    const int strides = static_cast<int>((distance(guard.pos, guard.place) - 1) / kGuardStride);
    return std::min({guard.next_shift, calms_at, guard.task == Task::Walk ? now_ + strides : INT32_MAX});
  }

  void decide(Guard& guard, int i) {
    const auto [task, foe] = best_option(guard);
    if (guard.task == Task::Strike && task >= Task::Attack) return;
    if (task == guard.task && foe == guard.foe) return;
    guard.task = task;
    guard.foe = foe;
    if (task != Task::Warn) return;
    guard.ends = now_ + 2 * kSecond;
    outbox_.push_back({Message::kWarning, i, foe});
  }

  std::pair<Task, int> best_option(const Guard& guard) const {
    if (guard.health == 0) return {Task::Down, kNobody};
    if (now_ < guard.staggered_until) return {Task::Stagger, kNobody};
    std::pair best{Task::Idle, kNobody};
    float best_score = 0;
    const bool is_afraid = kCourage * guard.health / 100 < 25;
    each_sighting(guard, kSight, [&](const Sighting& seen) {
      const Task task = is_afraid ? Task::Flee : seen.gap <= kAttackRange ? Task::Attack : Task::Warn;
      const bool is_running = task == guard.task && seen.brigand == guard.foe && !is_afraid;
      const float score = 1 / (1 + seen.gap) + (is_running ? kInertia : 0);
      if (task > best.first || (task == best.first && score <= best_score)) return;
      best = {task, seen.brigand};
      best_score = score;
    });
    if (best.first != Task::Idle) return best;
    if (now_ < guard.cower_until) return {Task::Cower, kNobody};
    if (guard.awareness == Awareness::Lost) return {Task::Search, kNobody};
    return {guard.is_in_place() ? Task::Idle : Task::Walk, kNobody};
  }

  static void finish(Person& person) {
    person.task = Task::Idle;
    person.decides_now = true;
  }

  // Gives the place that he heads for.
  Vec act(Guard& guard, int i) {
    if (guard.task == Task::Walk) return guard.place;
    if (guard.task == Task::Search) return guard.last_seen_pos;
    if (guard.task == Task::Warn && now_ >= guard.ends) finish(guard);
    return guard.task >= Task::Flee && guard.task <= Task::Strike ? deal_with_foe(guard, i) : guard.pos;
  }

  Vec deal_with_foe(Guard& guard, int i) {
    constexpr int kStrikeTime = kSecond / 2;
    const Vec foe = brigands_[guard.foe].pos;
    const float gap = distance(foe, guard.pos);
    if (guard.task == Task::Flee && gap <= kSight) {
      guard.cower_until = now_ + 4 * kSecond;
      return guard.pos + (gap > 0 ? (guard.pos - foe) / gap : Vec{1, 0});
    }
    if (guard.task == Task::Attack) {
      if (gap > kReach) return foe;
      guard.task = Task::Strike;
      guard.ends = now_ + 1 + kStrikeTime;
    } else if (guard.task == Task::Flee || now_ >= guard.ends) {
      finish(guard);
    } else if (now_ == guard.ends - kStrikeTime && gap <= 2 * kReach) {
      outbox_.push_back({Message::kBlow, i, guard.foe});
    }
    return guard.pos;
  }

  void watch(Guard& guard) const {
    int spotted = kNobody;
    float least = INFINITY;
    each_sighting(guard, guard.awareness == Awareness::Unaware ? kSight : kAlertSight,
                  [&](const Sighting& seen) {
                    const float rank = seen.brigand == guard.quarry ? -1 : seen.gap;
                    if (rank < least) spotted = seen.brigand;
                    least = std::min(least, rank);
                  });
    if (spotted != kNobody) {
      guard.awareness = Awareness::Seen;
      guard.quarry = spotted;
      guard.last_seen_pos = brigands_[spotted].pos;
      guard.last_seen_at = now_;
    } else if (guard.quarry == kNobody || now_ >= guard.last_seen_at + kWaryUntil) {
      guard.awareness = Awareness::Unaware;
      guard.quarry = kNobody;
    } else {
      const bool searches = brigands_[guard.quarry].health > 0 && now_ < guard.last_seen_at + 5 * kSecond;
      guard.awareness = searches ? Awareness::Lost : Awareness::Wary;
    }
  }

  void step_brigand(int i) {
    Person& brigand = brigands_[i];
    if (now_ >= brigand.next_shift) timetables_[guards_.size() + i].follow(brigand, now_);
    if (decides(brigand, i) && brigand.task != Task::Down) {
      brigand.task = brigand.health == 0 ? Task::Down : brigand.is_in_place() ? Task::Idle : Task::Walk;
      brigand.ends = now_ + 5 * kSecond;
    }
    if (brigand.task == Task::Walk) brigand.pos = move_towards(brigand.pos, brigand.place, kBrigandStride);
    if (brigand.task != Task::Down || now_ < brigand.ends) return;
    brigand.health = 100;
    ++knockouts_;
    finish(brigand);
  }

  UniformGrid grid_;  // of the guards
  Column x_;
  Column y_;
  Column goal_x_;
  Column goal_y_;
  std::vector<int> wakes_at_;
  std::vector<int> awake_;
  std::vector<Guard> guards_;
  std::vector<Person> brigands_;
  std::vector<Timetable> timetables_;  // the guards', and then the brigands'
  std::vector<std::vector<Grudge>> grudges_;
  std::vector<Sighting> sightings_;
  std::vector<Message> inbox_;
  std::vector<Message> outbox_;
  int now_ = 0;
  float warnings_ = 0;
  float blows_ = 0;
  float knockouts_ = 0;
};

constexpr const char* kStart = R"(
  [[1.0 * SIZE], all(Scheduled).map(who => who.pos.x), all(Scheduled).map(who => who.pos.y),
   all(Scheduled).map(who => who.schedule[0].hour)] +
  (0..3).flat_map(shift => [all(Scheduled).map(who => who.schedule[shift].place!.x),
                            all(Scheduled).map(who => who.schedule[shift].place!.y)]))";

}  // namespace town

Workload town_workload() {
  return {
      .name = "town",
      .script = "town",
      .size = 10'000,
      .tiny_size = 400,
      .steps = 20,
      .agreement = Agreement::Outcomes,
      .make_peer = make_side<town::Peer>,
      .more_columns = town::kStart,
      .outcomes = {
          {"warnings", "all(Brigand).map(brigand => brigand.warnings).sum()", 0.05},
          {"blows", "all(Brigand).map(brigand => brigand.blows).sum()", 0.1},
          {"knockouts", "all(Brigand).map(brigand => brigand.knockouts).sum()", 0.1},
          {"grudges", "all(Guard).map(guard => guard.opinions.len()).sum()", 0.05},
          {"guards alerted", "all(Guard).count(guard => guard.awareness != Awareness.unaware)", 0.05},
          {"guards searching", R"(all(Guard).count(guard => pursuing(guard) == "search_for_quarry"))", 0.15},
          {"guards on their way", R"(all(Guard).count(guard => pursuing(guard) == "keep_appointment"))",
           0.05},
      }};
}

}  // namespace gai::bench
