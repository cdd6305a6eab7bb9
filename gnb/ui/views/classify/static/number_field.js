/** A slider under its class curves, a number box, and a button that leaves the value missing. */

import { createElement, createSvgElement } from "../../../../live/static/dom.js";
import { createSlider } from "../../../../live/static/input.js";

const STEP_DIRECTIONS = new Map([
  ["ArrowUp", 1],
  ["ArrowDown", -1],
]);

/** @typedef {import("./common.js").ClassStyle & {path: string}} Curve */

/** Drop the rounding error of a sum such as 0.1 + 0.2.
 * @param {number} number */
function roundNumber(number) {
  return Number(number.toPrecision(15));
}

/** @param {Curve} curve @param {[number, number]} box */
function createCurve({ path, color, dash }, [width, height]) {
  const area = `${path}V${height}H${parseInt(path.slice(1))}Z`;
  return [
    createSvgElement("path", { d: area, fill: color, "fill-opacity": 0.14 }),
    createSvgElement("path", { d: path, fill: "none", stroke: color, "stroke-dasharray": dash }),
    createSvgElement("path", { d: `M0,${height}H${width}`, class: "row-baseline" }),
  ];
}

/**
 * The box sends its text as typed. Python reads the number, and the frame moves the slider there.
 *
 * @param {HTMLElement} element @param {import("./common.js").Live} live
 * @param {import("./form.js").FieldInfo} info @param {import("./form.js").Props} props
 * @returns {import("./form.js").Field<{number: number | null, curves: Curve[]}>}
 */
export function createNumberField(element, live, info, { curveBox, missingText }) {
  const { name, label, min, max, step } = info;
  const options = { label, min, max, step: info.sliderStep };
  const slider = createSlider(live, options, (number) => ({ [name]: number }));
  slider.valueAsNumber = (min + max) / 2;
  const box = createElement("input", {
    class: "row-box",
    role: "spinbutton",
    "aria-label": label,
    placeholder: missingText,
    autocomplete: "off",
    // A phone's decimal keypad may have no minus sign.
    inputmode: min < 0 ? "text" : "decimal",
  });
  const buttonLabels = { "aria-label": info.clearText, title: info.clearText };
  const clearButton = createElement("button", { class: "row-clear", ...buttonLabels }, "×");
  const svg = createSvgElement("svg", {
    viewBox: `0 0 ${curveBox.join(" ")}`,
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  });
  const marker = createElement("div", { class: "row-marker" });
  const curveArea = createElement("div", { class: "row-curves" }, svg, marker);
  element.append(curveArea, slider, box, clearButton);
  /** @type {number | null} */
  let shownNumber = null;
  let shownCurves = "";

  /** @param {number | null} number */
  function showNumber(number) {
    shownNumber = number;
    element.classList.toggle("row-missing", number === null);
    for (const input of [slider, box]) input.ariaValueText = `${number ?? missingText}`;
    box.ariaValueNow = number === null ? null : `${number}`;
    marker.toggleAttribute("hidden", number === null || number < min || number > max);
    if (number === null) return;
    if (slider.valueAsNumber !== number) slider.valueAsNumber = number;
    marker.style.left = `${(100 * (number - min)) / (max - min)}%`;
  }

  /** @param {unknown} entry */
  const setEntry = (entry) => live.setValue({ [name]: entry });
  box.addEventListener("input", () => setEntry(box.value));
  // Retyping the same text fires no change event.
  for (const type of ["change", "blur"]) box.addEventListener(type, live.commitValue);
  box.addEventListener("keydown", (event) => {
    const direction = STEP_DIRECTIONS.get(event.key);
    if (!direction) return;
    event.preventDefault();
    setEntry(roundNumber((shownNumber ?? slider.valueAsNumber) + direction * step));
    live.commitValueSoon();
  });
  clearButton.addEventListener("click", () => {
    setEntry(null);
    live.commitValue();
  });
  // A click on the thumb itself fires no input event.
  slider.addEventListener("click", () => {
    if (shownNumber !== null) return;
    setEntry(slider.valueAsNumber);
    live.commitValue();
  });

  return {
    showEntry(entry) {
      const text = typeof entry === "number" ? `${roundNumber(entry)}` : `${entry ?? ""}`;
      if (box.value !== text) box.value = text;
      if (typeof entry !== "string") showNumber(typeof entry === "number" ? entry : null);
    },
    showFrame({ number, curves }) {
      if (typeof live.value[name] === "string") showNumber(number);
      const serialized = curves.map(({ color, path }) => color + path).join();
      if (serialized === shownCurves) return;
      shownCurves = serialized;
      svg.replaceChildren(...curves.flatMap((curve) => createCurve(curve, curveBox)));
    },
  };
}
