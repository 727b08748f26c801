// The fuzzers, as plain functions, so that both libFuzzer and an ordinary test can run them.
#pragma once

#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace gai::fuzz {

using Inputs = std::vector<std::string>;
using Random = std::minstd_rand;

struct Fuzzer {
  std::string_view name;
  // Takes any bytes, and throws if GAI breaks a promise.
  void (*run)(std::string_view input);
  Inputs (*seeds)();
  // A change that is likelier than libFuzzer's own to leave the input valid. May be null.
  void (*mutate)(std::string& input, Random& random);
};

extern const Fuzzer kCompilerFuzzer;
extern const Fuzzer kRunFuzzer;
extern const Fuzzer kFormatFuzzer;
extern const Fuzzer kSaveFuzzer;
extern const Fuzzer kReplayFuzzer;
extern const Fuzzer kMapFuzzer;
extern const Fuzzer kDataFuzzer;
extern const Fuzzer kLspFuzzer;
extern const Fuzzer kApiFuzzer;

inline constexpr const Fuzzer* kFuzzers[] = {&kCompilerFuzzer, &kRunFuzzer,    &kFormatFuzzer,
                                             &kSaveFuzzer,     &kReplayFuzzer, &kMapFuzzer,
                                             &kDataFuzzer,     &kLspFuzzer,    &kApiFuzzer};

inline void require(bool holds, std::string_view promise, std::string_view details = "") {
  if (!holds) throw std::logic_error("broken: " + std::string(promise) + "\n" + std::string(details));
}

}  // namespace gai::fuzz
