// Converts between a script's values in the runtime's memory and JavaScript's, as their gai_type describes them.
import { enums } from "./layouts.js";

/** @typedef {import("./native.js").Native} Native */

export class Type {
  /**
   * @param {Native} native
   * @param {number} address Of a gai_type.
   * @param {Map<number, Type>} known The module's types so far. A type may hold itself.
   */
  constructor(native, address, known) {
    known.set(address, this);
    const raw = native.read("gai_type", address);
    this.name = native.text(raw.name);
    /** @type {number} */
    this.kind = raw.kind;
    this.kindName = enums.gai_kind[raw.kind];
    /** @type {number} */
    this.size = raw.size;
    /** @type {Type} Only an optional, a list or a map has one. */
    this.element = raw.element === 0 ? this : Type.at(native, raw.element, known);
    this.cases = native.readArray("u32", raw.cases, raw.case_count).map((text) => native.text(text));
    /** @type {{name: string, type: Type, offset: number}[]} */
    this.fields = native.readArray("gai_field", raw.fields, raw.field_count).map((field) => ({
      name: native.text(field.name),
      type: Type.at(native, field.type, known),
      offset: field.offset,
    }));
  }

  /**
   * @param {Native} native
   * @param {number} address
   * @param {Map<number, Type>} known
   * @returns {Type}
   */
  static at(native, address, known) {
    return known.get(address) ?? new Type(native, address, known);
  }
}

/** Strings are numbers that one world has given out, so each world has a Codec. */
export class Codec {
  /**
   * @param {Native} native
   * @param {(text: string) => number} intern
   * @param {(id: number) => string} textOf
   */
  constructor(native, intern, textOf) {
    this.native = native;
    this.intern = intern;
    this.textOf = textOf;
  }

  /**
   * @param {Type} type
   * @param {number} address
   * @returns {any}
   */
  read(type, address) {
    const native = this.native;
    switch (type.kindName) {
      case "GAI_BOOL":
        return native.read("bool", address);
      case "GAI_INT":
        return native.read("i32", address);
      case "GAI_FLOAT":
        return native.read("f32", address);
      case "GAI_INSTANT":
        return Number(native.read("i64", address));
      case "GAI_STRING":
        return this.textOf(native.read("u32", address));
      case "GAI_ENUM":
        return type.cases[native.read("i32", address)];
      case "GAI_CELL":
        return native.read("u64", address) || null;
      case "GAI_OPTIONAL":
        return native.read("bool", address + type.element.size) ? this.read(type.element, address) : null;
      case "GAI_LIST":
        return this.#readItems(type, address);
      case "GAI_MAP":
        return new Map(this.#readItems(type, address).map(({ key, value }) => [key, value]));
      default:
        return Object.fromEntries(
          type.fields.map((field) => [field.name, this.read(field.type, address + field.offset)]),
        );
    }
  }

  /**
   * @param {Type} type
   * @param {number} address Of zeroed memory.
   * @param {any} value
   * @param {(size: number) => number} allocate Gives zeroed memory for a list's items.
   * @returns {void}
   */
  write(type, address, value, allocate) {
    const native = this.native;
    if (!fits(type, value)) throw new TypeError(`${shown(value)} is no \`${type.name}\``);
    switch (type.kindName) {
      case "GAI_BOOL":
        return native.write("bool", address, value);
      case "GAI_INT":
        return native.write("i32", address, value);
      case "GAI_FLOAT":
        return native.write("f32", address, value);
      case "GAI_INSTANT":
      case "GAI_CELL":
        return native.write("i64", address, value ?? 0);
      case "GAI_STRING":
        return native.write("u32", address, this.intern(value));
      case "GAI_ENUM":
        return native.write("i32", address, type.cases.indexOf(value));
      case "GAI_OPTIONAL":
        if (value === null) return;
        native.write("bool", address + type.element.size, true);
        return this.write(type.element, address, value, allocate);
      case "GAI_LIST":
        return this.#writeItems(type, address, value, allocate);
      case "GAI_MAP":
        return this.#writeItems(
          type,
          address,
          Array.from(value, ([key, value]) => ({ key, value })),
          allocate,
        );
      default:
        for (const field of type.fields) {
          if (value[field.name] === undefined) throw new TypeError(`the field "${field.name}" is missing`);
          this.write(field.type, address + field.offset, value[field.name], allocate);
        }
    }
  }

  /**
   * The address of a copy, which lasts until the end of the scope.
   * @param {Type} type
   * @param {any} value
   */
  temporary(type, value) {
    const address = this.native.temporary(type.size);
    this.write(type, address, value, (size) => this.native.temporary(size));
    return address;
  }

  /**
   * @param {Type} type
   * @param {number} address
   */
  #readItems({ element }, address) {
    const { data, length } = this.native.read("gai_list", address);
    return Array.from({ length }, (_, i) => this.read(element, data + i * element.size));
  }

  /**
   * @param {Type} type
   * @param {number} address
   * @param {any[]} items
   * @param {(size: number) => number} allocate
   */
  #writeItems({ element }, address, items, allocate) {
    const data = allocate(items.length * element.size);
    for (let i = 0; i < items.length; ++i) this.write(element, data + i * element.size, items[i], allocate);
    this.native.write("gai_list", address, { data, length: items.length });
  }
}

/**
 * A DataView would turn anything into a number without a word.
 * @param {Type} type
 * @param {any} value
 */
function fits(type, value) {
  switch (type.kindName) {
    case "GAI_BOOL":
      return typeof value === "boolean";
    case "GAI_INT":
      return typeof value === "number" && value === (value | 0);
    case "GAI_FLOAT":
      return typeof value === "number";
    case "GAI_INSTANT":
      return Number.isSafeInteger(value);
    case "GAI_STRING":
      return typeof value === "string";
    case "GAI_ENUM":
      return type.cases.includes(value);
    case "GAI_CELL":
      return typeof value === "bigint" || value === null;
    case "GAI_OPTIONAL":
      return true;
    case "GAI_LIST":
      return Array.isArray(value);
    case "GAI_MAP":
      return value instanceof Map;
    default:
      return typeof value === "object" && value !== null;
  }
}

/** @param {unknown} value */
function shown(value) {
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}
