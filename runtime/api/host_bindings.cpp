#include "runtime/api/host_bindings.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "runtime/abi/brain.h"
#include "runtime/api/errors.h"
#include "runtime/api/signatures.h"
#include "runtime/snapshot/matching.h"

namespace gai::api {
namespace {

// The distinct signatures that a script gives to one name.
class SignatureSet {
 public:
  static SignatureSet of_extern(const Catalogue& script, std::string_view name,
                                std::pmr::memory_resource& memory) {
    SignatureSet found(memory);
    for (const abi::Extern& declared : script.table().externs) {
      if (name == declared.name) found.add(signature_of_call(*declared.arguments, declared.result, memory));
    }
    return found;
  }

  static SignatureSet of_action(const Catalogue& script, std::string_view name,
                                std::pmr::memory_resource& memory) {
    SignatureSet found(memory);
    for (const gai_action_info& declared : std::span(script.schema().actions, script.schema().action_count)) {
      if (name == declared.name)
        found.add(signature_of_call(layout_of(*declared.arguments), nullptr, memory));
    }
    return found;
  }

  bool is_empty() const { return signatures_.empty(); }
  bool is_compound() const { return signatures_.size() > 1 || signatures_.front().is_compound; }
  const Signature* first_accepting(std::string_view stated) const {
    for (const Signature& signature : signatures_) {
      if (signature.accepts(stated)) return &signature;
    }
    return nullptr;
  }

  // Whether each is among the alternatives in `stated`.
  bool are_all_in(std::string_view stated) const {
    return std::ranges::all_of(signatures_, [&](const Signature& signature) {
      for (size_t begin = 0; begin <= stated.size();) {
        const size_t end = std::min(stated.find('|', begin), stated.size());
        if (signature.accepts(stated.substr(begin, end - begin))) return true;
        begin = end + 1;
      }
      return false;
    });
  }

  std::pmr::string full_text() const { return joined(true); }
  std::pmr::string recommended() const { return joined(false); }

 private:
  explicit SignatureSet(std::pmr::memory_resource& memory) : signatures_(&memory) {}

  void add(Signature signature) {
    if (std::ranges::count(signatures_, signature.text, &Signature::text) == 0)
      signatures_.push_back(std::move(signature));
  }

  std::pmr::string joined(bool in_full) const {
    std::pmr::string text(signatures_.get_allocator());
    for (const Signature& signature : signatures_)
      text.append(text.empty() ? "" : " | ").append(in_full ? signature.text : signature.recommended());
    return text;
  }

