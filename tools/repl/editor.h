// Lines from a terminal, through libedit: editing, completion on Tab, and a history that outlives the
// process.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>

#include <histedit.h>

#include "tools/repl/completion.h"
#include "tools/repl/input.h"
#include "tools/repl/interrupt.h"

namespace gai::tools::repl {

class Editor final : public Input {
 public:
  // It is given the entry up to the cursor.
  using Completer = std::function<Candidates(std::string_view typed)>;

  explicit Editor(Completer completer);
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor() override = default;

  Outcome read_line(std::string& entry) override;
  void remember(const std::string& entry) override;

 private:
  static Editor& of(EditLine* line);
  unsigned char on_tab();
  void list(const std::vector<std::string>& words) const;

  Completer completer_;
  std::FILE* screen_;
  std::string history_path_;  // empty if there is no place for it
  std::string earlier_lines_;
  std::string prompt_;
  bool is_cancelled_ = false;
  InterruptScope interrupts_{nullptr};
  std::unique_ptr<History, void (*)(History*)> history_;
  std::unique_ptr<EditLine, void (*)(EditLine*)> line_;
};

}  // namespace gai::tools::repl
