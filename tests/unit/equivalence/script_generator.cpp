#include "tests/unit/equivalence/script_generator.h"

#include <map>
#include <random>
#include <string_view>
#include <vector>

namespace gai::test {
namespace {

// A form is text in which `$X` stands for something of sort X, `$n` for a fresh name, `$+X` brings that name
// into scope, `@` is the way to the cell's members and `~` the cell. A leading `?` marks a form that may
// fault or draw, or that cares who asks; a leading `*` one that loops or has an effect.
struct Sort {
  std::vector<std::string_view> leaves;
  std::vector<std::string_view> forms;
};

const std::map<char, Sort>& sorts() {
  static const std::map<char, Sort> all{
      {'I',
       {{"@a", "@b", "@at", "3", "(-7)", "2147483647", "pot", "boss.a", "iteration", "STRIDE", "@crop.stage"},
        {"($I + $I)",
         "($I - $I)",
         "($I * $I)",
         "($I / 3)",
         "($I % 5)",
         "?($I / $I)",
         "?($I % $I)",
         "int($F)",
         "abs($I)",
         "min($I, $I)",
         "clamp($I, -4, 9)",
         "(if $B { $I } else { $I })",
         "($O ?? $I)",
         "?$O!",
         "(match @mood { Mood.calm => $I; Mood.wary => $I; _ => $I })",
         "?random(0, 9)",
         "$L.len()",
         "?$L[$N]",
         "(if let $n = $C { $+C$n.a + $I } else { 1 })",
         "(if let $n = $O, $+I$B { $I } else { 2 })",
         "(if $B, let $n = $C { $n.b } else { $I + $I })",
         "fold($I, $I)",
         "*$L.sum()",
         "*$L.count($n => $+I$B)",
         "(if true { let $n = $I; $+I$I } else { 0 })",
         "*town.next_step($N, $N)",
         "*?within(Unit, $P, 4).len()",
         "*town.around($N, Unit).count($n => $n.on)",
         "*steps($N)",
         "?@boss_of_mine.b"}}},
      {'N', {{"@at", "5", "(boss.at)"}, {"abs($I % 36)"}}},
      {'F',
       {{"@x", "@y", "0.5", "(-2.25)", "0.0", "@pos.x", "boss.x", "heat", "float(@health)", "?dt"},
        {"($F + $F)",
         "($F - $F)",
         "($F * $F)",
         "($F / $F)",
         "($F % 3.5)",
         "float($I)",
         "sqrt($F)",
         "abs($F)",
         "floor($F)",
         "round($F)",
         "sin($F)",
         "cos($F)",
         "exp($F)",
         "log($F)",
         "pow($F, $F)",
         "atan2($F, $F)",
         "max($F, $F)",
         "lerp($F, $F, 0.25)",
         "distance($P, $P)",
         "dot($A, $A)",
         "angle($A, $A)",
         "?random()",
         "(if $B { $F } else { $F })",
         "($C?.x ?? $F)",
         "*($L.map($n => $+I$F).max() ?? 1.0)",
         "*(town.distance($N, $N) ?? 9.0)",
         "*all(Post).map($n => $n.weight * $F).sum()"}}},
      {'B',
       {{"@on", "true", "boss.on", "(@mood == Mood.calm)", "(leader != none)"},
        {"($I < $I)", "($I == $I)", "($F <= $F)", "($F != $F)", "($B && $B)", "($B || $B)", "(!$B)",
         "($O == none)", "(@mood < boss.mood)", "*all(Mood).any($n => $n > @mood && $B)", "($C == ~)",
         "near($P, $P, 3)", "*$L.contains($I)", "*$L.any($n => $+I$B)", "*($L == $L)",
         "*town.has_edge($N, $N)", "*blind.has_edge($N, $N)", "*town.cells_at($N).is_empty()"}}},
      {'P',
       {{"@pos", "boss.pos", "point(2, 3)"},
        {"point($F, $F)", "($P + $A)", "move_towards($P, $P, $F)", "*town.position($N)",
         "(if $B { $P } else { $P })"}}},
      {'A', {{"arrow(1, 0)"}, {"($P - $P)", "($A * $F)", "normalize($A)", "rotate($A, $F)"}}},
      {'O',
       {{"@maybe", "town.node_of(~)"},
        {"$L.first()", "$L.last()", "$C?.b", "*$L.min()", "*$L.min_by($n => $+I$F)", "*?$L.pick()",
         "*@counts[$N]", "*$L.index_of($I)", "*town.closest(town.nodes().filter($n => $+I$B && $B), @at)",
         "*town.closest(rim.nodes().filter($n => blind.has_edge($n, boss.at) && $n != $N), $N)",
         "*(if true { let $n = rim.nodes().filter(k => k % 3 == pot % 3 && k != $N); town.closest($n, $N) } "
         "else { none })"}}},
      {'L',
       {{"@bag", "TABLE", "town.nodes()"},
        {"*[$I, $I]", "*(0..$N)", "*($L + $L)", "*$L.filter($n => $+I$B)", "*$L.filter($n => $+I$B && $B)",
         "*TABLE.filter($n => $n > pot % 7 && $+I$B)", "*$L.map($n => $+I$I)", "*$L.take($N)", "*$L.skip($N)",
         "*$L.reversed()", "*$L.take(3).flat_map($n => $+I$L)", "*$L.without($I)", "*$L.sort_by($n => $+I$F)",
         "*town.path($N, $N)", "*@counts.keys()"}}},
      {'C', {{"@pal", "leader"}, {"*?nearest(Unit, $P)", "(if $B { $C } else { $C })", "(~ as Unit)"}}},
      {'S',
       {{"next a = $I", "next b += $I", "next x = $F", "next y *= 0.5", "next on = $B", "next health -= $F",
         "next maybe = $O", "next pos = move_towards(pos, $P, 1)", "next pos.x += 0.25", "next at = $N",
         "next pal = $C", "next crop.stage += 1", "next mood = if $B { Mood.wary } else { Mood.calm }",
         "drift($F)"},
        {"if $B { $S }", "if $B { $S } else { $S }", "if let $n = $O, $n > 2 { $S } else { $S }",
         "if $B { return }", "if a % 7 == 0 { $E }", "*$E",
         "if $B { var $n = $I; if $B { $n += $I }; $+I$S }", "*for $n in $L.take(3) { $+I$S }"}}},
      {'E',
       {{"next pot += $I", "next heat = $F", "next bag = $L.take(4)", "next bag = bag.without($I)",
         "next counts -= [$N]", "next counts[$N] += 1", "send poke($I) to boss",
         "if let $n = $C { next $n.b -= 1; send poke($N) to $n }", "town.claim($N)",
         "if b % 41 == 3 { despawn self }", "if b % 43 == 5 { spawn Unit { a: $I, pos: pos } }",
         "if a % 499 == 1 { print(self, $F) }"},
        {}}},
  };
  return all;
}

constexpr std::string_view kPrelude = R"(
const STRIDE = 6
const TABLE = [4, 8, 15, 16, 23, 42]
enum Mood { calm, wary, angry }
struct Crop { stage: int = 1, ripe: bool = false }
global pot = 11
global heat = 1.5
signal poke(force: int)
graph town = grid(STRIDE, STRIDE, diagonal: true)
graph blind = town.invert()
graph rim = town.without_node(14).without_node(21)
lazy leader = all(Unit).filter(u => u.on && u.a > 30).first()
fn fold(p: int, q: int) -> int { if p > q { return p - q }; p * 2 + q }
fn steps(n: int) -> int = if n <= 1 { 0 } else { 1 + steps(n / 2) }
cell Post { var weight: float }
spawn Unit boss { a: 9, pos: point(1, 1), at: 8, on: true }
behaviour Body {
  var a: int
  var b = a * 7 % 23 - 5
  var at = abs(a * 5 % 36)
  var x = a / 8.0
  var y = -1.5
  var on = a % 3 == 0
  var health: percent = 60
  var pos: point tracks town
  var mood = if a % 4 == 0 { Mood.wary } else { Mood.calm }
  var maybe: int? = if a % 2 == 0 { a } else { none }
  var crop = Crop { }
  var bag = [a, 2]
  var counts = [5: 1]
  var pal: Unit? = none
  var boss_of_mine: Unit = boss
}
)";

class Writer {
 public:
  Writer(uint32_t seed, bool in_host) : random_(seed), in_host_(in_host) {}

