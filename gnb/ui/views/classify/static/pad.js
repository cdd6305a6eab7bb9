/** A pad to draw an image on, with each pixel's evidence laid over it. */

import { createElement, createSvgElement, setAttributes } from "../../../../live/static/dom.js";
import { trackDrag } from "../../../../live/static/input.js";
import { createTintLegend } from "./common.js";

// As in the Digits data, a pixel's level is the inked part of a block of 4 by 4 dots.
const DOTS_PER_SIDE = 4;
const BRUSH_RADIUS_IN_PIXELS = 0.72;
const MAX_MARK_RADIUS = 0.3;
const CURSOR_MOVES = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);

/**
 * @typedef {object} Props
 * @property {string[]} pixels The feature names, row by row.
 * @property {[number, number]} shape
 * @property {number} maxLevel
 * @property {Record<"pad" | "draw" | "erase" | "clear" | "hint", string>} texts
 *
 * @typedef {{x: number, y: number}} Point In pixels of the image.
 */

/** @param {Point} point @param {Point} start @param {Point} end */
function isUnderBrush(point, start, end) {
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const [x, y] = [point.x - start.x, point.y - start.y];
  const fraction = Math.min(1, Math.max(0, (x * dx + y * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(x - fraction * dx, y - fraction * dy) <= BRUSH_RADIUS_IN_PIXELS;
}

/** @param {Point} corner The top left corner of a pixel. */
function listDots({ x, y }) {
  return Array.from({ length: DOTS_PER_SIDE ** 2 }, (_, index) => ({
    x: x + ((index % DOTS_PER_SIDE) + 0.5) / DOTS_PER_SIDE,
    y: y + (Math.floor(index / DOTS_PER_SIDE) + 0.5) / DOTS_PER_SIDE,
  }));
}

/**
 * @param {HTMLElement} root @param {import("./common.js").Live} live @param {Props} props
 * @returns {import("./common.js").View<{tints: number[], legend: import("./common.js").Legend}>}
 */
export default function createPad(root, live, { pixels, shape, maxLevel, texts }) {
  const [height, width] = shape;
  const corners = pixels.map((_, index) => ({ x: index % width, y: Math.floor(index / width) }));
  const cells = corners.map((corner) => createSvgElement("rect", { ...corner, width: 1, height: 1 }));
  const marks = corners.map(({ x, y }) => createSvgElement("circle", { cx: x + 0.5, cy: y + 0.5 }));
  const cursor = createSvgElement("rect", { class: "row-cursor", width: 1, height: 1 });
  const svg = createSvgElement(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, tabindex: 0, role: "application", "aria-label": texts.pad },
    createSvgElement("g", { class: "row-pixels" }, ...cells),
    createSvgElement("g", { class: "live-output" }, ...marks),
    cursor,
  );
  const [drawButton, eraseButton, clearButton] = [texts.draw, texts.erase, texts.clear].map(
    (text) => createElement("button", { class: "live-button" }, text),
  );
  const legend = createTintLegend(root);
  const tools = createElement("div", {}, clearButton, drawButton, eraseButton, legend.element);
  root.append(
    createElement("div", { class: "row-pad" }, svg, tools),
    createElement("div", { class: "live-caption" }, texts.hint),
  );

  let inkLevel = maxLevel;
  /** @param {number} level */
  function selectInk(level) {
    inkLevel = level;
    drawButton.ariaPressed = `${level > 0}`;
    eraseButton.ariaPressed = `${level === 0}`;
  }
  selectInk(maxLevel);
  drawButton.addEventListener("click", () => selectInk(maxLevel));
  eraseButton.addEventListener("click", () => selectInk(0));
  clearButton.addEventListener("click", () => {
    selectInk(maxLevel);
    live.setValue(Object.fromEntries(pixels.map((name) => [name, 0])));
    live.commitValue();
  });

  let previous = { x: 0, y: 0 };
  /** @type {{level: number, untouchedDots: Point[]}[]} */
  let stroke = [];
  trackDrag(live, svg, ({ x, y, isStart }) => {
    const point = { x: x * width, y: y * height };
    if (isStart) {
      previous = point;
      stroke = pixels.map((name, index) => ({
        level: Number(live.value[name]) || 0,
        untouchedDots: listDots(corners[index]),
      }));
    }
    const levels = stroke.map((pixel, index) => {
      pixel.untouchedDots = pixel.untouchedDots.filter((dot) => !isUnderBrush(dot, previous, point));
      const coverage = 1 - pixel.untouchedDots.length / DOTS_PER_SIDE ** 2;
      const level = pixel.level + coverage * (inkLevel - pixel.level);
      return [pixels[index], coverage ? Math.round(level) : level];
    });
    previous = point;
    live.setValue(Object.fromEntries(levels));
  });

  const position = { x: 0, y: 0 };
  svg.addEventListener("keydown", (event) => {
    const move = CURSOR_MOVES.get(event.key);
    if (move) {
      position.x = Math.min(width - 1, Math.max(0, position.x + move[0]));
      position.y = Math.min(height - 1, Math.max(0, position.y + move[1]));
      setAttributes(cursor, position);
    } else if (event.key === " " || event.key === "Enter") {
      const name = pixels[position.y * width + position.x];
      live.setValue({ [name]: live.value[name] === maxLevel ? 0 : maxLevel });
      live.commitValueSoon();
    } else {
      return;
    }
    event.preventDefault();
  });

  return {
    showValue(value) {
      pixels.forEach((name, index) => {
        cells[index].classList.toggle("row-missing", value[name] === null);
        cells[index].setAttribute("fill-opacity", `${(Number(value[name]) || 0) / maxLevel}`);
      });
    },
    showFrame(frame) {
      legend.showLegend(frame.legend);
      marks.forEach((mark, index) => {
        const tint = frame.tints[index] ?? 0;
        const radius = MAX_MARK_RADIUS * Math.abs(tint);
        setAttributes(mark, { r: radius, class: tint > 0 ? "row-positive" : "row-negative" });
      });
    },
  };
}
