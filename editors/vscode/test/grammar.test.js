// Runs the grammar through the engine that VS Code uses.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const read = (name) => fs.readFileSync(path.join(__dirname, name), "utf8");
const grammar = new textmate.Registry({
  onigLib: oniguruma
    .loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")))
    .then(() => oniguruma),
  loadGrammar: async () => JSON.parse(read("../syntaxes/gai.tmLanguage.json")),
}).loadGrammar("source.gai");

async function scopeOf(line, word) {
  const at = line.lastIndexOf(word);
  const { tokens } = (await grammar).tokenizeLine(line, textmate.INITIAL);
  return tokens.find((token) => token.startIndex <= at && at < token.endIndex).scopes.at(-1);
}

const cases = [
  ["cell Guard: Mortal {", "Guard", "entity.name.type.gai"],
  ["  extern action walk(to: point) {", "action", "storage.type.gai"],
  ["  goal eat { priority 2; wants !hungry }", "wants", "keyword.other.gai"],
  ["    consider x from 20 to -1 curve linear()", "to", "keyword.other.gai"],
  ["cell Peasant was Villager {", "was", "keyword.other.gai"],
  ["  removed stamina", "removed", "storage.type.gai"],
  ["  override action attack(foe: Cell) {", "override", "storage.modifier.gai"],
  ["  override action attack(foe: Cell) {", "attack", "entity.name.function.gai"],
  ["  abstract result range: float", "result", "storage.type.gai"],
  ["  without choice flank", "without", "storage.modifier.gai"],
  ["private fn bonus() = super.bonus", "super", "variable.language.gai"],
  ["module bees", "bees", "entity.name.namespace.gai"],
  ["  choice fire { channel arms; preempts }", "channel", "keyword.other.gai"],
  ["  choice fire { channel arms; preempts }", "preempts", "keyword.other.gai"],
  ["  race { go(); wait 2s => { fail } }", "race", "keyword.control.gai"],
  ["  race { go(); wait 2s => { fail } }", "wait", "keyword.control.gai"],
  ["  wait until !busy", "until", "keyword.control.gai"],
  ["  wait on heard(place)", "on", "keyword.control.gai"],
  ["  wait on bees.buzz(n)", "buzz", "entity.name.function.gai"],
  ["  on bees.swarm { }", "swarm", "entity.name.function.gai"],
  ["extend cell bees.Hive {", "Hive", "entity.name.type.gai"],
  ["  go() => achieve !hungry", "achieve", "keyword.control.gai"],
  ["  do { commit; try { go() } }", "commit", "keyword.control.gai"],
  ["  do { commit; try { go() } }", "try", "keyword.control.gai"],
  ["  wait = race + commit", "wait", "source.gai"],
  ["  wait = race + commit", "commit", "source.gai"],
  ["  channel = 1", "channel", "source.gai"],
  ["  override = 1", "override", "source.gai"],
  ["  removed = 1", "removed", "source.gai"],
  ["  cost = start - 1", "cost", "source.gai"],
  ["  for to in xs { }", "to", "source.gai"],
  ["  let a = Kind.if", "if", "variable.other.property.gai"],
  ["  for i in 0..n { }", "n {", "source.gai"],
  ["  duration 250ms", "ms", "constant.numeric.gai"],
  ["  tag #farm.done", "done", "constant.other.tag.gai"],
  ['  print("a // \\" b")', "b", "string.quoted.double.gai"],
  ["/* a /* b */ c */ d", "c", "comment.block.gai"],
  ["/* a /* b */ c */ d", "d", "source.gai"],
];
for (const [line, word, scope] of cases) {
  test(`${word} in ${line.trim()}`, async () => assert.equal(await scopeOf(line, word), scope));
}

test("every reserved word of the lexer is highlighted", async () => {
  const words = [...read("../../../grammar/GaiLexer.g4").matchAll(/^\w+: '([a-z]+)';$/gm)];
  assert.ok(words.length > 30);
  for (const [, word] of words) assert.notEqual(await scopeOf(word, word), "source.gai", word);
});
