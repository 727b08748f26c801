#include "runtime/world/output.h"

#include <algorithm>
#include <new>
#include <utility>

#include "runtime/values/layout.h"
#include "runtime/values/ownership.h"
#include "runtime/values/text.h"

namespace gai::runtime {
namespace {

constexpr size_t kLongOutput = 65'536;
constexpr size_t kMostUnreadFaults = 100;
constexpr size_t kLongestNote = 500;

void shorten_note(std::pmr::string& text) {
  if (text.size() <= kLongestNote) return;
  size_t end = kLongestNote;
  while ((static_cast<uint8_t>(text[end]) & 0xc0) == 0x80 && end > 0) --end;  // not inside a character
  text.resize(end);
  text += "...";
}

}  // namespace

Output::Output(const Names& names, std::pmr::memory_resource& memory)
    : names_(names),
      line_(&memory),
      contents_(memory),
      prints_(&memory),
      events_(&memory),
      faults_(&memory),
      unread_faults_(&memory),
      note_texts_(memory),
      notes_(&memory) {}

size_t Output::print(const abi::Type& type, const void* values, abi::Ref cell, int32_t iteration) {
  line_.clear();
  for (const abi::Field& field : type.fields) {
    if (&field != type.fields.begin()) line_ += ' ';
    append_text(line_, *field.type, offset_by(values, field.offset), names_);
  }
  print_line(line_, cell, iteration);
  return line_.size();
}

void Output::print_line(std::string_view text, abi::Ref cell, int32_t iteration) {
  if (handler_.print != nullptr) {
    handler_.print(handler_.user, {text, cell, iteration});
  } else {
    prints_.push_back({contents_.copy_text(text), cell, iteration});
  }
}

void Output::emit(Event event, const abi::Type& arguments_type) {
  event.arguments = clone(arguments_type, event.arguments, contents_);
  events_.push_back(event);
}

void Output::report(const FaultReport& fault) noexcept {
  count_faults(1);
  try {
    if (faults_.size() < kLongOutput) faults_.push_back(fault);
    if (unread_faults_.size() < kMostUnreadFaults) unread_faults_.push_back(fault);
  } catch (const std::bad_alloc&) {
    return;
  }
}

int64_t Output::take_faults() {
  unread_faults_.clear();
  return std::exchange(unread_count_, 0);
}

void Output::begin_expect() {
  notes_.clear();
  note_texts_.reset();
}

void Output::note(std::string_view source, const abi::Type& type, const void* value) {
  if (std::ranges::find(notes_, source, &NotedValue::source) != notes_.end()) return;
  line_.clear();
  append_brief_source(line_, type, value, names_);
  shorten_note(line_);
  notes_.push_back({note_texts_.copy_text(source), note_texts_.copy_text(line_)});
}

void Output::clear() {
  prints_.clear();
  events_.clear();
  faults_.clear();
  fault_count_ = 0;
  contents_.reset();
}

void Output::clear_if_long() {
  if (prints_.size() + events_.size() >= kLongOutput) clear();
}

}  // namespace gai::runtime
