// Compiles the clauses of one action or option, as one cell type runs it, to functions of type abi::Routine.
// Each method gives a function's address, or a null pointer for a clause that the script left out.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/codegen/body.h"
#include "runtime/abi/brain.h"

namespace gai::codegen {

// Whose clauses they are.
struct Subject {
  const lower::CellType* type = nullptr;    // whose brain runs them
  const lower::CellType* object = nullptr;  // of an offer, whose first local is then the worker
  std::string name{};                       // unique in the module
  source::Span span{};
  std::vector<check::LocalId> locals{};  // the parameters, then the bindings
  std::vector<check::LocalId> cancel_locals{};
};

class Clauses {
 public:
  using Writer = std::function<void(Body&, Val out)>;
  enum class Sees : uint8_t { Nothing, Parameters, All, AllAsOptionals };

  Clauses(Generator& generator, Subject subject, const std::vector<check::Binding>& bindings);

  // The abi::Type of the record, and where a field of it lies.
  Val record_descriptor() const;
  Val field_address(Body& body, Val record, size_t field) const;

  Val function(const std::string& clause, Sees sees, Writer write) const;
  Val cold_function(const std::string& clause, Sees sees, const Writer& write) const;

  Val value(const std::string& clause, const Expr* expr, Sees sees = Sees::All) const;
  Val condition(const std::string& clause, const Expr* expr) const;
  Val all_hold(const std::string& clause, std::vector<const Expr*> conditions) const;
  Val planned_condition(const std::string& clause, const Expr* expr) const;  // it may read facts
  Val hook(const std::string& clause, const Expr* code) const;
  Val cancel_hook(const Expr* code) const;
  Val effects(const check::Action& action) const;
  Val claims(const std::vector<check::Claim>& claims) const;
  Val variants() const;
  Val arguments(const check::Step& step, size_t number) const;
  Val terms(const check::Option& work) const;

 private:
  Val absent() const { return generator_->ir.zero(Scalar::Pointer); }
  size_t parameter_count() const { return subject_.locals.size() - bindings_->size(); }
  Function declare(const std::string& clause, Sees sees, Writer write) const;
  void enter(Body& body, Sees sees) const;
  void enter_object(Body& body, check::LocalId worker) const;
  void walk_variants(Body& body, size_t level, Val visitor) const;

  Generator* generator_;
  Subject subject_;
  const std::vector<check::Binding>* bindings_;
  std::vector<TypeRef> field_types_;
  std::vector<uint32_t> offsets_;
};

// Within a clause's function.
inline Val activity_of(Body& body) { return body.parameter(0); }

}  // namespace gai::codegen
