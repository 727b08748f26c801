#include "compiler/codegen/generator.h"

#include <algorithm>
#include <utility>

#include "compiler/codegen/body.h"

namespace gai::codegen {

Generator::Generator(Unit& unit, const lower::Plan& lowered, const source::Sources& files, Options chosen)
    : ir(unit, chosen.lane_count),
      plan(lowered),
      program(lowered.program),
      sources(files),
      options(std::move(chosen)),
      shapes(lowered) {
  for (const check::StructId id : program.structs.ids())
    largest_value_ = std::max<uint64_t>(largest_value_, plan.layout(program.types.of(id)).size);
}

void Generator::count_code(size_t parts, source::Span span) {
  code_size_ += std::max<size_t>(parts, 1);
  if (code_size_ <= kMostCode) return;
  const source::Position position = sources.position(span);
  throw TooLarge(sources.path(span.file) + ":" + std::to_string(position.line) + ":" +
                 std::to_string(position.column) + ": the script is too large: its code has more than " +
                 std::to_string(kMostCode) + " operations");
}

Function Generator::function(const Signature& signature, std::function<void(Body&)> write) {
  const bool is_cold = is_cold_ && signature.mode == Mode::Cell;
  const bool is_copy = is_cold && options.lane_count > 1;
  const std::string name = is_copy ? signature.name + ".cold" : signature.name;
  const auto [found, is_new] = functions_.try_emplace(name);
  if (is_new || unwritten_.contains(name)) {
    const Queue queue = is_cold ? kCold : kCommon;
    queues_[signature.mode == Mode::Lanes ? kLanes : queue].push_back(name);
  }
  if (!is_new) return found->second;

  constexpr size_t kOperationsPerFunction = 16;
  code_size_ += kOperationsPerFunction;
  std::vector<Scalar> parameters{Scalar::Pointer};
  parameters.insert(parameters.end(), signature.parameters.begin(), signature.parameters.end());
  Optimise optimise = signature.optimise;
  if (signature.mode == Mode::Host || is_copy) optimise = Optimise::Never;
  const Function declared = ir.declare(name, parameters, optimise);
  unwritten_.emplace(name, [this, declared, mode = signature.mode, write = std::move(write)] {
    ir.begin(declared);
    Body body(*this, mode);
    write(body);
    ir.ret(ir.i32(0));
    ir.finish();
  });
  return found->second = declared;
}

Function Generator::cold(const std::function<Function()>& ask_for) {
  const bool was_cold = std::exchange(is_cold_, true);
  const Function function = ask_for();
  is_cold_ = was_cold;
  return function;
}

void Generator::write_functions() {
  while (!unwritten_.empty()) {
    std::deque<std::string>& queue =
        *std::ranges::find_if(queues_, [](const auto& one) { return !one.empty(); });
    const auto entry = unwritten_.extract(queue.front());
    queue.pop_front();
    is_cold_ = &queue == &queues_[kCold];
    if (entry) entry.mapped()();
  }
}

uint32_t Generator::site(source::Span span) {
  const auto [found, is_new] = site_numbers_.try_emplace({span.file, span.begin, span.end}, sites_.size());
  if (is_new) {
    const source::Position position = sources.position(span);
    sites_.emplace_back(ir)
        .set(&abi::Site::file, std::string(sources.path(span.file)))
        .set(&abi::Site::line, position.line)
        .set(&abi::Site::column, position.column)
        .set(&abi::Site::begin, span.begin)
        .set(&abi::Site::end, span.end);
  }
  return found->second;
}

uint32_t Generator::literal(const std::string& text) {
  const auto [found, is_new] = literal_numbers_.try_emplace(text, literals_.size());
  if (is_new) literals_.push_back(ir.text(text));
  return found->second;
}

Val Generator::shared_data(const std::string& name, const std::function<Val()>& make) {
  const auto [found, is_new] = data_.try_emplace(name);
  if (is_new) found->second = make();
  return found->second;
}

Val Generator::zeros(uint32_t size) {
  const uint32_t rounded = lower::align_up(size + 1, 64);
  return shared_data("zeros." + std::to_string(rounded),
                     [&] { return constant_bytes(ir, "zeros", {}, rounded); });
}

}  // namespace gai::codegen
