// Using the page in a window of 1280 x 720: its layout, its address, and a pass by keyboard alone.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { drawn, findOnMap, open, page, text, texts, useBrowser, visit } from "./browser.js";

const CAMP = "camp.gai --steps 40";

async function press(...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await drawn();
  }
}

async function boxOf(selector) {
  await drawn();
  return page.locator(selector).first().boundingBox();
}

const focused = () => page.evaluate(() => document.activeElement.id || document.activeElement.title || document.activeElement.ariaLabel);
const iteration = async () => Number(await text("#clock b"));

async function tabTo(wanted) {
  for (let presses = 0; presses < 80 && !wanted.test(await focused()); ++presses) await page.keyboard.press("Tab");
  assert.match(await focused(), wanted);
}

describe("the inspector's controls", () => {
  useBrowser();

  test("keep the decision in view, and in its place", async () => {
    await open(CAMP, "iteration=19");
    const before = await boxOf(".option");
    await press("ArrowRight");
    assert.equal((await boxOf(".option")).y, before.y);
    const last = await boxOf(".option:last-child");
    assert.ok(before.y < 240 && last.y + last.height < 720);
  });

  test("leave the timeline its room under any number of plots, which the address keeps", async () => {
    await open(CAMP, "iteration=22");
    for (const name of ["fear", "steepness", "has_axe", "mood", "is_scared"]) await page.getByTitle(`Plot ann.${name}`).click();
    await page.getByTitle("Plot ann flee: fear").click();
    const values = ["0.9", "2", "1", "1", "1", "0.9"];
    assert.deepEqual(await texts(".caption b"), values);
    assert.ok((await boxOf("#lanes")).height >= 150);
    await page.waitForURL(/plot=input/);
    await visit(page.url());
    assert.deepEqual(await texts(".caption b"), values);
    await open(CAMP, "plot=constructor&plot=<i id=injected>&plot=time|Camper|9&plot=input|nobody");
    assert.equal((await texts(".caption div"))[1], "<i id=injected>");
  });

  test("keep the address up to date during play", async () => {
    await open(CAMP);
    await press("Space");
    await page.waitForURL(/iteration=([1-9]|[1-3]\d)&/);
  });

  test("resize the panes by pointer and by key", async () => {
    await open(CAMP);
    const before = await boxOf("#details");
    await page.mouse.move(before.x, 300);
    await page.mouse.down();
    await page.mouse.move(before.x + 200, 300);
    await page.mouse.up();
    assert.ok(Math.abs((await boxOf("#details")).width - before.width + 200) < 2);
    const { height } = await boxOf("#history");
    await tabTo(/^Height of the history/);
    await press("ArrowUp");
    assert.ok(Math.abs((await boxOf("#history")).height - height - 24) < 2);
  });

  test("tab through the panes as they lie", async () => {
    await open(CAMP);
    const panes = [];
    for (let presses = 0; panes.at(-1) !== "state" && presses < 80; ++presses) {
      await page.keyboard.press("Tab");
      const pane = await page.evaluate(() => document.activeElement.closest("header, #stage, #history, #heading, #decisions, #state")?.id);
      if (pane !== undefined && pane !== panes.at(-1)) panes.push(pane);
    }
    assert.deepEqual(panes, ["", "stage", "history", "heading", "decisions", "state"]);
  });

  test("list the keys, and leave the search with Esc or Enter", async () => {
    await open(CAMP);
    await press("?");
    assert.match(await text("#keys[open]"), /previous and next event/);
    await press("Escape", "/", "o", "a", "Escape");
    assert.deepEqual([await focused(), await text("#count"), await text("#heading h2")], ["lanes", "3 cells", "ann"]);
    await press("/", "o", "a", "Enter");
    assert.equal(await text("#heading h2"), "oak");
  });

  test("pan and zoom the map by key", async () => {
    await open(CAMP);
    const start = await findOnMap("Tree");
    await press("m", "ArrowLeft", "ArrowUp");
    const panned = await findOnMap("Tree");
    assert.ok(Math.hypot(panned.x - start.x - 40, panned.y - start.y - 40) < 2);
    await press("+");
    assert.ok((await findOnMap("Tree")).x > panned.x + 20);
    await press("Escape", "ArrowRight");
    assert.equal(await iteration(), 1);
  });

  test("press the focused button with Space, and keep the focus on it through steps", async () => {
    await open(CAMP, "iteration=19");
    await press("d");
    await tabTo(/^Plot ann flee: fear/);
    await press("ArrowRight", "Space");
    assert.deepEqual([await iteration(), await focused(), await text(".caption b")], [20, "Plot ann flee: fear", "0.9"]);
    await press("v");
    await tabTo(/camp.gai:\d+\nchoice flee/);
    await press("ArrowLeft");
    assert.equal(await focused(), "state");
    await press("ArrowRight");
    assert.match(await focused(), /choice flee/);
  });

  test("scroll the source sideways, and come back from it", async () => {
    await open(CAMP, "iteration=10");
    await press("d");
    await tabTo(/camp.gai:\d+\ngoal firewood/);
    await press("Enter", "ArrowRight");
    await page.waitForFunction(() => document.getElementById("source-text").scrollLeft > 0);
    await press("Escape");
    assert.match(await focused(), /goal firewood/);
    assert.equal(await iteration(), 10);
  });
});