  bool is_safe = false;  // leaves out the forms marked `?`
  bool is_flat = false;  // and those marked `*`

  void add_name(char sort, const std::string& name) { names_.emplace_back(sort, name); }
  const std::vector<std::pair<char, std::string>>& names() const { return names_; }
  uint32_t below(size_t count) { return random_() % count; }

  // Fills in a form of the caller's own.
  std::string fill(std::string_view form) { return expand(form, 2); }

  std::string write(char sort, int depth) {
    const Sort& choices = sorts().at(sort);
    const bool is_leaf = depth <= 0 || choices.forms.empty() || below(4) == 0;
    if (is_leaf && !names_.empty() && below(3) != 0) {
      const auto& [named_sort, name] = names_[names_.size() - 1 - below(below(names_.size()) + 1)];
      if (named_sort == sort) return expand(name, 0);
    }
    const std::vector<std::string_view>& forms = is_leaf ? choices.leaves : choices.forms;
    std::string_view form = forms[below(forms.size())];
    const std::string_view marks = form.substr(0, form.find_first_not_of("*?"));
    const auto has = [&](char mark) { return marks.find(mark) != std::string_view::npos; };
    if ((is_flat && has('*')) || (has('?') && (is_safe || below(3) != 0))) return write(sort, depth);
    form.remove_prefix(marks.size());
    return expand(form, sort == 'S' || sort == 'E' ? 2 : depth - 1);
  }

