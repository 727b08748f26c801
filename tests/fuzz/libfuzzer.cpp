// libFuzzer's way in. It leaves flags with two dashes to the program:
//   --fuzzer=NAME     which one runs
//   --seeds=FOLDER    where to write that one's seeds first
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "tests/fuzz/fuzzer.h"
#include "tests/support/files.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace {

const gai::fuzz::Fuzzer* chosen = nullptr;

std::string flag_value(std::span<char*> arguments, std::string_view flag) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) return std::string(argument.substr(flag.size()));
  }
  return "";
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  const std::span arguments(*words, static_cast<size_t>(*count));
  std::string names;
  for (const gai::fuzz::Fuzzer* fuzzer : gai::fuzz::kFuzzers) {
    if (fuzzer->name == flag_value(arguments, "--fuzzer=")) chosen = fuzzer;
    names += " " + std::string(fuzzer->name);
  }
  if (chosen == nullptr) {
    std::fprintf(stderr, "--fuzzer= takes one of:%s\n", names.c_str());
    std::exit(2);
  }
  if (const std::string folder = flag_value(arguments, "--seeds="); !folder.empty()) {
    size_t number = 0;
    for (const std::string& seed : chosen->seeds()) {
      gai::test::write_file(folder + "/seed-" + std::to_string(++number), seed);
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  gai::fuzz::Random random(seed);
  if (chosen->mutate == nullptr || size == 0 || random() % 4 == 0)
    return LLVMFuzzerMutate(data, size, max_size);
  std::string input(data, data + size);
  chosen->mutate(input, random);
  input.resize(std::min(input.size(), max_size));
  std::ranges::copy(input, data);
  return input.size();
}
