#include "tools/trace.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>

#include <fmt/core.h>

#include "compiler/check/standard_library.h"
#include "tools/terminal.h"

namespace gai::tools {

std::string script_text(const char* file, const std::function<std::string(const char*)>& read) {
  constexpr std::string_view kStandard = "std.";
  if (const std::string_view name = file; name.starts_with(kStandard)) {
    if (const auto standard = check::standard_module(name.substr(kStandard.size())))
      return std::string(*standard);
  }
  return read(file);
}

std::string text_on_disk(const char* file) {
  if (!std::filesystem::is_regular_file(file)) return "";  // A pipe cannot be read twice.
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

Tracing::Tracing(const TraceOptions& options, TracedRun run, World& world)
    : options_(options), run_(std::move(run)), world_(world) {
  std::vector<const char*> names;
  for (const std::string& name : options_.cells) names.push_back(name.c_str());

  gai_trace_def def = gai_default_trace_def();
  def.title = run_.title.c_str();
  def.names = names.data();
  def.name_count = static_cast<uint32_t>(names.size());
  def.first_iteration = options_.first;
  // The recorder divides its byte budget best if it knows when the run ends.
  def.last_iteration =
      static_cast<int32_t>(std::clamp<int64_t>(run_.last_iteration, options_.first, options_.last));
  def.max_bytes = size_t{options_.megabytes} * 1'000'000;
  if (run_.read_source) def.read_source = read_source;
  def.user = this;

  const gai_status status = gai_trace_start(world.get(), &def);
  if (status == GAI_ERROR_NOT_FOUND)
    throw UsageError(fmt::format("--trace-cells: {}", gai_world_error(world.get())));
  if (status != GAI_OK) throw std::runtime_error(gai_world_error(world.get()));
}

const char* Tracing::read_source(void* tracing, const char* file) noexcept try {
  std::string& text = static_cast<Tracing*>(tracing)->source_;
  text = script_text(file, static_cast<Tracing*>(tracing)->run_.read_source);
  return text.empty() ? nullptr : text.c_str();
} catch (const std::exception&) {
  return nullptr;
}

void Tracing::write_page() {
  world_.write_trace(options_.page.c_str());
  const gai_trace_report report = gai_trace_status(world_.get());
  if (report.is_cut_short) {
    write_err(fmt::format(
        "warning: {} is full at {} MB, and holds only {} iterations; see --trace-size and --trace-cells\n",
        options_.page, options_.megabytes, report.iterations));
  } else if (report.iterations == 0) {
    write_err(fmt::format("warning: {} holds no iteration\n", options_.page));
  } else if (report.is_thinned) {
    write_err(fmt::format(
        "note: to fit {} MB, {} explains only some decisions; see --trace-size and --trace-cells\n",
        options_.megabytes, options_.page));
  }
}

}  // namespace gai::tools
