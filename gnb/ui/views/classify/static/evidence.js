/**
 * The figure of `build_waterfall_figure`, drawn with plain elements. `Plotly.react` takes longer
 * than a display frame for it, and this chart has to keep pace with a slider.
 */

import { createChart } from "../../../../live/static/chart.js";
import { createElement, loadStyleSheet, showSentence, showText } from "../../../../live/static/dom.js";

await loadStyleSheet(new URL("evidence.css", import.meta.url));

const MAX_TICK_INTERVALS = 5;
const NAMED_ENTITIES = new Map([["amp", "&"], ["lt", "<"], ["gt", ">"]]);

/**
 * @typedef {import("../../../../live/static/chart.js").Figure} Figure
 * @typedef {{color: string, pattern?: {shape: string}}} Marker
 *
 * @typedef {object} Trace
 * @property {number[]} y
 * @property {number[]} x
 * @property {number[]} base
 * @property {string[]} text
 * @property {string[]} hovertext
 * @property {Marker} marker
 * @property {string} [name]
 *
 * @typedef {object} Layout
 * @property {{size: number}} font
 * @property {{range: [number, number], title: {text: string}}} xaxis
 * @property {{ticktext: string[]}} yaxis
 * @property {{x0: number, line: {color: string}}[]} shapes The line at 0, then a rule's threshold.
 */

/** Undo `escape_plotly_text`. The result is only used as text.
 * @param {string} text */
function unescapeText(text) {
  return text.replace(
    /&(?:#(\d+)|(amp|lt|gt));/g,
    (_, code, name) => NAMED_ENTITIES.get(name) ?? String.fromCodePoint(Number(code)),
  );
}

/** Return the multiples of 1, 2 or 5 times a power of ten from `low` to `high`.
 * @param {[number, number]} range */
function listTicks([low, high]) {
  const minStep = (high - low) / MAX_TICK_INTERVALS;
  const power = 10 ** Math.floor(Math.log10(minStep));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= minStep) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(3)));
}

/** Give `parent` exactly `count` children, and return them.
 * @param {HTMLElement} parent @param {number} count @param {() => HTMLElement} createChild */
function resizeChildren(parent, count, createChild) {
  while (parent.children.length > count) parent.lastElementChild?.remove();
  while (parent.children.length < count) parent.append(createChild());
  return /** @type {HTMLElement[]} */ ([...parent.children]);
}

/** @param {HTMLElement} element @param {Marker} marker */
function applyMarker(element, { color, pattern }) {
  element.style.setProperty("--evidence-color", color);
  if (element.dataset.pattern !== pattern?.shape) element.dataset.pattern = pattern?.shape ?? "";
}

function createRow() {
  const bar = createElement("div", { class: "evidence-bar" }, createElement("span"));
  return createElement("div", {}, createElement("div"), createElement("div", {}, bar));
}

function createRenderer() {
  const [legend, ticks, rows, rule, title] = ["legend", "ticks", "rows", "rule", "title"].map(
    (name) => createElement("div", { class: `evidence-${name}` }),
  );
  ticks.ariaHidden = "true";
  const plot = createElement("div", { class: "evidence-plot" }, ticks, rows, rule);
  const content = createElement("div", { class: "evidence-chart" }, legend, plot, title);

  /** @param {HTMLElement} element @param {Figure} figure */
  return (element, figure) => {
    const traces = /** @type {Trace[]} */ (figure.data);
    const layout = /** @type {Layout} */ (/** @type {unknown} */ (figure.layout));
    const { font, xaxis, yaxis, shapes } = layout;
    const [low, high] = xaxis.range;
    const toPercent = (/** @type {number} */ length) => `${100 * (length / (high - low))}%`;
    if (!content.isConnected) element.append(content);
    content.style.fontSize = `${font.size}px`;
    showText(title, unescapeText(xaxis.title.text));

    const named = traces.filter((trace) => trace.name);
    resizeChildren(legend, named.length, () => createElement("span")).forEach((entry, index) => {
      showText(entry, unescapeText(named[index].name ?? ""));
      applyMarker(entry, named[index].marker);
    });

    const values = listTicks(xaxis.range);
    resizeChildren(ticks, values.length, () => createElement("div")).forEach((tick, index) => {
      const value = values[index];
      tick.style.left = toPercent(value - low);
      tick.classList.toggle("evidence-zero", value === 0);
      showText(tick, Math.abs(value) < 1e5 ? `${value}` : value.toExponential());
    });

    resizeChildren(rule, shapes.length - 1, () => createElement("div")).forEach((line) => {
      line.style.left = toPercent(shapes[1].x0 - low);
      line.style.borderColor = shapes[1].line.color;
    });

    const rowElements = resizeChildren(rows, yaxis.ticktext.length, createRow);
    for (const trace of traces) {
      trace.y.forEach((rowIndex, index) => {
        const [label, lane] = rowElements[rowIndex].children;
        const bar = /** @type {HTMLElement} */ (lane.firstElementChild);
        const length = trace.x[index];
        showText(label, unescapeText(yaxis.ticktext[rowIndex]));
        showText(bar.children[0], trace.text[index]);
        applyMarker(bar, trace.marker);
        bar.title = trace.hovertext[index];
        bar.classList.toggle("evidence-negative", length < 0);
        bar.style.left = toPercent(trace.base[index] + Math.min(length, 0) - low);
        bar.style.width = toPercent(Math.abs(length));
      });
    }
  };
}

/**
 * @param {HTMLElement} root @param {import("./common.js").Live} live @param {{name: string}} props
 * @returns {import("./common.js").View<{figure?: Figure, caption: import("./common.js").Sentence}>}
 */
export default function createEvidence(root, live, { name }) {
  const chartArea = createElement("div");
  const captionArea = createElement("div", { class: "live-caption live-output" });
  root.append(chartArea, captionArea);
  const chart = createChart(chartArea, live, name, createRenderer());
  return {
    showFrame({ figure, caption }) {
      chartArea.toggleAttribute("hidden", !figure);
      if (figure) chart.drawFigure(figure);
      showSentence(captionArea, caption);
    },
  };
}
