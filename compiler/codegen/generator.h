// What the functions of one module share: its constants, and the queue of functions still to be written.
// A function exists only once something asks for it.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <tuple>

#include "compiler/codegen/generate.h"
#include "compiler/codegen/tables.h"
#include "compiler/codegen/value.h"
#include "compiler/lower/accesses.h"

namespace gai::codegen {

class Body;

enum class Mode : uint8_t {
  Cell,   // during a phase, or pure: the world stands still, and effects are logged
  Lanes,  // the same, for several rows at once: see lanes.cpp
  Host,   // effects land at once, so rows and lists may move after each
};

struct Signature {
  std::string name;                  // unique in the module, and shown by `--emit llvm`
  std::vector<Scalar> parameters{};  // after the Context
  Mode mode = Mode::Cell;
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
  Generator(Unit& unit, const lower::Plan& lowered, const source::Sources& files, Options chosen);

  // The function of that name. `write` is called once, later; the function returns 0 where it ends.
  Function function(const Signature& signature, std::function<void(Body&)> write);
  // A version of the function, and of all that it calls, that is not worth optimising. Having its own copies
  // also leaves the optimiser free to inline the others into their only caller.
  Function cold(const std::function<Function()>& ask_for);
  void write_functions();

  uint32_t site(source::Span span);
  uint32_t literal(const std::string& text);
  // Constant data that is made the first time its name is asked for.
  Val shared_data(const std::string& name, const std::function<Val()>& make);
  Val zeros(uint32_t size);

  // The abi::Type of a script's type, or of a struct with these fields.
  Val descriptor(TypeRef type);
  Record<abi::Type> describe_record(const std::string& name, const std::vector<FieldInfo>& fields);
  Val record_descriptor(const std::vector<FieldInfo>& fields);
  Table type_numbers(std::optional<check::ClassId> cells);

  // Complete once every function is written.
  const std::vector<Record<abi::Site>>& sites() const { return sites_; }
  const std::vector<Val>& literals() const { return literals_; }

  // In bytes, and at least that of a list.
  uint64_t largest_value() const { return largest_value_; }
  // Of an expression that has been written, with a value of so many parts. Throws TooLarge at the limit.
  void count_code(size_t parts, source::Span span);

  TypeRef type(TypeKind kind) const { return program.types.basic(kind); }

  Ir ir;
  const lower::Plan& plan;
  const check::Program& program;
  const source::Sources& sources;
  const Options options;
  Shapes shapes;
  lower::BrainAccesses accesses{plan};

 private:
  Record<abi::Type> describe(TypeRef type);

  std::map<std::string, Function> functions_;
  // Sites and literals are numbered as code is written, and a world changes tier cheaply only if the numbers
  // agree. So the functions that only the optimised tier has, or has copies of, are written last.
  enum Queue : uint8_t { kCommon, kCold, kLanes };
  std::array<std::deque<std::string>, 3> queues_;
  std::map<std::string, std::function<void()>> unwritten_;
  bool is_cold_ = false;
  uint64_t largest_value_ = sizeof(abi::List);
  size_t code_size_ = 0;
  std::map<std::string, Val> data_;
  std::map<TypeRef, Val> descriptors_;
  std::map<std::tuple<source::FileId, uint32_t, uint32_t>, uint32_t> site_numbers_;
  std::vector<Record<abi::Site>> sites_;
  std::map<std::string, uint32_t> literal_numbers_;
  std::vector<Val> literals_;
};

}  // namespace gai::codegen
