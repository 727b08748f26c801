#include "tests/support/random_blocks.h"

#include <algorithm>
#include <map>
#include <random>
#include <string_view>
#include <vector>

namespace gai::test {
namespace {

// A form is text in which `$X` stands for something of sort X, `$n` for a fresh name, and `$+x` brings that
// name into scope as sort x. `@` is the way to the brain's cell and `~` its channel's name. `$(` enters a
// loop and `$)` a branch. A form is passed over if it needs a name, or with a leading `^` a loop, and there
// is none.
//
// The sorts of names are `i` int, `v` int var, `l` list of ints, `c` crate, `o` optional crate, `k` list of
// crates, `b` bench, and `j` an action with a `do`.
const std::map<char, std::vector<std::string_view>> kBlockForms = {
    {'I',
     {"@id", "@count", "iteration", "tally", "random(0, 9)", "$i", "$i", "$v", "$l.sum()", "$c.load",
      "($o?.load ?? 7)", "$k.len()", "$b.uses", "@trail.len()"}},
    {'B',
     {"($I + iteration) % 2 == 0", "($I + $I) % 3 == 0", "random() < 0.4", "$o == none", "@is_hit",
      "is_doing(@me, \"pause\")", "doing(@me, channel: \"arms\") == \"\""}},
    {'T', {"0s", "0.1s", "0.25s", "0.1 * ($I % 4)"}},
    // One step
    {'A',
     {"@pause($T)", "@pause($T)", "@note($I)", "@trip()", "@grab($c)", "@inspect($c)", "@sit($b)",
      "@draw($b, 1 + $I % 3)", "@withdraw()", "@wave($I)", "@point_at($c)", "@$j(~, $c)", "@$j(~, $c)",
      "wait $T", "wait until $B || iteration % 5 == 0", "wait on ping", "achieve @coins % 3 == 0"}},
    // A statement that takes no time
    {'E',
     {"next @count += $I % 5", "next @trail = @trail.skip(@trail.len() / 4) + [$I % 99]", "next tally += 1",
      "$v += $I % 7", "next $b.uses += 1", "next $c.load += 1", "if $I % 3 == 0 { despawn $c }",
      "send ping(all(Crate).pick(), [$I % 9]) to all(Hand).pick()", "if $B { commit }",
      "if $B && $B { fail }", "if $B && $B { done }", "^if $B { break }", "^if $B { continue }"}},
    // Statements
    {'S',
     {"$S\n$S",
      "$A\n$E\n$S",
      "let $n = $I % 50\n$+i$S\n$S",
      "var $n = $I % 50\n$+v$S\n$S\nnext @count += $n",
      "var $n = [$I % 50]\n$+l$S\n$n += [$I % 50]\n$S\nnext @count += $n.sum() % 9",
      "let $n = all(Crate).pick()\n$+o$S\n$S",
      "let $n = all(Crate).filter(c => (c.load + @id) % 3 == 0).take(3)\n$+k$S\n$S",
      "if let $n = all(Crate).pick() {\n$+c$S\n$S\n}",
      "if let $n = $o, $B {\n$S\n} else {\n$S\n}",
      "if let $n = all(Bench).pick() {\n$+b$S\n@sit($n)\n}",
      "let $n = @coins + $I % 4\nachieve @coins >= $n\n$S",
      "let $n = Errand { crate: $c, sizes: [$I % 9] }\n$S\nnext $n.crate.load += $n.sizes.len()",
      "if $B {\n$S\n} else {\n$S\n}",
      "match $I % 3 {\n0 => {\n$S\n}\n1 => $A\n_ => { $E }\n}",
      "for $n in 0..2 {\n$($+i$S\n$S\n}",
      "for $n in $k {\n$($+c$S\n$S\n}",
      "for $n in all(Crate).skip($I % 5).take(2) {\n$($+c$S\n$A\n}",
      "var $n = 0\nwhile $n < 2 {\n$n += 1\n$($+i$S\n}",
      "while true {\n$(wait $T\n$S\nif $B { break }\n}",
      "try {\n$S\n$S\n} else {\n$S\n}",
      "try {\n$S\n}\n$S",
      "print(\"enter\", ~)\ndefer { print(\"leave\", ~); $D }\n$S\n$S",
      "print(\"enter\", ~)\ndefer { print(\"leave\", ~) }\n$S",
      "together {\n$)$A\n{\n$S\n}\n}",
      "together {\n$){\n$S\n}\n{\n$S\n}\n@wave($I)\n}",
      "race {\n$){\n$S\n}\n$A\n}",
      "race {\n$){\n$S\n}\nwait $T => {\n$S\n}\n}",
      "race {\n$)$A => { $E }\nwait on ping($n) => {\n$+o$S\n}\n}",
      "race {\n$){ wait on ping(about$n, $n)\n$+l$S\n}\nwait 0.4s\n}"}},
    // The code of a `defer`
    {'D',
     {"next @count += 1", "next @count += $i % 5", "next @count += $v % 5", "next tally += $c?.load ?? 1",
      "next @trail = $l.take(3)", "next @count += $k.len()"}},
};

class BlockWriter {
 public:
  explicit BlockWriter(uint32_t seed) : random_(seed) {}

