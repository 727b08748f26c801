#include "runtime/trace/members.h"

#include "runtime/values/visit.h"

namespace gai::runtime::trace {
namespace {

// A shape is a tuple that starts with one of these.
enum class Shape : uint8_t {
  Bool,
  Int,
  Float,
  Instant,
  Enum,      // then the names of its cases
  Vector,    // then how many floats it has
  Struct,    // then each field's name and shape
  Optional,  // then its value's shape; a flag comes first
  Sequence,  // its text, then its length
  Cell,      // its name
  Text,
};

// Structs can nest to any size, and a larger one is kept as text.
constexpr uint32_t kLargestSplit = 512;

Shape shape_of(const abi::Type& type) {
  return visit_kind(type, Overloaded{
                              [](kind::Bool) { return Shape::Bool; },
                              [](kind::Int) { return Shape::Int; },
                              [](kind::Real) { return Shape::Float; },
                              [](kind::Instant) { return Shape::Instant; },
                              [](kind::Enum) { return Shape::Enum; },
                              [](kind::Vector) { return Shape::Vector; },
                              [](kind::Cell) { return Shape::Cell; },
                              [](kind::Interned) { return Shape::Text; },
                              [&](kind::Struct) {
                                return type.size != 0 && type.size <= kLargestSplit ? Shape::Struct
                                                                                    : Shape::Text;
                              },
                              [&](kind::Optional) {
                                return type.element->kind == abi::Kind::Cell ? Shape::Cell : Shape::Optional;
                              },
                              [](kind::Sequence) { return Shape::Sequence; },
                          });
}

Blob describe_shape(Recording& recording, const abi::Type& type) {
  const Shape shape = shape_of(type);
  Words words({static_cast<Word>(shape)}, &recording.memory());
  if (shape == Shape::Vector) words.push_back(static_cast<Word>(float_count(type)));
  if (shape == Shape::Optional) words.push_back(describe_shape(recording, *type.element));
  for (const char* name : type.cases) words.push_back(recording.text(name));
  if (shape == Shape::Struct) {
    for (const abi::Field& field : type.fields)
      words.insert(words.end(), {recording.text(field.name), describe_shape(recording, *field.type)});
  }
  return recording.tuple(words);
}

}  // namespace

size_t count_tracks(const abi::Type& type) {
  size_t sum = 0;
  switch (shape_of(type)) {
    case Shape::Instant:
    case Shape::Sequence: return 2;
    case Shape::Vector: return float_count(type);
    case Shape::Optional: return 1 + count_tracks(*type.element);
    case Shape::Struct:
      for (const abi::Field& field : type.fields) sum += count_tracks(*field.type);
      return sum;
    default: return 1;
  }
}

size_t describe_member(Words& layout, BlobEncoder& encoder, const char* name, MemberRole role, Blob site,
                       const abi::Type& type) {
  Recording& recording = encoder.recording;
  layout.insert(layout.end(), {recording.text(name), static_cast<Word>(role), site, recording.text(type.name),
                               describe_shape(recording, type)});
  return count_tracks(type);
}

Track* capture_wide(Track* tracks, Recording& recording, int64_t value) {
  recording.set(tracks[0], static_cast<Word>(value));
  recording.set(tracks[1], static_cast<Word>(value >> 32));
  return tracks + 2;
}

Track* capture_member(Track* tracks, BlobEncoder& encoder, const abi::Type& type, const void* value) {
  Recording& recording = encoder.recording;
  switch (shape_of(type)) {
    case Shape::Bool: recording.set(*tracks++, load<uint8_t>(value)); break;
    case Shape::Int:
    case Shape::Float:
    case Shape::Enum:
    case Shape::Vector:
      for (size_t offset = 0; offset < type.size; offset += sizeof(Word))
        recording.set(*tracks++, load<Word>(offset_by(value, offset)));
      break;
    case Shape::Instant: return capture_wide(tracks, recording, load<int64_t>(value));
    case Shape::Struct:
      for (const abi::Field& field : type.fields)
        tracks = capture_member(tracks, encoder, *field.type, offset_by(value, field.offset));
      break;
    case Shape::Optional:
      recording.set(*tracks++, is_present(type, value) ? 1 : 0);
      return is_present(type, value) ? capture_member(tracks, encoder, *type.element, value)
                                     : tracks + count_tracks(*type.element);
    case Shape::Sequence:
      recording.set(*tracks++, encoder.value(type, value));
      recording.set(*tracks++, static_cast<Word>(as_list(value).length));
      break;
    case Shape::Cell:
    case Shape::Text: recording.set(*tracks++, encoder.value(type, value));
  }
  return tracks;
}

}  // namespace gai::runtime::trace
