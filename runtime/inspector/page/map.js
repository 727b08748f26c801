// The map: graphs, cells, their refs and their claims, to pan, zoom and pick from.
import { BrainTrack } from "./cells.js";
import { listColourings } from "./colouring.js";
import { Ink } from "./colours.js";
import { addTip, beginDrawing, byId, make, makeSwatch } from "./dom.js";
import { Camera, Layout } from "./layout.js";
import { Overlays } from "./overlays.js";
import { remember } from "./recording.js";
import { addCircle, addLine, drawGraph, drawScale, strokeWith } from "./scenery.js";
import { drawCones, drawRoutes, sightOf } from "./walkers.js";

/** @import { Cell } from "./cells.js" */
/** @import { Point } from "./layout.js" */
/** @import { Scene } from "./scenery.js" */
/** @import { Session } from "./session.js" */

const GRAPH_COLOURS = [Ink.edge, "#6b5680", "#47706b", "#7a6548"];
const MOST_NAMED_CELLS = 30;
const MOST_ROUND_CELLS = 1500; // squares are quicker
const MOST_LEGEND_ENTRIES = 14;
const TRAIL_FRAMES = 80;
const PAN_STRIDE = 40; // pixels for a key

export class MapView {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.canvas = byId("map", HTMLCanvasElement);
    this.layout = new Layout(session.run);
    this.camera = new Camera();
    this.isFitted = true;
    this.follow = byId("follow", HTMLInputElement);
    this.colourings = listColourings(session.run);
    this.colouring = byId("colouring", HTMLSelectElement);
    this.overlays = new Overlays(session);
    this.listColourings();
    session.watch(["run"], () => session.live && this.followRun());
    /** @type {Map<Cell, Point>} As they were last drawn. */
    this.points = new Map();
    this.redraw = session.watch(["frame", "cell"], () => this.draw());

