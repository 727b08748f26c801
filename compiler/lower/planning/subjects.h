// Which variables planned code reads and writes. The analysis goes by name: a Subject is a member or a
// global, and a member stands for that member in every cell.
#pragma once

#include <compare>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "compiler/lower/lower.h"

namespace gai::lower {

// A member, a global or a top-level lazy val.
struct Subject {
  bool is_global = false;
  uint32_t id = 0;

  check::MemberId member() const { return static_cast<check::MemberId>(id); }
  check::GlobalId global() const { return static_cast<check::GlobalId>(id); }
  friend auto operator<=>(const Subject&, const Subject&) = default;
};
using Subjects = std::set<Subject>;

// What the node itself reads. For `within` and `nearest` that is the `pos` of what they look for.
std::optional<Subject> subject_of(const check::Program& program, const check::Expr& node);
Subject target_of(const check::Program& program, const check::Expr& write);
check::TypeRef type_of(const check::Program& program, Subject subject);
// Of a lazy val; else null.
const check::Expr* definition_of(const check::Program& program, Subject subject);
// The same for a read of a subject, which may tell which override it gets.
const check::Expr* definition_read(const check::Program& program, const check::Expr& read);
bool is_fact(const check::Program& program, Subject subject);

// Is called for each node that planning looks at, and may throw to end it.
using Meter = std::function<void()>;

// Finds what code reads, through any calls and lazy vals, and enters each of those only once.
class SubjectFinder {
 public:
  SubjectFinder(const Plan& plan, const Meter& meter) : plan_(plan), meter_(meter) {}

  // The subjects that the code reads, but for those that an earlier call found in a shared function.
  Subjects more_in(const check::Expr& code);

 private:
  const Plan& plan_;
  const Meter& meter_;
  std::set<const check::Expr*> entered_;
};

// Tells which code can see a change to some subjects.
class ChangeDependence {
 public:
  ChangeDependence(const Plan& plan, Subjects changed) : plan_(&plan), changed_(std::move(changed)) {}

  bool changes(Subject subject) const { return changed_.contains(subject); }
  bool reaches(const check::Expr& code) const;

 private:
  bool reads_changed(const check::Expr& node) const;
  void learn_definitions_from(const check::Expr& first) const;

  const Plan* plan_;
  Subjects changed_;
  mutable std::map<const check::Expr*, bool> definitions_;
};

}  // namespace gai::lower
