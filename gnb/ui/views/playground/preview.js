/** Draws the Playground's figure on a canvas, as Plotly would. */

import { createElement } from "../../../live/static/dom.js";

/**
 * @typedef {import("../../../live/static/chart.js").Figure} Figure
 * @typedef {{width: number, height: number, margin: Record<"l" | "r" | "t" | "b", number>}} Box
 * @typedef {{domain: number[], range: number[]}} Axis
 * @typedef {{dtype: string, bdata: string, shape: string}} BinaryArray
 * @typedef {{color: string, width: number, dash?: string}} Line
 * @typedef {{color: string | string[], size: number | number[], symbol?: string, line?: Line}} Marker
 * @typedef {{marker: Marker, x: number[], y: number[]}} PointSet In pixels.
 * @typedef {Record<"x0" | "dx" | "y0" | "dy" | "zmax", number>
 *   & {z: BinaryArray, colorscale: [number, string][]}} Heatmap
 * @typedef {((value: number) => number) & {extent: number[]}} Scale
 *
 * @typedef {object} Trace
 * @property {string} type
 * @property {string} [mode]
 * @property {string} [name]
 * @property {BinaryArray} x
 * @property {BinaryArray} y
 * @property {string} [xaxis]
 * @property {string} [yaxis]
 * @property {Line} [line]
 * @property {Marker} [marker]
 * @property {string} [fill]
 * @property {string} [fillcolor]
 * @property {boolean} [cliponaxis]
 */

/** Plotly's symbols, for a radius of 1. @type {Record<string, Path2D>} */
const SYMBOLS = {
  circle: new Path2D("M1 0A1 1 0 1 1 0-1A1 1 0 0 1 1 0Z"),
  square: new Path2D("M1 1H-1V-1H1Z"),
  diamond: new Path2D("M1.3 0L0 1.3L-1.3 0L0-1.3Z"),
  "triangle-up": new Path2D("M-1.15 .5H1.15L0-1Z"),
  "triangle-down": new Path2D("M-1.15-.5H1.15L0 1Z"),
  star: new Path2D("M.31-.43H1.33L.51 .17L.82 1.13L0 .53L-.82 1.13L-.51 .17L-1.33-.43H-.31L0-1.4Z"),
};

/** Return the pixels at the start and the end of `axis`.
 * @param {Box} box @param {"x" | "y"} direction @param {Axis} axis */
export function getAxisExtent({ width, height, margin }, direction, { domain }) {
  const [start, end] =
    direction === "x" ? [margin.l, width - margin.r] : [height - margin.b, margin.t];
  return domain.map((fraction) => start + fraction * (end - start));
}

/** @param {Box} box @param {Figure} figure @param {string} id Such as "y2". @returns {Scale} */
function createScale(box, figure, id) {
  const direction = id[0] === "x" ? "x" : "y";
  const axis = /** @type {Axis} */ (figure.layout[`${direction}axis${id.slice(1)}`]);
  const extent = getAxisExtent(box, direction, axis);
  const [low, high] = axis.range;
  const slope = (extent[1] - extent[0]) / (high - low);
  return Object.assign((/** @type {number} */ value) => extent[0] + (value - low) * slope, { extent });
}

/** @param {BinaryArray} array @param {Scale} scale */
function toPixels({ dtype, bdata }, scale) {
  const { buffer } = Uint8Array.fromBase64(bdata);
  return [...(dtype === "f4" ? new Float32Array(buffer) : new Float64Array(buffer))].map(scale);
}

/** @param {CanvasRenderingContext2D} context @param {Scale} xScale @param {Scale} yScale */
function clipToAxes(context, { extent: [left, right] }, { extent: [bottom, top] }) {
  context.beginPath();
  // Whole pixels spare the anti-aliasing of the clip.
  const [x, y] = [Math.round(left), Math.round(top)];
  context.rect(x, y, Math.round(right) - x, Math.round(bottom) - y);
  context.clip();
}

