#include "compiler/codegen/numbering.h"

namespace gai::codegen {

Val Numbering::placeholder_in(Val& slot) {
  if (slot.raw == nullptr) slot = llvm_.placeholder();
  return slot;
}

Val Numbering::site(source::Span span) { return placeholder_in(uses_of(span).number); }

Val Numbering::fault(source::Span span, abi::Problem problem) {
  return placeholder_in(uses_of(span).faults[problem]);
}

Val Numbering::literal(const std::string& text) { return placeholder_in(literals_[text]); }

void Numbering::finish(const source::Sources& sources, Record<abi::Module>& module) {
  std::vector<Record<abi::Site>> sites;
  for (const auto& [place, uses] : sites_) {
    const auto [file, begin, end] = place;
    const auto number = static_cast<uint32_t>(sites.size());
    if (uses.number.raw != nullptr) llvm_.fill_in(uses.number, number);
    for (const auto& [problem, fault] : uses.faults) llvm_.fill_in(fault, abi::fault_at(number, problem));
    const source::Position position = sources.position({file, begin, end});
    sites.emplace_back(llvm_)
        .set(&abi::Site::file, std::string(sources.path(file)))
        .set(&abi::Site::line, position.line)
        .set(&abi::Site::column, position.column)
        .set(&abi::Site::begin, begin)
        .set(&abi::Site::end, end);
  }

  std::vector<std::string> texts;
  for (const auto& [text, number] : literals_) {
    llvm_.fill_in(number, static_cast<uint32_t>(texts.size()));
    texts.push_back(text);
  }
  module.set(&abi::Module::sites, sites).set(&abi::Module::literals, texts);
}

}  // namespace gai::codegen
