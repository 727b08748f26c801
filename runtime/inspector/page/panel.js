// A panel is built anew for each change. This keeps the user's place in it: the focus, and what is scrolled into view.
// Both are found again by the `data-key`s of the elements around them.
import { make } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * Names a part of a panel, the same in each build.
 * @template {HTMLElement} T
 * @param {string} key
 * @param {T} element
 */
export function keyed(key, element) {
  element.dataset.key = key;
  return element;
}

/** @param {HTMLElement} element */
function placeOf(element) {
  let place = element.dataset.key ?? `${element.className} ${element.title}`;
  for (let around = element.parentElement; around; around = around.parentElement)
    if (around.dataset.key) place += `\n${around.dataset.key}`;
  return place;
}

/**
 * @param {HTMLElement} panel
 * @param {string} selector
 * @param {string} place
 */
function elementsAt(panel, selector, place) {
  const all = /** @type {NodeListOf<HTMLElement>} */ (panel.querySelectorAll(selector));
  return [...all].filter((element) => placeOf(element) === place);
}

/**
 * Gives a function that puts the focus back on the same button after a build, and says whether there was one.
 * @param {HTMLElement} panel
 * @param {HTMLElement} button
 */
export function rememberFocus(panel, button) {
  const place = placeOf(button);
  const index = elementsAt(panel, "button", place).indexOf(button);
  return () => {
    const alike = elementsAt(panel, "button", place);
    const found = alike[index] ?? alike[0];
    (found ?? panel).focus({ preventScroll: true });
    return Boolean(found);
  };
}

/**
 * Gives a function that scrolls the first part in view back to where it is now.
 * @param {HTMLElement} panel
 */
function rememberScroll(panel) {
  const { scrollTop } = panel;
  if (scrollTop === 0) return () => {};
  const topOf = (/** @type {Element} */ element) => element.getBoundingClientRect().top;
  const parts = /** @type {NodeListOf<HTMLElement>} */ (panel.querySelectorAll("[data-key]"));
  const anchor = [...parts].find((part) => topOf(part) >= topOf(panel));
  const [place, top] = anchor ? [placeOf(anchor), topOf(anchor)] : ["", 0];
  return () => {
    panel.scrollTop = scrollTop;
    const found = elementsAt(panel, "[data-key]", place).at(0);
    if (found) panel.scrollTop += topOf(found) - top;
  };
}

/**
 * Keeps a panel filled. It stands still under a pressed pointer, as a click on an element that is replaced
 * meanwhile would be lost. While the focused button is missing, the panel holds the focus for it.
 * @param {HTMLElement} panel
 * @param {() => Child[]} build
 */
export function livePanel(panel, build) {
  let isPressed = false;
  let isStale = false;
  /** @type {(() => boolean) | null} */
  let restoreFocus = null;
  if (!panel.hasAttribute("tabindex")) panel.tabIndex = -1;
  const fill = () => {
    isStale = isPressed;
    if (isPressed || panel.hidden) return;
    const focused = document.activeElement;
    if (focused !== panel)
      restoreFocus =
        focused instanceof HTMLElement && panel.contains(focused) ? rememberFocus(panel, focused) : null;
    const restoreScroll = rememberScroll(panel);
    panel.replaceChildren(make("div", "", ...build()));
    restoreScroll();
    if (restoreFocus?.()) restoreFocus = null;
  };
  const release = () => {
    isPressed = false;
    if (isStale) setTimeout(fill);
  };
  panel.addEventListener(
    "pointerdown",
    (event) => (isPressed = event.target !== panel && event.button === 0),
  );
  addEventListener("pointerup", release);
  addEventListener("pointercancel", release);
  return fill;
}
