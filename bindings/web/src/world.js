// One running instance of a module. Members, globals and signals go by their names, and the module's schema says
// how to convert each value.
import { Externs } from "./externs.js";
import { enums } from "./layouts.js";
import { GaiError } from "./native.js";
import { Codec } from "./values.js";

/** @typedef {bigint} Cell An id, which is never given out again. */
/** @typedef {import("./module.js").Module} Module */
/** @typedef {{name: string, cell: Cell | null, arguments: any}} Emitted */
/** @typedef {{kind: "start" | "cancel", name: string, token: bigint, cell: Cell, arguments: any, bindings: any}} ActionEvent */
/** @typedef {{message: string, file: string, line: number, column: number, cell: Cell | null}} Fault */
/** @typedef {{kind: string, name: string, message: string}} Change */

/** A world's state for rollback. It fits only that world, and only until its next load or edit. */
export class Snapshot {
  /** @internal @type {number} */
  address = 0;
  /** @internal @type {(address: number) => void} */
  free = () => {};

  destroy() {
    this.free(this.address);
    this.address = 0;
  }
}

export class World {
  #module;
  #native;
  #codec;
  #address = 0;
  #externs;

  /**
   * @param {Module} module
   * @param {object} [options]
   * @param {number | bigint} [options.seed]
   * @param {boolean} [options.skipSetup] Leaves out the `setup` blocks.
   * @param {Record<string, number>} [options.limits] Fields of the C API's `gai_limits`.
   */
  constructor(module, { seed, skipSetup = false, limits = {} } = {}) {
    const native = (this.#native = module.runtime());
    this.#module = module;
    this.#codec = new Codec(
      native,
      (text) => this.#result("u32", "gai_intern", () => [native.string(text)]),
      (id) => native.text(native.c.gai_string_text(this.#world, id)),
    );
    this.#externs = new Externs(this.#codec);
    this.#address = native.checked("u32", (result, error) => {
      const def = native.temporary("gai_world_def");
      native.c.gai_default_world_def(def);
      native.write("gai_world_def", def, {
        skip_setup: skipSetup,
        limits,
        ...(seed !== undefined && { seed }),
      });
      return native.c.gai_world_create(module.address, def, result, error);
    });
  }

