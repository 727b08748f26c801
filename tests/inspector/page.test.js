// Records scripts with the real `gai`, and uses their pages as a person would.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "gai-inspector-"));
const recorded = new Map();
let browser;
let page;
let troubles = [];

function record(command) {
  if (!recorded.has(command)) {
    const file = join(folder, `${recorded.size}.html`);
    const result = spawnSync(process.env.GAI_EXECUTABLE, ["run", ...command.split(" "), "--trace", file], { encoding: "utf8" });
    assert.ok(statSync(file, { throwIfNoEntry: false }), result.stderr);
    recorded.set(command, { file, ...result });
  }
  return recorded.get(command);
}

const drawn = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

async function open(command, place = "") {
  await page.goto("about:blank");
  await page.goto(`${pathToFileURL(record(command).file)}#${place}`);
  await drawn();
}

async function texts(selector) {
  await drawn();
  return page.locator(selector).allTextContents();
}

const text = async (selector) => (await texts(selector)).join("\n");
const row = (name) => page.locator(".member", { has: page.getByText(name, { exact: true }) });

async function valueOf(name) {
  await drawn();
  return row(name).locator(".value").textContent();
}

/** The middle of the canvas's pixels of one colour, in the page; null if there are none. */
async function findColour(selector, [red, green, blue]) {
  await drawn();
  return page.locator(selector).evaluate((canvas, wanted) => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const box = canvas.getBoundingClientRect();
    let [x, y, count] = [0, 0, 0];
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] < 100 || wanted.some((level, channel) => Math.abs(data[at + channel] - level) > 3)) continue;
      [x, y, count] = [x + ((at / 4) % width), y + Math.floor(at / 4 / width), count + 1];
    }
    return count === 0 ? null : { x: box.left + x / count, y: box.top + y / count };
  }, [red, green, blue]);
}

async function findOnMap(label) {
  await drawn();
  const swatch = page.locator("#legend > span", { hasText: label }).locator(".swatch");
  return findColour("#map", (await swatch.evaluate((element) => element.style.background)).match(/\d+/g).map(Number));
}

const CAMP = "camp.gai --steps 40";
const SQUAD = "squad.gai --steps 40";
const [CLAIM, SIGNAL, FAULT] = [[255, 212, 121], [255, 233, 168], [255, 93, 108]];

