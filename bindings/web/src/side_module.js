// Links a script's .wasm file into the runtime's instance, by WebAssembly's conventions for dynamic linking.
// Emscripten's own loader would need the whole runtime to be position-independent, and cannot unload.
import { GaiError } from "./native.js";

/**
 * How much memory and how many table slots a module needs.
 * @param {WebAssembly.Module} code
 */
function needsOf(code) {
  const MEMORY_INFO = 1;
  const bytes = new Uint8Array(WebAssembly.Module.customSections(code, "dylink.0")[0] ?? []);
  if (bytes[0] !== MEMORY_INFO)
    throw new GaiError("GAI_ERROR_FILE", "this is no module that `gai build` wrote");
  let at = 1;
  const number = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 127) * scale;
      if (!(bytes[at++] >= 128)) return value;
    }
  };
  const [, memory, alignment, slots] = [number(), number(), number(), number()];
  return { memory, alignment: 2 ** alignment, slots };
}

/**
 * @param {import("./native.js").Native} native
 * @param {WebAssembly.Module} code
 * @param {string} symbol
 * @returns {Promise<{table: number, unload: () => void}>} `table` is the address of the symbol.
 */
export async function link(native, code, symbol) {
  const needs = needsOf(code);
  if (!WebAssembly.Module.exports(code).some(({ name }) => name === symbol)) {
    throw new GaiError(
      "GAI_ERROR_FILE",
      `the module does not export \`${symbol}\`: it was built with another symbol`,
    );
  }
  /** @type {WebAssembly.Table} */
  const functions = native.c.__indirect_function_table;
  const block = native.allocate(needs.memory + needs.alignment);
  const base = Math.ceil(block / needs.alignment) * needs.alignment;
  const firstSlot = functions.grow(needs.slots);
  const unload = () => {
    for (let i = 0; i < needs.slots; ++i) functions.set(firstSlot + i, null);
    native.c.free(block);
  };
  try {
    const env = { ...native.c, __memory_base: base, __table_base: firstSlot };
    /** @type {Record<string, any>} */
    const exports = (await WebAssembly.instantiate(code, { env })).exports;
    exports.__wasm_apply_data_relocs?.();
    return { table: base + exports[symbol].value, unload };
  } catch (error) {
    unload();
    throw error;
  }
}