  /** WebAssembly's memory is not collected, so call this when the world is no longer needed. */
  destroy() {
    if (this.#address === 0) return;
    if (this.#native.c.gai_world_destroy(this.#address) !== 0)
      throw new GaiError("GAI_ERROR_BUSY", "the world is in a call");
    this.#address = 0;
    this.#externs.destroy();
  }

  start() {
    this.#call("gai_world_start");
  }

  /**
   * A cell's fault does not throw: see `faults`.
   * @param {number} seconds
   */
  step(seconds) {
    this.#call("gai_step", () => [seconds]);
  }

  /** @returns {number} */
  get iteration() {
    return this.#native.c.gai_world_iteration(this.#world);
  }

  /** In microseconds, as a script's `instant` is. */
  get time() {
    return Number(this.#native.c.gai_world_time(this.#world));
  }

  /**
   * A digest of the state, as `gai run --hash` prints it.
   * @returns {string}
   */
  hash() {
    return this.#result("u64", "gai_world_hash").toString(16).padStart(16, "0");
  }

  /**
   * @param {string} type
   * @param {Record<string, any>} [vars] Those that are not given take their defaults.
   * @returns {Cell}
   */
  spawn(type, vars = {}) {
    return this.#result("u64", "gai_spawn", () => {
      const [{ address, handle }] = this.#module.find("cell_type", type);
      const inits = Object.entries(vars).map(([name, given]) => {
        const { handle: id, type } = this.#module.member(address, name);
        return {
          member: { id },
          kind: type.kind,
          value: this.#codec.temporary(type, given),
          size: type.size,
        };
      });
      return [handle.id, this.#native.temporaryArray("gai_init", inits), inits.length];
    });
  }

  /** @param {Cell} cell */
  despawn(cell) {
    this.#call("gai_despawn", () => [cell]);
  }

  /**
   * The name of the cell's type, or null if the cell is gone.
   * @param {Cell} cell
   */
  typeOf(cell) {
    const info = this.#native.c.gai_cell_type_of(this.#world, cell);
    return info === 0 ? null : this.#native.text(this.#native.read("gai_cell_type_info", info).name);
  }

  /**
   * The cell of `spawn Guard gate { }`.
   * @param {string} name
   * @returns {Cell}
   */
  namedCell(name) {
    return this.#result("u64", "gai_named_cell", () => [this.#native.string(name)]);
  }

  /**
   * All the cells of a type or a behaviour, in spawn order.
   * @returns {Cell[]}
   */
  cells(type = "Cell") {
    const native = this.#native;
    return native.scope(() => {
      const module = native.c.gai_world_module(this.#world);
      const handle = native.checked("u64", (...rest) =>
        native.c.gai_find_cell_type(module, native.string(type), ...rest),
      );
      const count = this.#result("u32", "gai_list_cells", () => [handle, 0, 0]);
      const cells = native.temporary(8 * count);
      this.#result("u32", "gai_list_cells", () => [handle, cells, count]);
      return native.readArray("u64", cells, count);
    });
  }

  /**
   * @param {Cell} cell
   * @param {string} member
   */
  get(cell, member) {
    const { handle, type } = this.#member(cell, member);
    return this.#fetch(type, "gai_get", [cell, handle]);
  }

  /**
   * @param {Cell} cell
   * @param {string} member
   * @param {any} value
   */
  set(cell, member, value) {
    const { handle, type } = this.#member(cell, member);
    this.#call("gai_set", () => [cell, handle, type.kind, this.#codec.temporary(type, value), type.size]);
  }

  /**
   * Reads a float, a point or an arrow of many cells in one call, with a value's coordinates side by side.
   * @param {Cell[]} cells Of one type.
   * @param {string} member
   * @param {Float32Array} into
   */
  getFloats(cells, member, into) {
    this.#withFloats("gai_get_many", cells, member, into);
    return into;
  }

  /**
   * @param {Cell[]} cells Of one type.
   * @param {string} member
   * @param {Float32Array} values
   */
  setFloats(cells, member, values) {
    this.#withFloats("gai_set_many", cells, member, values);
  }

  /** @param {string} name */
  getGlobal(name) {
    const [{ handle, type }] = this.#schema.find("global", name);
    return this.#fetch(this.#module.type(type), "gai_get_global", [handle.id]);
  }

  /**
   * @param {string} name
   * @param {any} value
   */
  setGlobal(name, value) {
    const [global] = this.#schema.find("global", name);
    const type = this.#module.type(global.type);
    this.#call("gai_set_global", () => [
      global.handle.id,
      type.kind,
      this.#codec.temporary(type, value),
      type.size,
    ]);
  }

  /**
   * The signal is delivered in the next step.
   * @param {Cell | Cell[]} to
   * @param {string} name
   * @param {Record<string, any>} [parameters]
   */
  send(to, name, parameters = {}) {
    const cells = [to].flat();
    const [signal] = this.#schema.find("signal", name);
    const type = this.#module.type(signal.arguments);
    this.#call("gai_send", () => {
      const ids = this.#native.temporaryArray("u64", cells);
      return [ids, cells.length, signal.handle.id, this.#codec.temporary(type, parameters), type.size];
    });
  }

