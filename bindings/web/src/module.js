// A compiled script, and what it declares.
import { layouts } from "./layouts.js";
import { GaiError } from "./native.js";
import { Type } from "./values.js";

/** @typedef {{handle: bigint, type: Type}} Declared A member, a global or a signal. */

/** A compiled script. Any number of worlds share one, and it lasts until the last of them is destroyed. */
export class Module {
  #native;
  #isDestroyed = false;
  /** @type {Map<number, Type>} */
  #types = new Map();
  /** @type {Map<number, Map<string, Declared>>} by the address of a gai_cell_type_info */
  #members = new Map();
  /** @type {Map<string, any[]>} */
  #lists = new Map();

  /**
   * @internal
   * @param {import("./native.js").Native} native
   * @param {{table: number, unload: () => void}} code
   */
  constructor(native, { table, unload }) {
    this.#native = native;
    /** @internal @type {number} */
    this.address = native.checked("u32", (result, error) => {
      const def = native.temporary("gai_module_def");
      native.c.gai_default_module_def(def);
      native.write("gai_module_def", def, {
        table,
        release: native.releaseEntry,
        user: native.remember(unload),
      });
      return native.c.gai_module_create(def, result, error);
    });
  }

  destroy() {
    if (!this.#isDestroyed) this.#native.c.gai_module_destroy(this.address);
    this.#isDestroyed = true;
  }

  /** @internal For a world that is about to use the module. */
  runtime() {
    if (this.#isDestroyed) throw new GaiError("GAI_ERROR_STATE", "the module has been destroyed");
    return this.#native;
  }

  /**
   * @internal
   * @param {number} address
   */
  type(address) {
    return Type.at(this.#native, address, this.#types);
  }

  /**
   * @internal The entries of one of the schema's lists that have this name. There is one at least.
   * @param {"cell_type" | "global" | "signal" | "extern" | "action"} list
   * @param {string} name
   */
  find(list, name) {
    const native = this.#native;
    let entries = this.#lists.get(list);
    if (!entries) {
      const schema = native.read("gai_schema", native.c.gai_module_schema(this.address));
      const [struct, first] = [`gai_${list}_info`, schema[`${list}s`]];
      entries = native.readArray(struct, first, schema[`${list}_count`]).map((entry, i) => ({
        ...entry,
        name: native.text(entry.name),
        address: first + i * layouts[struct].size,
      }));
      this.#lists.set(list, entries);
    }
    const found = entries.filter((entry) => entry.name === name);
    if (found.length > 0) return found;
    throw new GaiError("GAI_ERROR_NOT_FOUND", `the script has no ${list.replace("_", " ")} \`${name}\``);
  }

  /**
   * @internal
   * @param {number} cellType The address of a gai_cell_type_info.
   * @param {string} name
   */
  member(cellType, name) {
    const native = this.#native;
    let members = this.#members.get(cellType);
    if (!members) {
      const info = native.read("gai_cell_type_info", cellType);
      members = new Map();
      for (const member of native.readArray("gai_member_info", info.members, info.member_count)) {
        members.set(native.text(member.name), { handle: member.handle.id, type: this.type(member.type) });
      }
      this.#members.set(cellType, members);
    }
    const member = members.get(name);
    if (member) return member;
    const owner = native.text(native.read("gai_cell_type_info", cellType).name);
    throw new GaiError("GAI_ERROR_NOT_FOUND", `\`${owner}\` has no member \`${name}\``);
  }
}
