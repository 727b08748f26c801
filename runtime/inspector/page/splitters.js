// The bars between the panes. Each sets the size of the pane after it, as the CSS variable `--` and that pane's id.

const SMALLEST_PANE = 110;
const SPLITTER_STRIDE = 24;

/**
 * @param {HTMLElement} bar
 * @param {HTMLElement} pane
 * @param {HTMLElement} whole
 */
function startSplitter(bar, pane, whole) {
  // In a narrow window the cell's two panes lie one above the other, so the direction is not fixed.
  const isUpright = () => bar.offsetHeight > bar.offsetWidth;
  const sizeOf = (/** @type {HTMLElement} */ element) =>
    isUpright() ? element.offsetWidth : element.offsetHeight;
  const resize = (/** @type {number} */ wanted) => {
    const size = Math.max(Math.min(wanted, sizeOf(whole) - SMALLEST_PANE), SMALLEST_PANE);
    whole.style.setProperty(`--${pane.id}`, `${(100 * size) / sizeOf(whole)}%`);
  };
  new ResizeObserver(() => {
    bar.ariaOrientation = isUpright() ? "vertical" : "horizontal";
    bar.ariaValueNow = String(Math.round((100 * sizeOf(pane)) / sizeOf(whole)) || 0);
  }).observe(pane);

  bar.addEventListener("pointerdown", (event) => {
    bar.setPointerCapture(event.pointerId);
    event.preventDefault();
  });
  bar.addEventListener("pointermove", (event) => {
    if (!bar.hasPointerCapture(event.pointerId)) return;
    const { right, bottom } = pane.getBoundingClientRect();
    resize(isUpright() ? right - event.clientX : bottom - event.clientY);
  });
  const reset = () => whole.style.removeProperty(`--${pane.id}`);
  bar.addEventListener("dblclick", reset);
  bar.addEventListener("keydown", (event) => {
    const [grow, shrink] = isUpright() ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    if (event.key === "Enter") reset();
    else if (event.key === grow) resize(sizeOf(pane) + SPLITTER_STRIDE);
    else if (event.key === shrink) resize(sizeOf(pane) - SPLITTER_STRIDE);
    else return;
    event.preventDefault();
  });
}

export function startSplitters() {
  for (const bar of document.querySelectorAll('[role="separator"]')) {
    const { nextElementSibling: pane, parentElement: whole } = bar;
    if (bar instanceof HTMLElement && pane instanceof HTMLElement && whole) startSplitter(bar, pane, whole);
  }
}
