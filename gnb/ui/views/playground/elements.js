/** Small elements that the toolbar and the panel share. */

import { createElement, showText } from "../../../live/static/dom.js";

/** @param {Element} element @param {string} name @param {unknown} value */
export function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, `${value}`);
}

/** Use `aria-disabled` to disable it: a button that is `disabled` would lose the focus.
 * @param {() => void} onClick @param {(Node | string)[]} children */
export function createButton(onClick, ...children) {
  const button = createElement("button", { type: "button", class: "live-button" }, ...children);
  button.addEventListener("click", () => button.ariaDisabled === "true" || onClick());
  return button;
}

/** Return a class's marker and name, and the function that sets the name.
 * @param {{color: string, symbol: string}} marker */
export function createClassLabel({ color, symbol }) {
  const swatch = createElement("span", { class: "playground-swatch", "data-symbol": symbol });
  swatch.style.background = color;
  const name = createElement("span", { class: "playground-name" });
  const element = createElement("span", { class: "playground-class" }, swatch, name);
  /** @param {string} text */
  function setName(text) {
    showText(name, text);
    setAttribute(element, "title", text);
  }
  return { element, setName };
}
