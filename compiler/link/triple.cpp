// LLVM ends the process on some triples that it cannot serve, and its C API cannot be asked which. So only
// the combinations in the table here get through.
#include "compiler/link/triple.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include <fmt/core.h>
#include <llvm-c/TargetMachine.h>

#include "compiler/link/error.h"
#include "compiler/link/owned.h"

namespace gai::link {
namespace {

constexpr std::string_view kArchitectures[] = {"x86_64", "aarch64", "arm64", "wasm32"};

struct KnownSystem {
  std::string_view name;
  std::string_view environment;  // empty where the triple has none
  System system;
};

constexpr KnownSystem kKnownSystems[] = {
    {"linux", "", System::Linux},
    {"linux", "gnu", System::Linux},
    {"linux", "musl", System::Linux},
    {"linux", "android", System::Android},
    {"windows", "msvc", System::Windows},
    {"windows", "gnu", System::Windows},
    {"macos", "", System::MacOs},
    {"macosx", "", System::MacOs},
    {"darwin", "", System::MacOs},
    {"ios", "", System::Ios},
    {"ios", "simulator", System::IosSimulator},
    {"freebsd", "", System::FreeBsd},
    {"emscripten", "", System::Emscripten},
};

// The first versions that run on both kinds of CPU, iOS in its simulator.
constexpr int kOldestMacOs = 11;
constexpr int kOldestIos = 14;

std::string_view without_version(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789.") + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

Architecture architecture_named(std::string_view name) {
  require_one_of(kArchitectures, name, "architecture");
  if (name == "wasm32") return Architecture::Wasm;
  return name == "x86_64" ? Architecture::X86 : Architecture::Arm;
}

System system_named(std::string_view name, std::string_view environment) {
  std::vector<std::string_view> names;
  std::vector<std::string_view> environments;
  for (const KnownSystem& known : kKnownSystems) {
    if (known.name == name && known.environment == environment) return known.system;
    if (names.empty() || names.back() != known.name) names.push_back(known.name);
    if (known.name == name && !known.environment.empty()) environments.push_back(known.environment);
  }
  require_one_of(names, name, "system");
  if (!environments.empty()) require_one_of(environments, environment, "environment");
  throw Error(fmt::format("unknown environment '{}'; {} has none", environment, name));
}

// `system` is such as "ios17.2". Without a version, LLVM would leave the platform out of the object.
std::string apple_version(std::string_view system, int oldest) {
  const std::string_view name = without_version(system);
  const std::string_view version = system.substr(name.size());
  if (version.empty() || name == "darwin") return fmt::format("{}.0", oldest);  // darwin's is the kernel's

  std::vector<uint8_t> numbers;
  for (const std::string_view part : split(version, '.')) {
    const auto read = std::from_chars(part.data(), part.data() + part.size(), numbers.emplace_back());
    if (read.ec != std::errc() || numbers.size() > 3) {
      throw Error(fmt::format("'{}' is not a version of {}", version, name));
    }
  }
  if (numbers.front() < oldest) return fmt::format("{}.0", oldest);
  return numbers.size() == 1 ? fmt::format("{}.0", version) : std::string(version);
}

void complete_for_apple(Triple& triple, std::string_view system) {
  const bool is_arm = triple.architecture == Architecture::Arm;
  if (triple.system == System::Ios && !is_arm) triple.system = System::IosSimulator;
  const bool is_mac = triple.system == System::MacOs;
  triple.oldest_version = apple_version(system, is_mac ? kOldestMacOs : kOldestIos);
  triple.text = fmt::format("{}-apple-{}{}{}", is_arm ? "arm64" : "x86_64", is_mac ? "macosx" : "ios",
                            triple.oldest_version, triple.system == System::IosSimulator ? "-simulator" : "");
}

}  // namespace

void require_one_of(std::span<const std::string_view> choices, std::string_view name, std::string_view kind) {
  if (std::ranges::find(choices, name) != choices.end()) return;
  std::string message = fmt::format("unknown {} '{}'; the choices are", kind, name);
  for (const std::string_view choice : choices) {
    message += (choice == choices.front() ? " " : ", ") + std::string(choice);
  }
  throw Error(message);
}

Triple Triple::parse(std::string_view given) {
  const std::string text = take_message(
      given.empty() ? LLVMGetDefaultTargetTriple() : LLVMNormalizeTargetTriple(std::string(given).c_str()));
  const std::vector<std::string_view> parts = split(text, '-');
  if (parts.size() < 3 || parts.size() > 4) {
    throw Error(fmt::format(
        "'{}' is not a target; write one like x86_64-linux-gnu, x86_64-windows-msvc or arm64-apple-macos",
        given));
  }
  Triple triple{
      .text = text,
      .architecture = architecture_named(parts[0]),
      .system = system_named(without_version(parts[2]), parts.size() == 4 ? without_version(parts[3]) : "")};
  if ((triple.architecture == Architecture::Wasm) != (triple.system == System::Emscripten)) {
    throw Error(fmt::format("'{}' is not a target; the web's is wasm32-unknown-emscripten", given));
  }
  if (triple.is_apple()) complete_for_apple(triple, parts[2]);
  return triple;
}

}  // namespace gai::link
