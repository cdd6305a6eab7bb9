/** The sidebar's sliders. */

import { createElement, loadStyleSheet, showText } from "../../live/static/dom.js";
import { createSlider } from "../../live/static/input.js";

await loadStyleSheet(new URL("setting_sliders.css", import.meta.url));

/**
 * @typedef {object} Slider
 * @property {string} key Its entry in the channel's value.
 * @property {string} label
 * @property {string} [shortLabel] Shown beside the slider, in place of `label` above it.
 * @property {string} help
 * @property {number} min
 * @property {number} max
 * @property {number} [scale] The position that stands for a value of 1.
 * @property {number[]} [stops] The value at each position, for a scale that is not linear.
 * @property {string} [suffix]
 *
 * @typedef {Record<string, {value: number, text: string}>} Frame Entries that Python derives.
 *
 * @param {HTMLElement} root @param {import("../../live/static/mount.js").Live} live
 * @param {{sliders: Slider[]}} props
 * @returns {import("../../live/static/mount.js").View<Frame>}
 */
export default function createSliders(root, live, { sliders }) {
  const rows = sliders.map((slider) => {
    const { key, label, shortLabel, help, min, max, stops, scale = 1 } = slider;
    const input = createSlider(live, { label, min, max, step: 1 }, (position) => ({
      [key]: stops ? stops[position] : position / scale,
    }));
    input.setAttribute("aria-description", help);
    const output = createElement("span", { class: shortLabel ? "live-output" : "" });
    const attributes = { class: `setting-slider ${shortLabel ? "is-inline" : ""}`, title: help };
    const name = createElement("span", {}, shortLabel ?? label);
    root.append(createElement("div", attributes, name, input, output));
    return {
      ...slider,
      /** @param {number} value */
      showPosition(value) {
        input.value = `${stops ? stops.findLastIndex((stop) => stop <= value) : value * scale}`;
      },
      /** @param {string} text */
      showText(text) {
        input.ariaValueText = text;
        showText(output, text);
      },
    };
  });
  return {
    showValue(value) {
      for (const row of rows.filter(({ key }) => key in value)) {
        row.showPosition(Number(value[row.key]));
        if (!row.shortLabel) row.showText(`${value[row.key]}${row.suffix ?? ""}`);
      }
    },
    showFrame(frame) {
      for (const row of rows) {
        // A frame lags behind the slider that is being dragged.
        if (!(row.key in live.value)) row.showPosition(frame[row.key].value);
        row.showText(frame[row.key].text);
      }
    },
  };
}