/** @param {CanvasRenderingContext2D} context @param {Trace} trace @param {Line} line
 * @param {number[]} x @param {number[]} y @param {number[]} zero The pixel of the value (0, 0). */
function drawLine(context, { fill, fillcolor }, { color, width, dash }, x, y, zero) {
  const path = new Path2D();
  x.forEach((_, index) => {
    // A path ignores the NaN between two lines.
    if (Number.isFinite(x[index - 1])) path.lineTo(x[index], y[index]);
    else path.moveTo(x[index], y[index]);
  });
  if (fillcolor) {
    const area = new Path2D(path);
    for (const index of [x.length - 1, 0]) {
      if (fill === "tozeroy") area.lineTo(x[index], zero[1]);
      else area.lineTo(zero[0], y[index]);
    }
    context.fillStyle = fillcolor;
    context.fill(area);
  }
  context.setLineDash((dash?.match(/\d+/g) ?? []).map(Number));
  Object.assign(context, { strokeStyle: color, lineWidth: width }).stroke(path);
  context.setLineDash([]);
}

/** @param {CanvasRenderingContext2D} context @param {Marker} marker
 * @param {number[]} x @param {number[]} y */
function drawMarkers(context, { color, size, symbol = "circle", line }, x, y) {
  const ratio = devicePixelRatio;
  if (typeof color === "string") context.fillStyle = color;
  x.forEach((_, index) => {
    const radius = (typeof size === "number" ? size : size[index]) / 2;
    if (!radius) return;
    if (typeof color !== "string") context.fillStyle = color[index];
    context.setTransform(ratio * radius, 0, 0, ratio * radius, ratio * x[index], ratio * y[index]);
    context.fill(SYMBOLS[symbol]);
    if (!line) return;
    Object.assign(context, { strokeStyle: line.color, lineWidth: line.width / radius });
    context.stroke(SYMBOLS[symbol]);
  });
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
}

/** @param {HTMLCanvasElement} canvas */
function getContext(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** @param {HTMLCanvasElement} canvas @param {Box} box */
function resetCanvas(canvas, box) {
  const [width, height] = [box.width, box.height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
    Object.assign(canvas.style, { width: `${box.width}px`, height: `${box.height}px` });
  }
  getContext(canvas).reset();
  getContext(canvas).scale(devicePixelRatio, devicePixelRatio);
}

/** Return the RGBA color of each z value, from 0 to `zmax`.
 * @param {Heatmap} heatmap */
function createPalette({ colorscale, zmax }) {
  const context = getContext(createElement("canvas", { width: zmax + 1, height: 1 }));
  const gradient = context.createLinearGradient(0.5, 0, zmax + 0.5, 0);
  for (const [offset, color] of colorscale) gradient.addColorStop(offset, color);
  Object.assign(context, { fillStyle: gradient }).fillRect(0, 0, zmax + 1, 1);
  return new Uint32Array(context.getImageData(0, 0, zmax + 1, 1).data.buffer);
}

/** Return the function that draws a heatmap. Its color scale must not change. */
function createHeatmapPainter() {
  const bitmap = createElement("canvas");
  /** @type {Uint32Array | undefined} */ let palette;
  /** @param {CanvasRenderingContext2D} context @param {Heatmap} heatmap
   * @param {Scale} xScale @param {Scale} yScale */
  return (context, heatmap, xScale, yScale) => {
    const { x0, dx, y0, dy, z } = heatmap;
    const [height, width] = z.shape.split(",").map(Number);
    const [values, pixels] = [Uint8Array.fromBase64(z.bdata), new Uint32Array(width * height)];
    palette ??= createPalette(heatmap);
    for (let index = 0; index < values.length; index++) pixels[index] = palette[values[index]];
    if (bitmap.width !== width) Object.assign(bitmap, { width, height });
    getContext(bitmap).putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width), 0, 0);
    // The grid points are the centers of the pixels, and the first row is the lowest.
    context.translate(xScale(x0), yScale(y0));
    context.scale(xScale(x0 + dx) - xScale(x0), yScale(y0 + dy) - yScale(y0));
    context.drawImage(bitmap, -0.5, -0.5);
  };
}

