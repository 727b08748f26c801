#include "compiler/check/declare/library_members.h"

#include <algorithm>

#include "compiler/check/declare/overrides.h"

namespace gai::check {
namespace {

constexpr std::string_view kLibraryPrefix = "std.";

void rename_member(Program& program, Symbol member) {
  std::string& name = member.kind == NameKind::Action     ? program.actions[member.as<ActionId>()].name
                      : member.kind == NameKind::Option   ? program.options[member.as<OptionId>()].name
                      : member.kind == NameKind::Function ? program.functions[member.as<FunctionId>()].name
                                                          : program.members[member.as<MemberId>()].name;
  if (!name.starts_with(kLibraryPrefix)) name.insert(0, kLibraryPrefix);
}

}  // namespace

bool gives_way(const Context& cx, const Symbol& member) {
  return member.extension && cx.standard_files.contains(*member.extension) &&
         cx.standard_files.contains(member.span.file);
}

bool make_way(Context& cx, Namespace& names, const std::string& name) {
  const auto taken = names.find(name);
  if (taken == names.end() || !gives_way(cx, taken->second)) return false;
  cx.hidden_members.push_back(taken->second);
  names.erase(taken);
  return true;
}

void rename_hidden_members(Context& cx) {
  std::set<VersionId> hidden;
  for (const Symbol& member : cx.hidden_members) {
    if (const auto version = version_at(cx, member.span)) {
      hidden.insert(cx.versions[*version].first);
    } else {
      rename_member(cx.program, member);
    }
  }
  for (const Version& version : cx.versions) {
    if (hidden.contains(version.first) && !version.is_left_out() && version.kind != NameKind::Graph)
      rename_member(cx.program, symbol_of(version));
  }
}

void keep_plain_names(const Context& cx, std::vector<Initialiser>& vars) {
  const auto name_of = [&](const Initialiser& one) { return cx.program.members[one.var].name; };
  for (Initialiser& one : vars) {
    if (!name_of(one).starts_with(kLibraryPrefix)) continue;
    const std::string plain = name_of(one).substr(kLibraryPrefix.size());
    if (std::ranges::count(vars, plain, name_of) == 0) one.was.push_back(plain);
  }
}

}  // namespace gai::check
