/** The decision map with its draggable point, and the sliders that move the point by keyboard. */

import { createChart } from "../../../live/static/chart.js";
import { createOverlay, getAxes, trackChartPointer } from "../../../live/static/chart_input.js";
import {
  createElement,
  createHeadline,
  loadStyleSheet,
  showSentence,
} from "../../../live/static/dom.js";
import { createSlider } from "../../../live/static/input.js";

await loadStyleSheet(new URL("decision_map.css", import.meta.url));

/**
 * @typedef {import("../../../live/static/dom.js").Sentence} Sentence
 * @typedef {{label: string, min: number, max: number, step: number}} Slider
 *
 * @typedef {object} Frame
 * @property {Sentence} headline
 * @property {Sentence} caption
 * @property {string[]} valueTexts
 * @property {string} figureId
 * @property {import("../../../live/static/chart.js").Figure} [figure] Unless it is drawn already.
 *
 * @param {HTMLElement} root @param {import("../../../live/static/mount.js").Live} live
 * @param {{name: string, zoomIn: string}} props
 * @returns {import("../../../live/static/mount.js").View<Frame>}
 */
export default function createDecisionMap(root, live, { name, zoomIn }) {
  root.classList.add("decision-map");
  const chart = createChart(root, live, name);
  // Inside the chart's frame, so that the answer is also shown in full screen.
  const headlineArea = createElement("div");
  chart.element.before(headlineArea);
  const showHeadline = createHeadline(headlineArea);
  const handle = createElement("div", { class: "map-point", hidden: "" });
  createOverlay(chart.element, showPoint).append(handle);
  let drawnFigureId = "";
  /** @type {Frame["figure"]} */
  let latestFigure;
  let drawnSettings = live.chartSettings;

  const getPoint = () => /** @type {number[] | null} */ (live.value.point);
  const getSliders = () => /** @type {Slider[]} */ (live.value.sliders);

  /** @param {number[]} point */
  function setPoint(point) {
    // The map itself is not sent again during the drag.
    if (live.value.drawnFigureId !== drawnFigureId) {
      live.setValue({ drawnFigureId }, { isTransient: true });
    }
    live.setValue({ point });
  }

  function showPoint() {
    const [x = NaN, y = NaN] = getPoint() ?? [];
    const position = getAxes(chart.element)?.toFractions({ x, y }) ?? { x: NaN, y: NaN };
    handle.hidden = !Object.values(position).every((each) => Math.abs(each - 0.5) < 0.52);
    Object.assign(handle.style, { left: `${100 * position.x}%`, top: `${100 * position.y}%` });
  }

  trackChartPointer(live, chart.element, ({ x, y }) => setPoint([x, y]));
  const inputs = getSliders().map((options) => createSlider(live, options, () => ({})));
  const controls = createElement("div", { class: "map-controls" });
  for (const [axis, input] of inputs.entries()) {
    // In the capture phase, before the slider's own listener shows the previous point again.
    const movePoint = () => {
      const point = getPoint() ?? inputs.map((each) => each.valueAsNumber);
      setPoint(point.with(axis, input.valueAsNumber));
    };
    input.addEventListener("input", movePoint, true);
    const label = createElement("span", {}, getSliders()[axis].label);
    controls.append(createElement("label", {}, label, input));
  }
  const zoomButton = createElement("button", { type: "button", class: "live-button" }, zoomIn);
  zoomButton.addEventListener("click", () => {
    const axes = getAxes(chart.element);
    if (!axes) return;
    const [x, y] = getPoint() ?? [];
    const center = handle.hidden ? { x: 0.5, y: 0.5 } : axes.toFractions({ x, y });
    const low = axes.toData({ x: center.x / 2, y: center.y / 2 + 0.5 });
    const high = axes.toData({ x: center.x / 2 + 0.5, y: center.y / 2 });
    chart.setZoom({ xaxis: [low.x, high.x], yaxis: [low.y, high.y] });
  });
  const captionArea = createElement("div", { class: "live-caption" });
  controls.append(zoomButton);
  root.append(controls, captionArea);

  return {
    showValue() {
      getSliders().forEach(({ min, max, step }, axis) => {
        Object.assign(inputs[axis], { min, max, step, value: getPoint()?.[axis] ?? "" });
      });
      showPoint();
    },
    showFrame({ headline, caption, valueTexts, figure, figureId }) {
      showHeadline(headline);
      showSentence(captionArea, caption);
      inputs.forEach((input, axis) => (input.ariaValueText = valueTexts[axis] ?? null));
      if (figure) [latestFigure, drawnFigureId] = [figure, figureId];
      const isOutdated = figure || drawnSettings !== live.chartSettings;
      if (latestFigure && isOutdated) chart.drawFigure(latestFigure);
      drawnSettings = live.chartSettings;
    },
  };
}