describe("the inspector", () => {
  before(async () => {
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
    page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || troubles.push(`fetches ${request.url()}`));
  });
  afterEach(() => {
    const found = troubles;
    troubles = [];
    assert.deepEqual(found, []);
  });
  after(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });

  test("shows vars and results at any iteration, forwards and backwards", async () => {
    await open(CAMP, "iteration=30");
    assert.equal(await text("h2"), "ann");
    assert.equal(await valueOf("pos"), "(3.5, 1)");
    assert.equal(await valueOf("fear"), "0.9");
    assert.equal(await valueOf("mood"), "wary");
    assert.equal(await valueOf("pack"), "{ food: -3, spot: (1.5, 2) }");
    assert.equal(await valueOf("seen"), "[7]");
    assert.equal(await valueOf("is_scared"), "true");
    await page.locator("#scrubber").fill("3");
    assert.equal(await valueOf("pack"), "{ food: -3, spot: none }");
    assert.equal(await valueOf("is_scared"), "false");
    assert.equal(await valueOf("paths"), "node 1");
  });

  test("orders the options, and says why one is not viable", async () => {
    await open(CAMP, "iteration=10");
    assert.deepEqual(await texts(".combination .title b"), ["firewood", "flee", "nap"]);
    assert.deepEqual(await texts(".not-viable .reason"), ["its score is not above 0", "when is false: time > instant(1000)"]);
    await page.locator(".not-viable .line", { hasText: "when time" }).click();
    assert.match(await text("#source .marked"), /^\d+ +when time > instant\(1000\)$/);
  });

  test("explains a decision by what the handlers of its own iteration wrote", async () => {
    await open(CAMP, "iteration=20");
    assert.deepEqual(await texts(".combination.chosen .title, .combination.chosen .score"), ["flee", "0.81"]);
    assert.match(await text(".events"), /receives alarm\(level: 0\.9\).*cancels chop\(tree: oak\).*it has lost.*pursues flee.*starts hide/);
  });

  test("puts a consideration on its curve, also when that changes", async () => {
    const heightAtHalf = async () => {
      await drawn();
      return (34 - Number((await page.locator(".curve .shape").getAttribute("d")).match(/L32\.0 ([\d.]+)/)[1])) / 30;
    };
    await open(CAMP, "iteration=22");
    assert.equal(await text(".consideration .reading"), "0.9 → 0.81");
    assert.ok(Math.abs((await heightAtHalf()) - 0.25) < 0.01);
    await page.keyboard.press("Shift+ArrowRight");
    assert.ok(Math.abs((await heightAtHalf()) - 0.5) < 0.01);
  });

  test("shows the plan with its running step, and the claim from both ends", async () => {
    await open(CAMP, "iteration=10");
    assert.deepEqual(await texts(".plan .finished .title"), ["fetch_axe"]);
    assert.match(await text(".plan .current"), /chop\(tree: oak\).*:34$/);
    assert.ok(await findColour("#map", CLAIM));
    await row("claims").getByText("oak").click();
    assert.equal(await valueOf("claimed by"), "ann");
    await page.keyboard.press("End");
    assert.equal(await findColour("#map", CLAIM), null);
  });

  test("shows the tree of running steps with their locals", async () => {
    await open(SQUAD, "iteration=25&cell=ada");
    assert.deepEqual(await texts(".tree .title"), ["race", "together", "walk(to: point(4, 6))", "scan", "wait 2s"]);
    assert.deepEqual(await texts(".tree .branch"), ["1", "1", "2", "2"]);
    assert.equal((await texts(".tree .badge")).at(-1), "until 4.1 s");
    assert.ok((await texts(".tree .local")).includes("laps = 1"));
    assert.match(await text(".doing"), /patrolcommitted/);
    await open(SQUAD, "iteration=15&cell=cy");
    assert.deepEqual(await texts(".tree .title"), ["achieve planks >= 3", "saw", "saw", "saw", "saw"]);
    assert.equal((await texts(".tree .plan .finished")).length, 1);
  });

  test("gives each channel its own decision, activity and lane", async () => {
    await open(SQUAD, "iteration=8&cell=ada");
    assert.deepEqual(await texts(".decision h3 .channel, .doing h3 .channel"), ["main", "arms", "main", "arms"]);
    assert.match((await texts(".doing"))[1], /open_fire.*shoot\(target: gate\)/);
    assert.match((await texts(".decision"))[1], /^(?!.*patrol).*open_fire/);
    assert.equal(await valueOf("claims"), "gate");
    const swatch = page.locator(".decision").nth(1).locator(".swatch");
    const band = await findColour("#lane-canvas", (await swatch.evaluate((element) => element.style.background)).match(/\d+/g).map(Number));
    await page.mouse.move(band.x, band.y);
    assert.match(await text("#tip"), /main: patrol › walkarms: /);
  });

  test("pans, zooms and picks on the map", async () => {
    await open(CAMP);
    const start = await findOnMap("Tree");
    await page.mouse.move(300, 300);
    await page.mouse.down();
    await page.mouse.move(260, 330, { steps: 3 });
    await page.mouse.up();
    const panned = await findOnMap("Tree");
    assert.ok(Math.hypot(panned.x - start.x + 40, panned.y - start.y - 30) < 2);
    await page.mouse.wheel(0, -150);
    await drawn();
    const zoomed = await findOnMap("Tree");
    assert.ok(zoomed.x > panned.x + 20);
    await page.mouse.click(zoomed.x, zoomed.y);
    assert.equal(await text("h2"), "oak");
  });

  test("draws a graph's edits from when they land", async () => {
    await open(CAMP, "iteration=5");
    await page.locator("#colouring").selectOption("fear");
    assert.equal(await findColour("#map", [111, 211, 160]), null);
    await page.locator("#forward").click();
    assert.ok(await findColour("#map", [111, 211, 160]));
  });

  test("draws walls and costs, and their edits from when they land", async () => {
    const [wall, mud] = [[86, 96, 116], [107, 71, 36]];
    await open("dig.gai --steps 4", "iteration=1");
    const before = await findColour("#map", wall);
    assert.equal(await findColour("#map", mud), null);
    await page.locator("#forward").click();
    assert.ok((await findColour("#map", wall)).x > before.x + 20);
    assert.ok(await findColour("#map", mud));
  });

  test("plays to the end", async () => {
    await open(CAMP);
    await page.locator("#speed").selectOption("64");
    await page.locator("#play").click();
    await page.getByText("the end, before").waitFor();
    assert.equal(await text("#clock"), "the end, before 40 4.00 s");
  });

  test("marks signals and faults on the timeline", async () => {
    await open(CAMP, "cell=");
    const signal = await findColour("#lane-canvas", SIGNAL);
    const fault = await findColour("#lane-canvas", FAULT);
    await page.mouse.move(signal.x, signal.y);
    assert.match(await text("#tip"), /^ann, iteration 20flee › hidereceives alarm/);
    await page.mouse.click(fault.x, fault.y);
    assert.match(await text("#clock"), /^iteration 7 /);
    assert.match(await text(".fault-event"), /division by zero.*1 \/ zero/);
    await page.keyboard.press("End");
    assert.equal(await text(".absent"), "It was last seen in iteration 12.");
  });

  test("plots members, their parts and scores", async () => {
    await open(CAMP, "iteration=22");
    await row("pos").locator(".fold").click();
    for (const label of ["ann.pos.x", "ann flee: score"]) await page.getByTitle(`Plot ${label}`).click();
    assert.deepEqual(await texts(".caption b"), ["1.5", "0.81"]);
    await page.keyboard.press("Home");
    assert.deepEqual(await texts(".caption b"), ["1", "0"]);
  });

  test("tells where the time goes", async () => {
    await open(CAMP);
    await page.locator("#profile-tab").click();
    assert.deepEqual((await texts("#profile tr + tr th")).sort(), ["Camper", "Gremlin", "Landing writes", "Placing on graphs"]);
    const phases = await page.locator("#profile tr", { hasText: "Camper" }).locator("td").allTextContents();
    for (const time of phases.slice(2, 6)) assert.match(time, /^[\d.]+ [nµm]s$/);
  });

  test("holds only the cells and iterations that were asked for", async () => {
    await open(`${CAMP} --trace-cells Tree,ann --trace-from 15 --trace-to 21`);
    assert.equal(await text("#count"), "2 cells");
    assert.match(await text("#clock"), /^iteration 15 /);
    assert.match(await text(".plan .current"), /chop/);
    await page.keyboard.press("End");
    assert.match(await text("#clock"), /^the end, before 22 /);
  });

  test("keeps a script's strings as text", async () => {
    const motto = "</script><img src=x onerror='window.injected = true'>";
    await open("markup.gai --steps 5");
    assert.equal(await valueOf("verse"), '"<b id=injected>é</b> &amp; <!--"');
    assert.equal(await text(".consideration .label"), "<i id=injected>label</i>");
    assert.ok((await text(".combination .title")).includes(motto));
    await page.locator("#colouring").selectOption("verse");
    await page.locator(".consideration .line").click();
    assert.ok((await text("#source-text")).includes("</script><script>"));
    assert.deepEqual(await page.evaluate(() => [window.injected ?? false, document.querySelectorAll("#injected, img").length]), [false, 0]);
  });

  test("holds 1,000 cells over 1,000 iterations within the default bound", async () => {
    const command = "crowd.gai --steps 1000 --eval all(Walker)[999].pos";
    assert.ok(statSync(record(command).file).size <= 64e6);
    await open(command, "iteration=1000&cell=Walker%231004");
    assert.equal(await text("#count"), "1,004 cells");
    assert.match(await text("#clock"), /^the end, before 1000 /);
    assert.equal(`point${await valueOf("pos")}\n`, record(command).stdout);
    assert.equal((await texts(".consideration")).length, 2);
  });

  test("says when the bound cut it short", async () => {
    const command = "crowd.gai --steps 300 --trace-size 1";
    assert.ok(statSync(record(command).file).size <= 1e6);
    const [, iterations] = record(command).stderr.match(/holds only (\d+) iterations/);
    await open(command, "iteration=300");
    assert.match(await text("#notice"), new RegExp(`cut short after ${iterations} iterations`));
    assert.match(await text("#clock"), new RegExp(`^iteration ${iterations - 1} `));
  });
});