  struct Scope {
    std::string channel{};
    std::string cell{};
    std::multimap<char, std::string> names{};
    int depth = 3;
    bool is_in_loop = false;
  };

  uint32_t below(size_t count) { return random_() % count; }

  std::string expand(std::string_view form, Scope scope) {
    const std::string fresh = "v" + std::to_string(++fresh_names_);
    std::string text;
    for (size_t i = 0; i < form.size(); ++i) {
      if (form.substr(i).starts_with("@me")) {
        text += scope.cell.empty() ? "self" : "worker";
        i += 2;
      } else if (form[i] == '@' || form[i] == '~') {
        text += form[i] == '@' ? scope.cell : scope.channel;
      } else if (form[i] != '$') {
        text += form[i];
      } else if (form[++i] == '(' || form[i] == ')') {
        scope.is_in_loop = form[i] == '(';
      } else if (form[i] == '+') {
        scope.names.emplace(form[++i], fresh);
      } else {
        text += form[i] == 'n' ? fresh : write(form[i], scope);
      }
    }
    return text;
  }

 private:
  static bool is_name(char sort) { return !kBlockForms.contains(sort); }

  static bool fits(std::string_view form, const Scope& scope) {
    for (size_t at = 0; (at = form.find('$', at)) != std::string_view::npos;) {
      const char sort = form[++at];
      if (std::string_view("n+()").find(sort) != std::string_view::npos) continue;
      if (is_name(sort) && !scope.names.contains(sort)) return false;
    }
    return scope.is_in_loop || !form.starts_with('^');
  }

  std::string write(char sort, Scope scope) {
    if (is_name(sort))
      return std::next(scope.names.lower_bound(sort), below(scope.names.count(sort)))->second;
    if (sort == 'S' && (--scope.depth < 0 || (scope.depth < 2 && below(5) == 0)))
      sort = below(3) == 0 ? 'E' : 'A';
    const std::vector<std::string_view>& forms = kBlockForms.at(sort);
    std::string_view form;
    do form = forms[below(forms.size())];
    while (!fits(form, scope));
    return expand(form.substr(form.starts_with('^') ? 1 : 0), scope);
  }

