// The functions that a game has bound to one world's `extern fn`s. An exception must not unwind the runtime's
// frames, so the first is kept until the call that ran the function is over.

/** @typedef {import("./values.js").Type} Type */

export class Externs {
  #codec;
  /** @type {Map<string, number>} Each function's `user` pointer, by its name. */
  #users = new Map();
  /** @type {number[]} The memory of the lists in the latest result, which the runtime copies. */
  #lent = [];
  /** @type {unknown[]} */
  #thrown = [];
  #depth = 0;

  /** @param {import("./values.js").Codec} codec */
  constructor(codec) {
    this.#codec = codec;
  }

  get isRunning() {
    return this.#depth > 0;
  }

  /**
   * Keeps the old function if `bind` throws.
   * @param {string} name
   * @param {(parameters: number, result: number) => void} callback
   * @param {(user: number) => void} bind
   */
  replace(name, callback, bind) {
    const user = this.#codec.native.remember(callback);
    let unused = user;
    try {
      bind(user);
      unused = this.#users.get(name) ?? 0;
      this.#users.set(name, user);
    } finally {
      this.#codec.native.forget(unused);
    }
  }

  /**
   * @param {() => any} answer
   * @param {Type | null} type Of the result.
   * @param {number} result
   */
  run(answer, type, result) {
    ++this.#depth;
    try {
      const value = answer();
      this.#freeLent();
      if (type) this.#codec.write(type, result, value, (size) => this.#lend(size));
    } catch (error) {
      if (type) this.#codec.native.bytes(result, type.size).fill(0);
      if (this.#thrown.length === 0) this.#thrown.push(error);
    } finally {
      --this.#depth;
    }
  }

  rethrow() {
    if (this.#thrown.length > 0 && !this.isRunning) throw this.#thrown.pop();
  }

  destroy() {
    for (const user of this.#users.values()) this.#codec.native.forget(user);
    this.#freeLent();
  }

  /** @param {number} size */
  #lend(size) {
    const address = this.#codec.native.allocate(size);
    this.#lent.push(address);
    return address;
  }

  #freeLent() {
    for (const address of this.#lent.splice(0)) this.#codec.native.c.free(address);
  }
}
