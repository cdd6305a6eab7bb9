/** A view without input: a headline, a list, a chart and a caption, whichever the frame has. */

import { createChart } from "./chart.js";
import { createElement, createHeadline, showSentence, showSentences } from "./dom.js";

/**
 * @typedef {import("./dom.js").Sentence} Sentence
 * @typedef {object} Frame
 * @property {Sentence} [headline]
 * @property {{title: Sentence, items: Sentence[]}} [list]
 * @property {import("./chart.js").Figure} [figure]
 * @property {Sentence} [caption]
 *
 * @param {HTMLElement} root @param {import("./mount.js").Live} live
 * @param {{name?: string}} props The chart's accessible name.
 * @param {(chart: HTMLElement) => void} [onCreate] Lets another view add input to the chart.
 * @returns {import("./mount.js").View<Frame>}
 */
export default function createPanel(root, live, { name = "" }, onCreate) {
  const [headlineArea, chartArea] = [createElement("div"), createElement("div")];
  const captionArea = createElement("div", { class: "live-caption live-output" });
  const [listTitle, listItems] = [createElement("div"), createElement("ul")];
  const listArea = createElement("div", { class: "live-list live-output" }, listTitle, listItems);
  root.append(headlineArea, listArea, chartArea, captionArea);
  /** @type {ReturnType<typeof createHeadline> | undefined} */
  let showHeadline;
  /** @type {ReturnType<typeof createChart> | undefined} */
  let chart;
  return {
    showFrame({ headline, list, figure, caption }) {
      showSentence(listTitle, list?.title ?? []);
      showSentences(listItems, "li", list?.items ?? []);
      headlineArea.toggleAttribute("hidden", !headline);
      chartArea.toggleAttribute("hidden", !figure);
      if (headline) (showHeadline ??= createHeadline(headlineArea))(headline);
      if (figure && !chart) {
        chart = createChart(chartArea, live, name);
        onCreate?.(chart.element);
      }
      if (figure) chart?.drawFigure(figure);
      showSentence(captionArea, caption ?? []);
    },
  };
}
