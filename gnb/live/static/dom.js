/** Building elements. Text only ever enters the page as text nodes. */

/** @typedef {{text: string, isBold: boolean}[]} Sentence The result of `parse_markdown`. */

/**
 * @template {Element} T
 * @param {T} element @param {Record<string, string | number>} attributes
 */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function createElement(tag, attributes = {}, ...children) {
  const element = setAttributes(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function createSvgElement(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.append(...children);
  return setAttributes(element, attributes);
}

/** Await it at the top of a view module, so that the view never appears unstyled.
 * @param {URL} url */
export function loadStyleSheet(url) {
  const link = createElement("link", { rel: "stylesheet", href: url.href });
  document.head.append(link);
  return new Promise((resolve) => (link.onload = link.onerror = resolve));
}

/** @type {WeakMap<Element, string>} */
const shownSentences = new WeakMap();

/** An unchanged sentence is left alone, so that a screen reader does not repeat it.
 * @param {Element} element @param {Sentence} sentence */
export function showSentence(element, sentence) {
  const serialized = JSON.stringify(sentence);
  if (shownSentences.get(element) === serialized) return;
  shownSentences.set(element, serialized);
  element.replaceChildren(
    ...sentence.map(({ text, isBold }) => (isBold ? createElement("strong", {}, text) : text)),
  );
}

/** Show one child per sentence.
 * @param {Element} parent @param {keyof HTMLElementTagNameMap} tag @param {Sentence[]} sentences */
export function showSentences(parent, tag, sentences) {
  while (parent.children.length > sentences.length) parent.lastElementChild?.remove();
  sentences.forEach((sentence, index) => {
    showSentence(parent.children[index] ?? parent.appendChild(createElement(tag)), sentence);
  });
}

/** @param {Element} element @param {string} text */
export function showText(element, text) {
  if (element.textContent === text) return;
  // Editing the text node costs the browser less layout work than replacing it.
  const node = element.firstChild;
  if (node instanceof Text && !node.nextSibling) node.data = text;
  else element.textContent = text;
}

/** Keep `element` at its greatest height, so that what is below does not jump during a drag.
 * @param {HTMLElement} element @param {HTMLElement} content */
function preventShrinking(element, content) {
  let [width, height] = [0, 0];
  new ResizeObserver(([{ contentRect }]) => {
    height = contentRect.width === width ? Math.max(height, contentRect.height) : contentRect.height;
    width = contentRect.width;
    requestAnimationFrame(() => (element.style.minHeight = `${height}px`));
  }).observe(content);
}

/** Append a headline to `parent`, and return the function that sets its sentence.
 * @param {HTMLElement} parent */
export function createHeadline(parent) {
  const heading = createElement("h3");
  const attributes = { class: "live-headline live-output", role: "status" };
  const element = parent.appendChild(createElement("div", attributes, heading));
  preventShrinking(element, heading);
  return (/** @type {Sentence} */ sentence) => showSentence(heading, sentence);
}