  std::mt19937 random_;
  int fresh_names_ = 0;
};

constexpr std::string_view kBlockPrelude = R"(
global tally = 3
signal ping(about: Crate?, sizes: [int])
struct Errand { crate: Crate, sizes: [int] }
cell Crate { var load: int }
cell Yard {
  update {
    if iteration % 3 == 0 { despawn all(Crate).pick() }
    for i in all(Crate).len()..12 { spawn Crate { load: random(0, 9) } }
    if iteration % 13 == 12 { despawn all(Bench).pick(); spawn Bench { } }
    if iteration % 4 == 0 { send ping(all(Crate).pick(), [1, 2]) to all(Hand).filter(h => random() < 0.5) }
  }
}
behaviour Skilled {
  var id: int
  var pos = point(0, 0)
  var count = 0
  var coins = id % 3
  var trail: [int] = []
  lazy is_hit = (iteration + id * 7) % 41 < 2
  action pause(seconds: float) { duration seconds; cancel { next count += 1 } }
  action note(value: int) { finish { next trail = trail.take(5) + [value % 99] } }
  action trip { duration 0.1s; reached { if random() < 0.4 { fail } } }
  action grab(crate: Crate) { claims crate; duration 0.1s; finish { despawn crate } }
  action inspect(crate: Crate) { interruptible higher; duration 0.2s; finish { next count += crate.load } }
  action sit(bench: Bench) { claims bench for #seat slots 4; duration 0.2s }
  action draw(bench: Bench, much: int) { claims bench for #stock amount much of 9; duration 0.1s }
  action withdraw { requires tally > 0; effects tally -= 1 }
  action earn { duration 0.1s; effects coins += 1; retry 0.2s; start { if random() < 0.2 { fail } } }
  extern action wave(times: int) { duration 0.2s }
  extern action point_at(crate: Crate) { duration 0.1s }
)";

// An option's channel, and the forms of its head.
const std::vector<std::pair<std::string_view, std::vector<std::string_view>>> kOptionForms = {
    {"main",
     {"choice haul { for $n in all(Crate).skip(id % 7).first(); rest 0.2s; $+c",
      "choice haul { for $n in all(Crate).take(8); claims $n; rest 0.3s; $+c",
      "choice haul { for $n in all(Crate).skip(id % 9).take(2); inertia 0.1; rest 0.2s; $+c"}},
    {"main",
     {"choice tidy { weight 0.5; rest 0.2s; ", "choice tidy { when id % 3 == 0; group 5; rest 1s; ",
      "choice tidy { for $n in all(Bench); claims $n for #seat slots 4; weight 0.5; rest 0.4s; $+b"}},
    {"main",
     {"choice flinch { group 1; preempts; when is_hit; rest 1s; ",
      "choice flinch { group 1; when is_hit || running; rest 2s; "}},
    {"arms",
     {"choice juggle { channel arms; rest 0.2s; ",
      "choice juggle { channel arms; for $n in all(Crate).take(3); when running || $B; rest 0.1s; $+c"}},
    {"voice",
     {"choice chat { channel voice; when id % 2 == 0; rest 0.3s; ",
      "choice chat { channel voice; preempts; when id % 8 == 0; rest 1.5s; "}},
};

}  // namespace

std::string random_blocks(uint32_t seed, int hands) {
  BlockWriter writer(seed);
  std::string text(kBlockPrelude);
  BlockWriter::Scope scope{.channel = "lane", .names = {{'c', "crate"}}, .depth = 2};
  for (const std::string job : {"fetch", "stack"}) {
    text += "action " + job + writer.expand("(lane: string, crate: Crate) {\ndo {\n$S\n}\n}\n", scope);
    scope.names.emplace('j', job);
  }

  text += "}\ncell Bench {\nvar pos = point(1, 1)\nvar uses = 0\n";
  scope.names.erase('c');
  scope.channel = "\"offer\"";  // its defers do not run if the bench is despawned
  scope.cell = "worker.";
  text += writer.expand(
      "offer use(worker: Skilled) {\ntag #paid; slots 3; effects worker.coins += 2\ndo {\n$S\n}\n}\n}\n",
      scope);

  text += "cell Hand: Skilled {\nwork labour { when id % 4 == 1; weight 2; rest 1s; do pause(0.1s) }\n";
  text += "goal save { when id % 4 == 2; accepts [#paid]; limit 40; rest 1s; wants coins % 5 == 4 }\n";
  if (writer.below(2) == 0) text += "think every 0.3s\n";
  if (writer.below(2) == 0) text += "on ping(about, sizes) { next count += sizes.len() }\n";
  scope.cell = "";
  for (const auto& [channel, heads] : kOptionForms) {
    scope.channel = "\"" + std::string(channel) + "\"";
    scope.depth = channel == "voice" ? 2 : 3;
    text += writer.expand(std::string(heads[writer.below(heads.size())]) + "do {\n$S\n}\n}\n", scope);
  }
  return text + "}\nsetup {\nspawn Yard { }\nfor i in 0..3 { spawn Bench { } }\nfor i in 0.." +
         std::to_string(hands) + " { spawn Hand { id: i } }\n}\n";
}

}  // namespace gai::test
