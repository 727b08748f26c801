// What the functions of one module share: its constants, and the queue of functions still to be written. A
// function of the IR is translated only once a table or another function asks for it.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>

#include "compiler/codegen/generate.h"
#include "compiler/codegen/numbering.h"
#include "compiler/codegen/tables.h"
#include "compiler/codegen/value.h"
#include "compiler/codegen/versions.h"

namespace gai::codegen {

class Body;

// Code that is rarely run is not worth optimising, and has its own copies of all that it calls. That also
// leaves the optimiser free to inline the others into their only caller.
enum class Heat : uint8_t { Hot, Cold };

struct Signature {
  std::string name;                  // unique in the module, and shown by `--emit llvm`
  std::vector<Scalar> parameters{};  // after the Context
  Optimise optimise = Optimise::Normally;
};

// A field of a struct that only the ABI knows.
struct FieldInfo {
  std::string name;
  TypeRef type = nullptr;
  bool has_default = false;
  check::FormerNames was{};
};

class Generator {
 public:
  Generator(Unit& unit, const lower::Code& lowered, const source::Sources& files, Options chosen);

  Function function(check::InstanceId id, Heat heat = Heat::Hot);
  // For a table: a null pointer for none.
  Val address(std::optional<check::InstanceId> id);
  // A function that only serves `served`, and is no part of the IR. `write` is called once, later.
  Function helper(const Signature& signature, const ir::Function& served, std::function<void(Body&)> write);
  // As `helper`, for a function with a loop in lanes. Where the module has versions, `write` is called for
  // each, and the function that is given picks among them.
  Function in_versions(const Signature& signature, const ir::Function& served,
                       const std::function<void(Body&)>& write);
  void write_functions();

  Val site(source::Span span) { return numbering.site(span); }
  Val fault(source::Span span, abi::Problem problem) { return numbering.fault(span, problem); }
  Val literal(const std::string& text) { return numbering.literal(text); }
  // Constant data that is made the first time its name is asked for.
  Val shared_data(const std::string& name, const std::function<Val()>& make);
  Val zeros(uint32_t bytes);

  // The abi::Type of a script's type, or of a struct with these fields.
  Val descriptor(TypeRef type);
  Record<abi::Type> describe_record(const std::string& name, const std::vector<FieldInfo>& fields);
  Val record_descriptor(const std::vector<FieldInfo>& fields);
  Val locals_descriptor(const std::vector<check::LocalId>& locals);
  Table type_numbers(std::optional<check::ClassId> cells);

  TypeRef type(TypeKind kind) const { return program.types.basic(kind); }

  LlvmBuilder llvm;
  const lower::Code& code;
  const lower::Plan& plan;
  const check::Program& program;
  const source::Sources& sources;
  const Options options;
  Shapes shapes;
  Numbering numbering;
  lower::CodeSize size;                         // counts a value once for each of its parts
  std::map<const Expr*, Value> constant_lists;  // those that are laid out already

 private:
  Function define(const Signature& signature, const ir::Function& function, Heat heat,
                  std::function<void(Body&)> write);
  const Version* version_of(Optimise optimise) const;
  std::string name_in_version(const std::string& name, Optimise optimise) const;
  Record<abi::Type> describe(TypeRef type);

  const Version* version_ = nullptr;  // of the function that is being written; null for the target's own
  std::map<std::string, Function> functions_;
  std::deque<std::function<void()>> unwritten_;
  std::map<std::string, Val> data_;
  std::map<TypeRef, Val> descriptors_;
};

std::vector<FieldInfo> field_infos(const std::vector<check::Field>& fields);

}  // namespace gai::codegen
