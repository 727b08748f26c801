// Numbers as text.

/**
 * To so many digits, but with all that come before the point.
 * @param {number} number
 */
export function formatNumber(number, digits = 4) {
  if (Number.isNaN(number)) return "nan";
  if (!Number.isFinite(number)) return number > 0 ? "inf" : "-inf";
  const size = Math.abs(number);
  return String(
    size >= 10 ** digits && size < 1e15 ? Math.round(number) : Number(number.toPrecision(digits)),
  );
}

/**
 * With the fewest digits that tell it from every other 32-bit float.
 * @param {number} number
 */
export function formatFloat(number) {
  let digits = 1;
  while (digits < 9 && Math.fround(Number(number.toPrecision(digits))) !== number) ++digits;
  return formatNumber(number, digits);
}

/** @param {number} nanoseconds */
export function formatDuration(nanoseconds) {
  const [unit, size] = nanoseconds >= 1e6 ? ["ms", 1e6] : nanoseconds >= 1e3 ? ["µs", 1e3] : ["ns", 1];
  return `${formatNumber(nanoseconds / size, 3)} ${unit}`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function formatCount(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The least of 1, 2, 5, 10, 20 and so on, or their fractions, that is at least `size`.
 * @param {number} size
 */
export function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((factor) => factor * power >= size) ?? 10);
}
