/** The tools, the classes, the history and Play. */

import { createElement, showText } from "../../../live/static/dom.js";
import { createButton, createClassLabel, setAttribute } from "./elements.js";

/**
 * @param {import("./log.js").Live} live @param {import("./log.js").EventLog} log
 * @param {import("./view.js").Props} props @param {import("./surface.js").Selection} selection
 * @param {() => void} onSelect
 */
export function createToolbar(live, log, { labels, tools, markers }, selection, onSelect) {
  const toolButtons = Object.entries(tools).map(([tool, label]) => ({
    tool,
    button: createButton(() => updateSelection({ tool }), label),
  }));
  const classLabels = markers.map(createClassLabel);
  const classButtons = classLabels.map(({ element }, classIndex) =>
    createButton(() => updateSelection({ tool: "paint", classIndex }), element),
  );
  const [undo, redo, reset] = ["undo", "redo", "reset"].map((type) =>
    createButton(() => log.submitEvent({ type }), labels[type]),
  );
  const play = createButton(() => setVisibleCount(live.value.visibleCount ? null : 1), labels.play);
  let playTimer = 0;
  live.signal.addEventListener("abort", () => clearTimeout(playTimer));

  /** @param {Partial<import("./surface.js").Selection>} changes */
  function updateSelection(changes) {
    Object.assign(selection, changes);
    for (const { tool, button } of toolButtons) button.ariaPressed = `${tool === selection.tool}`;
    classButtons.forEach((button, index) => {
      button.ariaPressed = `${selection.tool === "paint" && index === selection.classIndex}`;
    });
    onSelect();
  }

  /** @param {number | null} visibleCount */
  function setVisibleCount(visibleCount) {
    clearTimeout(playTimer);
    if (visibleCount === live.value.visibleCount) return;
    live.setValue({ visibleCount }, { isTransient: true });
    showText(play, visibleCount ? labels.stop : labels.play);
  }

  /** @param {string} label @param {HTMLElement[]} buttons */
  const createGroup = (label, buttons) =>
    createElement("div", { role: "group", "aria-label": label }, ...buttons);
  return {
    element: createElement(
      "div",
      { class: "playground-toolbar" },
      createGroup(labels.tools, toolButtons.map(({ button }) => button)),
      createGroup(labels.classes, classButtons),
      createElement("div", {}, undo, redo, reset, play),
    ),
    updateSelection,
    stopPlaying: () => setVisibleCount(null),
    /** @param {KeyboardEvent} event */
    handleShortcut(event) {
      const hasModifier = event.ctrlKey || event.metaKey;
      if (hasModifier && event.key.toLowerCase() === "z") {
        log.submitEvent({ type: event.shiftKey ? "redo" : "undo" });
        event.preventDefault();
      } else if (!hasModifier && !event.altKey) {
        classButtons[Number(event.key) - 1]?.click();
      }
    },
    /** @param {import("./view.js").Frame} frame */
    showFrame(frame) {
      classLabels.forEach(({ setName }, index) => setName(frame.classNames[index]));
      // The frame lags behind pending events, and a quick click must not be lost.
      setAttribute(undo, "aria-disabled", !frame.canUndo && !log.hasPendingEvents);
      setAttribute(redo, "aria-disabled", !frame.canRedo && !log.hasPendingEvents);
      setAttribute(reset, "aria-disabled", !frame.canReset && !log.hasPendingEvents);
      setAttribute(play, "aria-disabled", !frame.pointCount && !live.value.visibleCount);
      if (frame.play && frame.play.count === live.value.visibleCount) {
        clearTimeout(playTimer);
        playTimer = setTimeout(setVisibleCount, frame.play.delay, frame.play.nextCount);
      }
    },
    showPendingInput() {
      for (const button of [undo, redo, reset]) setAttribute(button, "aria-disabled", false);
    },
  };
}
