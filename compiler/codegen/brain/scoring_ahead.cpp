// Scores an option for a block of cells at once, before their turns: see abi::Option::score_ahead. Each lane
// is a cell, and keeps its best combination.
#include "compiler/codegen/brain/scoring.h"
#include "compiler/codegen/emit.h"
#include "runtime/abi/brain.h"
#include "runtime/abi/random.h"

namespace gai::codegen {
namespace {

uint32_t entry_size(const Body& body) {
  return body.llvm.size_of<abi::ScoredAhead>() + body.outputs.layout.size;
}

void store_best(Body& body, const Scores& scores, Val entries) {
  LlvmBuilder& llvm = body.llvm;
  const Val frame = body.scope.frame;
  std::map<uint32_t, Val> fields{
      {offset_of(llvm.model(), &abi::ScoredAhead::score),
       llvm.select(body.gave_up(), *no_score(body), *body.get(scores.best.front()))},
      {offset_of(llvm.model(), &abi::ScoredAhead::most_steps),
       load_field(frame, &abi::Frame::steps_granted, region::kFrame) -
           load_field(frame, &abi::Frame::steps_left, region::kFrame)}};
  for (size_t i = 1; i < scores.best.size(); ++i) {
    const Value binding = body.get(scores.best[i]);
    const std::vector<Part>& parts = body.generator.shapes.of(binding.type);
    const uint32_t offset = llvm.size_of<abi::ScoredAhead>() + body.outputs.layout.offsets[i - 1];
    for (size_t part = 0; part < parts.size(); ++part)
      fields[offset + parts[part].offset] = binding.parts[part];
  }
  llvm.store_block(fields, entries, entry_size(body));
}

}  // namespace

// It takes the first row of the block, and the address of its first entry.
void write_scoring_ahead(Body& body) {
  body.lanes.rows = {
      .type = &body.plan.cell_type(*body.function.self), .row = body.parameter(0), .is_block = true};
  body.scope = scope_of(body, body.lanes.rows);
  body.scope.frame = new_frame(body, abi::kBrainStream, body.lanes.rows, false);
  Scores scores{.best = {body.variable(body.zero(body.generator.type(TypeKind::Float)))}};
  for (const TypeRef binding : body.function.outputs)
    scores.best.push_back(body.variable(body.zero(binding)));
  body.scores = &scores;
  emit(body, *body.function.body);
  body.scores = nullptr;
  store_best(body, scores, body.parameter(1));
  end_frame(body, body.scope.frame);
}

void keep_if_best_of_cell(Body& body, std::span<const Value> candidate) {
  const std::vector<Variable>& best = body.scores->best;
  body.when(*candidate.front() > *body.get(best.front()), [&] {
    for (size_t i = 0; i < candidate.size(); ++i) body.set(best[i], candidate[i]);
  });
}

// The rows after the last whole block are left to their turns.
Function scoring_ahead_loop(Generator& generator, check::InstanceId id) {
  const ir::Function& function = generator.code.module.functions[id];
  const Signature signature{function.name + ".loop", {Scalar::I32, Scalar::I32, Scalar::Pointer}};
  return generator.in_versions(signature, function, [id](Body& body) {
    LlvmBuilder& llvm = body.llvm;
    const Val begin = body.parameter(0);
    const Val count = body.parameter(1) - begin;
    const Val width = llvm.i32(llvm.lane_count());
    const auto entry = [&](Val index) { return llvm.element(body.parameter(2), index, entry_size(body)); };
    llvm.count(llvm.i32(0), count / width, [&](Val block, Block /*next*/) {
      body.call(id, {begin + (block * width), entry(block * width)});
    });
    llvm.count(count / width * width, count, [&](Val index, Block /*next*/) {
      store_field(entry(index), &abi::ScoredAhead::score, *no_score(body));
    });
  });
}

}  // namespace gai::codegen
