// What the page shows of a recording.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { drawn, findColour, findOnMap, folder, open, page, record, row, text, texts, useBrowser, valueOf, visit } from "./browser.js";

const CAMP = "camp.gai --steps 40";
const DEPOT = "depot.gai --steps 20";
const SQUAD = "squad.gai --steps 40";
const [CLAIM, SIGNAL, FAULT] = [[255, 212, 121], [255, 233, 168], [255, 93, 108]];

describe("the inspector", () => {
  useBrowser();

  test("shows vars and results at any iteration, forwards and backwards", async () => {
    await open(CAMP, "iteration=30");
    assert.equal(await text("#heading h2"), "ann");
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
    assert.match(await text(".plan .current"), /chop\(tree: oak\).*line 34$/);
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

  test("compares a combination with itself, also one that was not among the best", async () => {
    await open("../../examples/arena.gai --steps 20", "iteration=17&cell=rhea");
    assert.match(await text(".changes"), /attack wins: in range went from 0 to 1charge loses: when is false/);
    assert.deepEqual(await texts(".option.chosen .changed .label"), ["in range"]);
    assert.match(await text(".option.chosen .former"), /a sling/);
    assert.equal(await valueOf("pos"), "(0, 1)");
    for (const index of [0, 1]) await page.locator(".option.chosen .consideration .plot").nth(index).click();
    assert.deepEqual(await texts(".caption b"), ["1", "35"]);
    await page.keyboard.press("ArrowLeft");
    assert.deepEqual(await texts(".caption b"), ["0", "35"]);

    await open(DEPOT, "iteration=6&cell=robin");
    assert.match(await text(".changes"), /shoot wins: in reach went from 0 to 1/);
    assert.deepEqual(await texts(".changed .label, .was"), ["in reach", "was 0"]);
  });

  test("lists the offer that was taken while its job runs, and why others were refused", async () => {
    await open(DEPOT, "iteration=10&cell=pat");
    assert.match(await text(".offers > .dim"), /^The search of iteration 0: 8 of 22 offers/);
    assert.match(await text(".offer.taken"), /^lift at first/);
    assert.equal((await texts(".offer .reason"))[0], "when is false: is_full");
    await open(DEPOT, "iteration=10&cell=quin");
    assert.equal(await text(".changes > :last-child"), "carry goes on");
    assert.match(await text(".offer.taken"), /^lift at Crate#16taken9 away/);
    await open(DEPOT, "cell=dot");
    assert.ok((await texts(".offer .reason")).includes("its tag is #haul, and the work accepts #sweep"));
  });

  test("shows results in the iteration that computes them, and both ends of a signal", async () => {
    await open(DEPOT, "iteration=2&cell=dart");
    assert.equal(await valueOf("lands"), "false");
    await page.keyboard.press("ArrowRight");
    assert.equal(await valueOf("lands"), "true");
    assert.deepEqual(await texts(".event .row > .title"), ['sends hit(words: "ouch") to robin', "despawns"]);
    await page.locator(".send-event").getByText("robin").click();
    await page.keyboard.press("n");
    assert.deepEqual(await texts(".event .row > .title"), ['receives hit(words: "ouch") from dart', "prints <b id=injected> ouch"]);
    assert.equal(await page.locator("#injected").count(), 0);
  });

  test("keeps a plan that has ended, with how far it got", async () => {
    await open(CAMP, "iteration=25");
    assert.match(await text(".ended > .dim"), /^The plan for firewood was dropped in iteration 20: it has lost$/);
    assert.deepEqual(await texts(".ended .finished .title"), ["fetch_axe"]);
    await open(SQUAD, "iteration=39&cell=cy");
    assert.match(await text(".ended > .dim"), /^The plan for achieve planks >= 3 was done/);
    assert.deepEqual(await texts(".ended .finished .title"), ["saw", "saw", "saw"]);
  });

  test("draws routes and view cones", async () => {
    const [route, cone] = [[126, 224, 195], [240, 230, 140]];
    await open(DEPOT, "iteration=5&cell=robin");
    const facingRight = await findColour("#map", cone);
    assert.equal(await findColour("#map", route), null);
    await page.keyboard.press("ArrowRight");
    assert.ok((await findColour("#map", cone)).x < facingRight.x - 20);
    assert.ok((await findColour("#map", route)).x > facingRight.x);
  });

  test("shows a page that a game wrote through the C API", async () => {
    const file = join(folder, "game.html");
    const result = spawnSync(process.env.GAI_GAME, ["courier.gai", file], { encoding: "utf8" });
    assert.equal(result.status, 0, result.stderr);
    await visit(String(pathToFileURL(file)));
    assert.equal(await text("#title"), "</title><i id=injected>level 1");
    assert.equal(await page.locator("#injected, .place:enabled").count(), 0);
    await page.keyboard.press("n");
    assert.equal(await text(".event .row > .title"), "receives tip(coins: 2.5) from the game");
    assert.equal(await text(".doing .badge"), "waiting for the host");
    await page.keyboard.press("n");
    assert.match(await text("#clock"), /^iteration 8 /);
    assert.equal(await valueOf("purse"), "2.5");
    // The game has rolled back to iteration 6.
    await page.keyboard.press("End");
    assert.match(await text("#clock"), /^the end, before 7 /);
    assert.doesNotMatch(await text(".decision, .events"), /iteration ([7-9]|1\d)/);
  });

  test("shows the winner above the losers of earlier groups", async () => {
    await open("groups.gai --steps 2", "iteration=1");
    assert.deepEqual(await texts(".combination .title b"), ["idle", "flee", "eat"]);
    assert.deepEqual(await texts(".decision h4"), ["no group", "group 1", "group 2"]);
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
    await page.mouse.move(140, 200);
    await page.mouse.down();
    await page.mouse.move(100, 230, { steps: 3 });
    await page.mouse.up();
    const panned = await findOnMap("Tree");
    assert.ok(Math.hypot(panned.x - start.x + 40, panned.y - start.y - 30) < 2);
    await page.mouse.wheel(0, -150);
    await drawn();
    const zoomed = await findOnMap("Tree");
    assert.ok(zoomed.x > panned.x + 20);
    await page.mouse.click(zoomed.x, zoomed.y);
    assert.equal(await text("#heading h2"), "oak");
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
    assert.equal(`point${await row("pos").locator(".value span").getAttribute("title")}\n`, record(command).stdout);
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
