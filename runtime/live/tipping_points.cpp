#include "runtime/live/tipping_points.h"

#include <cmath>

#include "runtime/brain/brains.h"
#include "runtime/values/number_text.h"

namespace gai::live {
namespace {

constexpr size_t kMostPoints = 3;  // for an option
constexpr int kEvenSteps = 32;     // up to twice the value's size
constexpr int kGrowingSteps = 16;  // from there to over a thousand times its size
constexpr double kGrowth = 1.5;
constexpr int kBisections = 32;
// A var is what a designer can change, so it goes before a consideration that follows from it.
constexpr double kConsiderationHandicap = 1.05;

bool is_of_kind(const Input& input, abi::Kind kind) {
  return input.type != nullptr && input.type->kind == kind;
}

// The nearest value that the input can have.
double admissible(const Input& input, double value) {
  if (is_of_kind(input, abi::Kind::Int)) return std::round(std::clamp<double>(value, INT32_MIN, INT32_MAX));
  if (is_of_kind(input, abi::Kind::Percent)) value = std::clamp(value, 0.0, 100.0);
  constexpr double kLargest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -kLargest, kLargest));
}

// To four digits, and none that only show where a bisection has stopped.
double shortened(double value) {
  const double unit = std::pow(10, std::floor(std::log10(std::max(std::abs(value), 1e-3))) - 3);
  return std::round(value / unit) * unit;
}

std::string text_of(const Input& input, double value) {
  if (is_of_kind(input, abi::Kind::Bool)) return value != 0 ? "true" : "false";
  if (is_of_kind(input, abi::Kind::Enum)) return input.type->cases[static_cast<size_t>(value)];
  if (is_of_kind(input, abi::Kind::Int)) return std::to_string(static_cast<int32_t>(value));
  std::pmr::string text;
  runtime::append_float(text, static_cast<float>(shortened(value)));
  return std::string(text);
}

// Gives the last value at which the option still loses.
double bisect(Trial& trial, const Input& input, uint32_t option, double losing, double winning) {
  for (int round = 0; round < kBisections; ++round) {
    const double middle = admissible(input, (losing + winning) / 2);
    if (middle == losing || middle == winning) break;
    (trial.winners_if(input, middle).contains(option) ? winning : losing) = middle;
  }
  return losing;
}

// The values of a walk at which an option first wins, with those on both sides at which it does not.
struct WinningRange {
  double before;
  double first;
  double last;
  std::optional<double> after{};  // nothing if it wins to the end of the walk
};

// For an int, the neighbour of `edge` on the way to `winning`.
double first_win(const Input& input, double edge, double winning) {
  return edge + (is_of_kind(input, abi::Kind::Int) ? std::copysign(1, winning - edge) : 0);
}

TippingPoint locate(Trial& trial, const Input& input, uint32_t option, const WinningRange& range) {
  const bool is_lower = range.first < range.before;
  const double edge = bisect(trial, input, option, range.before, range.first);
  const double nearest = first_win(input, edge, range.first);
  const double distance =
      std::abs(nearest - input.value) / std::max({std::abs(nearest), std::abs(input.value), 1e-6});
  TippingPoint point{input.name,
                     is_lower ? "below" : "above",
                     text_of(input, edge),
                     text_of(input, input.value),
                     distance * (input.type == nullptr ? kConsiderationHandicap : 1),
                     input.type != nullptr};
  if (range.after) {
    const double farthest =
        first_win(input, bisect(trial, input, option, *range.after, range.last), range.last);
    const std::string low = text_of(input, std::min(nearest, farthest));
    const std::string high = text_of(input, std::max(nearest, farthest));
    point.relation = low == high ? "" : "from";
    point.value = low == high ? low : low + " to " + high;
  } else if (!is_of_kind(input, abi::Kind::Int) &&
             trial.winners_if(input, admissible(input, shortened(edge))).contains(option)) {
    point.relation = is_lower ? "at most" : "at least";
  }
  return point;
}

}  // namespace

void TippingPoints::search(gai_world& world, abi::Ref cell, Clock::time_point deadline) {
  if (is_complete_) return;
  Trial trial(world, cell);
  for (uint32_t option = 0; option < runtime::brains_of(world.core.state()).brain_of(cell).options.size;
       ++option) {
    if (!trial.winners().contains(option)) by_option_.try_emplace(option);
  }
  while (!by_option_.empty() && searched_ < trial.inputs().size()) {
    const Input& input = trial.inputs()[searched_++];
    if (is_of_kind(input, abi::Kind::Bool) || is_of_kind(input, abi::Kind::Enum)) {
      try_cases(trial, input);
    } else {
      walk(trial, input, -1);
      walk(trial, input, 1);
    }
    if (Clock::now() >= deadline) return;
  }
  is_complete_ = true;
}

void TippingPoints::try_cases(Trial& trial, const Input& input) {
  const size_t cases = is_of_kind(input, abi::Kind::Bool) ? 2 : input.type->cases.size;
  for (size_t index = 0; index < cases; ++index) {
    const auto value = static_cast<double>(index);
    if (value == input.value) continue;
    for (const uint32_t option : trial.winners_if(input, value)) {
      if (!trial.winners().contains(option))
        add(option, {input.name, "", text_of(input, value), text_of(input, input.value), 1, true});
    }
  }
}

void TippingPoints::walk(Trial& trial, const Input& input, double direction) {
  const double size = std::max(std::abs(input.value), 1.0);
  std::map<uint32_t, WinningRange> ranges;
  double previous = input.value;
  double reach = 0;
  for (int step = 0; step < kEvenSteps + kGrowingSteps; ++step) {
    reach = step < kEvenSteps ? reach + (2 * size / kEvenSteps) : reach * kGrowth;
    const double value = admissible(input, input.value + (direction * reach));
    if (value == previous) continue;
    const std::set<uint32_t> winners = trial.winners_if(input, value);
    for (const uint32_t option : winners) {
      if (!trial.winners().contains(option)) ranges.try_emplace(option, WinningRange{previous, value, value});
    }
    for (auto& [option, range] : ranges) {
      if (range.after) continue;
      if (winners.contains(option)) {
        range.last = value;
      } else {
        range.after = value;
      }
    }
    previous = value;
  }
  for (const auto& [option, range] : ranges) add(option, locate(trial, input, option, range));
}

void TippingPoints::add(uint32_t option, TippingPoint point) {
  std::vector<TippingPoint>& points = by_option_[option];
  // A consideration of a plain var would say the same as that var, which is searched first.
  const auto restates = [&](const TippingPoint& known) {
    return known.is_var && !point.is_var && known.present == point.present;
  };
  if (std::ranges::any_of(points, restates)) return;
  const auto place = std::ranges::upper_bound(points, point.distance, {}, &TippingPoint::distance);
  points.insert(place, std::move(point));
  if (points.size() > kMostPoints) points.pop_back();
}

}  // namespace gai::live
