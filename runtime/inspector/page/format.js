// Numbers as text.

/**
 * To so many digits, but with all that come before the point.
 * @param {number} number
 */
export function formatNumber(number, digits = 4) {
  if (Number.isNaN(number)) return "nan";
  if (!Number.isFinite(number)) return number > 0 ? "inf" : "-inf";
  const size = Math.abs(number);
  if (size > 0 && size < 1e-6) return "≈0";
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
  return Math.abs(number) < 1e-6 ? String(Number(number.toPrecision(digits))) : formatNumber(number, digits);
}

const NUMBER = String.raw`-?\d+(?:\.\d+)?(?:e[-+]?\d+)?`;
const STRING_VECTOR_OR_NUMBER = new RegExp(
  String.raw`("(?:[^"\\]|\\.)*"?)|\((${NUMBER}(?:, ${NUMBER}){1,2})\)|(?<![\w#.])${NUMBER}`,
  "g",
);

/**
 * A value's text without the noise of floats: coordinates to three decimals, and other numbers to at least three digits.
 * @param {string} text
 */
export function roundNumbersIn(text) {
  const toDecimals = (/** @type {string} */ number) => String(Number(Number(number).toFixed(3)));
  return text.replace(
    STRING_VECTOR_OR_NUMBER,
    (whole, string, /** @type {string | undefined} */ coordinates) => {
      if (string) return whole;
      if (coordinates) return `(${coordinates.split(", ").map(toDecimals).join(", ")})`;
      return Math.abs(Number(whole)) < 0.1 ? formatNumber(Number(whole), 3) : toDecimals(whole);
    },
  );
}

/**
 * In an option's or an action's bindings, a struct that begins with a string is known by that, as by a name.
 * @param {string} title
 */
export function shortenTitle(title) {
  return roundNumbersIn(title.replace(/\w+ \{ \w+: ("(?:[^"\\]|\\.)*"), [^{}"]* \}/g, "{$1,…}"));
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
