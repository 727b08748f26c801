#include "runtime/trace/overlays.h"

#include <array>
#include <bit>

#include "runtime/values/visit.h"

namespace gai::runtime::trace {
namespace {

constexpr size_t kWordsOfShape = 8;
constexpr size_t kWordsOfCandidate = 7;
constexpr size_t kMostShapes = 1000;      // of a cell in an iteration
constexpr size_t kMostCandidates = 1000;  // of an option

// Three floats, of which a radius or a point in two dimensions leaves some 0.
void add_floats(Words& words, const abi::Type& type, const void* value) {
  for (size_t index = 0; index < 3; ++index)
    words.push_back(index < float_count(type) ? std::bit_cast<Word>(float_at(value, index)) : 0);
}

struct Binding {
  const abi::Type* type = nullptr;
  const void* value = nullptr;
};

// A point or a cell, or the first of those in a struct.
Binding find_place(const abi::Type& type, const void* value) {
  if (type.kind == abi::Kind::Point || type.kind == abi::Kind::Point3 || type.kind == abi::Kind::Cell)
    return {&type, value};
  if (is_sequence(type)) return {};
  for (const auto part : Parts(type, value)) {
    if (const Binding place = find_place(part.type, part.value); place.type != nullptr) return place;
  }
  return {};
}

// Of several bindings, the last one tells the combinations apart best.
Binding place_of(const abi::Type& record, const ScoredBindings& combination) {
  Binding place;
  for (size_t index = record.fields.size; index > 0 && place.type == nullptr; --index) {
    const abi::Field& field = record.fields[index - 1];
    if (index > combination.bound) break;
    place = find_place(*field.type, offset_by(combination.record, field.offset));
  }
  return place;
}

}  // namespace

void Overlays::add_shape(BlobEncoder& encoder, const Drawing& drawing) {
  if (shapes_.size() == kMostShapes * kWordsOfShape) return;
  const auto field = [&](size_t index) {
    return Binding{drawing.type.fields[index].type,
                   offset_by(drawing.values, drawing.type.fields[index].offset)};
  };
  const Binding detail = field(1);
  shapes_.insert(shapes_.end(),
                 {static_cast<Word>(drawing.shape),
                  encoder.recording.text(encoder.state.text_of(load<abi::Symbol>(field(2).value)))});
  add_floats(shapes_, *field(0).type, field(0).value);
  if (drawing.shape != abi::Shape::Label) return add_floats(shapes_, *detail.type, detail.value);
  const bool is_string = detail.type->kind == abi::Kind::String;  // which the page shows without its quotes
  shapes_.insert(shapes_.end(), {encoder.value(*detail.type, detail.value), is_string ? 1U : 0U, 0});
}

void Overlays::forget_candidates(const abi::Brain& brain, uint32_t channel) {
  size_t kept = 0;
  for (size_t first = 0; first < candidates_.size(); first += kWordsOfCandidate) {
    if (brain.options[candidates_[first]].channel == channel) continue;
    for (size_t word = 0; word < kWordsOfCandidate; ++word) candidates_[kept++] = candidates_[first + word];
  }
  candidates_.resize(kept);
}

void Overlays::add_candidates(BlobEncoder& encoder, const abi::Brain& brain, const OptionReport& report) {
  // Of too many, an even sample is kept, and the winner.
  const size_t stride = (report.all.size() + kMostCandidates - 1) / kMostCandidates;
  for (size_t index = 0; index < report.all.size(); ++index) {
    const ScoredBindings& one = report.all[index];
    if (index % stride != 0 && one.verdict != Verdict::Chosen) continue;
    const Binding place = place_of(*report.option->record, one);
    if (place.type == nullptr) continue;
    candidates_.insert(candidates_.end(), {static_cast<Word>(report.option - brain.options.begin()),
                                           static_cast<Word>(one.verdict), std::bit_cast<Word>(one.score)});
    if (place.type->kind == abi::Kind::Cell) {
      candidates_.insert(candidates_.end(), {encoder.cell(load<abi::Ref>(place.value)), 0, 0, 0});
    } else {
      candidates_.push_back(0);
      add_floats(candidates_, *place.type, place.value);
    }
  }
}

void Overlays::clear() {
  shapes_.clear();
  candidates_.clear();
}

void Overlays::capture(Recording& recording, Subject& subject) {
  const std::span lists = std::span(subject.lists).last(kLists);
  recording.set(lists[0], shapes_);
  recording.set(lists[1], candidates_);
  shapes_.clear();
}

}  // namespace gai::runtime::trace
