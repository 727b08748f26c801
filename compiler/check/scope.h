// Finds what a name stands for: a local, then a member, then one of the file's private names, of its module,
// of the whole script and of the standard library. `bees.Hive` is looked for in that module alone.
// A search is for some kinds of name, so a var `distance` does not hide the function.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

class Kinds {
 public:
  constexpr Kinds(std::initializer_list<NameKind> kinds) {
    for (const NameKind kind : kinds) bits_ |= 1U << static_cast<unsigned>(kind);
  }
  static constexpr Kinds all() { return Kinds(~0U); }
  constexpr bool has(NameKind kind) const { return (bits_ >> static_cast<unsigned>(kind) & 1U) != 0; }

 private:
  explicit constexpr Kinds(uint32_t bits) : bits_(bits) {}
  uint32_t bits_ = 0;
};

// The kinds of name that a place in the script accepts, and the noun for them in a diagnostic.
struct Wanted {
  Kinds kinds;
  std::string_view noun;
  std::vector<std::string> built_in{};
  std::string advice{};  // if the name is unknown
};

// Looks a name up without recording the use in the index. A declaration that failed to parse matches every
// kind.
std::optional<Symbol> lookup(const Context& cx, const ast::Name& name, Kinds kinds);
// The name that the expression is, if it is one: `Hive`, or `bees.Hive` where `bees` is a module.
std::optional<ast::Name> name_in(const Context& cx, const ast::Expr& expr);
std::optional<ast::Name> name_in(const Context& cx, const ast::Field& field);
// Whether an `extend` in another file than that of `use` added the member. Such a member hides nothing there,
// so that a mod cannot change what the names in the game's own code mean.
bool is_added_elsewhere(const Symbol& member, Span use);
// The symbol of an expression that is a name of this kind.
std::optional<Symbol> named(Context& cx, const ast::Expr& expr, NameKind kind);
// Reports a name that is unknown or of another kind.
std::optional<Symbol> resolve(Context& cx, const ast::Name& name, const Wanted& wanted);
void report_unresolved(Context& cx, const ast::Name& name, const Wanted& wanted);
// The same in one of a class's namespaces.
std::optional<Symbol> resolve_member(Context& cx, ClassId owner, const Namespace& names,
                                     const ast::Name& name, const Wanted& wanted);

const FileScope* scope_of(const Context& cx, source::FileId file);
// Where a file's top-level declaration goes.
Namespace& namespace_of(Context& cx, source::FileId file, bool is_private);

// False, with an error, if the name is taken.
bool declare(Context& cx, Namespace& names, const ast::Name& name, Symbol symbol,
             const std::string& doc = {});
void note_declaration(Context& cx, Span name, NameKind kind, const std::string& doc = {});
void note_use(Context& cx, Span use, Span declaration);

// Makes a local for the compiler's own use, which no name in the script refers to.
LocalId temporary(Context& cx, TypeRef type, Span span);
ExprRef read_local(Context& cx, LocalId local, Span span);

// A lexical scope: locals that are declared during its lifetime go out of scope with it.
class LocalScope {
 public:
  LocalScope(Context& cx, Span extent) : cx_(cx), extent_(extent), outer_count_(cx.frame->declared.size()) {}
  ~LocalScope();
  LocalScope(const LocalScope&) = delete;
  LocalScope& operator=(const LocalScope&) = delete;

 private:
  Context& cx_;
  Span extent_;
  size_t outer_count_;
};

LocalId declare_local(Context& cx, const ast::Name& name, TypeRef type, bool is_mutable = false);

}  // namespace gai::check
