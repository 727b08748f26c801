#include "compiler/codegen/brain/block_table.h"

#include <algorithm>

#include "compiler/syntax/parse.h"

namespace gai::codegen {
namespace {

Record<abi::Liveness> liveness_table(LlvmBuilder& llvm, const lower::LivenessCode& live) {
  return Record<abi::Liveness>(llvm)
      .set(&abi::Liveness::cells, cell_table(llvm, live.cells))
      .set(&abi::Liveness::locals, index_table(llvm, live.locals));
}

// A resume point that is no step is shown by its keyword.
std::string keyword_of(abi::NodeKind kind) {
  switch (kind) {
    case abi::NodeKind::Together: return "together";
    case abi::NodeKind::Race: return "race";
    case abi::NodeKind::Branch: return "branch";
    case abi::NodeKind::Sequel: return "=>";
    case abi::NodeKind::Else: return "else";
    default: return {};
  }
}

Record<abi::Node> node_table(Generator& generator, const lower::NodeCode& code) {
  LlvmBuilder& llvm = generator.llvm;
  const lower::FlowNode& node = code.flow;
  Record<abi::Node> record(llvm);
  record.set(&abi::Node::kind, node.kind)
      .set(&abi::Node::subject, code.subject)
      .set(&abi::Node::code, generator.address(code.code))
      .set(&abi::Node::arguments, generator.address(code.arguments))
      .set(&abi::Node::targets, index_table(llvm, code.targets))
      .set(&abi::Node::next, node.next)
      .set(&abi::Node::otherwise, node.otherwise)
      .set(&abi::Node::on_break, node.on_break)
      .set(&abi::Node::on_continue, node.on_continue)
      .set(&abi::Node::on_failure, node.on_failure)
      .set(&abi::Node::branch, node.branch)
      .set(&abi::Node::loop_end, node.loop_end)
      .set(&abi::Node::defers, node.defers)
      .set(&abi::Node::reads, read_table(llvm, code.reads));
  if (!abi::is_resume_point(node.kind))
    return record.set(&abi::Node::phrase,
                      Record<abi::Phrase>(llvm).set(&abi::Phrase::site, generator.site(node.span)));
  if (node.control != nullptr)
    record.set(&abi::Node::context, syntax::digest_of(generator.sources.text(node.control->span)));
  return record.set(&abi::Node::digest, syntax::digest_of(generator.sources.text(node.span)))
      .set(&abi::Node::phrase, phrase_at(generator, node.span, keyword_of(node.kind)))
      .set(&abi::Node::length_digest, code.length_digest)
      .set(&abi::Node::while_waiting, liveness_table(llvm, code.while_waiting))
      .set(&abi::Node::once_ended, liveness_table(llvm, code.once_ended));
}

}  // namespace

Record<abi::Block> block_table(Generator& generator, const lower::BlockCode& code) {
  LlvmBuilder& llvm = generator.llvm;
  Record<abi::Block> record(llvm);
  if (code.nodes.empty()) return record;
  std::vector<Record<abi::Node>> nodes;
  for (const lower::NodeCode& node : code.nodes) nodes.push_back(node_table(generator, node));
  std::vector<Record<abi::Deferred>> defers;
  for (const lower::DeferCode& defer : code.defers) {
    defers.emplace_back(llvm)
        .set(&abi::Deferred::code, generator.address(defer.code))
        .set(&abi::Deferred::needs_object, defer.needs_object)
        .set(&abi::Deferred::earlier, defer.earlier)
        .set(&abi::Deferred::reads, read_table(llvm, defer.reads));
  }
  if (!code.locals.empty())
    record.set(&abi::Block::locals, generator.record_descriptor(field_infos(code.locals)));
  const bool needs_cells = std::ranges::any_of(code.nodes, [](const lower::NodeCode& node) {
    return !node.while_waiting.cells.empty() || !node.once_ended.cells.empty();
  });
  return record.set(&abi::Block::nodes, nodes)
      .set(&abi::Block::opening, code.opening)
      .set(&abi::Block::needs_cells, needs_cells)
      .set(&abi::Block::defers, defers)
      .set(&abi::Block::digest, syntax::digest_of(generator.sources.text(code.span)));
}

Record<abi::Phrase> phrase_at(Generator& generator, source::Span span, std::string text) {
  if (text.empty()) {
    for (const char letter : generator.sources.text(span)) {
      const bool is_space = letter == ' ' || letter == '\n' || letter == '\t';
      if (!is_space || !text.ends_with(' ')) text += is_space ? ' ' : letter;
    }
  }
  return Record<abi::Phrase>(generator.llvm)
      .set(&abi::Phrase::text, text)
      .set(&abi::Phrase::site, generator.site(span));
}

std::vector<Record<abi::Read>> read_table(LlvmBuilder& llvm, const std::vector<abi::Read>& reads) {
  std::vector<Record<abi::Read>> records;
  for (const abi::Read& read : reads) {
    records.emplace_back(llvm)
        .set(&abi::Read::part, read.part)
        .set(&abi::Read::by_any, read.by_any)
        .set(&abi::Read::of_others, read.of_others)
        .set(&abi::Read::of_own_by_reference, read.of_own_by_reference);
  }
  return records;
}

std::vector<Record<abi::CellPath>> cell_table(LlvmBuilder& llvm, const std::vector<lower::CellPath>& cells) {
  std::vector<Record<abi::CellPath>> records;
  for (const lower::CellPath& cell : cells) {
    records.emplace_back(llvm)
        .set(&abi::CellPath::variable, cell.variable)
        .set(&abi::CellPath::fields, index_table(llvm, cell.fields));
  }
  return records;
}

Table index_table(LlvmBuilder& llvm, const std::vector<uint32_t>& indices) {
  std::vector<Val> values;
  values.reserve(indices.size());
  for (const uint32_t index : indices) values.push_back(llvm.i32(index));
  return constant_table(llvm, "indices", values);
}

}  // namespace gai::codegen
