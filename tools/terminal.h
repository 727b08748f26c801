// What the command shows. Results go to stdout, and errors and progress to stderr; on one terminal or in one
// file they appear in the order they were written.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace gai::tools {

enum class Stream : uint8_t { Out, Err };
enum class TextStyle : uint8_t { Bold, Red, Green };

// On a terminal, unless NO_COLOR is set or TERM is "dumb".
bool has_colour(Stream stream);
std::string styled(std::string_view text, TextStyle ink, Stream stream);

void write_out(std::string_view text);
void write_err(std::string_view text);
// "gai: error: ...", for what has no place in a script.
void report_error(std::string_view message);
// Throws if stdout did not take everything, as on a full disk.
void finish_output();

// The text with a `?` for each control character but line feeds and tabs, so that a stranger's text cannot
// command the terminal.
std::string printable(std::string_view text);

// "1 test", "2 tests".
std::string counted(size_t count, std::string_view noun);

// A line on a terminal that shows how far a long run is. Anywhere else, it shows nothing.
class Progress {
 public:
  explicit Progress(int64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void update(int64_t done);
  // For work that is not counted in iterations. `share` goes from 0 to 1.
  void show_bar(double share, std::string_view caption);
  // Call this before writing anything else.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  int64_t total_;
  bool is_enabled_;
  bool is_shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_update_;
};

}  // namespace gai::tools