 private:
  std::string expand(std::string_view form, int depth) {
    const std::string fresh = "v" + std::to_string(++fresh_names_);
    const size_t outer_names = names_.size();
    std::string text;
    for (size_t i = 0; i < form.size(); ++i) {
      if (form[i] == '@') {
        text += in_host_ ? "c." : "";
      } else if (form[i] == '~') {
        text += in_host_ ? "c" : "self";
      } else if (form[i] != '$') {
        text += form[i];
      } else if (form[++i] == 'n') {
        text += fresh;
      } else if (form[i] == '+') {
        add_name(form[++i] == 'C' ? 'c' : form[i], fresh);
      } else {
        text += write(form[i], form[i] == 'S' ? static_cast<int>(below(2)) : depth);
      }
    }
    names_.resize(outer_names);
    return text;
  }

  std::mt19937 random_;
  bool in_host_;
  std::vector<std::pair<char, std::string>> names_;
  int fresh_names_ = 0;
};

constexpr std::string_view kValueSorts = "IFBIFPOL";

std::string type_of(char sort) {
  static const std::map<char, std::string> types{{'I', "int"},   {'F', "float"}, {'B', "bool"},
                                                 {'P', "point"}, {'O', "int?"},  {'L', "[int]"}};
  return types.at(sort);
}

std::string lazy_vals(Writer& writer, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    const char sort = kValueSorts[writer.below(kValueSorts.size())];
    const std::string name = "lazy" + std::to_string(i);
    text += "  lazy " + name + ": " + type_of(sort) + " = " + writer.write(sort, 3) + "\n";
    writer.add_name(sort, "@" + name);
  }
  return text;
}

// The writer is a copy, so that the bindings go out of scope again.
std::string choice(Writer writer, const std::string& name, const std::string& action) {
  writer.add_name('I', "force");
  writer.add_name('F', "other.x");
  writer.add_name('I', "other.b");
  writer.add_name('P', "other.pos");
  std::string text = "  choice " + name + " {\n    for other in within(Unit, pos, 2.5), force in [1, 2, 3]\n";
  text += "    when other.a % 5 != 0 || " + writer.write('B', 2) + "\n";
  text += "    consider other.health + " + writer.write('F', 1) + " from 0 to 100 curve quadratic\n";
  text += "    consider " + writer.write('I', 2) + " + force from -20 to 20\n";
  if (action == "copy") text += "    consider force from 0 to 4; combine mean\n";
  return text + "    inertia 0.01\n    do " + action + "(other, force)\n  }\n";
}

std::string setup(int cells) {
  return "setup {\n  for i in 0..3 { spawn Post { weight: i + 0.5 } }\n  for i in 0.." +
         std::to_string(cells) +
         " {\n    let pal = if i % 3 == 0 { none } else { all(Unit)[i / 2] }\n"
         "    spawn Unit { a: i - 4, pos: point(i % 37, i % 41), pal: pal }\n  }\n}\n";
}

