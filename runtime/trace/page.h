// Writes the inspector: one HTML page with a recording embedded in it. The recording goes in as Base64, so no
// name or string of a script can be taken for markup.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

namespace gai::runtime::trace {

class Recorder;

// The parts of the page before and after the recording. The build makes them from runtime/inspector/page.
std::span<const uint8_t> page_head();
std::span<const uint8_t> page_tail();

size_t page_size(size_t recording_bytes);
size_t room_in_page(size_t page_bytes);  // for the recording

void write_page(std::pmr::vector<uint8_t>& page, const Recorder& recorder);

}  // namespace gai::runtime::trace
