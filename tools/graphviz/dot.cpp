#include "tools/graphviz/dot.h"

#include "compiler/source/unicode.h"

namespace gai::tools::graphviz {
namespace {

// Keys are made of the script's names, which hold nothing to escape.
std::string dot_id(const std::string& key) { return '"' + key + '"'; }

// On one line, cut to a readable length, and safe inside a label.
std::string label_text(std::string_view text) {
  constexpr size_t kMaxCharacters = 48;
  std::string result;
  for (size_t count = 0; !text.empty();) {
    const source::Character character = source::decode_utf8(text);
    text.remove_prefix(character.size);
    const char32_t code =
        character.code <= ' ' || character.code == 0xFFFE || character.code == 0xFFFF ? ' ' : character.code;
    if (code == ' ' && result.ends_with(' ')) continue;
    if (++count > kMaxCharacters) return result + "...";
    switch (code) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '\\': result += "\\\\"; break;
      default: source::append_utf8(result, code);
    }
  }
  return result;
}

const char* attributes_of(Shape shape) {
  switch (shape) {
    case Shape::Stored: return R"(fillcolor="#f1f3f5")";
    case Shape::Derived: return R"(fillcolor="#d0ebff", style="filled,rounded")";
    case Shape::Result: return R"(fillcolor="#b2f2bb", style="filled,rounded")";
    case Shape::Fact: return R"(fillcolor="#f1f3f5", style="filled,dashed")";
    case Shape::Graph: return R"(fillcolor="#f1f3f5", shape=cylinder)";
    case Shape::Action: return R"(fillcolor="#fff3bf")";
    case Shape::Offer: return R"(fillcolor="#fff3bf", shape=component)";
    case Shape::Step: return R"(fillcolor="#ffe8cc", style="filled,rounded")";
    case Shape::Goal: return R"(fillcolor="#ffc9c9", style="filled,rounded", peripheries=2)";
    case Shape::Choice: return R"(fillcolor="#e5dbff", style="filled,rounded", peripheries=2)";
  }
  return "";
}

const char* attributes_of(Stroke stroke) {
  switch (stroke) {
    case Stroke::Plain: return "style=solid";
    case Stroke::Dashed: return "style=dashed";
    case Stroke::Faint: return "style=dotted";
    case Stroke::Bold: return "style=bold";
  }
  return "";
}

}  // namespace

void Dot::node(const std::string& key, const std::string& group, Shape shape,
               const std::vector<std::string>& label) {
  if (!keys_.insert(key).second) return;
  if (!groups_.contains(group)) group_order_.push_back(group);
  std::string& text = groups_[group];
  text += (group.empty() ? "  " : "    ") + dot_id(key) + " [label=<" + label_text(label.front());
  for (size_t line = 1; line < label.size(); ++line) {
    text += R"(<br/><font point-size="9">)" + label_text(label[line]) + "</font>";
  }
  text.append(">, ").append(attributes_of(shape)).append("];\n");
}

void Dot::edge(const std::string& from, const std::string& to, Stroke stroke, const std::string& label) {
  const std::string text = "  " + dot_id(from) + " -> " + dot_id(to) + " [" + attributes_of(stroke) +
                           (label.empty() ? "" : ", label=<" + label_text(label) + ">") + "];\n";
  if (known_edges_.insert(text).second) edges_ += text;
}

std::string Dot::text() const {
  std::string text = R"(digraph gai {
  graph [rankdir=LR, newrank=true, fontname=Helvetica, fontsize=14, labeljust=l,
         style=rounded, color="#adb5bd"];
  node [shape=box, style=filled, fontname=Helvetica, fontsize=12, color="#495057"];
  edge [fontname=Helvetica, fontsize=9, color="#495057", arrowsize=0.7];
)";
  for (const std::string& group : group_order_) {
    if (!group.empty())
      text += "  subgraph " + dot_id("cluster " + group) + " {\n    label=" + dot_id(group) + ";\n";
    text += groups_.at(group) + (group.empty() ? "" : "  }\n");
  }
  return text + edges_ + "}\n";
}

}  // namespace gai::tools::graphviz