// Far fewer beds, loaves and slots than there are units, so that all of them are contended.
constexpr std::string_view kSocietyPrelude = R"(
global stock = 12
signal sold(buyer: Unit?, price: int)
signal gossip(about: Unit?, scores: [int])
cell Bed { var pos: point; var comfort: float }
cell Stall {
  var pos: point
  var loaves = 3
  var till = 0
  var patrons: [Unit] = []
  update every 0.5s { next loaves += 2; next stock += 1 }
  on sold(buyer, price) {
    next till += price
    if let patron = buyer { next patrons = patrons.without(patron) + [patron] }
  }
)";

// The members of Stall. They see the unit as `worker`, so they hold no random code.
const std::vector<std::vector<std::string_view>> kOffers = {
    {"offer bake(worker: Unit) { tag #bake; slots 2; duration 0.2s; effects loaves += 1, worker.coins += 2 }",
     "offer bake(worker: Unit) { tag #bake; slots 3; weight 1 + till % 3; consider worker.coins from 9 to 0; "
     "for size in [3, 1]; start { if size > worker.a % 4 { fail } }; effects loaves += size }",
     "offer bake(worker: Unit) { tag #bake; when loaves < 6; do worker.stroll(pos); finish { next loaves += "
     "3 } }"},
    {"offer taste(worker: Unit) { tag #eat; slots 4; requires loaves > 0; effects loaves -= 1, worker.fed = "
     "true }",
     "offer taste(worker: Unit) { tag #eat; slots 9; requires stock > 1; duration 0.1s; effects stock -= 2 "
     "}"},
    {"offer mend(worker: Unit) { tag #mend; start { if worker.a % 3 == 0 { fail } }; cancel { next till -= 1 "
     "} }",
     "offer mend(worker: Unit) { tag #mend; start { next till += 1 }; until till % 4 == 0; tick { next till "
     "+= 1 } }"},
};

// The members of Unit. A script has one form from each row.
const std::vector<std::vector<std::string_view>> kBrainMembers = {
    {"think every 0.3s", "think every if on { 0.1s } else { 0.7s }", ""},
    {"update every if fed { 2s } else { 0.3s } { $S }",
     "update every random(0.2, 0.6) { next fed = fed && $B }"},
    {"on gossip(about, scores) { next b += scores.len() + (about?.b ?? 0); $S }",
     "on gossip(about, scores) { next pal = about; if b % 5 == 0 { send gossip(self, [$I]) to about } }"},
    // Hooks that write what later clauses read
    {"action stroll(to: point) { start { next aim = to }; until near(pos, aim, 2); "
     "tick { next pos = move_towards(pos, aim, 9) } }",
     "action stroll(to: point) { start { next laps = 0 }; until laps > 1 || $B; tick { next laps += 1; $S } "
     "}"},
    {"action doze { start { next pause = 0.1 * ($N % 4) }; duration pause; cancel { next laps += 1 } }",
     "action doze { start { next pause = 0.2 + laps % 2 / 10.0; $S }; duration slack; finish { $E } }"},
    {"action chat(other: Unit) { start { send gossip(self, $L.take(3)) to other }; duration 0.1s }",
     "action chat(other: Unit) { start { if $B { fail } }; cancel { send gossip(other, bag) to boss } }"},
    // Plans over shared stock
    {"action earn { cost 2 + $N % 3; effects coins += 2 }",
     "action earn { duration 0.1s; effects coins += 3; finish { $S } }"},
    {"action buy { for stall in stalls; requires coins >= 2 && stall.loaves > 0; cost 1 + distance(pos, "
     "stall.pos); "
     "effects stall.loaves -= 1, coins -= 2, bread += 1; finish { send sold(self, 2) to stall } }",
     "action buy { requires coins >= 1 && stock > 0; effects stock -= 1, coins -= 1, bread += 1; "
     "cancel { next laps += 1 } }",
     "action buy { for stall in stalls; claims stall for #queue slots 3; requires stall.loaves > 1; "
     "effects stall.loaves -= 2, bread += 1 }"},
    {"fact is_seated; action sit { effects is_seated = true }; "
     "action eat { requires bread > 0 && is_seated; effects bread -= 1, fed = true, bag = bag.without(2) }",
     "action eat { requires bread >= 2; predicts fed = true; effects bread -= 2; finish { next fed = true } "
     "}"},
    {"goal dine { when a % 15 == 0; priority 0.9 + $N / 99.0; limit 60; wants fed; finish { $S } }",
     "goal dine { when a % 12 == 0; accepts [#eat, #bake]; range 25; limit 60; wants fed && coins >= 2 }",
     "goal dine { when a % 15 == 0; limit 60; wants fed }; action save_up { cost 0.5; effects bread += 2; "
     "do { let price = 2 + $N % 4; race { achieve coins >= price; wait 0.6s => { fail } }; next coins -= "
     "price } }",
     "goal dine { when a % 20 == 1 || $B && a % 40 == 2; limit 60; wants fed && coins >= 1; tick { next laps "
     "+= 1 } }"},
    // Contended claims
    {"choice sleep { for bed in all(Bed); when a % 2 == 0; claims bed; consider bed.comfort; do "
     "stroll(bed.pos), doze() }",
     "choice sleep { for bed in all(Bed); when $B || on; claims bed for #nap slots 2; weight 0.8; rest 0.3s; "
     "do doze() }"},
    {"",
     "choice hoard { for stall in stalls; when a % 7 == 3; group $N % 3 + claimed(stall); "
     "claims stall amount 1 + $N % 3 of 7; do doze() }",
     "choice hoard { when a % 7 == 3; group $N % 2; claims boss for #share amount 1 + laps % 4 of 9; rest "
     "0.4s; do doze() }"},
    {"choice visit { for other in within(Unit, pos, 1.5); when $B; claims other; weight 0.5; do chat(other), "
     "doze() }",
     "choice visit { when pal != none; weight 0.3; penalty 0.2 for 1s; do stroll(pal!.pos), chat(pal!) }"},
    {"work labour { when a % 5 < 2; weight 0.7; range 30; retry 0.3s; rest 0.2s; do stroll(site) }",
     "work labour { when a % 5 == 2 && (job != #mend || $B); consider distance(pos, site) from 60 to 0; "
     "consider job == #eat || on; combine mean; retry 0.3s; rest 0.1s; do stroll(site) }",
     "work labour { when a % 5 > 2; accepts [#eat, #mend]; retry 0.2s; until near(pos, site, 8); "
     "tick { next pos = move_towards(pos, site, 12) } }"},
};

