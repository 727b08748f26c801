#include "runtime/trace/blob_encoder.h"

#include "runtime/brain/log.h"
#include "runtime/values/number_text.h"
#include "runtime/values/text.h"
#include "runtime/values/visit.h"

namespace gai::runtime::trace {
namespace {

constexpr size_t kLongestText = 240;
constexpr int32_t kMostElements = 100;  // more than fit in kLongestText
constexpr size_t kMostNamedCells = 3;
constexpr int32_t kMostPoints = 256;

}  // namespace

// The files are read now, because `site` may later be called on any thread.
BlobEncoder::BlobEncoder(Recording& target, State& world, const Sources& sources)
    : recording(target),
      state(world),
      files_(&target.memory()),
      sites_(world.module.sites.size, &target.memory()),
      text_(&target.memory()) {
  for (const abi::Site& site : state.module.sites) {
    if (std::ranges::find(files_, site.file, &File::name) != files_.end()) continue;
    const char* text =
        sources.read != nullptr && *site.file != '\0' ? sources.read(sources.user, site.file) : nullptr;
    files_.push_back({site.file, text != nullptr ? recording.text(text) : 0});
  }
}

Blob BlobEncoder::site(uint32_t index) {
  if (sites_[index] != 0) return sites_[index];
  const abi::Site& site = state.module.sites[index];
  const File& file = *std::ranges::find(files_, site.file, &File::name);
  return sites_[index] = recording.tuple({recording.text(file.name), file.text, site.line});
}

Blob BlobEncoder::take_text() {
  if (text_.size() > kLongestText) {
    size_t end = kLongestText;
    while (end > 0 && (static_cast<uint8_t>(text_[end]) & 0xc0) == 0x80) --end;  // not inside a character
    text_.resize(end);
    text_ += "...";
  }
  const Blob blob = recording.text(text_);
  text_.clear();
  return blob;
}

Blob BlobEncoder::value(const abi::Type& type, const void* value) {
  if (is_sequence(type)) {
    const abi::List start{as_list(value).data, std::min(as_list(value).length, kMostElements), 0};
    append_brief_source(text_, type, &start, state);
  } else {
    append_brief_source(text_, type, value, state);
  }
  return take_text();
}

Blob BlobEncoder::cell(abi::Ref cell) {
  append_cell(text_, state.identify(cell));
  return take_text();
}

Blob BlobEncoder::cells(const char* preposition, std::span<const abi::Ref> refs) {
  text_ += preposition;
  for (const abi::Ref& ref : refs.first(std::min(refs.size(), kMostNamedCells))) {
    if (&ref != refs.data()) text_ += ", ";
    append_cell(text_, state.identify(ref));
  }
  if (refs.size() > kMostNamedCells) {
    append_integer(text_.append(" and "), static_cast<int64_t>(refs.size() - kMostNamedCells));
    text_ += " more";
  }
  return take_text();
}

Blob BlobEncoder::line(const abi::Type& type, const void* values) {
  for (const abi::Field& field : type.fields) {
    if (&field != type.fields.begin()) text_ += ' ';
    append_text(text_, *field.type, offset_by(values, field.offset), state);
  }
  return take_text();
}

Blob BlobEncoder::points(const abi::Type& type, const void* list) {
  const auto count = static_cast<size_t>(std::min(as_list(list).length, kMostPoints));
  Words words(count * float_count(*type.element), &recording.memory());
  for (size_t index = 0; index < words.size(); ++index)
    words[index] = rounded(float_at(as_list(list).data, index));
  return recording.tuple(words);
}

Blob BlobEncoder::call(const char* name, const abi::Type& type, const void* record, size_t fields) {
  append_call(text_, name, type, record, state, fields);
  return take_text();
}

}  // namespace gai::runtime::trace
