// The C# spelling of a script's types, with a declaration for each that needs one. Every spelling starts at
// `global::`, so that no name of the script can hide it.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "gai/gai.h"
#include "tools/csharp/names.h"

namespace gai::tools::csharp {

// A type as a game meets it in a property or a parameter. That is friendlier than the one in memory for a
// string, an optional and a cell, so code converts between the two. A conversion may name the variable
// `World`.
struct Facade {
  std::string from_memory(const std::string& value) const;
  std::string to_memory(const std::string& value) const;

  std::string type;
  std::string read = "{}";  // the conversions, as formats
  std::string write = "{}";
};

// One that takes room: an empty struct has none in the runtime, but would in C#.
struct Field {
  std::string name;
  const char* script_name;
  const gai_type* type;
};

// A struct, or the parameters of a signal, an extern fn or an action.
struct Record {
  std::string type;
  std::vector<Field> fields;
};

class Types {
 public:
  explicit Types(std::string space) : space_(std::move(space)) {}

  // Claims a name in the namespace.
  std::string claim(std::string_view name) { return names_.claim(name); }
  std::string qualified(const std::string& name) const { return "global::" + space_ + "." + name; }
  // Makes references to a cell type or a behaviour appear as the struct `name`.
  void add_cell_type(const std::string& script_name, const std::string& name) {
    cell_types_[script_name] = name;
  }

  // The type in memory. It is declared if that is yet to be done.
  std::string spell(const gai_type& type);
  Facade facade(const gai_type& type);
  Facade cell_facade(const std::string& script_name) const;
  // Declares a struct that has no name in the script.
  Record declare_record(std::string_view name, const gai_type& record);

  std::string finish();

 private:
  std::string declare_enum(const gai_type& type);
  Record name_record(std::string_view name, const gai_type& record);
  void write_record(const Record& record);

  std::string space_;
  // A type cannot have the name of one of its own members.
  Scope names_{"TypedWorld", "Cell", "CellType", "Members", "OrNull", "Spawn", "World"};
  std::map<std::string, std::string> cell_types_;
  std::map<const gai_type*, std::string> spellings_;
  std::deque<Record> unwritten_;  // A struct may hold a list of itself, so its fields are spelt later.
  std::string declarations_;
};

// The member of `Gai.Kind`.
std::string kind_of(const gai_type& type);

}  // namespace gai::tools::csharp
