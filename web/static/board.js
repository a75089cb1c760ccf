// The board on the page: it pans and zooms, and says which cell was tapped.

import { $, $$, on } from "./dom.js";
import { toggleLight } from "./spotlight.js";

const CELL = 100; // in the drawing's units
const FINGER = 46; // pixels: a cell this large can be tapped surely
const LEGIBLE = 22; // pixels: and one this large, read
const SMALLEST = 8 / CELL;
const LARGEST = 160 / CELL;
const LARGEST_FITTED = 76 / CELL;
const GAP = 4; // pixels between a marked square and a button
const SLOP = 8; // pixels that a tap may wander

/**
 * Dispatches "tile" with {x, y} when a tile is tapped on a board that is only being shown. Unless a listener
 * answers with a dialog, the tap lights that tile's colour.
 */
export class BoardView extends EventTarget {
  /** Called with {x, y}. */
  onTap = () => {};

  #frame;
  #steady;
  #html = "";
  #whole = { x: 0, y: 0, width: CELL, height: CELL };
  #squares = []; // the middle of each
  #eye = null; // {x, y, scale}: the middle of the view and its pixels per unit; null fits the whole board
  #asked = []; // the middle of each square that a question is about
  #wholeWanted = false; // although the squares in question are then hard to read
  #fingers = new Map();
  #travel = 0;

