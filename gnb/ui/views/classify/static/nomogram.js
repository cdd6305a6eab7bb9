/** The nomogram. A drag along a lane, or its slider's keys, selects one of the lane's values. */

import { createOverlay, getAxes, trackChartPointer } from "../../../../live/static/chart_input.js";
import { createElement, loadStyleSheet } from "../../../../live/static/dom.js";
import { createSlider } from "../../../../live/static/input.js";
import createPanel from "../../../../live/static/panel.js";

await loadStyleSheet(new URL("nomogram.css", import.meta.url));

/**
 * @typedef {{feature: string, label: string, values: (number | string)[], x: number[],
 *   offsets: number[]}} Lane
 *
 * @param {HTMLElement} root @param {import("../../../../live/static/mount.js").Live} live
 * @param {{name: string, widthKey: string, lanes: Lane[]}} props
 * @returns {import("../../../../live/static/mount.js").View<{valueTexts: string[], axisPoints: number[]}>}
 */
export default function createNomogram(root, live, { name, widthKey, lanes }) {
  const inputs = lanes.map(({ feature, label, values }) => {
    const options = { label, min: 0, max: values.length - 1, step: 1 };
    const input = createSlider(live, options, (index) => ({ [feature]: values[index] }));
    input.hidden = !values.length;
    return input;
  });
  const strips = inputs.map((input) => {
    const attributes = { class: "nomogram-lane", ...(input.hidden && { hidden: "" }) };
    return createElement("div", attributes, input);
  });

  /** @param {HTMLElement} chart */
  function addInput(chart) {
    function layOutLanes() {
      const axes = getAxes(chart);
      if (!axes) return;
      strips.forEach((strip, y) => {
        const [top, bottom] = [y - 0.5, y + 0.5].map((end) => axes.toFractions({ x: 0, y: end }).y);
        strip.style.inset = `${100 * top}% 0 ${100 * (1 - bottom)}%`;
      });
      // Python thins the labels to fit this width, in em.
      const width = Math.round(chart.clientWidth / Reflect.get(chart, "layout").font.size);
      if (width === live.value[widthKey]) return;
      live.setValue({ [widthKey]: width }, { isTransient: true });
    }
    createOverlay(chart, layOutLanes).append(...strips);
    trackChartPointer(live, chart, (point, start) => {
      const [axes, laneIndex] = [getAxes(chart), Math.round(start.y)];
      const lane = lanes[laneIndex];
      if (!axes || !lane?.values.length) return;
      // The pointer stays within its lane, so that only a folded axis responds to its height.
      const y = Math.min(Math.max(point.y, laneIndex - 0.2), laneIndex + 0.2);
      const pointer = axes.toFractions({ x: point.x, y });
      const distances = lane.x.map((x, index) => {
        const stop = axes.toFractions({ x, y: laneIndex + lane.offsets[index] });
        const { width, height } = axes.box;
        return Math.hypot((stop.x - pointer.x) * width, (stop.y - pointer.y) * height);
      });
      const value = lane.values[findMinimumIndex(distances)];
      if (value !== live.value[lane.feature]) live.setValue({ [lane.feature]: value });
    });
  }

  const panel = createPanel(root, live, { name }, addInput);
  return {
    showValue(row) {
      lanes.forEach(({ feature, values }, index) => {
        const value = row[feature];
        if (isUnlisted(values, value)) return;
        const distances = values.map((each) =>
          typeof each === "number" ? Math.abs(each - Number(value)) : Number(each !== value),
        );
        inputs[index].value = value === null ? "" : `${findMinimumIndex(distances)}`;
      });
    },
    showFrame({ valueTexts, axisPoints, ...frame }) {
      panel.showFrame?.(frame);
      inputs.forEach((input, index) => (input.ariaValueText = valueTexts[index]));
      // The keys move a text or a rare category on from the value that is nearest to its marker.
      lanes.forEach(({ feature, values, x }, index) => {
        if (!isUnlisted(values, live.value[feature])) return;
        const distances = x.map((each) => Math.abs(each - axisPoints[index]));
        inputs[index].value = `${findMinimumIndex(distances)}`;
      });
    },
  };
}

/** @param {Lane["values"]} values @param {unknown} value */
function isUnlisted(values, value) {
  return typeof values[0] === "string" && typeof value === "string" && !values.includes(value);
}

/** @param {number[]} numbers */
function findMinimumIndex(numbers) {
  return numbers.indexOf(Math.min(...numbers));
}