  /**
   * Each `emit` of the latest start or step.
   * @returns {Emitted[]}
   */
  events() {
    return this.#output("events", "gai_event").map((event) => ({
      name: this.#native.text(event.name),
      cell: event.cell.id || null,
      arguments: this.#value(event.arguments),
    }));
  }

  /** @returns {string[]} */
  prints() {
    return this.#output("prints", "gai_print").map((print) => this.#native.text(print.text));
  }

  /**
   * Those that the latest start or step went on after. Log them, or a broken script seems idle.
   * @returns {Fault[]}
   */
  faults() {
    return this.#output("faults", "gai_fault").map(({ message, location, cell }) => ({
      message: this.#native.text(message),
      file: this.#native.text(location.file),
      line: location.line,
      column: location.column,
      cell: cell.id || null,
    }));
  }

  /**
   * Supplies an `extern fn`. If it throws, the script gets zeros, and the call that ran it throws when it is over.
   * @param {string} name
   * @param {((...parameters: any[]) => any) | null} answer Null goes back to the script's own body.
   */
  bindExtern(name, answer) {
    const native = this.#native;
    const [{ signature }] = this.#schema.find("extern", name);
    /** @type {(parameters: number, result: number) => void} */
    const callback = (parameters, result) => {
      const [declared] = this.#module.find("extern", name); // A reload changes its types.
      const call = () =>
        answer?.(...Object.values(this.#value({ type: declared.arguments, data: parameters })));
      this.#externs.run(call, declared.result === 0 ? null : this.#module.type(declared.result), result);
    };
    this.#externs.replace(name, callback, (user) =>
      this.#call("gai_bind_extern", () => {
        const binding = {
          name: native.string(name),
          signature,
          function: answer ? native.externEntry : 0,
          user,
        };
        return [native.temporaryArray("gai_extern", [binding])];
      }),
    );
  }

  /**
   * Takes an `extern action` over: each run goes on until `answer` is called with its token.
   * @param {string} name
   */
  bindAction(name) {
    const signatures = new Set(
      this.#schema.find("action", name).map(({ signature }) => this.#native.text(signature)),
    );
    this.#call("gai_bind_action", () => [
      this.#native.string(name),
      this.#native.string([...signatures].join("|")),
    ]);
  }

  /** @param {string} name */
  unbindAction(name) {
    this.#call("gai_unbind_action", () => [this.#native.string(name)]);
  }

  /**
   * The starts and cancellations of bound actions in the latest step.
   * @returns {ActionEvent[]}
   */
  actionEvents() {
    return this.#output("action_events", "gai_action_event").map((event) => ({
      kind: enums.gai_action_event_kind[event.kind] === "GAI_ACTION_START" ? "start" : "cancel",
      name: this.#native.text(event.name),
      token: event.token.id,
      cell: event.cell.id,
      arguments: this.#value(event.arguments),
      bindings: this.#value(event.bindings),
    }));
  }

  /** @param {bigint} token */
  answer(token, isDone = true) {
    this.#call("gai_answer_action", () => [token, isDone ? 0 : 1]);
  }

  /** @param {Cell} cell */
  pauseBrain(cell, isPaused = true) {
    this.#call("gai_pause_brain", () => [cell, Number(isPaused)]);
  }

  /**
   * The running option and its innermost action. Each is empty if there is none.
   * @param {Cell} cell
   */
  status(cell) {
    const { pursuing, doing } = this.#result("gai_brain_status", "gai_get_brain_status", () => [cell]);
    return { pursuing: this.#native.text(pursuing), doing: this.#native.text(doing) };
  }

  /**
   * Why the cell does what it does.
   * @param {Cell} cell
   */
  explain(cell) {
    return this.#native.text(this.#result("u32", "gai_explain", () => [cell, 0]));
  }

  /**
   * Adds to an `extern graph`.
   * @param {string} graph
   * @param {{node: number, position?: {x: number, y: number, z?: number}}[]} nodes
   * @param {{from: number, to: number, cost?: number, oneWay?: boolean}[]} edges
   */
  addToGraph(graph, nodes, edges) {
    const native = this.#native;
    const rawNodes = nodes.map(({ node, position }) => ({ node, has_position: position, position }));
    const rawEdges = edges.map(({ from, to, cost, oneWay }) => ({
      from,
      to,
      cost: cost ?? 0,
      has_cost: cost !== undefined,
      one_way: oneWay,
    }));
    this.#call("gai_add_nodes", () => [
      native.string(graph),
      native.temporaryArray("gai_node", rawNodes),
      nodes.length,
    ]);
    this.#call("gai_add_edges", () => [
      native.string(graph),
      native.temporaryArray("gai_edge", rawEdges),
      edges.length,
    ]);
  }

  /**
   * A blocked node is as if absent, and unblocking gives back its edges.
   * @param {string} graph
   * @param {number} node
   */
  blockNode(graph, node, isBlocked = true) {
    this.#call(isBlocked ? "gai_block_node" : "gai_unblock_node", () => [this.#native.string(graph), node]);
  }

  /** @returns {Uint8Array} */
  save() {
    const { data, size } = this.#result("gai_bytes", "gai_world_save");
    return this.#native.bytes(data, size).slice();
  }

  /**
   * Replaces the state, or stands in for the start.
   * @param {Uint8Array} save
   */
  load(save) {
    if (!(save instanceof Uint8Array)) throw new TypeError("a save is a Uint8Array");
    this.#call("gai_world_load", () => [this.#native.copy(save), save.length]);
    return this.#changes();
  }

  /**
   * Moves the world to another version of its script. If that is refused, the old one runs on.
   * @param {Module} module
   */
  reload(module) {
    const [world, old] = [this.#world, this.#module];
    if (this.#externs.isRunning) throw new GaiError("GAI_ERROR_BUSY", "the world is in a call");
    const native = module.runtime();
    this.#module = module; // The extern fns that the new code calls meanwhile have its types.
    const status = native.c.gai_world_reload(world, module.address);
    if (status !== 0) this.#module = old;
    this.#check(status);
    return this.#changes();
  }

  /** @param {Snapshot} [into] One to overwrite. */
  snapshot(into = new Snapshot()) {
    into.address ||= this.#result("u32", "gai_snapshot_create");
    into.free = this.#native.c.gai_snapshot_destroy;
    this.#call("gai_world_snapshot", () => [into.address]);
    return into;
  }

  /** @param {Snapshot} snapshot */
  restore(snapshot) {
    this.#call("gai_world_restore", () => [snapshot.address]);
  }

  get #world() {
    if (this.#address === 0) throw new GaiError("GAI_ERROR_STATE", "the world has been destroyed");
    return this.#address;
  }

  /** The module, which is still loaded unless the world is destroyed. */
  get #schema() {
    void this.#world;
    return this.#module;
  }

  /**
   * @param {string} name A C function that takes the world first, and gives a status.
   * @param {() => any[]} [parameters] The others. Their temporaries last until the call is over.
   */
  #call(name, parameters = () => []) {
    this.#check(this.#native.scope(() => this.#native.c[name](this.#world, ...parameters())));
  }

  /**
   * The same for a function whose last parameter is its result.
   * @param {string} type
   * @param {string} name
   * @param {() => any[]} [parameters]
   */
  #result(type, name, parameters = () => []) {
    return this.#native.result(type, (address) => this.#call(name, () => [...parameters(), address]));
  }

  /** @param {number} status */
  #check(status) {
    this.#externs.rethrow();
    if (status !== 0) throw this.#native.failure(status, this.#native.c.gai_world_error(this.#address));
  }

  /**
   * @param {Cell} cell
   * @param {string} name
   */
  #member(cell, name) {
    const info = this.#native.c.gai_cell_type_of(this.#world, cell);
    if (info === 0) throw new GaiError("GAI_ERROR_STALE_CELL", "the cell is gone");
    return this.#module.member(info, name);
  }

  /**
   * @param {import("./values.js").Type} type
   * @param {string} name
   * @param {bigint[]} place
   */
  #fetch(type, name, place) {
    return this.#native.scope(() => {
      const address = this.#native.temporary(type.size);
      this.#call(name, () => [...place, type.kind, address, type.size]);
      return this.#codec.read(type, address);
    });
  }

  /**
   * @param {"gai_get_many" | "gai_set_many"} name
   * @param {Cell[]} cells
   * @param {string} member
   * @param {Float32Array} floats
   */
  #withFloats(name, cells, member, floats) {
    if (cells.length === 0) return;
    const native = this.#native;
    const { handle, type } = this.#member(cells[0], member);
    if (!["GAI_FLOAT", "GAI_VEC2", "GAI_VEC3"].includes(type.kindName))
      throw new TypeError(`\`${member}\` is \`${type.name}\``);
    if (!(floats instanceof Float32Array) || floats.byteLength !== cells.length * type.size) {
      throw new TypeError(`expected a Float32Array of length ${(cells.length * type.size) / 4}`);
    }
    const bytes = new Uint8Array(floats.buffer, floats.byteOffset, floats.byteLength);
    native.scope(() => {
      const [ids, values] = [native.temporaryArray("u64", cells), native.copy(bytes)];
      this.#call(name, () => [ids, cells.length, handle, type.kind, values, type.size, type.size]);
      if (name === "gai_get_many") bytes.set(native.bytes(values, bytes.length));
    });
  }

  /**
   * @param {string} list Such as "events", for gai_world_events.
   * @param {string} item
   */
  #output(list, item) {
    const native = this.#native;
    const { items, count } = native.result(`gai_${list}`, (address) =>
      native.c[`gai_world_${list}`](address, this.#world),
    );
    return native.readArray(item, items, count);
  }

  /** @param {{type: number, data: number}} value */
  #value({ type, data }) {
    return type === 0 ? null : this.#codec.read(this.#module.type(type), data);
  }

  /** @returns {Change[]} */
  #changes() {
    return this.#output("changes", "gai_change").map(({ kind, name, message }) => ({
      kind: enums.gai_change_kind[kind].replace("GAI_CHANGE_", "").toLowerCase(),
      name: this.#native.text(name),
      message: this.#native.text(message),
    }));
  }
}
