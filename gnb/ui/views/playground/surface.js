/** The element over the plane that takes pointer and keyboard input. */

import { createElement } from "../../../live/static/dom.js";
import { trackDrag } from "../../../live/static/input.js";

const KEY_STEP_PIXELS = 12;
/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * @typedef {{x: number, y: number}} Position Fractions of the plane, from its bottom left corner.
 * @typedef {{tool: string, classIndex: number}} Selection
 */

/** @param {number} fraction */
function clampFraction(fraction) {
  return Number(Math.min(Math.max(fraction, 0), 1).toFixed(4));
}

/**
 * @param {import("./log.js").Live} live @param {import("./log.js").EventLog} log
 * @param {import("./view.js").Props} props @param {Selection} selection
 * @param {() => void} onPress
 */
export function createSurface(live, log, { labels, eraserRadius }, selection, onPress) {
  const cursor = createElement("div", { class: "playground-cursor" });
  const hint = createElement("div", { class: "playground-keys", id: "playground-keys" }, labels.keys);
  const attributes = {
    class: "playground-surface",
    role: "application",
    tabindex: 0,
    "aria-label": labels.canvas,
    "aria-describedby": hint.id,
  };
  const element = createElement("div", attributes, cursor, hint);
  element.style.setProperty("--eraser-radius", `${eraserRadius}px`);
  /** @type {Position} */
  let position = { x: 0.5, y: 0.5 };
  let isKeyboardDrag = false;

  /** @param {Position} target */
  function moveCursor({ x, y }) {
    position = { x: clampFraction(x), y: clampFraction(y) };
    cursor.style.left = `${100 * position.x}%`;
    cursor.style.bottom = `${100 * position.y}%`;
  }

  function startStroke() {
    onPress();
    const size = { width: element.clientWidth, height: element.clientHeight };
    live.setValue(log.appendEvents({ type: "press", ...selection, ...position, ...size }));
  }

  /** @param {Position & {isStart: boolean}} pointer @param {PointerEvent} event */
  function followPointer({ x, y, isStart }, event) {
    isKeyboardDrag = false;
    if (isStart) {
      moveCursor({ x, y: 1 - y });
      return startStroke();
    }
    // A busy browser merges moves. A fast curve needs all of them.
    const box = element.getBoundingClientRect();
    const samples = event.getCoalescedEvents?.() ?? [];
    const moves = (samples.length ? samples : [event]).map(({ clientX, clientY }) => {
      moveCursor({ x: (clientX - box.left) / box.width, y: (box.bottom - clientY) / box.height });
      return { type: "move", ...position };
    });
    live.setValue(log.appendEvents(...moves));
  }
  trackDrag(live, element, followPointer, { isImmediate: true });

  element.addEventListener("pointermove", ({ buttons, offsetX, offsetY }) => {
    if (buttons || selection.tool !== "erase") return;
    moveCursor({ x: offsetX / element.clientWidth, y: 1 - offsetY / element.clientHeight });
  });

  element.addEventListener("keydown", (event) => {
    const direction = DIRECTIONS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (direction) {
      const isDrag = event.shiftKey || selection.tool === "probe";
      if (isDrag && !isKeyboardDrag) startStroke();
      isKeyboardDrag = isDrag;
      moveCursor({
        x: position.x + (direction[0] * KEY_STEP_PIXELS) / element.clientWidth,
        y: position.y + (direction[1] * KEY_STEP_PIXELS) / element.clientHeight,
      });
      if (isDrag) log.submitEvent({ type: "move", ...position });
    } else if (event.key === "Enter" || event.key === " ") {
      startStroke();
      live.commitValueSoon();
    } else {
      isKeyboardDrag = false;
      return;
    }
    event.preventDefault();
  });
  element.addEventListener("blur", () => (isKeyboardDrag = false));

  moveCursor(position);
  return { element, moveCursor };
}