std::string one_of_each(Writer& writer, const std::vector<std::vector<std::string_view>>& rows) {
  std::string text;
  for (const auto& forms : rows) text += "  " + writer.fill(forms[writer.below(forms.size())]) + "\n";
  return text;
}

// Overrides of what the society's units have.
const std::vector<std::vector<std::string_view>> kBrainOverrides = {
    {"override action doze { start { $S }; do super.doze() }", "override action doze { duration 0.1s }"},
    {"override action stroll(goal: point) { do super.stroll(goal), doze() }", ""},
    {"override action earn { cost 1; effects coins += 1 }", "override lazy slack = super.slack + 0.1"},
    {"without choice visit", "without work labour",
     "override goal dine { when a % 9 == 0; limit 60; wants coins > 4 }"},
};

// For some seeds `Unit` becomes a behaviour of two cell types, of which one overrides much of it.
std::string with_variants(std::string script, uint32_t seed, const Writer& original,
                          const std::vector<std::vector<std::string_view>>& overrides) {
  if (seed % 5 < 3) return script;
  Writer writer(seed + 1, false);
  writer.is_safe = original.is_safe;
  writer.is_flat = original.is_flat;
  const auto replace = [&](std::string_view part, std::string_view replacement) {
    for (size_t at = 0; (at = script.find(part, at)) != std::string::npos; at += replacement.size())
      script.replace(at, part.size(), replacement);
  };
  replace("cell Unit: Body {", "behaviour Unit: Body {\n  const knack = 2");
  replace("    spawn Unit { a: i - 4,",
          "    if i % 4 == 1 { spawn Odd { a: i - 4, pos: point(i % 37, i % 41), pal: pal }; continue }\n"
          "    spawn Plain { a: i - 4,");
  replace("spawn Unit", "spawn Odd");
  script += "cell Plain: Unit { }\ncell Odd: Unit {\n  override const knack = super.knack + 1\n";
  writer.add_name('I', "knack");
  for (const auto& [sort, name] : original.names()) {
    if (writer.below(3) == 0) continue;
    script += "  override lazy " + name.substr(1) + " = if " + writer.write('B', 1) + " { super." +
              name.substr(1) + " } else { " + writer.write(sort, 2) + " }\n";
  }
  return script + one_of_each(writer, overrides) + "}\n";
}

}  // namespace

