/**
 * Changes the lines, the labeled cells and the traces marked "movable" in a drawn figure's SVG.
 * `Plotly.react` would lay out every axis and the legend again, which takes several frames.
 */

import { createSvgElement, setAttributes, showText } from "./dom.js";

// A line may leave the axes by this share of their range before they have to be drawn again.
const MAX_OVERSHOOT = 0.15;
const HEADROOM_FACTOR = 1.5;

/**
 * @typedef {object} Trace
 * @property {string} type
 * @property {string} [mode]
 * @property {string} [meta] "movable" if its points and plain texts can be changed in place.
 * @property {{color: string[]}} [marker]
 * @property {string} [yaxis]
 * @property {string} [fill]
 * @property {{shape?: string}} [line]
 * @property {number[]} x
 * @property {number[]} y
 * @property {number[][]} z
 * @property {string[][]} [text]
 *
 * @typedef {{range: number[], c2p: (value: number) => number}} Axis
 * @typedef {{index: number, uid: string, xaxis: string, yaxis: string}} Identity
 * @typedef {{zmin: number, zmax: number, xgap: number, colorscale: [number, string][]}} Colors
 * @typedef {Trace & Identity & Colors} DrawnTrace An element of Plotly's `_fullData`.
 */

/** @param {Trace} trace */
function isPlainLine({ mode, line, y, fill = "none" }) {
  const isSupportedFill = fill === "none" || fill === "tozeroy";
  return mode === "lines" && !line?.shape && isSupportedFill && y.every?.(Number.isFinite);
}

/** @param {Trace} trace */
function hasLabeledCells({ type, text, x }) {
  return type === "heatmap" && !x && text?.flat().every(Boolean);
}

/** Return a string that is equal for two figures if `patchFigure` can turn one into the other.
 * @param {import("./chart.js").Figure} figure */
export function getStructure({ data, layout }) {
  const traces = /** @type {Trace[]} */ (data).map((trace) => {
    if (isPlainLine(trace)) return { ...trace, x: 0, y: 0 };
    if (trace.meta === "movable") {
      return { ...trace, x: trace.x.length, y: 0, text: 0, marker: { ...trace.marker, color: 0 } };
    }
    // The text of markers shows only on hover, and not during a drag.
    if (trace.mode === "markers") return { ...trace, text: 0 };
    return hasLabeledCells(trace) ? { ...trace, z: trace.z.length, text: 0 } : trace;
  });
  return JSON.stringify([traces, layout]);
}

/** Show `data` in place of the drawn traces, and return whether it fits the drawn axes.
 * @param {HTMLElement} chart @param {object[]} data */
export function patchFigure(chart, data) {
  /** @type {DrawnTrace[]} */
  const drawnTraces = Reflect.get(chart, "_fullData") ?? [];
  /** @param {string} id Such as "x2". @returns {Axis} */
  const getAxis = (id) => Reflect.get(chart, "_fullLayout")[`${id[0]}axis${id.slice(1)}`];
  const patched = drawnTraces.map((drawn) => {
    const trace = /** @type {Trace} */ (data[drawn.index]);
    if (!drawn.xaxis) return true;
    const [xAxis, yAxis] = [getAxis(drawn.xaxis), getAxis(drawn.yaxis)];
    if (hasLabeledCells(trace)) return patchCells(chart, trace, drawn, xAxis, yAxis);
    const group = chart.querySelector(`.trace${drawn.uid}`);
    if (trace.meta === "movable") return patchPoints(group, trace, xAxis, yAxis);
    return !isPlainLine(trace) || patchLine(group, trace, xAxis, yAxis);
  });
  return patched.length > 0 && patched.every(Boolean);
}

/** Extend the y axes above their lines, so that the next frames of a drag fit them.
 * @param {import("./chart.js").Figure} figure */
export function addHeadroom({ data, layout }) {
  const lines = /** @type {Trace[]} */ (data).filter(isPlainLine);
  for (const [id, traces] of Map.groupBy(lines, (trace) => trace.yaxis ?? "y")) {
    const include = HEADROOM_FACTOR * Math.max(...traces.flatMap((trace) => trace.y));
    Object(layout[`yaxis${id.slice(1)}`]).autorangeoptions = { include };
  }
}

