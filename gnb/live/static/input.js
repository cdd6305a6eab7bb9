/** Sliders and drags that edit a channel's value. */

import { createElement } from "./dom.js";

/**
 * Return a native range input. Set its `value` in the view's `showValue`.
 *
 * @param {import("./mount.js").Live} live
 * @param {{label: string, min: number, max: number, step: number | "any"}} options
 * @param {(position: number) => import("./channel.js").Value} toChanges
 */
export function createSlider(live, { label, min, max, step }, toChanges) {
  const attributes = { type: "range", class: "live-slider", "aria-label": label, min, max, step };
  const input = createElement("input", attributes);
  let isKeyboardInput = false;
  input.addEventListener("keydown", () => (isKeyboardInput = true));
  input.addEventListener("pointerdown", () => (isKeyboardInput = false));
  input.addEventListener("input", () => live.setValue(toChanges(input.valueAsNumber)));
  input.addEventListener("change", () => (isKeyboardInput ? live.commitValueSoon() : live.commitValue()));
  // A drag that returns to its start fires no change event.
  for (const type of ["pointerup", "pointercancel", "touchend"]) {
    input.addEventListener(type, live.commitValueSoon);
  }
  return input;
}

/**
 * Follow a drag by mouse, pen or finger on `element`, and commit at its end. The position is in
 * fractions of the element's box from its top left corner, and can lie outside 0 to 1.
 *
 * @param {import("./mount.js").Live} live
 * @param {HTMLElement | SVGElement} element
 * @param {(position: {x: number, y: number, isStart: boolean}, event: PointerEvent) => void} onMove
 * @param {{isImmediate?: boolean}} options `isImmediate` reports moves as they happen, where the
 *   browser can, and not at the next animation frame. A slow reply then arrives a frame earlier.
 */
export function trackDrag(live, element, onMove, { isImmediate = false } = {}) {
  const target = /** @type {HTMLElement} */ (element);
  /** @type {number | undefined} */
  let pointerId;
  /** @param {PointerEvent} event @param {boolean} isStart */
  function reportPosition(event, isStart) {
    const { left, top, width, height } = target.getBoundingClientRect();
    const [x, y] = [(event.clientX - left) / width, (event.clientY - top) / height];
    onMove({ x, y, isStart }, event);
  }
  target.style.touchAction = "none";
  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || pointerId !== undefined) return;
    pointerId = event.pointerId;
    target.setPointerCapture(pointerId);
    reportPosition(event, true);
  });
  const isRaw = isImmediate && "onpointerrawupdate" in window;
  target.addEventListener(isRaw ? "pointerrawupdate" : "pointermove", (moveEvent) => {
    const event = /** @type {PointerEvent} */ (moveEvent);
    if (event.pointerId === pointerId) reportPosition(event, false);
  });
  target.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId !== pointerId) return;
    pointerId = undefined;
    live.commitValue();
  });
}