  /** A `steady` board never zooms in by itself, so that several tiles can be tapped in a row. */
  constructor(frame, { steady = false } = {}) {
    super();
    this.#steady = steady;
    this.#frame = frame;
    new ResizeObserver(() => this.#look()).observe(frame);
    frame.addEventListener("pointerdown", (event) => this.#press(event));
    frame.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (e) => this.#fingers.delete(e.pointerId));
    frame.addEventListener("click", (event) => this.#click(event));
    frame.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        this.#zoom(Math.exp(-event.deltaY / 500), this.#pointAt(event.clientX, event.clientY));
      },
      { passive: false },
    );
    on(frame.parentElement, "click", "[data-zoom]", ({ dataset: { zoom } }) => {
      this.#wholeWanted = zoom === "fit";
      if (zoom === "fit") this.fit();
      else this.#zoom(zoom === "in" ? 1.4 : 1 / 1.4);
    });
  }

  show(html) {
    if (html === this.#html) return;
    this.#frame.innerHTML = this.#html = html;
    this.#frame.parentElement.toggleAttribute("data-empty", !$(".tile", this.#frame));
    const { x, y, width, height } = $("svg", this.#frame).viewBox.baseVal;
    this.#whole = { x, y, width, height };
    this.#squares = $$("[data-x]", this.#frame).map(middleOf);
    const asked = $$(".asked", this.#frame).map(middleOf);
    if (String(asked) !== String(this.#asked)) [this.#asked, this.#eye, this.#wholeWanted] = [asked, null, false];
    const first = asked.length || this.#steady ? null : ($(".cursor", this.#frame) ?? $(".new, .here, .last", this.#frame));
    for (const square of first?.matches(".new:not(.cursor), .here") ? $$(".new, .here", this.#frame) : [first]) this.#keepInSight(square);
    if (first?.matches(".new:not(.cursor)")) this.#fillFrame();
    this.#bringIntoView($$(this.#steady ? ".faulty, .cursor" : ".faulty", this.#frame).map(middleOf));
    this.#look();
    if (!this.#steady && !first?.matches(".cursor")) this.#uncover($$(".new, .here, .faulty, .asked", this.#frame));
  }

  fit() {
    this.#eye = null;
    this.#look();
  }

  get #view() {
    if (this.#eye) return this.#eye;
    const whole = this.#wholeView;
    return this.#closeUp(whole) ?? whole;
  }

  /** The squares in question in the middle, if the whole board would be too small to read. */
  #closeUp(whole) {
    if (!this.#asked.length || this.#wholeWanted) return null;
    const view = this.#viewOf(this.#asked, LEGIBLE / CELL);
    return view.scale > whole.scale ? view : null;
  }

  /** With all those squares round its middle, at that scale if they fit. */
  #viewOf(squares, largest) {
    const [[x, width], [y, height]] = [0, 1].map((axis) => {
      const places = squares.map((middle) => middle[axis]);
      const [low, high] = [Math.min(...places), Math.max(...places)];
      return [(low + high) / 2, high - low + 1.2 * CELL];
    });
    return { x, y, scale: Math.min(largest, this.#frame.clientWidth / width, this.#frame.clientHeight / height) };
  }

  /** Moves a zoomed view, but only if one of the squares lies outside the frame. */
  #bringIntoView(squares) {
    const { clientWidth, clientHeight } = this.#frame;
    if (!this.#eye || !clientHeight) return;
    const { x, y, scale } = this.#eye;
    const outside = (middle) => Math.abs(middle[0] - x) * scale > clientWidth / 2 || Math.abs(middle[1] - y) * scale > clientHeight / 2;
    if (squares.some(outside)) this.#eye = this.#viewOf(squares, scale);
  }

  /** Moves a zoomed view sideways, if one of the squares lies under the buttons in a corner. */
  #uncover(squares) {
    if (!this.#frame.hasAttribute("data-zoomed")) return;
    const boxOf = (element) => element.getBoundingClientRect();
    const [left, right] = [".lit-name", ".zoom"].map((buttons) => boxOf($(buttons, this.#frame.parentElement)));
    const beside = (buttons) => squares.map(boxOf).filter(({ top, bottom }) => top < buttons.bottom && bottom > buttons.top);
    const toRight = Math.max(0, ...beside(left).map((square) => left.right + GAP - square.left));
    const toLeft = Math.max(0, ...beside(right).map((square) => square.right + GAP - right.left));
    if (toRight === toLeft) return;
    const view = this.#view;
    this.#eye = { ...view, x: view.x + (toLeft - toRight) / view.scale };
    this.#look();
  }

  get #wholeView() {
    const [whole, { right, bottom }] = [this.#fitted(0, 0), this.#corner];
    const { clientWidth, clientHeight } = this.#frame;
    const covered = ([x, y]) =>
      clientWidth / 2 + (x - CELL / 2 - whole.x) * whole.scale < right &&
      clientHeight / 2 + (y - CELL / 2 - whole.y) * whole.scale < bottom;
    if (!whole.scale || !this.#squares.some(covered)) return whole;
    const [beside, below] = [this.#fitted(right, 0), this.#fitted(0, bottom)];
    return beside.scale > below.scale ? beside : below;
  }

  /** The whole board, in the frame less that many pixels at the left and at the top. */
  #fitted(left, top) {
    const { x, y, width, height } = this.#whole;
    const { clientWidth, clientHeight } = this.#frame;
    const fits = Math.min((clientWidth - left) / (width + CELL / 2), (clientHeight - top) / (height + CELL / 2));
    const scale = clamp(fits, 0, LARGEST_FITTED);
    return { x: x + (width - (scale && left / scale)) / 2, y: y + (height - (scale && top / scale)) / 2, scale };
  }

  /** How far the palette's corner reaches, in pixels. The name of a lit colour takes its place, so the board stays put. */
  get #corner() {
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = $(".lit-name", this.#frame.parentElement);
    return { right: offsetLeft + offsetWidth, bottom: offsetTop + offsetHeight };
  }

  #look() {
    const { x, y, scale } = this.#view;
    this.#frame.toggleAttribute("data-zoomed", this.#eye !== null || scale > this.#wholeView.scale);
    this.#frame.toggleAttribute("data-tiny", scale * CELL < 1.5 * LEGIBLE);
    if (!scale) return; // the board is hidden
    const width = this.#frame.clientWidth / scale;
    const height = this.#frame.clientHeight / scale;
    $("svg", this.#frame)?.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
  }

  /** Keeps a square and its neighbours in the frame, large enough to read, or for a finger to tap. */
  #keepInSight(square) {
    if (!square || !this.#frame.clientHeight) return;
    const [x, y] = middleOf(square);
    const view = this.#view;
    const tapping = square.matches(".cursor") && matchMedia("(pointer: coarse)").matches;
    const least = square.matches(".last") ? 0 : (tapping ? FINGER : LEGIBLE) / CELL;
    if (view.scale < least) {
      this.#eye = { x, y, scale: least };
    } else if (this.#eye) {
      const near = (middle, wanted, pixels) => {
        const reach = Math.max(0, pixels / view.scale / 2 - 1.5 * CELL);
        return clamp(middle, wanted - reach, wanted + reach);
      };
      const { clientWidth, clientHeight } = this.#frame;
      const buttons = square.matches(".cursor") ? 0 : Math.max(0, this.#corner.right - CELL * view.scale);
      this.#eye = { ...view, x: near(view.x, x, clientWidth - 2 * buttons), y: near(view.y, y, clientHeight) };
    }
  }

  /** Shows as much of the board as the frame holds, and no bare table in its place. */
  #fillFrame() {
    if (!this.#eye || $(".tappable", this.#frame)) return;
    const { x, y, scale } = this.#eye;
    const within = (middle, start, length, pixels) => {
      const spare = Math.max(0, length + CELL / 2 - pixels / scale) / 2;
      return clamp(middle, start + length / 2 - spare, start + length / 2 + spare);
    };
    const { x: left, y: top, width, height } = this.#whole;
    this.#eye = { x: within(x, left, width, this.#frame.clientWidth), y: within(y, top, height, this.#frame.clientHeight), scale };
  }

  #pointAt(clientX, clientY) {
    const { left, top, width, height } = this.#frame.getBoundingClientRect();
    const { x, y, scale } = this.#view;
    return { x: x + (clientX - left - width / 2) / scale, y: y + (clientY - top - height / 2) / scale };
  }

  #zoom(factor, around = this.#view) {
    const { x, y, scale } = this.#view;
    const next = clamp(scale * factor, SMALLEST, LARGEST);
    const shrink = scale / next;
    this.#moveTo(around.x + (x - around.x) * shrink, around.y + (y - around.y) * shrink, next);
  }

  #moveTo(x, y, scale) {
    const { x: left, y: top, width, height } = this.#whole;
    this.#eye = { x: clamp(x, left, left + width), y: clamp(y, top, top + height), scale };
    this.#look();
  }

  #press({ pointerId, clientX, clientY }) {
    this.#travel = this.#fingers.size ? Infinity : 0;
    this.#fingers.set(pointerId, [clientX, clientY]);
  }

  #drag({ pointerId, clientX, clientY }) {
    if (!this.#fingers.has(pointerId)) return;
    const [fromX, fromY] = this.#fingers.get(pointerId);
    this.#fingers.set(pointerId, [clientX, clientY]);
    this.#travel += Math.hypot(clientX - fromX, clientY - fromY);
    if (this.#travel <= SLOP) return;
    const other = [...this.#fingers].find(([id]) => id !== pointerId)?.[1];
    if (other) {
      const apart = (x, y) => Math.max(1, Math.hypot(x - other[0], y - other[1]));
      this.#zoom(apart(clientX, clientY) / apart(fromX, fromY), this.#pointAt(...other));
    } else {
      const { x, y, scale } = this.#view;
      this.#moveTo(x - (clientX - fromX) / scale, y - (clientY - fromY) / scale, scale);
    }
  }

  #click({ target, clientX, clientY }) {
    const dragged = this.#travel > SLOP;
    this.#travel = 0;
    if (dragged) return;
    const square = target.closest("[data-x]")?.dataset;
    const { x, y } = this.#pointAt(clientX, clientY);
    const cell = square ? { x: +square.x, y: +square.y } : { x: Math.floor(x / CELL), y: Math.floor(y / CELL) };
    if ($(".tappable", this.#frame)) return this.onTap(cell);
    if (!square?.ink) return;
    this.dispatchEvent(new CustomEvent("tile", { detail: cell }));
    if (!$("dialog[open]")) toggleLight(this.#frame, square.ink);
  }
}

function middleOf({ dataset: { x, y } }) {
  return [x, y].map((cell) => (Number(cell) + 0.5) * CELL);
}

function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}
