#include "tools/terminal.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include <fmt/core.h>
#include <unistd.h>

namespace gai::tools {
namespace {

constexpr std::chrono::milliseconds kQuietStart(500);
constexpr std::chrono::milliseconds kProgressInterval(100);
constexpr std::string_view kEraseLine = "\r\033[K";

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_terminal(Stream stream) {
  return isatty(stream == Stream::Out ? STDOUT_FILENO : STDERR_FILENO) != 0 && environment("TERM") != "dumb";
}

}  // namespace

bool has_colour(Stream stream) { return is_terminal(stream) && environment("NO_COLOR").empty(); }

std::string styled(std::string_view text, TextStyle ink, Stream stream) {
  if (!has_colour(stream)) return std::string(text);
  const char* code = ink == TextStyle::Red ? "1;31" : ink == TextStyle::Green ? "32" : "1";
  return fmt::format("\033[{}m{}\033[0m", code, text);
}

void write_out(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void write_err(std::string_view text) {
  std::fflush(stdout);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void report_error(std::string_view message) {
  write_err(fmt::format("gai: {} {}\n", styled("error:", TextStyle::Red, Stream::Err), message));
}

void finish_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool ends_c1_control = byte >= 0x80 && byte < 0xA0 && shown.ends_with('\xC2');
    if (ends_c1_control) shown.pop_back();
    const bool is_control = (byte < ' ' && letter != '\n' && letter != '\t') || byte == 0x7F;
    shown += is_control || ends_c1_control ? '?' : letter;
  }
  return shown;
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Progress::Progress(int64_t total)
    : total_(total), is_enabled_(is_terminal(Stream::Err)), next_update_(start_ + kQuietStart) {}

void Progress::update(int64_t done) {
  if (!is_enabled_) return;
  const Clock::time_point now = Clock::now();
  if (now < next_update_) return;
  next_update_ = now + kProgressInterval;
  const double left = std::chrono::duration<double>(now - start_).count() *
                      static_cast<double>(total_ - done) / static_cast<double>(done);
  write_err(fmt::format("{}iteration {} of {} ({}%), {:.0f} s left", kEraseLine, done, total_,
                        done * 100 / total_, left));
  is_shown_ = true;
}

void Progress::show_bar(double share, std::string_view caption) {
  constexpr int kWidth = 30;
  if (!is_enabled_) return;
  const auto filled = static_cast<size_t>(std::clamp(share, 0.0, 1.0) * kWidth);
  write_err(fmt::format("{}[{:<{}}] {}", kEraseLine, std::string(filled, '#'), kWidth, caption));
  is_shown_ = true;
}

void Progress::clear() {
  if (is_shown_) write_err(kEraseLine);
  is_shown_ = false;
}

}  // namespace gai::tools
