// The list of changes that a migration reports to the host: one for each difference between the two scripts
// that affects the world's state.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

namespace gai::runtime {

struct Change {
  enum class Kind : uint8_t { Added, Renamed, Converted, Dropped, Retuned };

  Kind kind;
  std::pmr::string name;  // such as "Guard.health"
  std::pmr::string message;
};

// A name such as "Guard.health", for messages. It is truncated, because a name in a save may be of any
// length.
class QualifiedName {
 public:
  explicit QualifiedName(const char* name) { std::snprintf(text_.data(), text_.size(), "%.200s", name); }
  QualifiedName(const char* owner, const char* name) {
    std::snprintf(text_.data(), text_.size(), "%.100s.%.100s", owner, name);
  }

  const char* text() const { return text_.data(); }

 private:
  std::array<char, 202> text_{};
};

class Report {
 public:
  explicit Report(std::pmr::memory_resource& memory) : changes_(&memory) {}

  const std::pmr::vector<Change>& changes() const { return changes_; }

  // `format` is as for printf. Its first `%s` gets `subject`, and the rest get `arguments`.
  template <typename... Arguments>
  void add(Change::Kind kind, const QualifiedName& subject, const char* format, Arguments... arguments) {
    constexpr size_t kMostChanges = 10'000;
    if (changes_.size() == kMostChanges) return;
    std::array<char, 1024> message{};
    std::snprintf(message.data(), message.size(), format, subject.text(), arguments...);
    std::pmr::memory_resource* memory = changes_.get_allocator().resource();
    changes_.push_back({kind, {subject.text(), memory}, {message.data(), memory}});
  }

  void add_if_renamed(const QualifiedName& subject, const char* old_name, const char* name) {
    if (std::string_view(old_name) == name) return;
    add(Change::Kind::Renamed, subject, "`%s` was `%.200s`", old_name);
    // The same rename can be met twice, as an offer is by each type of worker.
    if (std::ranges::count(changes_, changes_.back().message, &Change::message) > 1) changes_.pop_back();
  }

 private:
  std::pmr::vector<Change> changes_;
};

inline const char* plural_s(size_t count) { return count == 1 ? "" : "s"; }

}  // namespace gai::runtime
