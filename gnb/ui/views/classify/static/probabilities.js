/** The class probabilities as bars, with the warnings and remarks on the row. */

import {
  createElement,
  createSvgElement,
  setAttributes,
  showSentence,
  showSentences,
  showText,
} from "../../../../live/static/dom.js";
import "./common.js";

/**
 * @typedef {import("./common.js").Sentence} Sentence
 * @typedef {import("./common.js").ClassStyle & {label: Sentence}} ClassInfo
 *
 * @typedef {object} Frame
 * @property {number[]} proba
 * @property {string[]} texts
 * @property {number[]} barClasses
 * @property {number[]} listedClasses
 * @property {Sentence[]} warnings
 * @property {Sentence} remarks
 */

/** @param {HTMLElement} parent */
function createBar(parent) {
  const line = createSvgElement("line", { x2: 18, y1: 4, y2: 4, "stroke-width": 2.5 });
  const swatch = createSvgElement("svg", { width: 18, height: 8, "aria-hidden": "true" }, line);
  const [name, text] = [createElement("span"), createElement("strong")];
  const fill = createElement("div");
  const label = createElement("div", { class: "row-bar-label" }, swatch, name, text);
  const track = createElement("div", { class: "row-bar-track" }, fill);
  const element = parent.appendChild(createElement("div", { class: "row-bar" }, label, track));
  /** @type {ClassInfo | undefined} */
  let shownInfo;
  /** @param {ClassInfo} info @param {number} probability @param {string} probabilityText */
  return (info, probability, probabilityText) => {
    if (info !== shownInfo) {
      shownInfo = info;
      showSentence(name, info.label);
      element.title = name.textContent;
      setAttributes(line, { stroke: info.color, "stroke-dasharray": info.dash });
      fill.style.background = info.color;
    }
    showText(text, probabilityText);
    fill.style.scale = `${probability} 1`;
  };
}

/**
 * @param {HTMLElement} root @param {import("./common.js").Live} _live
 * @param {{classes: ClassInfo[], allText: string}} props
 * @returns {import("./common.js").View<Frame>}
 */
export default function createProbabilities(root, _live, { classes, allText }) {
  const [barArea, listArea] = ["row-bars", "row-bars row-all-bars"].map((name) =>
    createElement("div", { class: name }),
  );
  const details = createElement("details", {}, createElement("summary", {}, allText), listArea);
  const warnings = createElement("div", { class: "row-warnings" });
  const remarks = createElement("div", { class: "row-remarks live-caption" });
  root.classList.add("live-output");
  root.append(barArea, details, warnings, remarks);
  /** @type {ReturnType<typeof createBar>[][]} */
  const [bars, listedBars] = [[], []];
  /** @type {Frame} */
  let frame;

  /** @param {HTMLElement} area @param {typeof bars} areaBars @param {number[]} indices */
  function showBars(area, areaBars, indices) {
    while (areaBars.length > indices.length) {
      areaBars.pop();
      area.lastElementChild?.remove();
    }
    indices.forEach((index, position) => {
      areaBars[position] ??= createBar(area);
      areaBars[position](classes[index], frame.proba[index], frame.texts[index]);
    });
  }

  const showList = () => showBars(listArea, listedBars, details.open ? frame.listedClasses : []);
  details.addEventListener("toggle", showList);
  return {
    showFrame(newFrame) {
      frame = newFrame;
      details.toggleAttribute("hidden", !frame.listedClasses.length);
      showBars(barArea, bars, frame.barClasses);
      showList();
      showSentences(warnings, "div", frame.warnings);
      showSentence(remarks, frame.remarks);
    },
  };
}
