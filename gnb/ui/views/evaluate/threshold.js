/** The threshold curve. Its marker follows a drag on the chart, and the slider beneath it. */

import { createChart } from "../../../live/static/chart.js";
import { getAxes, trackChartPointer } from "../../../live/static/chart_input.js";
import { createElement, showSentence } from "../../../live/static/dom.js";
import { createSlider } from "../../../live/static/input.js";

/**
 * @typedef {object} Frame
 * @property {import("../../../live/static/chart.js").Figure} figure
 * @property {import("../../../live/static/dom.js").Sentence} caption
 * @property {string} valueText
 *
 * @param {HTMLElement} root @param {import("../../../live/static/mount.js").Live} live
 * @param {{name: string, slider: Parameters<typeof createSlider>[1]}} props
 * @returns {import("../../../live/static/mount.js").View<Frame>}
 */
export default function createThresholdView(root, live, props) {
  const chart = createChart(root, live, props.name);
  const slider = createSlider(live, props.slider, (position) => ({ position }));
  const caption = createElement("div", { class: "live-caption live-output", role: "status" });
  root.append(slider, caption);
  chart.element.style.touchAction = "pan-y";
  trackChartPointer(live, chart.element, ({ x }) => live.setValue({ position: x }));
  // The slider spans the plot area, so that its thumb stands beneath the marker.
  chart.element.addEventListener("chart-draw", () => {
    const [box, origin] = [getAxes(chart.element)?.box, root.getBoundingClientRect()];
    if (!box) return;
    slider.style.marginLeft = `${box.left - origin.left - 8}px`;
    slider.style.width = `${box.width + 16}px`;
  });
  return {
    showValue: (value) => (slider.value = `${value.position}`),
    showFrame(frame) {
      chart.drawFigure(frame.figure);
      showSentence(caption, frame.caption);
      slider.setAttribute("aria-valuetext", frame.valueText);
    },
  };
}