/** Undo what Plotly would not overwrite. @param {HTMLElement} chart */
export function removePatch(chart) {
  chart.querySelector(".patched-cells")?.remove();
  chart.querySelector(".hm image")?.removeAttribute("visibility");
}

/** @param {Element | null} group @param {Trace} trace @param {Axis} xAxis @param {Axis} yAxis */
function patchLine(group, { x, y }, xAxis, yAxis) {
  const [low, high] = yAxis.range;
  if (Math.max(...y) > high + MAX_OVERSHOOT * Math.abs(high - low)) return false;
  const path = `M${x.map((value, index) => `${xAxis.c2p(value)},${yAxis.c2p(y[index])}`).join("L")}`;
  const lines = group?.querySelectorAll(".js-line") ?? [];
  // A class that the legend hides has no group, and a zoomed line can have several pieces.
  if (group && lines.length !== 1) return false;
  lines[0]?.setAttribute("d", path);
  const area = `${path}V${yAxis.c2p(0)}H${xAxis.c2p(x[0])}Z`;
  group?.querySelector(".js-fill")?.setAttribute("d", area);
  return true;
}

/** @param {Element | null} group @param {Trace} trace @param {Axis} xAxis @param {Axis} yAxis */
function patchPoints(group, { x, y, text, marker }, xAxis, yAxis) {
  /** @type {SVGElement[]} */
  const nodes = Array.from(group?.querySelectorAll(text ? "text" : ".point") ?? []);
  if (nodes.length !== x.length) return false;
  nodes.forEach((node, index) => {
    const position = { x: xAxis.c2p(x[index]), y: yAxis.c2p(y[index]) };
    if (text) {
      showText(setAttributes(node, position), unescapeText(text.flat()[index]));
    } else {
      node.setAttribute("transform", `translate(${position.x},${position.y})`);
      node.style.fill = marker?.color[index] ?? "";
    }
  });
  return true;
}

/** @param {Colors} colors @param {number} z */
function getCellColor({ zmin, zmax, colorscale }, z) {
  const position = (z - zmin) / (zmax - zmin);
  const index = Math.max(colorscale.findIndex(([stop]) => stop >= position), 1);
  const [[low, lowColor], [high, highColor]] = colorscale.slice(index - 1);
  const percent = (100 * (position - low)) / (high - low);
  return `color-mix(in srgb, ${lowColor}, ${highColor} ${percent.toFixed(1)}%)`;
}

/** @param {HTMLElement} chart @param {Trace} trace @param {Colors} colors
 * @param {Axis} xAxis @param {Axis} yAxis */
function patchCells(chart, { z, text = [] }, colors, xAxis, yAxis) {
  const [image, texts] = [chart.querySelector(".hm image"), text.flat()];
  const labels = chart.querySelectorAll(".heatmap-label text");
  if (!image || labels.length !== texts.length) return false;
  let cells = chart.querySelector(".patched-cells");
  if (!cells) {
    cells = createSvgElement("g", { class: "patched-cells" });
    const gap = colors.xgap / 2;
    z.forEach((values, row) =>
      values.forEach((_, column) => {
        const [left, right] = [column - 0.5, column + 0.5].map((end) => xAxis.c2p(end));
        const [top, bottom] = [row - 0.5, row + 0.5].map((end) => yAxis.c2p(end));
        const d = `M${left + gap},${top + gap}H${right - gap}V${bottom - gap}H${left + gap}Z`;
        cells?.append(createSvgElement("path", { d }));
      }),
    );
    setAttributes(image, { visibility: "hidden" }).after(cells);
  }
  z.flat().forEach((value, index) => {
    cells.children[index].setAttribute("fill", getCellColor(colors, value));
    showText(labels[index], unescapeText(texts[index]));
  });
  return true;
}

/** Undo `escape_plotly_text`. @param {string} text */
function unescapeText(text) {
  if (!text.includes("&")) return text;
  return new DOMParser().parseFromString(text, "text/html").body.textContent;
}
