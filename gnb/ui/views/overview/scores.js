/** Overview's headline and scores. */

import { createElement, createHeadline, loadStyleSheet, showText } from "../../../live/static/dom.js";

await loadStyleSheet(new URL("scores.css", import.meta.url));

/**
 * @typedef {object} Frame
 * @property {import("../../../live/static/dom.js").Sentence} headline
 * @property {{label: string, value: string, help: string}[]} metrics
 * @property {boolean} isDraft Whether the rest of the page still shows other settings.
 *
 * @param {HTMLElement} root @param {import("../../../live/static/mount.js").Live} live
 * @returns {import("../../../live/static/mount.js").View<Frame>}
 */
export default function createScores(root, live) {
  const showHeadline = createHeadline(root);
  const list = createElement("dl", { class: "overview-scores live-output" });
  root.append(list);
  live.signal.addEventListener("abort", () => document.body.removeAttribute("data-is-draft"));
  return {
    showFrame({ headline, metrics, isDraft }) {
      showHeadline(headline);
      document.body.toggleAttribute("data-has-live-scores", true);
      document.body.toggleAttribute("data-is-draft", isDraft);
      metrics.forEach(({ label, value, help }, index) => {
        if (!list.children[index]) {
          list.append(createElement("div", {}, createElement("dt"), createElement("dd")));
        }
        const item = list.children[index];
        item.setAttribute("title", help);
        [label, value].forEach((text, part) => showText(item.children[part], text));
      });
    },
  };
}