  std::pmr::vector<Signature> signatures_;
};

// An abbreviation cannot match an enum that has gained a case, so a binding keeps the full text instead.
bool is_spelled_out(const char* stated) {
  return stated != nullptr && std::string_view(stated).find('#') == std::string_view::npos;
}

[[noreturn]] void refuse_reload(const char* what, const std::pmr::string& name, const std::pmr::string& bound,
                                const SignatureSet& declared) {
  if (declared.is_empty()) {
    refuse(GAI_ERROR_MISMATCH,
           "the game has bound the %s `%s`, which the new script lacks: keep it, or have the game unbind it "
           "first",
           what, name.c_str());
  }
  refuse(
      GAI_ERROR_MISMATCH,
      "the game has bound the %s `%s`, whose type may only gain enum cases at the end: undo the change, or "
      "have the game unbind it first. It is now `%s`, and was bound as `%s`",
      what, name.c_str(), declared.recommended().c_str(), bound.c_str());
}

void expect_same_order(const char* what, const char* name, const abi::Type& before, const abi::Type& after) {
  for (size_t old = 0; old < before.fields.size; ++old) {
    for (size_t now = 0; now < after.fields.size; ++now) {
      if (now == old || !runtime::is_same_name(before.fields[old].name, after.fields[now].name)) continue;
      refuse(
          GAI_ERROR_MISMATCH,
          "the game has bound the %s `%s`, whose parameter `%s` has moved: undo the change, or have the game "
          "unbind it first",
          what, name, after.fields[now].name);
    }
  }
}

// The type's action that has this name or once had it, or null.
const abi::Action* action_named(const abi::CellType& type, const char* name) {
  if (type.brain == nullptr) return nullptr;
  const abi::Action* renamed = nullptr;
  for (const abi::Action& action : type.brain->actions) {
    if (action.offer != nullptr) continue;
    if (runtime::is_same_name(action.name, name)) return &action;
    if (runtime::has_name(runtime::naming_of(action).was, name)) renamed = &action;
  }
  return renamed;
}

// The name may stay bound through another cell type, so each type that keeps the action is checked by itself.
void expect_action_kept(const abi::Action& old, const abi::CellType& type) {
  const abi::Action* now = action_named(type, old.name);
  if (now == nullptr) return;
  if (now->parameters == nullptr || !runtime::is_same_name(now->name, old.name)) {
    refuse(GAI_ERROR_MISMATCH,
           "the game has bound the extern action `%s`, which `%s` would now perform by itself: undo the "
           "change, or "
           "have the game unbind it first",
           old.name, type.name);
  }
  expect_same_order("extern action", old.name, *old.parameters, *now->parameters);
}

}  // namespace

void HostBindings::set_extern(const Catalogue& script, const gai_extern& binding) {
  const char* name = required(binding.name, "name");
  const SignatureSet declared = SignatureSet::of_extern(script, name, memory_);
  if (declared.is_empty()) refuse(GAI_ERROR_NOT_FOUND, "there is no extern fn `%s`", name);
  ExternBinding added{std::pmr::string(name, &memory_), std::pmr::string(&memory_), binding.function,
                      binding.user, binding.stepping_thread_only};
  if (binding.function != nullptr) {
    const Signature* signature = declared.first_accepting(required(binding.signature, "signature"));
    if (signature == nullptr) refuse_signature(name, declared.recommended().c_str(), binding.signature);
    added.signature = is_spelled_out(binding.signature) ? binding.signature : signature->text.c_str();
  }
  std::erase_if(externs_, [&](const ExternBinding& earlier) { return earlier.name == name; });
  if (binding.function != nullptr) externs_.push_back(std::move(added));
}

void HostBindings::add_action(const Catalogue& script, const char* name, const char* signature) {
  const SignatureSet declared = SignatureSet::of_action(script, required(name, "name"), memory_);
  if (!declared.is_empty() &&
      (signature == nullptr ? declared.is_compound() : !declared.are_all_in(signature)))
    refuse_signature(name, declared.recommended().c_str(), signature);
  ActionBinding added{std::pmr::string(name, &memory_), is_spelled_out(signature)
                                                            ? std::pmr::string(signature, &memory_)
                                                            : declared.full_text()};
  remove_action(script, name);
  actions_.push_back(std::move(added));
}

void HostBindings::remove_action(const Catalogue& script, const char* name) {
  if (SignatureSet::of_action(script, required(name, "name"), memory_).is_empty())
    refuse(GAI_ERROR_NOT_FOUND, "there is no extern action `%s`", name);
  std::erase_if(actions_, [&](const ActionBinding& earlier) { return earlier.name == name; });
}

const ExternBinding* HostBindings::find(const abi::Extern& declared) const {
  for (const ExternBinding& binding : externs_) {
    if (binding.name != declared.name) continue;
    if (signature_of_call(*declared.arguments, declared.result, memory_).accepts(binding.signature))
      return &binding;
  }
  return nullptr;
}

void HostBindings::expect_kept_by(const Catalogue& present, const Catalogue& script) const {
  for (const ExternBinding& binding : externs_) {
    const SignatureSet declared = SignatureSet::of_extern(script, binding.name, memory_);
    if (declared.first_accepting(binding.signature) == nullptr)
      refuse_reload("extern fn", binding.name, binding.signature, declared);
    for (const abi::Extern& old : present.table().externs) {
      if (find(old) != &binding) continue;
      for (const abi::Extern& now : script.table().externs) {
        if (find(now) == &binding) expect_same_order("extern fn", now.name, *old.arguments, *now.arguments);
      }
    }
  }
  for (const ActionBinding& binding : actions_) {
    const SignatureSet declared = SignatureSet::of_action(script, binding.name, memory_);
    if (declared.is_empty() || !declared.are_all_in(binding.signatures))
      refuse_reload("extern action", binding.name, binding.signatures, declared);
    for (const abi::CellType& old : present.table().cell_types) {
      const abi::Action* action = action_named(old, binding.name.c_str());
      if (action == nullptr || action->parameters == nullptr) continue;
      for (const abi::CellType& now : script.table().cell_types) {
        if (runtime::has_or_had_name(*now.record, *old.record)) expect_action_kept(*action, now);
      }
    }
  }
}

}  // namespace gai::api
