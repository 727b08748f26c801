#include "runtime/api/signatures.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_set>
#include <utility>
#include <vector>

#include "runtime/api/errors.h"
#include "runtime/api/handles.h"

namespace gai::api {
namespace {

// A refusal quotes the signature, and has to fit a gai_error_info.
constexpr size_t kLongestQuoted = 1'500;

bool is_compound(const abi::Type& type) {
  using enum abi::Kind;
  if (type.kind == Optional) return type.element->kind != Cell;
  return type.kind == Enum || type.kind == Struct || type.kind == List || type.kind == Map;
}

// Appends each struct and enum once, in the order of their first mentions. Types may hold themselves and nest
// deeply, so this keeps a queue and does not recurse.
class DeclarationWriter {
 public:
  explicit DeclarationWriter(std::pmr::memory_resource& memory) : queue_(&memory), seen_(&memory) {}

  void mention(const abi::Type* type) {
    while (type->kind == abi::Kind::Optional || type->kind == abi::Kind::List) type = type->element;
    if (type->kind == abi::Kind::Map) {
      for (const abi::Field& part : type->element->fields) mention(part.type);
    } else if (is_compound(*type) && seen_.insert(type).second) {
      queue_.push_back(type);
    }
  }

  void append_to(std::pmr::string& text) {
    for (size_t next = 0; next < queue_.size(); ++next) {
      const abi::Type& type = *queue_[next];
      text.append(type.kind == abi::Kind::Enum ? "; enum " : "; struct ").append(type.name).append(" {");
      const char* separator = " ";
      for (const char* name : type.cases) text.append(std::exchange(separator, ", ")).append(name);
      for (const abi::Field& field : type.fields) {
        text.append(std::exchange(separator, ", ")).append(field.name).append(": ").append(field.type->name);
        mention(field.type);
      }
      text += " }";
    }
  }

 private:
  std::pmr::vector<const abi::Type*> queue_;
  std::pmr::unordered_set<const abi::Type*> seen_;
};

Signature completed(std::pmr::string head, DeclarationWriter& declarations, uint64_t hash, bool compound) {
  Signature signature{std::pmr::string(head, head.get_allocator()), std::move(head), compound};
  declarations.append_to(signature.text);
  std::array<char, 2 * sizeof hash> digits{};
  signature.abbreviation.append(" #").append(
      digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), hash, 16).ptr);
  return signature;
}

bool texts_agree(std::string_view declared, std::string_view stated) {
  const auto skip_spaces = [](std::string_view& text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
  };
  for (;;) {
    skip_spaces(declared);
    skip_spaces(stated);
    if (declared.empty() || stated.empty()) return declared.empty() && stated.empty();
    if (declared.front() == ',' && stated.front() == '}') {
      // Only more cases of an enum lead to the brace; more fields of a struct meet a colon first.
      declared.remove_prefix(std::min(declared.size() - 1, declared.find_first_of(":{}")));
    }
    if (declared.front() != stated.front()) return false;
    declared.remove_prefix(1);
    stated.remove_prefix(1);
  }
}

}  // namespace

const std::pmr::string& Signature::recommended() const {
  return text.size() <= kLongestQuoted ? text : abbreviation;
}

bool Signature::accepts(std::string_view stated) const {
  return texts_agree(text, stated) || texts_agree(abbreviation, stated);
}

Signature signature_of_value(const abi::Type& type, std::pmr::memory_resource& memory) {
  DeclarationWriter declarations(memory);
  declarations.mention(&type);
  return completed(std::pmr::string(type.name, &memory), declarations, shape_of(type, memory),
                   is_compound(type));
}

Signature signature_of_call(const abi::Type& parameters, const abi::Type* result,
                            std::pmr::memory_resource& memory) {
  DeclarationWriter declarations(memory);
  std::pmr::string head("(", &memory);
  bool compound = parameters.fields.size > 1;  // several parameters are a struct to the host
  for (const abi::Field& parameter : parameters.fields) {
    head.append(head.size() > 1 ? ", " : "").append(parameter.type->name);
    declarations.mention(parameter.type);
    compound |= is_compound(*parameter.type);
  }
  head += ')';
  if (result != nullptr) {
    head.append(" -> ").append(result->name);
    declarations.mention(result);
  }
  return completed(std::move(head), declarations, shape_of_call(parameters, result, memory), compound);
}

void refuse_signature(const char* name, const char* recommended, const char* stated) {
  if (stated == nullptr)
    refuse(GAI_ERROR_WRONG_TYPE, "the type of `%s` has to be stated in full, as `%s`", name, recommended);
  refuse(GAI_ERROR_WRONG_TYPE, "the script declares `%s` as `%s`, not `%s`", name, recommended, stated);
}

void expect_signature(const char* name, const Signature& declared, const char* stated) {
  if (stated == nullptr ? declared.is_compound : !declared.accepts(stated))
    refuse_signature(name, declared.recommended().c_str(), stated);
}

}  // namespace gai::api
