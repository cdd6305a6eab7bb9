/** The Playground's live view. canvas.py builds its props and its frames. */

import {
  createElement,
  createHeadline,
  loadStyleSheet,
  showSentence,
} from "../../../live/static/dom.js";
import { EventLog } from "./log.js";
import { createPanel } from "./panel.js";
import { createStage } from "./stage.js";
import { createSurface } from "./surface.js";
import { createToolbar } from "./toolbar.js";

await loadStyleSheet(new URL("view.css", import.meta.url));

/**
 * @typedef {import("../../../live/static/dom.js").Sentence} Sentence
 * @typedef {{label?: string, range?: object, value: number, text: string}} SliderState
 * @typedef {{classIndex: number, cells: string[], isPredicted: boolean}} ProbeRow
 *
 * @typedef {object} Props
 * @property {string} name
 * @property {{color: string, symbol: string}[]} markers
 * @property {Record<string, string>} tools
 * @property {Record<string, string>} classifiers
 * @property {Record<string, string>} labels
 * @property {number} eraserRadius
 * @property {number} minPrior
 * @property {number} maxSmoothing
 *
 * @typedef {object} Frame
 * @property {Record<string, number>} eventCounts
 * @property {unknown} snapshot
 * @property {Sentence} headline
 * @property {Sentence} details
 * @property {import("../../../live/static/chart.js").Figure} figure
 * @property {{caption: string, header: string[], rows: ProbeRow[]}} probe
 * @property {[number, number]} probePosition
 * @property {string[]} classNames
 * @property {number} pointCount
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {boolean} canReset
 * @property {{count: number, nextCount: number | null, delay: number} | null} play
 * @property {{value: string, note: string}} comparison
 * @property {SliderState | null} amount
 * @property {{sentence: string, action: string, isApplied: boolean} | null} remedy
 * @property {(SliderState | null)[]} priors
 * @property {boolean} hasOwnPriors
 * @property {SliderState} smoothing
 */

/**
 * @param {HTMLElement} root @param {import("./log.js").Live} live @param {Props} props
 * @returns {import("../../../live/static/mount.js").View<Frame>}
 */
export default function createView(root, live, props) {
  /** @type {Frame | undefined} */
  let latestFrame;
  const log = new EventLog(live);
  const selection = { tool: "paint", classIndex: 0 };
  const surface = createSurface(live, log, props, selection, () => toolbar.stopPlaying());
  const toolbar = createToolbar(live, log, props, selection, () => {
    surface.element.dataset.tool = selection.tool;
    if (selection.tool === "probe" && latestFrame) {
      surface.moveCursor({ x: latestFrame.probePosition[0], y: latestFrame.probePosition[1] });
    }
  });
  toolbar.updateSelection({});
  const panel = createPanel(live, log, props);
  const main = createElement("div", { class: "playground-main" });
  const stage = createElement("div", { class: "playground-stage" });
  const details = createElement("div", { class: "playground-details live-caption live-output" });
  root.append(createElement("div", { class: "playground" }, main, panel.element));
  root.classList.add("playground-container");
  const showHeadline = createHeadline(main);
  main.append(toolbar.element, stage, details);
  const showFigure = createStage(stage, live, props.name, surface.element);
  root.addEventListener("keydown", toolbar.handleShortcut);

  return {
    showValue() {
      if (log.hasPendingEvents) toolbar.showPendingInput();
    },
    showFrame(frame) {
      if (!log.acknowledgeEvents(frame)) return;
      latestFrame = frame;
      showFigure(frame.figure);
      showHeadline(frame.headline);
      showSentence(details, frame.details);
      toolbar.showFrame(frame);
      panel.showFrame(frame);
    },
  };
}
