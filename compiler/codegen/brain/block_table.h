// The constant tables of a `do`, and the small ones that it shares with the rest of a brain.
#pragma once

#include "compiler/codegen/generator.h"
#include "compiler/lower/brain/brain_code.h"

namespace gai::codegen {

Record<abi::Block> block_table(Generator& generator, const lower::BlockCode& code);

// The script's text there, on one line, unless `text` is given.
Record<abi::Phrase> phrase_at(Generator& generator, source::Span span, std::string text = {});
std::vector<Record<abi::Read>> read_table(LlvmBuilder& llvm, const std::vector<abi::Read>& reads);
std::vector<Record<abi::CellPath>> cell_table(LlvmBuilder& llvm, const std::vector<lower::CellPath>& cells);
Table index_table(LlvmBuilder& llvm, const std::vector<uint32_t>& indices);

}  // namespace gai::codegen
