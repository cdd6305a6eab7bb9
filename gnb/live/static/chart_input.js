/** Pointer input on a chart's first pair of axes, in data coordinates. */

import { createElement } from "./dom.js";

// A finger that moves less than this taps. A vertical swipe is canceled by the browser before.
const TAP_TOLERANCE_PIXELS = 12;

/** @typedef {{x: number, y: number}} Point */

/** @param {HTMLElement} chart The `element` of `createChart`. */
export function getAxes(chart) {
  const box = chart.querySelector(".nsewdrag")?.getBoundingClientRect();
  const layout = Reflect.get(chart, "layout");
  if (!box?.width || !layout) return undefined;
  /** @type {number[][]} */
  const [[left, right], [bottom, top]] = [layout.xaxis.range, layout.yaxis.range];
  return {
    box,
    /** Fractions of the plot area, from its top left corner. @param {Point} point */
    toFractions: ({ x, y }) => ({ x: (x - left) / (right - left), y: (y - top) / (bottom - top) }),
    /** @param {Point} fractions */
    toData: ({ x, y }) => ({ x: left + x * (right - left), y: top + y * (bottom - top) }),
  };
}

/** Return an element that covers the plot area. `onLayout` is called after each draw.
 * @param {HTMLElement} chart @param {() => void} [onLayout] */
export function createOverlay(chart, onLayout) {
  const overlay = createElement("div", { class: "chart-overlay" });
  chart.addEventListener("chart-draw", () => {
    const [box, origin] = [getAxes(chart)?.box, chart.getBoundingClientRect()];
    if (!box) return;
    if (!overlay.isConnected) chart.append(overlay);
    overlay.style.inset = `${box.top - origin.top}px auto auto ${box.left - origin.left}px`;
    Object.assign(overlay.style, { width: `${box.width}px`, height: `${box.height}px` });
    onLayout?.();
  });
  return overlay;
}

/**
 * Report a press or drag that starts in the plot area, and commit at its end. Unlike `trackDrag`,
 * this leaves a vertical swipe to the browser, and reports a touch only once it cannot be one.
 *
 * @param {import("./mount.js").Live} live @param {HTMLElement} chart
 * @param {(point: Point, start: Point) => void} onMove
 */
export function trackChartPointer(live, chart, onMove) {
  /** @type {{press: PointerEvent, start: Point, isActive: boolean} | undefined} */
  let gesture;

  /** @param {PointerEvent} event */
  function getPoint({ clientX, clientY }) {
    const axes = getAxes(chart);
    if (!axes) return undefined;
    const { left, top, width, height } = axes.box;
    const [x, y] = [(clientX - left) / width, (clientY - top) / height];
    const clampFraction = (/** @type {number} */ fraction) => Math.min(Math.max(fraction, 0), 1);
    const isInside = x === clampFraction(x) && y === clampFraction(y);
    return { ...axes.toData({ x: clampFraction(x), y: clampFraction(y) }), isInside };
  }

  /** @param {PointerEvent} event */
  function reportPoint(event) {
    const point = getPoint(event);
    if (gesture && point) onMove(point, gesture.start);
  }

  chart.addEventListener("pointerdown", (press) => {
    const start = getPoint(press);
    const isOnHandle = Boolean(/** @type {Element} */ (press.target).closest(".chart-overlay"));
    if (press.button !== 0 || !press.isPrimary || chart.hasAttribute("data-zooming")) return;
    if (!start || !(start.isInside || isOnHandle)) return;
    gesture = { press, start, isActive: press.pointerType === "mouse" };
    chart.setPointerCapture(press.pointerId);
    // Plotly gets no moves while the pointer is captured, so its hover label would be stale.
    chart.toggleAttribute("data-hover-stale", true);
    if (gesture.isActive) reportPoint(press);
  });
  chart.addEventListener("pointermove", (event) => {
    if (!gesture) chart.toggleAttribute("data-hover-stale", false);
    if (event.pointerId !== gesture?.press.pointerId) return;
    const { clientX, clientY, target } = gesture.press;
    const [dx, dy] = [Math.abs(event.clientX - clientX), Math.abs(event.clientY - clientY)];
    gesture.isActive ||= dx > Math.max(dy, TAP_TOLERANCE_PIXELS);
    gesture.isActive ||= getComputedStyle(/** @type {Element} */ (target)).touchAction === "none";
    if (gesture.isActive) reportPoint(event);
  });
  chart.addEventListener("pointerup", (event) => {
    if (event.pointerId === gesture?.press.pointerId && !gesture.isActive) reportPoint(event);
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    chart.addEventListener(type, (event) => {
      if (event.pointerId !== gesture?.press.pointerId) return;
      gesture = undefined;
      live.commitValue();
    });
  }
}
