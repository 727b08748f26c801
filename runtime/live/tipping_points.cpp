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

TippingPoint locate(Trial& trial, const Input& input, uint32_t option, double losing, double winning) {
  const bool is_int = is_of_kind(input, abi::Kind::Int);
  const bool is_lower = winning < losing;
  const double edge = bisect(trial, input, option, losing, winning);
  const double first_win = edge + (is_int ? std::copysign(1, winning - losing) : 0);
  const double distance =
      std::abs(first_win - input.value) / std::max({std::abs(first_win), std::abs(input.value), 1e-6});
  const bool wins_at_edge =
      !is_int && trial.winners_if(input, admissible(input, shortened(edge))).contains(option);
  const char* exclusive = is_lower ? "below" : "above";
  const char* inclusive = is_lower ? "at most" : "at least";
  return {input.name,
          wins_at_edge ? inclusive : exclusive,
          text_of(input, edge),
          text_of(input, input.value),
          distance * (input.type == nullptr ? kConsiderationHandicap : 1),
          input.type != nullptr};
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
  std::set<uint32_t> found = trial.winners();
  double previous = input.value;
  double reach = 0;
  for (int step = 0; step < kEvenSteps + kGrowingSteps; ++step) {
    reach = step < kEvenSteps ? reach + (2 * size / kEvenSteps) : reach * kGrowth;
    const double value = admissible(input, input.value + (direction * reach));
    if (value == previous) continue;
    for (const uint32_t option : trial.winners_if(input, value)) {
      if (!found.insert(option).second) continue;
      add(option, locate(trial, input, option, previous, value));
    }
    previous = value;
  }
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