    const names = [...new Set(session.run.graphs.map((graph) => graph.name))];
    this.graphLayers = new Map(
      names.map((name, index) => {
        const colour = GRAPH_COLOURS[index % GRAPH_COLOURS.length];
        return [name, { colour, box: this.addLayer(name, colour, true) }];
      }),
    );
    this.refs = this.addLayer("refs", Ink.dim, names.length > 0);
    this.claims = this.addLayer(
      "claims",
      Ink.claim,
      session.run.types.some((type) => type.hasBrain),
    );
    this.routes = this.addLayer(
      "routes",
      Ink.route,
      session.run.types.some((type) => type.hasRoute),
    );
    this.cones = this.addLayer("view cones", Ink.cone, session.run.types.some(sightOf));
    this.listenToControls();
    this.listenToPointer();
    this.canvas.addEventListener("keydown", (event) => this.pressKey(event));
  }

  /**
   * @param {string} name
   * @param {string} colour
   * @param {boolean} isOffered
   */
  addLayer(name, colour, isOffered) {
    const box = Object.assign(make("input", ""), { type: "checkbox", checked: isOffered });
    box.style.accentColor = colour;
    if (isOffered) byId("layers", HTMLElement).append(make("label", "", box, name));
    return box;
  }

  listColourings() {
    const listed = [...this.colouring.options].map(({ value }) => value);
    this.colouring.append(
      ...[...this.colourings.keys()].filter((name) => !listed.includes(name)).map((name) => new Option(name)),
    );
  }

  /** The bounds only grow, so that a fitted map keeps still. */
  followRun() {
    this.layout.parked.clear();
    this.layout.measure();
    this.colourings = listColourings(this.session.run);
    this.listColourings();
    for (const { name } of this.session.run.graphs)
      remember(this.graphLayers, name, () => ({
        colour: Ink.edge,
        box: this.addLayer(name, Ink.edge, true),
      }));
  }

  fit() {
    this.isFitted = true;
    this.follow.checked = false;
    this.redraw();
  }

  /**
   * @param {number} right
   * @param {number} down in pixels
   */
  pan(right, down) {
    this.camera.x += right / this.camera.scale;
    this.camera.y += down / this.camera.scale;
    this.isFitted = this.follow.checked = false;
    this.redraw();
  }

  /**
   * @param {number} factor
   * @param {Point} pivot
   */
  zoom(factor, pivot = [this.camera.width / 2, this.camera.height / 2]) {
    this.camera.zoom(factor, pivot);
    this.isFitted = false;
    this.redraw();
  }

  /** @param {KeyboardEvent} event */
  pressKey(event) {
    const stride = PAN_STRIDE * (event.shiftKey ? 5 : 1);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowLeft: () => this.pan(-stride, 0),
      ArrowRight: () => this.pan(stride, 0),
      ArrowUp: () => this.pan(0, -stride),
      ArrowDown: () => this.pan(0, stride),
      "+": () => this.zoom(1.5),
      "=": () => this.zoom(1.5),
      "-": () => this.zoom(1 / 1.5),
      Escape: () => this.canvas.blur(),
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  listenToControls() {
    const plane = byId("plane", HTMLSelectElement);
    plane.value = String(this.layout.down);
    plane.addEventListener("change", () => {
      this.layout.down = Number(plane.value);
      this.fit();
    });
    byId("plane-choice", HTMLElement).hidden = !this.layout.hasDepth;
    byId("fit", HTMLElement).addEventListener("click", () => this.fit());
    byId("stage", HTMLElement).addEventListener("change", this.redraw);
    new ResizeObserver(this.redraw).observe(this.canvas);
  }

  listenToPointer() {
    const { canvas, session } = this;
    /** @type {Point} */
    let grip = [0, 0];
    let travel = 0;
    // A click does not give the map the focus, so the arrow keys go on stepping.
    canvas.addEventListener("mousedown", (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      grip = [event.offsetX, event.offsetY];
      travel = 0;
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      const [right, down] = [event.offsetX - grip[0], event.offsetY - grip[1]];
      travel = Math.max(travel, Math.hypot(right, down));
      if (travel < 4) return;
      grip = [event.offsetX, event.offsetY];
      this.pan(-right, -down);
    });
    canvas.addEventListener("click", (event) => {
      if (travel >= 4) return;
      // Clicking again goes through cells that lie on one another.
      const cells = this.cellsAt(event);
      session.select(cells[(cells.findIndex((cell) => cell === session.cell) + 1) % cells.length] ?? null);
    });
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        this.zoom(Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.002 : 0.05)), [
          event.offsetX,
          event.offsetY,
        ]);
      },
      { passive: false },
    );
    addTip(canvas, (event) =>
      this.cellsAt(event)
        .slice(0, 6)
        .map((cell) =>
          [
            cell.name,
            cell.nameAt(BrainTrack.option, session.frame),
            cell.nameAt(BrainTrack.action, session.frame),
          ]
            .filter(Boolean)
            .join(" › "),
        ),
    );
  }

  /**
   * The nearest to the pointer, and those that it hides.
   * @param {MouseEvent} event
   */
  cellsAt({ offsetX, offsetY }) {
    /** @type {{ cell: Cell, distance: number }[]} */
    const near = [];
    for (const [cell, [x, y]] of this.points) {
      const distance = Math.hypot(x - offsetX, y - offsetY);
      if (distance < 14) near.push({ cell, distance });
    }
    near.sort((a, b) => a.distance - b.distance);
    return near.filter(({ distance }) => distance < near[0].distance + 3).map(({ cell }) => cell);
  }

  draw() {
    const { camera, layout, session } = this;
    const { frame, run } = session;
    const { pen, width, height } = beginDrawing(this.canvas);
    const selected = session.cell?.subject.isIn(frame) ? session.cell : null;
    Object.assign(camera, { width, height });
    if (this.isFitted) camera.fit(layout.bounds);
    const centre = selected && this.follow.checked ? layout.cellPoint(selected, frame) : null;
    if (centre?.every(Number.isFinite)) [camera.x, camera.y] = centre;

    const scene = { pen, camera, layout, frame };
    drawScale(scene);
    for (const graph of run.graphs) {
      const layer = this.graphLayers.get(graph.name);
      if (layer?.box.checked && graph.subject.isIn(frame)) drawGraph(scene, graph, layer.colour);
    }
    const cells = run.cells.filter((cell) => cell.subject.isIn(frame));
    this.points = new Map(cells.map((cell) => [cell, camera.toScreen(layout.cellPoint(cell, frame))]));
    const visible = [...this.points].filter(([, point]) => camera.sees(point));
    const radius = Math.min(Math.max(Math.sqrt((width * height) / (visible.length + 1)) / 7, 1.5), 6.5);
    if (this.cones.checked) drawCones(scene, this.points, selected);
    if (this.routes.checked) drawRoutes(scene, this.points, selected);
    if (this.refs.checked) this.drawRefs(scene, visible, radius);
    if (this.claims.checked) this.drawClaims(scene, radius);
    if (selected) this.drawTrail(scene, selected);
    this.overlays.draw(scene, this.points);
    this.drawCells(scene, cells, radius, visible.length > MOST_ROUND_CELLS);
    this.drawMarks(scene, visible, selected, radius);
  }

  /**
   * A line from each cell to its node.
   * @param {Scene} scene
   * @param {[Cell, Point][]} visible
   * @param {number} radius
   */
  drawRefs({ pen, camera, layout, frame }, visible, radius) {
    strokeWith(pen, { colour: Ink.dim, dash: visible.length < 200 ? [2, 3] : [] }, () => {
      for (const [cell, point] of visible) {
        for (const { graph, node } of cell.type.pos || cell.type.graphs.length > 1 ? cell.refs(frame) : []) {
          const end = camera.toScreen(layout.flatten(layout.nodePlace(graph, node, frame)));
          if (
            this.graphLayers.get(graph)?.box.checked &&
            Math.hypot(end[0] - point[0], end[1] - point[1]) > radius
          )
            addLine(pen, point, end);
        }
      }
    });
  }

  /**
   * A line from each cell to what it holds, and a ring round that.
   * @param {Scene} scene
   * @param {number} radius
   */
  drawClaims({ pen, frame }, radius) {
    strokeWith(pen, { colour: `${Ink.claim}99` }, () => {
      for (const [cell, point] of this.points) {
        for (const claim of cell.claims(frame)) {
          const held = this.session.run.cellNamed(claim.cell, frame);
          const end = held && this.points.get(held);
          if (!end) continue;
          addLine(pen, point, end);
          addCircle(pen, end, radius + 3);
        }
      }
    });
  }

  /**
   * @param {Scene} scene
   * @param {Cell} cell
   */
  drawTrail({ pen, camera, layout, frame }, cell) {
    strokeWith(pen, { colour: `${Ink.text}55`, width: 1.5 }, () => {
      for (let past = Math.max(frame - TRAIL_FRAMES, cell.subject.first); past <= frame; ++past) {
        pen.lineTo(...camera.toScreen(layout.cellPoint(cell, past)));
      }
    });
  }

  /**
   * Cells with a brain are round, and lie on top.
   * @param {Scene} scene
   * @param {Cell[]} cells
   * @param {number} radius
   * @param {boolean} isCrowded
   */
  drawCells({ pen, camera, frame }, cells, radius, isCrowded) {
    const { colours, legend } = this.colourings.get(this.colouring.value)?.(cells, frame) ?? {
      colours: [],
      legend: [],
    };
    const tiled = this.session.run.graphs.some((graph) => graph.shapeAt(frame).width > 0);
    const tile = Math.max(camera.scale * (camera.scale > 4 ? 0.86 : 1), 1);
    /** @type {Map<string, Point[]>} */
    const round = new Map();
    cells.forEach((cell, index) => {
      const point = this.points.get(cell);
      if (!point || !camera.sees(point, 40 + (tiled ? tile : 0))) return;
      if (cell.type.hasBrain && !isCrowded) {
        remember(round, colours[index], () => []).push(point);
        return;
      }
      const side = tiled && !cell.type.pos && !this.layout.parked.has(cell) ? tile : radius * 1.5;
      pen.fillStyle = colours[index];
      pen.fillRect(point[0] - side / 2, point[1] - side / 2, side, side);
    });
    for (const [colour, points] of round) {
      pen.fillStyle = colour;
      for (const point of points) {
        pen.beginPath();
        addCircle(pen, point, radius);
        pen.fill();
      }
    }
    byId("legend", HTMLElement).replaceChildren(
      ...legend
        .slice(0, MOST_LEGEND_ENTRIES)
        .map(({ label, colour, count }) =>
          make(
            "span",
            "",
            makeSwatch(colour),
            label,
            count !== undefined && make("span", "dim", ` ${count}`),
          ),
        ),
    );
  }

  /**
   * Names, faults and the selection.
   * @param {Scene} scene
   * @param {[Cell, Point][]} visible
   * @param {Cell | null} selected
   * @param {number} radius
   */
  drawMarks({ pen, frame }, visible, selected, radius) {
    strokeWith(pen, { colour: Ink.fault, width: 2 }, () => {
      for (const [cell, point] of visible)
        if (cell.marksOf(cell.eventTrack.at(frame)).has("fault")) addCircle(pen, point, radius + 2.5);
    });
    const named = visible.filter(
      ([cell]) => cell !== selected && (visible.length <= MOST_NAMED_CELLS || !cell.name.includes("#")),
    );
    const point = selected && this.points.get(selected);
    if (point) {
      strokeWith(pen, { colour: Ink.text, width: 2 }, () => addCircle(pen, point, radius + 5));
      named.unshift([selected, point]);
    }
    /** @type {{ left: number, right: number, y: number }[]} */
    const taken = [];
    for (const [cell, [x, y]] of named.slice(0, 4 * MOST_NAMED_CELLS)) {
      const left = x + radius + 8;
      const right = left + pen.measureText(cell.name).width;
      if (taken.some((other) => Math.abs(other.y - y) < 12 && other.left < right && left < other.right))
        continue;
      taken.push({ left, right, y });
      Object.assign(pen, {
        strokeStyle: Ink.ground,
        lineWidth: 3,
        lineJoin: "round",
        fillStyle: cell === selected ? Ink.text : Ink.dim,
      });
      pen.strokeText(cell.name, left, y - 3);
      pen.fillText(cell.name, left, y - 3);
    }
  }
}
