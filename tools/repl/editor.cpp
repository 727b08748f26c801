#include "tools/repl/editor.h"

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include <langinfo.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

namespace gai::tools::repl {
namespace {

constexpr int kHistoryEntries = 1000;
constexpr size_t kMostWordsListed = 200;

std::string history_file() {
  const char* state = std::getenv("XDG_STATE_HOME");
  const char* home = std::getenv("HOME");
  std::filesystem::path folder;
  if (state != nullptr && *state == '/') {
    folder = state;
  } else if (home != nullptr && *home != '\0') {
    folder = std::filesystem::path(home) / ".local/state";
  } else {
    return "";
  }
  std::error_code failure;
  std::filesystem::create_directories(folder / "gai", failure);
  return failure ? "" : (folder / "gai/history").string();
}

// libedit decodes by the locale, and drops what does not fit it. Scripts are UTF-8 whatever the locale.
void use_utf8() {
  for (const char* name : {"", "C.UTF-8", "en_US.UTF-8"}) {
    if (std::setlocale(LC_CTYPE, name) != nullptr && std::string_view(nl_langinfo(CODESET)) == "UTF-8")
      return;
  }
}

termios& mode_at_start() {
  static termios mode{};
  return mode;
}

// libedit would pass these on to the whole process group. It sets its handlers just before it asks for the
// prompt, and puts back the earlier ones when the line is read.
void end_alone_when_killed() {
  for (const int number : {SIGTERM, SIGHUP}) {
    std::signal(number, [](int caught) {
      tcsetattr(STDIN_FILENO, TCSANOW, &mode_at_start());
      std::signal(caught, SIG_DFL);
      std::raise(caught);
    });
  }
}

size_t columns_of(std::FILE* screen) {
  winsize size{};
  return ioctl(fileno(screen), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// Of sorted words, and in whole characters.
std::string common_start(const std::vector<std::string>& words) {
  const std::string& first = words.front();
  auto end = std::ranges::mismatch(first, words.back()).in1;
  while (end != first.begin() && end != first.end() && (static_cast<unsigned char>(*end) & 0xC0U) == 0x80)
    --end;
  return {first.begin(), end};
}

}  // namespace

Editor::Editor(Completer completer)
    : completer_(std::move(completer)),
      screen_(isatty(STDOUT_FILENO) != 0 ? stdout : stderr),
      history_path_(history_file()),
      history_(history_init(), history_end),
      line_(nullptr, el_end) {
  use_utf8();
  tcgetattr(STDIN_FILENO, &mode_at_start());
  line_.reset(el_init("gai", stdin, screen_, stderr));
  if (history_ == nullptr || line_ == nullptr) throw std::runtime_error("cannot set up the terminal");

  HistEvent event{};
  history(history_.get(), &event, H_SETSIZE, kHistoryEntries);
  history(history_.get(), &event, H_SETUNIQUE, 1);
  if (!history_path_.empty()) history(history_.get(), &event, H_LOAD, history_path_.c_str());

  EditLine* line = line_.get();
  el_set(line, EL_CLIENTDATA, this);
  el_set(line, EL_EDITOR, "emacs");
  // libedit then restores the terminal at a signal. It reads on after Ctrl-Z or a new window size; SIGINT
  // ends `el_gets` with EINTR.
  el_set(line, EL_SIGNAL, 1);
  el_set(line, EL_HIST, history, history_.get());
  el_set(
      line, EL_PROMPT, +[](EditLine* self) {
        end_alone_when_killed();
        return of(self).prompt_.data();
      });
  el_wset(
      line, EL_ADDFN, L"gai-complete", L"Complete a name",
      +[](EditLine* self, wint_t) { return of(self).on_tab(); });
  // Ctrl-C is a key here. As a signal, it would be lost if it came between two of libedit's reads.
  el_set(line, EL_SETTY, "-d", "-intr", "intr=", nullptr);
  el_wset(
      line, EL_ADDFN, L"gai-cancel", L"Drop the entry", +[](EditLine* self, wint_t) -> unsigned char {
        of(self).is_cancelled_ = true;
        return CC_EOF;
      });
  el_set(line, EL_BIND, "^C", "gai-cancel", nullptr);
  el_set(line, EL_BIND, "^I", "gai-complete", nullptr);
  el_set(line, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(line, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(line, EL_BIND, "\033[3~", "ed-delete-next-char", nullptr);
  el_set(line, EL_BIND, "\033[1;5C", "em-next-word", nullptr);
  el_set(line, EL_BIND, "\033[1;5D", "ed-prev-word", nullptr);
  el_source(line, nullptr);
}

Editor& Editor::of(EditLine* line) {
  void* editor = nullptr;
  el_get(line, EL_CLIENTDATA, &editor);
  return *static_cast<Editor*>(editor);
}

Input::Outcome Editor::read_line(std::string& entry) {
  earlier_lines_ = entry;
  prompt_ = entry.empty() ? "gai> " : "...> ";
  InterruptScope::take_request();
  is_cancelled_ = false;
  int count = 0;
  const char* text = el_gets(line_.get(), &count);
  if (text == nullptr || is_cancelled_) {
    const bool is_cancelled =
        is_cancelled_ || InterruptScope::take_request() || (count < 0 && errno == EINTR);
    std::fputs(is_cancelled ? "^C\n" : "\n", screen_);
    // The count is 0 at the end of input and -1 at an error. Ctrl-D within an entry gives up only that.
    return is_cancelled || (count == 0 && !entry.empty()) ? Outcome::Cancelled : Outcome::End;
  }
  entry += text;
  if (entry.ends_with('\n')) entry.pop_back();
  return Outcome::Line;
}

void Editor::remember(const std::string& entry) {
  HistEvent event{};
  history(history_.get(), &event, H_ENTER, entry.c_str());
  if (!history_path_.empty()) history(history_.get(), &event, H_SAVE, history_path_.c_str());
}

unsigned char Editor::on_tab() {
  const LineInfo& info = *el_line(line_.get());
  const std::string before(info.buffer, info.cursor);
  // Pasted code may be indented with tabs.
  if (trimmed(before).empty()) return el_insertstr(line_.get(), "  ") == 0 ? CC_REFRESH : CC_ERROR;
  Candidates candidates;
  try {
    candidates = completer_(earlier_lines_ + before);
  } catch (const std::exception&) {
    return CC_REFRESH_BEEP;  // It cannot unwind through libedit.
  }
  if (candidates.words.empty()) return CC_REFRESH_BEEP;
  const std::string more = common_start(candidates.words).substr(candidates.typed);
  if (!more.empty()) return el_insertstr(line_.get(), more.c_str()) == 0 ? CC_REFRESH : CC_ERROR;
  if (candidates.words.size() == 1) return CC_REFRESH;
  list(candidates.words);
  return CC_REDISPLAY;
}

void Editor::list(const std::vector<std::string>& words) const {
  const size_t shown = std::min(words.size(), kMostWordsListed);
  size_t width = 0;
  for (size_t index = 0; index < shown; ++index) width = std::max(width, words[index].size() + 2);
  const size_t across = std::max<size_t>(columns_of(screen_) / width, 1);
  const size_t rows = (shown + across - 1) / across;
  std::string text = "\n";
  for (size_t row = 0; row < rows; ++row) {
    for (size_t index = row; index < shown; index += rows)
      text += words[index] + std::string(index + rows < shown ? width - words[index].size() : 0, ' ');
    text += '\n';
  }
  if (shown < words.size()) text += "and " + std::to_string(words.size() - shown) + " more\n";
  std::fputs(text.c_str(), screen_);
}

}  // namespace gai::tools::repl
