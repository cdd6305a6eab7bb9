/** What the views of Classify share: the style sheet, and the legend of evidence tints. */

import { createElement, loadStyleSheet, showSentence } from "../../../../live/static/dom.js";

/**
 * @typedef {import("../../../../live/static/mount.js").Live} Live
 * @typedef {import("../../../../live/static/dom.js").Sentence} Sentence
 * @typedef {{color: string, dash: string}} ClassStyle
 * @typedef {{color: string, label: Sentence}[]} Legend For a positive and for a negative tint.
 */

/**
 * @template Frame
 * @typedef {import("../../../../live/static/mount.js").View<Frame>} View
 */

await loadStyleSheet(new URL("classify.css", import.meta.url));

/** Return a legend, and the function that sets its labels and the tint colors below `scope`.
 * @param {HTMLElement} scope */
export function createTintLegend(scope) {
  const signs = ["positive", "negative"];
  const entries = signs.map((sign) => createElement("span", { class: `row-${sign}` }));
  const element = createElement("div", { class: "row-legend live-output" }, ...entries);
  /** @param {Legend} legend */
  function showLegend(legend) {
    element.toggleAttribute("hidden", !legend.length);
    legend.forEach(({ color, label }, index) => {
      scope.style.setProperty(`--row-${signs[index]}-color`, color);
      showSentence(entries[index], label);
    });
  }
  return { element, showLegend };
}
