/**
 * The chart, with the input surface over its plane. Plotly needs several frames' time for 1,000
 * points, so a figure goes to a canvas first, and to Plotly once the input has paused.
 */

import { createChart } from "../../../live/static/chart.js";
import { createElement } from "../../../live/static/dom.js";
import { createPreview, getAxisExtent } from "./preview.js";

const IDLE_MILLISECONDS = 400;

/** @typedef {import("../../../live/static/chart.js").Figure} Figure */

/** @param {Figure | undefined} figure */
function serializeAxes(figure) {
  return JSON.stringify([figure?.layout.xaxis, figure?.layout.yaxis]);
}

/**
 * Return the function that shows a figure.
 *
 * @param {HTMLElement} parent @param {import("./log.js").Live} live @param {string} name
 * @param {HTMLElement} surface
 */
export function createStage(parent, live, name, surface) {
  const chart = createChart(parent, live, name);
  const ruler = createElement("div", { class: "playground-ruler" });
  const canvas = createElement("canvas", { class: "playground-preview", hidden: "" });
  const drawPreview = createPreview(canvas);
  parent.append(ruler);
  chart.element.append(canvas, surface);
  /** @type {Figure | undefined} */ let latestFigure;
  /** @type {Figure | undefined} */ let plottedFigure;
  /** @type {import("./preview.js").Box | undefined} */ let box;
  let idleTimer = 0;
  let isPointerHeld = false;
  // A native menu reports no release.
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
    document.addEventListener(
      type,
      ({ buttons, target }) => (isPointerHeld = buttons > 0 && !(target instanceof HTMLSelectElement)),
      { capture: true, signal: live.signal },
    );
  }

  /** @param {boolean} isPreviewing */
  function setPreviewing(isPreviewing) {
    canvas.toggleAttribute("hidden", !isPreviewing);
    chart.element.toggleAttribute("data-previewing", isPreviewing);
  }

  function plotFigure() {
    clearTimeout(idleTimer);
    if (!latestFigure || !ruler.clientHeight) return;
    plottedFigure = latestFigure;
    const layout = { ...latestFigure.layout, height: ruler.clientHeight };
    chart.drawFigure({ data: structuredClone(latestFigure.data), layout }, false);
  }

  function plotWhenIdle() {
    clearTimeout(idleTimer);
    idleTimer = setTimeout(
      () => (isPointerHeld ? plotWhenIdle() : plotFigure()),
      IDLE_MILLISECONDS,
    );
  }

  chart.element.addEventListener("chart-draw", () => {
    // Full screen and large type change the size and the margins that were passed to the chart.
    const layout = Reflect.get(chart.element, "layout");
    box = { width: layout.width, height: layout.height, margin: layout.margin };
    const [left, right] = getAxisExtent(box, "x", layout.xaxis);
    const [bottom, top] = getAxisExtent(box, "y", layout.yaxis);
    const pixels = { left, top, width: right - left, height: bottom - top };
    for (const [key, value] of Object.entries(pixels)) surface.style.setProperty(key, `${value}px`);
    if (plottedFigure === latestFigure) setPreviewing(false);
  });
  // The chart's own buttons, such as those for export, must get the latest figure.
  parent.addEventListener("click", (event) => event.target === surface || plotFigure(), true);
  const observer = new ResizeObserver(plotFigure);
  observer.observe(ruler);
  live.signal.addEventListener("abort", () => {
    observer.disconnect();
    clearTimeout(idleTimer);
  });

  return (/** @type {Figure} */ figure) => {
    latestFigure = figure;
    if (!box || serializeAxes(figure) !== serializeAxes(plottedFigure)) return plotFigure();
    plotWhenIdle();
    drawPreview(box, figure);
    setPreviewing(true);
  };
}