/** @param {number[]} values @param {number[]} prefix */
function startsWith(values, prefix) {
  return prefix.every((value, index) => value === values[index]);
}

/**
 * Return the function that draws the points. They are kept in a layer, to which a stroke only adds.
 * The last point of each class stays out of it, since that is the one that a drag moves.
 */
function createPointPainter() {
  const layer = createElement("canvas");
  /** @type {PointSet[]} */ let drawnSets = [];
  let drawnStyle = "";
  /** @param {CanvasRenderingContext2D} context @param {Box} box @param {PointSet[]} sets */
  return (context, box, sets) => {
    const style = JSON.stringify([box, devicePixelRatio, sets.map(({ marker }) => marker)]);
    const isExtension = (/** @type {PointSet} */ { x, y }, /** @type {number} */ index) =>
      startsWith(sets[index].x, x) && startsWith(sets[index].y, y);
    if (style !== drawnStyle || !drawnSets.every(isExtension)) {
      resetCanvas(layer, box);
      [drawnStyle, drawnSets] = [style, []];
    }
    drawnSets = sets.map(({ marker, x, y }, index) => {
      const start = drawnSets[index]?.x.length ?? 0;
      drawMarkers(getContext(layer), marker, x.slice(start, -1), y.slice(start, -1));
      const end = Math.max(start, x.length - 1);
      return { marker, x: x.slice(0, end), y: y.slice(0, end) };
    });
    context.drawImage(layer, 0, 0, layer.width / devicePixelRatio, layer.height / devicePixelRatio);
    for (const { marker, x, y } of sets) drawMarkers(context, marker, x.slice(-1), y.slice(-1));
  };
}

/** Return the function that draws a figure on `canvas`.
 * @param {HTMLCanvasElement} canvas */
export function createPreview(canvas) {
  const [drawHeatmap, drawPoints] = [createHeatmapPainter(), createPointPainter()];
  return (/** @type {Box} */ box, /** @type {Figure} */ figure) => {
    const context = getContext(canvas);
    resetCanvas(canvas, box);
    const { heatmaps = [], points = [], others = [] } = Object.groupBy(
      /** @type {Trace[]} */ (figure.data),
      ({ type, mode, name }) =>
        type === "heatmap" ? "heatmaps" : mode === "markers" && name ? "points" : "others",
    );
    const [xScale, yScale] = [createScale(box, figure, "x"), createScale(box, figure, "y")];
    context.save();
    clipToAxes(context, xScale, yScale);
    for (const heatmap of /** @type {(Trace & Heatmap)[]} */ (heatmaps)) {
      context.save();
      drawHeatmap(context, heatmap, xScale, yScale);
      context.restore();
    }
    const sets = points.map(({ marker, x, y }) => ({
      marker: /** @type {Marker} */ (marker),
      x: toPixels(x, xScale),
      y: toPixels(y, yScale),
    }));
    drawPoints(context, box, sets);
    context.restore();
    for (const trace of others) drawTrace(context, box, figure, trace);
  };
}

/** @param {CanvasRenderingContext2D} context @param {Box} box @param {Figure} figure
 * @param {Trace} trace */
function drawTrace(context, box, figure, trace) {
  const xScale = createScale(box, figure, trace.xaxis ?? "x");
  const yScale = createScale(box, figure, trace.yaxis ?? "y");
  const [x, y] = [toPixels(trace.x, xScale), toPixels(trace.y, yScale)];
  context.save();
  if (trace.cliponaxis !== false) clipToAxes(context, xScale, yScale);
  if (trace.line) drawLine(context, trace, trace.line, x, y, [xScale(0), yScale(0)]);
  if (trace.marker) drawMarkers(context, trace.marker, x, y);
  context.restore();
}
