// What an editor asks of a script, as flat lists in no particular order. A broken script has one too.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/check/types.h"
#include "compiler/source/span.h"

namespace gai::check {

enum class NameKind : uint8_t {
  Local,
  Const,
  Global,
  Lazy,
  Result,
  Var,
  Fact,
  Function,
  Signal,
  Enum,
  Case,
  Struct,
  Field,  // of a struct or a signal
  Cell,
  Behaviour,
  NamedCell,
  Graph,
  Action,
  Option,
  Channel,  // its first `channel` clause stands for its declaration
  Module,
  Broken,  // its declaration could not be read; never in an index
};

struct Index {
  // A declaration is listed as a use of itself. Built-in names are not listed.
  struct Name {
    source::Span span{};
    source::Span declaration{};  // of the name where it is declared
    NameKind kind = NameKind::Local;
    TypeRef type = nullptr;  // a function's result; null for what has none
    std::string doc{};       // only where `span` is the declaration
  };
  struct Expression {
    source::Span span{};
    TypeRef type = nullptr;
  };
  struct Scope {
    LocalId local{};
    source::Span visible{};
  };
  // The names of two declarations of one member.
  struct Override {
    source::Span declaration{};
    source::Span replaced{};
  };
  // A name at the top level. `module` is empty for a shared one, and "std" for the standard library's.
  struct TopLevelName {
    source::Span declaration{};
    std::string module{};
    bool is_private = false;
  };
  // A name that a cell type or a behaviour has, as the latest declaration of it there.
  struct MemberName {
    ClassId owner{};
    source::Span declaration{};
  };
  // A name in a string, such as that in `is_doing(c, "walk")`, and each declaration that it may mean.
  struct Mention {
    source::Span span{};
    std::vector<source::Span> declarations{};
  };

  std::vector<Name> names;
  std::vector<Mention> mentions;
  std::set<std::pair<StructId, size_t>> loaded_fields;  // those that a data file names
  std::vector<Override> overrides;
  std::vector<TopLevelName> top_level;
  std::vector<MemberName> members;
  std::vector<Expression> expressions;
  std::vector<Scope> scopes;
};

}  // namespace gai::check
