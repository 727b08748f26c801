// The runtime's WebAssembly instance: its functions, and its memory read and written as the C API's structs.
import { enums, layouts } from "./layouts.js";

/** A call that the runtime refused, or that failed. The world stays valid. */
export class GaiError extends Error {
  /**
   * @param {string} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.name = "GaiError";
    /** The C API's constant, such as "GAI_ERROR_NOT_FOUND". */
    this.status = status;
  }
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Native {
  /** @type {number[]} */
  #temporaries = [];
  /** @type {Map<number, (...addresses: number[]) => void>} */
  #callbacks = new Map();
  #latestUser = 0;
  #view = new DataView(new ArrayBuffer(0));
  #buffer = this.#view.buffer;

  /** @param {Awaited<ReturnType<typeof import("./runtime.js").default>>} emscripten */
  constructor(emscripten) {
    /** The C functions. One that returns a struct takes the address for it first. */
    this.c = emscripten.wasmExports;
    /** The C functions that run a callback: a `gai_extern_fn`, and a module's `release`. */
    this.externEntry = emscripten.addFunction(
      (_world, user, parameters, result) => this.#callbacks.get(user)?.(parameters, result),
      "vpppp",
    );
    this.releaseEntry = emscripten.addFunction((user) => {
      this.#callbacks.get(user)?.();
      this.forget(user);
    }, "vp");
  }

  /**
   * Gives the `user` pointer with which an entry runs the callback.
   * @param {(...addresses: number[]) => void} callback
   */
  remember(callback) {
    this.#callbacks.set(++this.#latestUser, callback);
    return this.#latestUser;
  }

  /** @param {number} user */
  forget(user) {
    this.#callbacks.delete(user);
  }

  /** Any allocation may replace the memory's buffer, so keep neither this nor `bytes` across one. */
  get view() {
    const buffer = this.c.memory.buffer;
    if (buffer !== this.#buffer) this.#view = new DataView((this.#buffer = buffer));
    return this.#view;
  }

  /**
   * @param {number} address
   * @param {number} [size]
   */
  bytes(address, size) {
    return new Uint8Array(this.c.memory.buffer, address, size);
  }

  /**
   * Runs `work`, and then frees the temporaries that it has made.
   * @template T
   * @param {() => T} work
   */
  scope(work) {
    const before = this.#temporaries.length;
    try {
      return work();
    } finally {
      while (this.#temporaries.length > before) this.c.free(this.#temporaries.pop());
    }
  }

  /**
   * Zeroed memory, for the caller to free.
   * @param {number} size
   */
  allocate(size) {
    /** @type {number} */
    const address = size < 2 ** 31 ? this.c.malloc(Math.max(size, 1)) : 0;
    if (address === 0) throw new GaiError("GAI_ERROR_MEMORY", "out of memory");
    this.bytes(address, size).fill(0);
    return address;
  }

  /**
   * Zeroed memory, until the end of the innermost scope.
   * @param {number | string} size In bytes, or the name of a struct.
   */
  temporary(size) {
    const address = this.allocate(typeof size === "string" ? layouts[size].size : size);
    this.#temporaries.push(address);
    return address;
  }

  /** @param {Uint8Array} bytes */
  copy(bytes) {
    const address = this.temporary(bytes.length);
    this.bytes(address).set(bytes);
    return address;
  }

  /** @param {string} text */
  string(text) {
    if (typeof text !== "string" || text.includes("\0")) throw new TypeError("expected a string without NUL");
    return this.copy(encoder.encode(text + "\0"));
  }

  /** @param {number} address */
  text(address) {
    if (address === 0) return "";
    const bytes = this.bytes(address);
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /**
   * @param {string} type A struct of the API, or a scalar such as "u32".
   * @param {number} address
   * @returns {any}
   */
  read(type, address) {
    const view = this.view;
    if (type === "u32") return view.getUint32(address, true);
    if (type === "i32") return view.getInt32(address, true);
    if (type === "f32") return view.getFloat32(address, true);
    if (type === "u64") return view.getBigUint64(address, true);
    if (type === "i64") return view.getBigInt64(address, true);
    if (type === "bool") return view.getUint8(address) !== 0;
    if (type === "array") return address;
    /** @type {Record<string, any>} */
    const record = {};
    const fields = layouts[type].fields;
    for (const name in fields) record[name] = this.read(fields[name][1], address + fields[name][0]);
    return record;
  }

  /**
   * @param {string} type
   * @param {number} address
   * @param {any} value For a struct, the fields to change.
   */
  write(type, address, value) {
    const view = this.view;
    if (type === "u32" || type === "i32") return view.setUint32(address, value, true);
    if (type === "f32") return view.setFloat32(address, value, true);
    if (type === "u64" || type === "i64") return view.setBigUint64(address, BigInt(value), true);
    if (type === "bool") return view.setUint8(address, value ? 1 : 0);
    for (const name in value) {
      const field = layouts[type].fields[name];
      if (!field) throw new TypeError(`${type} has no field "${name}"`);
      this.write(field[1], address + field[0], value[name]);
    }
  }

  /**
   * @param {string} type
   * @param {number} address
   * @param {number} count
   */
  readArray(type, address, count) {
    return Array.from({ length: count }, (_, i) => this.read(type, address + i * sizeOf(type)));
  }

  /**
   * @param {string} type
   * @param {ArrayLike<any>} items
   */
  temporaryArray(type, items) {
    const address = this.temporary(items.length * sizeOf(type));
    for (let i = 0; i < items.length; ++i) this.write(type, address + i * sizeOf(type), items[i]);
    return address;
  }

  /**
   * Reads what `call` writes at the address that it is given.
   * @param {string} type
   * @param {(address: number) => void} call
   */
  result(type, call) {
    return this.scope(() => {
      const address = this.temporary(sizeOf(type));
      call(address);
      return this.read(type, address);
    });
  }

  /**
   * The same for a function whose last parameters are its result and a gai_error_info.
   * @param {string} type
   * @param {(address: number, error: number) => number} call
   */
  checked(type, call) {
    return this.result(type, (address) => {
      const error = this.temporary("gai_error_info");
      const status = call(address, error);
      if (status !== 0) throw this.failure(status, this.read("gai_error_info", error).message);
    });
  }

  /**
   * @param {number} status
   * @param {number} message
   */
  failure(status, message) {
    return new GaiError(enums.gai_status[status], this.text(message));
  }
}

/** @param {string} type */
function sizeOf(type) {
  return layouts[type]?.size ?? (type.endsWith("64") ? 8 : 4);
}
