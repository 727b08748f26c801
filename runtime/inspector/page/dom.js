// Builds elements. Strings only ever become text nodes, so nothing from a script can be markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
export function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Element[]} children
 */
export function makeSvg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {string} classes
 * @param {string} hint
 * @param {() => void} action
 * @param {Child[]} children
 */
export function makeButton(classes, hint, action, ...children) {
  const button = make("button", classes, ...children);
  button.title = hint;
  button.addEventListener("click", action);
  return button;
}

/** @param {string} colour */
export function makeSwatch(colour) {
  const swatch = make("i", "swatch");
  swatch.style.background = colour;
  return swatch;
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page lacks #${id}`);
  return element;
}

/**
 * Clears a canvas, and fits it to its element and to the screen's pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function beginDrawing(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = `11px ${getComputedStyle(document.body).fontFamily}`;
  pen.textBaseline = "middle";
  pen.textAlign = "left";
  return { pen, width, height };
}

/**
 * Shows lines beside the pointer while it is over an element.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => string[]} linesAt
 */
export function addTip(element, linesAt) {
  const tip = byId("tip", HTMLElement);
  element.addEventListener("pointerleave", () => (tip.hidden = true));
  element.addEventListener("pointermove", (event) => {
    const lines = event.buttons === 0 ? linesAt(event).filter(Boolean) : [];
    tip.hidden = lines.length === 0;
    tip.replaceChildren(...lines.map((line) => make("div", "", line)));
    tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 4)}px`;
    tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
  });
}