std::string random_society(uint32_t seed) {
  Writer writer(seed, false);
  writer.is_flat = seed % 2 == 0;
  std::string text =
      std::string(kPrelude) + std::string(kSocietyPrelude) + one_of_each(writer, kOffers) + "}\n";
  text += R"(cell Unit: Body {
  var coins = a % 3
  var bread = 0
  var fed = false
  var laps = 0
  var pause = 0.0
  var aim = pos
  lazy slack = pause * 1.5
  lazy stalls = all(Stall).filter(stall => distance(pos, stall.pos) < 25).take(2)
  fn drift(by: float) { next y += by }
  on poke(force) { next b += force }
)";
  text += lazy_vals(writer, 3);
  text += one_of_each(writer, kBrainMembers) + "}\n";
  text += setup(600) + R"(
cell Landlord { update every 0.7s { despawn all(Bed).pick(); spawn Bed { pos: point(5, 5), comfort: random() } } }
setup {
  spawn Landlord { }
  for i in 0..24 { spawn Bed { pos: point(i, 40 - i), comfort: 0.5 + i % 3 / 8.0 } }
  for i in 0..6 { spawn Stall { pos: point(i * 7, i * 6) } }
}
)";
  return with_variants(text, seed, writer, kBrainOverrides);
}

std::string random_world(uint32_t seed) {
  Writer writer(seed, false);
  writer.is_flat = seed % 2 == 0;
  std::string text = std::string(kPrelude) + "cell Unit: Body {\n" + lazy_vals(writer, 6);
  text += "  fn drift(by: float) { if on { return }; next y += by }\n";
  text += "  result seen: int = " + writer.write('I', 3) + "\n";
  text += "  on poke(force) { next b += force; " + writer.write('S', 1) + " }\n";
  for (const char* head : {"update", "update", "update every 0.4s"}) {
    text += std::string("  ") + head + " {\n";
    for (int i = 0; i < 3; ++i) text += "    " + writer.write('S', 1) + "\n";
    text += "  }\n";
  }
  if (seed % 3 != 0) {
    text +=
        "  action shove(other: Unit, force: int) { duration 0.2s; finish { next other.health -= force } }\n";
    text +=
        "  action copy(other: Unit, force: int) { finish { next b += other.a + force; next y = other.x } }\n";
    text += choice(writer, "jostle", "shove");
    writer.below(1);
    text += choice(writer, "mimic", "copy");
  }
  return with_variants(text + "}\n" + setup(1300), seed, writer,
                       {{"override fn drift(by: float) { super.drift(by / 2); next b += 1 }", ""},
                        {"override result seen = super.seen + $I", ""}});
}

std::string random_twins(uint32_t seed) {
  Writer in_cell(seed, false);
  Writer in_host(seed, true);
  for (Writer* writer : {&in_cell, &in_host}) {
    writer->is_safe = true;
    writer->is_flat = seed % 3 == 0;
  }
  std::string members = lazy_vals(in_cell, 4);
  lazy_vals(in_host, 4);
  std::string tests;
  for (size_t i = 0; i < (in_cell.is_flat ? 7 : 12); ++i) {
    const char sort = kValueSorts[i % kValueSorts.size()];
    const std::string name = "out" + std::to_string(i);
    members += "  result " + name + ": " + type_of(sort) + " = " + in_cell.write(sort, 4) + "\n";
    // A NaN is the one value that differs from itself.
    tests += "test \"" + name + "\" {\n  step(2)\n  let want: [" + type_of(sort) + "] = all(Unit).map(c => " +
             in_host.write(sort, 4) + ")\n  step()\n  for i in 0..want.len() {\n    let got = all(Unit)[i]." +
             name + "\n    expect got == want[i] || (got != got && want[i] != want[i])\n  }\n}\n";
  }
  return with_variants(std::string(kPrelude) + "cell Unit: Body {\n" + members + "}\n" + setup(150) + tests,
                       seed, in_cell, {});
}

}  // namespace gai::test
