// Gathers what a world has to tell its host: prints, events, faults, and the values in a failed `expect`.
#pragma once

#include <memory_resource>
#include <span>
#include <string>
#include <vector>

#include "runtime/values/arena.h"
#include "runtime/world/reports.h"

namespace gai::runtime {

class Output {
 public:
  Output(const Names& names, std::pmr::memory_resource& memory);

  std::span<const Print> prints() const { return prints_; }
  std::span<const Event> events() const { return events_; }
  std::span<const FaultReport> faults() const { return faults_; }
  std::span<const FaultReport> unread_faults() const { return unread_faults_; }
  std::span<const NotedValue> notes() const { return notes_; }

  void set_print_handler(const PrintHandler& handler) { handler_ = handler; }
  // Prints the fields of the Struct `values` as one line, and returns the line's length.
  size_t print(const abi::Type& type, const void* values, abi::Ref cell, int32_t iteration);
  void print_line(std::string_view text, abi::Ref cell, int32_t iteration);  // `text` is followed by a NUL
  void emit(Event event, const abi::Type& arguments_type);

  // A fault is always counted, and listed while the lists are short and there is memory.
  void report(const FaultReport& fault) noexcept;
  void count_faults(int64_t count) {
    fault_count_ += count;
    unread_count_ += count;
  }
  int64_t fault_count() const { return fault_count_; }
  int64_t take_faults();

  void begin_expect();
  void note(std::string_view source, const abi::Type& type, const void* value);

  // Forgets the prints, events and faults.
  void clear();
  // Bounds the memory when host code keeps stepping while nobody reads the output.
  void clear_if_long();

 private:
  const Names& names_;
  PrintHandler handler_;
  std::pmr::string line_;
  Arena contents_;
  std::pmr::vector<Print> prints_;
  std::pmr::vector<Event> events_;
  std::pmr::vector<FaultReport> faults_;
  std::pmr::vector<FaultReport> unread_faults_;
  int64_t fault_count_ = 0;
  int64_t unread_count_ = 0;
  Arena note_texts_;
  std::pmr::vector<NotedValue> notes_;
};

}  // namespace gai::runtime
