// GAI's runtime for browsers and Node.js.
import { Module } from "./module.js";
import { Native } from "./native.js";
import createRuntime from "./runtime.js";
import { link } from "./side_module.js";

export { GaiError } from "./native.js";
export { Module } from "./module.js";
export { Snapshot, World } from "./world.js";

/** @typedef {import("./world.js").Cell} Cell */

/** @type {Promise<Native> | undefined} */
let runtime;

/**
 * Loads a script that `gai build -o x.wasm --target wasm32-unknown-emscripten` wrote. Its code shares the
 * runtime's memory, so load only what you trust.
 * @param {string | URL | ArrayBuffer | Uint8Array} source The file's address, or its bytes.
 * @param {object} [options]
 * @param {string} [options.symbol] What was given as `--symbol`.
 * @param {string} [options.runtimeUrl] For the first call: where runtime.wasm is, if not beside this file.
 */
export async function loadModule(source, { symbol = "gai_module_table", runtimeUrl } = {}) {
  runtime ??= createRuntime(runtimeUrl === undefined ? {} : { locateFile: () => runtimeUrl }).then(
    (emscripten) => new Native(emscripten),
    (error) => {
      runtime = undefined; // The next call tries again.
      throw error;
    },
  );
  const [native, code] = await Promise.all([runtime, compile(source)]);
  return new Module(native, await link(native, code, symbol));
}

/** @param {string | URL | ArrayBuffer | Uint8Array} source */
async function compile(source) {
  if (typeof source !== "string" && !(source instanceof URL)) {
    return WebAssembly.compile(/** @type {BufferSource} */ (source));
  }
  const response = await fetch(source);
  if (!response.ok) throw new Error(`cannot read ${source}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}
