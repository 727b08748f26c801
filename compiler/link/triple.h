// The system that code is built for, read from a target triple such as "arm64-apple-ios17".
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gai::link {

enum class Architecture : uint8_t { X86, Arm, Wasm };
enum class System : uint8_t { Linux, Android, FreeBsd, Windows, MacOs, Ios, IosSimulator, Emscripten };

struct Triple {
  // An empty text is this system. Throws Error, with the valid choices, for what it does not know.
  static Triple parse(std::string_view given);

  bool is_apple() const {
    return system == System::MacOs || system == System::Ios || system == System::IosSimulator;
  }

  std::string text;  // as LLVM takes it
  Architecture architecture;
  System system;
  std::string oldest_version;  // of an Apple system, such as "14.0"; otherwise empty
};

// Throws Error unless `name` is one of `choices`. `kind` is such as "CPU".
void require_one_of(std::span<const std::string_view> choices, std::string_view name, std::string_view kind);

}  // namespace gai::link
