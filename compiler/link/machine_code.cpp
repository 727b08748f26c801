#include "compiler/link/machine_code.h"

#include <cstring>
#include <type_traits>

#include "compiler/link/sharing.h"

namespace gai::link {
namespace {

// These two have one interface, so that each struct lists its fields once.
struct CodeWriter {
  void raw(const void* data, size_t size) { bytes.append(static_cast<const char*>(data), size); }
  void length(const auto& list) {
    const uint64_t size = list.size();
    raw(&size, sizeof size);
  }

  std::string bytes;
};

struct CodeReader {
  void raw(void* data, size_t size) {
    if (size > bytes.size()) throw Error("compiled code ends too soon");
    if (size > 0) std::memcpy(data, bytes.data(), size);
    bytes.remove_prefix(size);
  }
  void length(auto& list) {
    uint64_t size = 0;
    raw(&size, sizeof size);
    list.resize(size);
  }

  std::string_view bytes;
};

// A plain value, or a string or a vector of those.
template <typename Value>
void transfer(auto& archive, Value& value) {
  if constexpr (std::is_trivially_copyable_v<Value>) {
    archive.raw(&value, sizeof value);
  } else {
    static_assert(std::has_unique_object_representations_v<typename Value::value_type>);
    archive.length(value);
    archive.raw(value.data(), value.size() * sizeof(typename Value::value_type));
  }
}

void transfer_library(auto& archive, auto& contents) {
  archive.length(contents.objects);
  for (auto& object : contents.objects) transfer(archive, object);
  transfer(archive, contents.exported);
  transfer(archive, contents.shared);
}

// All but what the libraries hold.
void transfer_code(auto& archive, auto& code) {
  transfer(archive, code.image.bytes);
  transfer(archive, code.image.relocations);
  transfer(archive, code.image.thunks_size);
  transfer(archive, code.image.exported);
  transfer(archive, code.largest_frame);
  transfer(archive, code.largest_called_frame);
  archive.length(code.libraries);
}

}  // namespace

std::string to_bytes(const MachineCode& code) {
  CodeWriter writer;
  transfer_code(writer, code);
  for (const SharedLibrary& library : code.libraries) transfer_library(writer, library->contents());
  return std::move(writer.bytes);
}

MachineCode from_bytes(std::string_view bytes) {
  CodeReader reader{bytes};
  MachineCode code;
  transfer_code(reader, code);
  for (SharedLibrary& library : code.libraries) {
    Library::Contents contents;
    transfer_library(reader, contents);
    library = load_for_sharing(std::move(contents));
  }
  return code;
}

}  // namespace gai::link
