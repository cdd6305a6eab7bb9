/** Importing this module downloads Plotly. It runs, which blocks the page, at the first chart. */

import { createElement } from "./dom.js";

/**
 * @typedef {object} Plotly
 * @property {(element: HTMLElement, figure: object) => Promise<unknown>} react
 * @property {(figure: object, options: object) => Promise<string>} toImage
 * @property {(element: HTMLElement) => void} purge
 */

const SCRIPT_URL = new URL("../../../plotly/plotly.min.js", import.meta.url).href;
const RETRY_MILLISECONDS = 1000;

/** @type {Promise<Plotly> | undefined} */
let plotlyPromise;

document.head.append(createElement("link", { rel: "preload", as: "script", href: SCRIPT_URL }));

/** @param {(plotly: Plotly) => void} resolve */
function appendScript(resolve) {
  const script = createElement("script", { src: SCRIPT_URL });
  script.onload = () => resolve(Reflect.get(window, "Plotly"));
  // The connection can be lost while it loads, and the charts must appear once it is back.
  script.onerror = () => {
    script.remove();
    setTimeout(appendScript, RETRY_MILLISECONDS, resolve);
  };
  document.head.append(script);
}

export function loadPlotly() {
  // The text that is in the page by now is painted first.
  return (plotlyPromise ??= new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(appendScript, 0, resolve));
  }));
}
