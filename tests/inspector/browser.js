// Records scripts with the real `gai`, and opens their pages in Chromium.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const folder = mkdtempSync(join(tmpdir(), "gai-inspector-"));
const recorded = new Map();
let browser;
export let page;
let troubles = [];

export function record(command) {
  if (!recorded.has(command)) {
    const file = join(folder, `${recorded.size}.html`);
    const result = spawnSync(process.env.GAI_EXECUTABLE, ["run", ...command.split(" "), "--trace", file], { encoding: "utf8" });
    assert.ok(statSync(file, { throwIfNoEntry: false }), result.stderr);
    recorded.set(command, { file, ...result });
  }
  return recorded.get(command);
}

export const drawn = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

export async function visit(address) {
  await page.goto("about:blank");
  await page.goto(address);
  await drawn();
}

export const open = (command, place = "") => visit(`${pathToFileURL(record(command).file)}#${place}`);

export async function texts(selector) {
  await drawn();
  return page.locator(selector).allTextContents();
}

export const text = async (selector) => (await texts(selector)).join("\n");
export const row = (name) => page.locator(".member", { has: page.getByText(name, { exact: true }) });

export async function valueOf(name) {
  await drawn();
  return row(name).locator(".value").textContent();
}

/** The middle of the canvas's pixels of one colour, in the page; null if there are none. */
export async function findColour(selector, [red, green, blue]) {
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

export async function findOnMap(label) {
  await drawn();
  const swatch = page.locator("#legend > span", { hasText: label }).locator(".swatch");
  return findColour("#map", (await swatch.evaluate((element) => element.style.background)).match(/\d+/g).map(Number));
}

/** Gives a suite its browser. An error on the page, or a request for anything, fails the test. */
export function useBrowser() {
  before(async () => {
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
    page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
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
}
