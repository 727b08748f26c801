// The C spelling of a script's types, with a declaration for each that needs one.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "gai/gai.h"
#include "tools/header/names.h"

namespace gai::tools {

// A field that takes room, which an empty struct does not and so has no place in C.
struct CField {
  std::string type;
  std::string name;
};

class CTypes {
 public:
  CTypes(NameScope& names, std::string prefix) : names_(names), prefix_(std::move(prefix)) {}

  // Declares the type if that is yet to be done. It must not be empty.
  std::string spell(const gai_type& type);
  std::vector<CField> fields_of(const gai_type& record);
  // Declares a struct that has no name in the script, such as a signal's arguments.
  std::string declare_struct(const std::string& name, const gai_type& record);

  // All declarations, each after those that it uses.
  std::string finish();

 private:
  std::string declare(const gai_type& type);
  std::string declare_enum(const gai_type& type);
  std::string declare_fields(const std::string& name, const std::vector<CField>& fields);

  NameScope& names_;
  std::string prefix_;
  std::map<const gai_type*, std::string> spellings_;
  std::deque<const gai_type*> lists_;  // whose elements are yet to be declared, as these may hold the list
  std::string declarations_;
};

const char* kind_constant(gai_kind kind);

}  // namespace gai::tools
