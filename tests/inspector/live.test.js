// Serves scripts with the real `gai`, and uses the live page as a person would.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "gai-live-"));
const script = join(folder, "yard.gai");
const YARD = readFileSync("yard.gai", "utf8");
let browser;
let page;
let game;
const troubles = [];

async function serve(command, ...flags) {
  writeFileSync(script, YARD);
  game = spawn(process.env.GAI_EXECUTABLE, [command, script, "--serve", ...flags]);
  const address = await new Promise((found, failed) => {
    let errors = "";
    game.stderr.on("data", (text) => {
      errors += text;
      const match = errors.match(/the inspector is at (\S+)\n/);
      if (match) found(match[1]);
    });
    game.on("exit", () => failed(new Error(errors)));
  });
  await page.goto(address);
  await shows("#details h2", "gate");
}

const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
const press = (name) => page.getByRole("button", { name, exact: true }).click();
const row = (name) => page.locator("#details .member", { has: page.getByText(name, { exact: true }) });
const hasValue = (name, value) => row(name).getByText(value, { exact: true }).waitFor();

async function submit(text) {
  await page.locator("dialog input:visible").fill(text);
  await page.keyboard.press("Enter");
}

async function addBreakpoint(kind) {
  await press("Break when…");
  await page.locator("dialog select").nth(1).selectOption(kind);
}

/** Waits until the map has, or lacks, a colour. */
function mapHas(colour, isWanted = true) {
  return page.waitForFunction(([wanted, expected]) => {
    const canvas = document.getElementById("map");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let isFound = false;
    for (let at = 0; at < data.length && !isFound; at += 4)
      isFound = wanted.every((level, channel) => Math.abs(data[at + channel] - level) < 12);
    return isFound === expected;
  }, [colour, isWanted], { polling: 100 });
}

describe("the live inspector", () => {
  before(async () => {
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
    page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    page.setDefaultTimeout(Number(process.env.GAI_PAGE_TIMEOUT ?? 120_000));
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("dialog", (dialog) => troubles.push(dialog.message()));
  });
  afterEach(async () => {
    await page.goto("about:blank");
    game?.kill("SIGKILL");
    assert.deepEqual(troubles.splice(0), []);
  });
  after(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });

  test("steps, changes a var, sends a signal, and scrubs back", async () => {
    await serve("run", "--paused");
    await hasValue("is_hurt", "false");
    await hasValue("echo", '"<img src=x onerror=alert(1)>"');
    await shows(".loser", /^fleehealth is below 31 \(now 40\)$/);
    await press("Step");
    await hasValue("health", "39");
    await page.keyboard.press(".");
    await shows("#live .state", "Paused before iteration 2");

    await row("health").getByTitle("Change health").click();
    await submit("<b>many</b>");
    await shows("dialog .warning", "expected a number at `<b>many</b>`");
    await submit("20");
    await hasValue("health", "20");
    await hasValue("is_hurt", "true");
    await press("Send a signal…");
    await submit("5");
    await page.locator("dialog:not(#keys)").waitFor({ state: "detached" });
    await press("Step");
    await hasValue("health", "14");

    await page.locator("#scrubber").fill("1");
    await hasValue("health", "39");
    assert.equal(await row("is_hurt").count(), 0);
    await press("Back to now");
    await hasValue("is_hurt", "true");
    assert.equal(await page.locator("img").count(), 0);
  });

  test("runs to breakpoints, shows edits, and notices the end", async () => {
    await serve("run", "--paused", "--dt", "0.02");
    await addBreakpoint("meets");
    await submit("is_hurt");
    await shows(".breakpoint", "gate meets is_hurt");
    await addBreakpoint("starts");
    await page.locator("dialog select").nth(2).selectOption("flee");
    await press("Add");
    await shows(".breakpoint", "gate starts flee");
    await press("Resume");
    await shows("#live .hit", "In iteration 5, gate met is_hurt");
    await press("Resume");
    await shows("#live .hit", "In iteration 10, gate started flee");
    await shows(".combination.chosen", "flee");

    writeFileSync(script, YARD.replace("health < 35", "wealth < 35"));
    await shows("#live-message", "wealth");
    writeFileSync(script, YARD.replace("health < 35", "health < 5").replace("var drain", "var rank = 7\n  var drain"));
    await hasValue("rank", "7");
    await hasValue("is_hurt", "false");
    await page.locator("#live-message").waitFor({ state: "hidden" });

    game.kill("SIGINT");
    assert.deepEqual(await once(game, "exit"), [0, null]);
    await shows("#live", "Ended");
  });

  test("follows the prompt, and steps its world", async () => {
    await serve("repl");
    game.stdin.write("step(3)\ngate.health = 77\n");
    await hasValue("health", "77");
    await press("Step");
    await shows("#live .state", "Paused before iteration 4");
    writeFileSync(script, YARD.replace("health < 35", "health < 99"));
    await hasValue("is_hurt", "true");
    game.stdin.end(":back\ngate.health\n");
    let output = "";
    for await (const text of game.stdout) output += text;
    assert.match(output, /^77$/m);
  });

  test("draws shapes and candidates, also in a file", async () => {
    const file = join(folder, "yard.html");
    spawnSync(process.env.GAI_EXECUTABLE, ["run", "yard.gai", "--steps", "3", "--trace", file]);
    await page.goto(`${pathToFileURL(file)}#iteration=1&cell=gate`);
    await mapHas([255, 0, 255]);
    await mapHas([0, 255, 0]);
    assert.equal(await page.locator("#candidates").inputValue(), "roam");
    assert.equal(await page.locator("#candidate-scale").textContent(), " 0.0364 0.2");
    const best = await page.locator("#candidate-scale .swatch").last().evaluate((swatch) => getComputedStyle(swatch).backgroundColor);
    await mapHas(best.match(/\d+/g).map(Number));
    await page.locator("#candidates").selectOption("none");
    await mapHas(best.match(/\d+/g).map(Number), false);
    await page.getByLabel("drawings").uncheck();
    await mapHas([255, 0, 255], false);
  });
});
