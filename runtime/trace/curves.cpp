#include "runtime/trace/curves.h"

#include <array>
#include <cmath>

#include "runtime/brain/dry_run.h"

namespace gai::runtime::trace {
namespace {

constexpr float kTopLevel = 254;
constexpr uint8_t kNoLevel = 255;
constexpr size_t kIntervals = abi::kCurveSamples - 1;

bool lies_on(std::string_view curve, const abi::Reading& reading) {
  if (curve.empty()) return false;
  if (!(reading.normalised >= 0 && reading.normalised <= 1)) return true;
  const size_t left = std::min(static_cast<size_t>(reading.normalised * kIntervals), kIntervals - 1);
  const auto [low, high] =
      std::minmax({static_cast<uint8_t>(curve[left]), static_cast<uint8_t>(curve[left + 1])});
  const float level = reading.output * kTopLevel;
  return high == kNoLevel || (level >= static_cast<float>(low - 1) && level <= static_cast<float>(high + 1));
}

// Runs the option's survey up to the combination that has these readings. Null if it is not reached.
const float* sample_curves(Turn& turn, const abi::Option& option, std::span<const abi::Reading> readings) {
  struct CurveSink : abi::ScoreSink {
    std::span<const abi::Reading> wanted;
    bool is_found = false;
  };
  const DryRun dry_run(turn);
  Arena& scratch = turn.worker.scratch;
  CurveSink curve_sink{{}, readings};
  curve_sink.propose = [](abi::Context* /*context*/, abi::ScoreSink* sink, float /*fresh*/,
                          uint32_t /*is_running*/) {
    CurveSink& self = *static_cast<CurveSink*>(sink);
    self.is_found =
        self.failed == 0 && std::ranges::equal(std::as_bytes(self.wanted),
                                               std::as_bytes(std::span(self.readings, self.wanted.size())));
    return self.is_found ? abi::fault_at(0, abi::Problem::Interrupted) : 0;
  };
  const bool is_running = turn.channel->option && &turn.running_option() == &option;
  curve_sink.running = is_running ? turn.new_record(*option.record, turn.channel->option_record()) : nullptr;
  curve_sink.record = turn.new_record(*option.record);
  curve_sink.readings = scratch.take_array<abi::Reading>(readings.size());
  curve_sink.curves = scratch.take_array<float>(readings.size() * abi::kCurveSamples);
  // The survey leaves these where there is no curve.
  for (size_t index = 0; index < readings.size() * abi::kCurveSamples; ++index)
    curve_sink.curves[index] = static_cast<float>(index % abi::kCurveSamples) / kIntervals;
  turn.run(option.survey, turn.trial_activity(nullptr), static_cast<abi::ScoreSink*>(&curve_sink));
  return curve_sink.is_found ? curve_sink.curves : nullptr;
}

Blob describe_curve(Recording& recording, const float* samples) {
  std::array<char, abi::kCurveSamples> levels{};
  for (size_t index = 0; index < levels.size(); ++index) {
    const float level = std::round(samples[index] * kTopLevel);
    levels[index] = static_cast<char>(std::isnan(level) ? kNoLevel : static_cast<uint8_t>(level));
  }
  return recording.text({levels.data(), levels.size()});
}

}  // namespace

void fit_curves(std::span<Blob> curves, Recording& recording, Turn& turn, const abi::Option& option,
                std::span<const abi::Reading> readings) {
  bool fits = true;
  for (size_t index = 0; index < readings.size(); ++index)
    fits &= lies_on(recording.bytes_of(curves[index]), readings[index]);
  if (fits) return;
  const float* samples = sample_curves(turn, option, readings);
  for (size_t index = 0; index < readings.size(); ++index)
    curves[index] =
        samples != nullptr ? describe_curve(recording, samples + (index * abi::kCurveSamples)) : 0;
}

}  // namespace gai::runtime::trace
