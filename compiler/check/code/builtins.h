// The built-in functions and methods, in families.
#pragma once

#include "compiler/check/code/arguments.h"

namespace gai::check {

using BuiltinCheck = std::function<ExprRef(Context&, const CallSite&)>;
using BuiltinTable = std::map<std::string, BuiltinCheck, std::less<>>;

void add_math_functions(BuiltinTable& table);
void add_world_functions(BuiltinTable& table);
void add_data_functions(BuiltinTable& table);
void add_drawing_functions(BuiltinTable& table);
void add_brain_queries(BuiltinTable& table);
bool is_built_in_function(std::string_view name);
// Reports a literal that names no extern action which the cell could have.
void check_extern_action_name(Context& cx, ExprRef cell, ExprRef name);

ExprRef call_collection_method(Context& cx, ExprRef collection, const CallSite& site);
ExprRef call_graph_method(Context& cx, GraphId graph, const CallSite& site);

// Reports a method that `owner` lacks.
ExprRef unknown_method(Context& cx, std::string_view owner, const CallSite& site,
                       const std::vector<std::string>& known);

}  // namespace gai::check
