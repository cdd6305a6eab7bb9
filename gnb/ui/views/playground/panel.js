/** The controls and the probe's table, beside the canvas. */

import { createElement, showText } from "../../../live/static/dom.js";
import { createSlider } from "../../../live/static/input.js";
import { createButton, createClassLabel, setAttribute } from "./elements.js";

const STEP = 0.01;

/**
 * @typedef {import("./view.js").Props} Props
 * @typedef {import("./view.js").Frame} Frame
 * @typedef {import("./log.js").Live} Live
 * @typedef {import("./log.js").EventLog} EventLog
 */

/**
 * @param {Live} live @param {EventLog} log @param {import("./log.js").InputEvent} event
 * @param {Node} title @param {{label: string, min: number, max: number}} options
 */
function createSliderRow(live, log, event, title, options) {
  const input = createSlider(live, { ...options, step: STEP }, (value) =>
    log.appendEvents({ ...event, value }),
  );
  const text = createElement("span", { class: "playground-value live-output" });
  const element = createElement("div", { class: "playground-slider" }, title, input, text);
  return {
    element,
    /** @param {import("./view.js").SliderState | null} state */
    showState(state) {
      element.toggleAttribute("hidden", !state);
      if (!state) return;
      const attributes = { "aria-label": state.label ?? options.label, ...state.range };
      for (const [name, value] of Object.entries(attributes)) setAttribute(input, name, value);
      showText(text, state.text);
      // While events are pending, the thumb is ahead of the frame.
      if (!log.hasPendingEvents) input.value = `${state.value}`;
    },
  };
}

/** @param {Props} props */
function createProbeTable({ markers, labels }) {
  const caption = createElement("caption");
  const header = createElement("tr", {}, createElement("td", { "aria-label": labels.class }));
  const rows = markers.map((marker) => {
    const label = createClassLabel(marker);
    const heading = createElement("th", { scope: "row" }, label.element);
    return { label, element: createElement("tr", {}, heading) };
  });
  const body = createElement("tbody", {}, ...rows.map((row) => row.element));
  const attributes = { class: "playground-probe live-output" };

  /** @param {HTMLTableRowElement} row @param {"th" | "td"} tag @param {string[]} texts */
  function showCells(row, tag, texts) {
    texts.forEach((text, index) => {
      showText(row.cells[index + 1] ?? row.appendChild(createElement(tag)), text);
    });
  }

  return {
    element: createElement("table", attributes, caption, createElement("thead", {}, header), body),
    /** @param {Frame} frame */
    showState({ probe, classNames }) {
      showText(caption, probe.caption);
      showCells(header, "th", probe.header);
      rows.forEach(({ label, element }, classIndex) => {
        const row = probe.rows.find((each) => each.classIndex === classIndex);
        element.toggleAttribute("hidden", !row);
        if (!row) return;
        label.setName(classNames[classIndex]);
        element.classList.toggle("playground-predicted", row.isPredicted);
        showCells(element, "td", row.cells);
      });
    },
  };
}

/** @param {Live} live @param {EventLog} log @param {Props} props */
export function createPanel(live, log, props) {
  const { labels, markers, classifiers, minPrior, maxSmoothing } = props;
  /** @param {string} text */
  const createTitle = (text) => createElement("span", { class: "playground-title" }, text);
  /** @param {Node[]} children */
  const createSection = (...children) => createElement("section", {}, ...children);

  const amountTitle = createTitle("");
  const amountOptions = { label: "", min: 0, max: 1 };
  const amount = createSliderRow(live, log, { type: "amount" }, amountTitle, amountOptions);
  amount.element.classList.add("playground-amount");
  const remedySentence = createElement("span");
  const remedyButton = createButton(() => log.submitEvent({ type: "remedy" }));
  const remedy = createElement("div", { class: "playground-remedy" }, remedySentence, remedyButton);
  const sceneSection = createSection(amount.element, remedy);

  const priors = markers.map((marker, classIndex) => {
    const label = createClassLabel(marker);
    const options = { label: "", min: minPrior, max: 1 - minPrior };
    const event = { type: "prior", classIndex };
    return { label, row: createSliderRow(live, log, event, label.element, options) };
  });
  const resetPriors = createButton(() => log.submitEvent({ type: "reset-priors" }), labels.resetPriors);
  const priorSection = createSection(
    createElement("div", { class: "playground-row" }, createTitle(labels.priors), resetPriors),
    ...priors.map(({ row }) => row.element),
  );
  const smoothingOptions = { label: labels.smoothing, min: 0, max: maxSmoothing };
  const smoothingTitle = createTitle(labels.smoothing);
  const smoothingEvent = { type: "smoothing" };
  const smoothing = createSliderRow(live, log, smoothingEvent, smoothingTitle, smoothingOptions);

  const choices = Object.entries(classifiers).map(([value, text]) => new Option(text, value));
  const select = createElement("select", { class: "live-button" }, ...choices);
  select.ariaLabel = labels.comparison;
  select.addEventListener("change", () => log.submitEvent({ type: "comparison", value: select.value }));
  const note = createElement("div", { class: "live-caption live-output" });
  const probe = createProbeTable(props);

  return {
    element: createElement(
      "div",
      { class: "playground-panel" },
      sceneSection,
      priorSection,
      smoothing.element,
      createSection(
        createElement("div", { class: "playground-row" }, createTitle(labels.comparison), select),
        note,
      ),
      probe.element,
    ),
    /** @param {Frame} frame */
    showFrame(frame) {
      sceneSection.toggleAttribute("hidden", !frame.amount);
      amount.showState(frame.amount);
      showText(amountTitle, frame.amount?.label ?? "");
      remedy.toggleAttribute("hidden", !frame.remedy);
      showText(remedySentence, frame.remedy?.sentence ?? "");
      showText(remedyButton, frame.remedy?.action ?? "");
      setAttribute(remedyButton, "aria-disabled", frame.remedy?.isApplied ?? true);
      priorSection.toggleAttribute("hidden", !frame.priors.some(Boolean));
      priors.forEach(({ label, row }, index) => {
        label.setName(frame.classNames[index]);
        row.showState(frame.priors[index]);
      });
      setAttribute(resetPriors, "aria-disabled", !frame.hasOwnPriors);
      smoothing.showState(frame.smoothing);
      if (!log.hasPendingEvents) select.value = frame.comparison.value;
      showText(note, frame.comparison.note);
      probe.showState(frame);
    },
  };
}
