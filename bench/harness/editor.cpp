// Types into a generated script, as an editor's user would, and times the language server.
#include <chrono>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>

#include "bench/harness/figures.h"
#include "bench/harness/generator.h"
#include "bench/harness/paths.h"
#include "bench/harness/process.h"
#include "bench/harness/report.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

// It types an unknown name into the script's first line.
class Editor {
 public:
  explicit Editor(std::string script) : script_(std::move(script)) {
    send(R"({"id":0,"method":"initialize","params":{}})");
    send(fmt::format(
        R"({{"method":"textDocument/didOpen","params":{{"textDocument":{{"uri":"{}","text":{:?}}}}}}})", kUri,
        text()));
    await_problems();
  }

  void type() {
    name_ += 'x';
    send(fmt::format(R"({{"method":"textDocument/didChange","params":{{"textDocument":{{"uri":"{}"}},)"
                     R"("contentChanges":[{{"text":{:?}}}]}}}})",
                     kUri, text()));
  }

  void ask(std::string_view method) {
    send(fmt::format(R"({{"id":{},"method":"textDocument/{}","params":{{"textDocument":{{"uri":"{}"}},)"
                     R"("position":{{"line":0,"character":15}}}}}})",
                     ++request_, method, kUri));
  }

  void await_answer() { await(fmt::format(R"("id":{},)", request_)); }
  void await_problems() { await("`" + name_ + "`"); }

 private:
  static constexpr const char* kUri = "file:///game.gai";

  std::string text() const { return "fn typed() = " + name_ + "\n" + script_; }

  void send(const std::string& body) {
    fmt::print(server_.input(), "Content-Length: {}\r\n\r\n{}", body.size(), body);
    std::fflush(server_.input());
  }

  // Reads messages up to one that holds `part`.
  void await(const std::string& part) {
    for (std::string body; body.find(part) == std::string::npos;) {
      size_t size = 0;
      const bool has_header = std::fscanf(server_.output(), "Content-Length: %zu ", &size) == 1;
      body.resize(size);
      if (!has_header || std::fread(body.data(), 1, size, server_.output()) != size)
        throw std::runtime_error("gai lsp never sent " + part);
    }
  }

  std::string script_;
  std::string name_ = "unknown";
  int request_ = 0;
  Process server_{{gai_command(), "lsp"}};
};

}  // namespace

void report_editor(bool tiny) {
  constexpr std::chrono::milliseconds kBetweenKeys{60};
  const int lines = tiny ? 200 : 10'000;
  Editor editor(generate_script(lines));
  print_heading(
      fmt::format(
          "From the last of 20 keys, {} ms apart, to the language server's answer, in a script of {} lines.",
          kBetweenKeys.count(), count_text(lines)),
      {"Answer", "Median", "Slowest"});
  // An empty `method` asks nothing.
  const auto time_bursts = [&](const char* name, std::string_view method) {
    Samples times;
    for (int round = 0; round < (tiny ? 1 : 5); ++round) {
      for (int key = 1; key < (tiny ? 2 : 20); ++key) {
        const auto next_key = std::chrono::steady_clock::now() + kBetweenKeys;
        editor.type();
        if (!method.empty()) editor.ask("hover");
        std::this_thread::sleep_until(next_key);
      }
      times.push_back(seconds_of(Clock::Wall, [&] {
        editor.type();
        if (method.empty()) return editor.await_problems();
        editor.ask(method);
        editor.await_answer();
      }));
    }
    print_row({name, time_text(median(times)), time_text(percentile(times, 100))});
  };
  time_bursts("diagnostics", "");
  time_bursts("hover, with a request after each key", "hover");
  time_bursts("completion, likewise", "completion");
}

}  // namespace gai::bench
